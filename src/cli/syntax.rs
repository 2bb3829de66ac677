//! `resolve syntax`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::arguments::{Options, TextOrJson};
use super::console::Console;
use super::session::Session;
use super::{Outcome, Stop, Verdict};
use crate::analysis::Goals;
use crate::facts::relations::SYNTAX_NODE;
use crate::language::Workspace;
use crate::output::syntax::Listing;
use crate::project::disk::Disk;
use crate::source::Files;

#[derive(clap::Args)]
pub struct Arguments {
    /// The program; `-` is standard input
    file: PathBuf,

    /// Leave out the tokens that the grammar does not name, unless they fill a field
    #[arg(long)]
    named: bool,

    /// Text, or JSON Lines
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub fn run(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let print = |listing: Listing, console: &mut Console| match arguments.format {
        TextOrJson::Human => console.print(&listing.text(console.style)),
        TextOrJson::Json => console.print(&listing.json_lines()),
    };
    let shows_tokens = !arguments.named;
    let session = match Session::open(std::slice::from_ref(&arguments.file), options) {
        // The tree is what an author needs in order to mend the rules.
        Err(mistake @ Stop::Rules(_)) if arguments.file != Path::new("-") => {
            let config = options.config()?;
            let Ok(file) = Disk.read(&arguments.file) else { return Err(mistake) };
            let Ok(language) = config.language_of(&file) else { return Err(mistake) };
            let facts = language.read(&file, &Workspace::new(Arc::new(Disk), config.settings)?)?;
            print(Listing { facts: &facts, analysis: None, shows_tokens }, console)?;
            return Err(mistake);
        }
        other => other?,
    };
    let Some(program) = session.only_program(&Goals::of(&[SYNTAX_NODE.name]), console)? else {
        return Ok(Verdict::Incomplete);
    };
    print(Listing { facts: &program.analysis.facts, analysis: Some(&program.analysis), shows_tokens }, console)?;
    Ok(Verdict::Clean)
}
