//! `decafc`: the CPTR 415 checker, with that course's output.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use super::arguments::Options;
use super::console::Console;
use super::session::{Program, Session};
use super::{Outcome, check};
use crate::analysis::{Diagnostic, Goals};
use crate::facts::LEXER;

/// Checks a program in CPTR 415's Decaf. A correct program prints nothing.
#[derive(Parser)]
#[command(
    name = "decafc",
    version,
    after_help = "Example:\n  decafc < program.decaf\n\nTo see why a line is in error: resolve --explain program.decaf:LINE"
)]
struct Arguments {
    /// The program [default: standard input]
    file: Option<PathBuf>,
}

/// Runs the `decafc` command.
pub fn decafc() -> ExitCode {
    let arguments = Arguments::parse();
    super::finish(|console| run(arguments.file.unwrap_or_else(|| "-".into()), console))
}

fn run(path: PathBuf, console: &mut Console) -> Outcome {
    if path.is_dir() {
        return Err(format!("{}: this is a folder", path.display()).into());
    }
    let session =
        Session::open(&[path], &Options { lang: Some("decaf".into()), ..Options::default() })?.showing_diagnostics();
    let work = |program: Program| Ok(program.analysis.diagnostics());
    session.each_program(&Goals::diagnostics(), console, work, |diagnostics, console| {
        console.record(check::verdict(&diagnostics));
        let mut ordered: Vec<&Diagnostic> = diagnostics.iter().collect();
        ordered.sort_by_key(|diagnostic| (diagnostic.rule != LEXER, diagnostic.code != Diagnostic::SYNTAX));
        for diagnostic in ordered {
            let phase = match () {
                _ if diagnostic.rule == LEXER => "lexical error: ",
                _ if diagnostic.code == Diagnostic::SYNTAX => "syntax error: ",
                _ => "",
            };
            console.print(&format!("line {}: {phase}{}\n", diagnostic.place.line, diagnostic.message))?;
        }
        Ok(())
    })
}
