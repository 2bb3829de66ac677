//! `resolve report`

use std::path::PathBuf;

use super::arguments::Options;
use super::console::Console;
use super::destination::{Destination, Shape};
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

    /// Replace a file that is not a page
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let session = Session::open(std::slice::from_ref(&arguments.file), options)?;
    let Some(program) = session.only_program(&Goals::symbols(), console)? else { return Ok(Verdict::Incomplete) };
    let language = Language::named(program.language).ok_or("a report needs source text".to_string())?;
    let page = report::render(&program.analysis, language)?;
    match &arguments.output {
        None => console.print(&page)?,
        Some(path) => {
            let is_page = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("html"));
            let destination = Destination::prepare(path, Shape::Page, arguments.force || is_page)?;
            std::fs::write(destination.path(), page)
                .and_then(|()| destination.commit())
                .map_err(|error| Destination::failure(path, &error))?;
        }
    }
    session.release(program);
    Ok(Verdict::Clean)
}
