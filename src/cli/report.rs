//! `resolve report`

use std::path::{Path, PathBuf};

use super::arguments::Options;
use super::console::Console;
use super::destination::{Destination, Extent, Shape};
use super::session::Session;
use super::{Outcome, Verdict};
use crate::analysis::Goals;
use crate::output::report;
use crate::source::normalise;

#[derive(clap::Args)]
pub struct Arguments {
    /// The program; `-` is standard input. With --facts, which of a dump's programs to show
    file: Option<PathBuf>,

    /// Where to write the page [default: standard output]
    #[arg(long, short, value_name = "PAGE.html")]
    output: Option<PathBuf>,

    /// Replace a file that resolve did not write, or that has been changed since
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let mut session = Session::open(if options.facts.is_some() { &[] } else { arguments.file.as_slice() }, options)?;
    if let (Some(dump), Some(file)) = (&options.facts, &arguments.file) {
        let is_root = |root: &str| normalise(Path::new(root)) == normalise(file);
        session.project.retain_stored(|facts| facts.root_path().is_some_and(|root| is_root(&root)));
        if session.project.program_count() == 0 {
            return Err(format!("no program in {} starts from {}", dump.display(), file.display()).into());
        }
    }
    if options.facts.is_some() && session.project.program_count() > 1 {
        let count = session.project.program_count();
        return Err(format!("a page shows one program, and these facts have {count}; name the file of one").into());
    }
    let Some(mut program) = session.only_program(&Goals::symbols(), console)? else { return Ok(Verdict::Incomplete) };
    if options.facts.is_some() {
        let facts = &program.analysis.facts;
        // A dump may have come from anyone, so only a file that the user names is put on the page.
        let original = arguments.file.as_deref().and_then(|path| session.project.workspace.files.read(path).ok());
        program.analysis = program.analysis.with_facts(facts.with_text(original), &Goals::symbols())?;
    }
    let page = report::render(&program.analysis, program.language)?;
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
