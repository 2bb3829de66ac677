//! `resolve report`

use std::path::{Path, PathBuf};

use super::arguments::Options;
use super::console::Console;
use super::destination::{Destination, Extent, Shape};
use super::session::Session;
use super::{Outcome, Verdict};
use crate::analysis::Goals;
use crate::languages::Language;
use crate::output::report;

#[derive(clap::Args)]
pub struct Arguments {
    /// The program; `-` is standard input
    file: PathBuf,

    /// Where to write the page [default: standard output]
    #[arg(long, short, value_name = "PAGE.html")]
    output: Option<PathBuf>,

    /// Replace a file that resolve did not write, or that has been changed since
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let session = Session::open(std::slice::from_ref(&arguments.file), options)?;
    let Some(program) = session.only_program(&Goals::symbols(), console)? else { return Ok(Verdict::Incomplete) };
    let language = Language::named(program.language).ok_or("a report needs source text".to_string())?;
    let page = report::render(&program.analysis, language)?;
    match arguments.output.as_deref().filter(|path| *path != Path::new("-")) {
        None => console.print(&page)?,
        Some(path) => {
            let inputs = session.files_read();
            let destination = Destination::prepare(path, Shape::Page, arguments.force, &inputs)?;
            std::fs::write(destination.draft(), page).map_err(|error| destination.failure(error))?;
            destination.commit(&inputs, Extent::Whole)?;
        }
    }
    session.release(program);
    Ok(Verdict::Clean)
}
