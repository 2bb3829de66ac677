//! `decafc`: the CPTR 415 checker, with that course's output.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use super::arguments::Options;
use super::console::Console;
use super::session::{Program, Session};
use super::{Outcome, check};
use crate::analysis::{Analysis, Diagnostic, Explainer, Goals, Phase, Severity};
use crate::output::say;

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
    let work = |program: Program| {
        let mut diagnostics = program.analysis.diagnostics();
        // The course has a correct program print nothing.
        diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
        diagnostics.sort_by_key(|diagnostic| diagnostic.phase);
        Ok((check::verdict(&diagnostics), lines(&program.analysis, &diagnostics)?))
    };
    session.each_program(&Goals::diagnostics(), console, work, |(verdict, lines), console| {
        console.record(verdict);
        Ok(console.print(&lines)?)
    })
}

/// A line for each, with all of its help.
fn lines(analysis: &Analysis, diagnostics: &[Diagnostic]) -> Result<String, String> {
    let misses = analysis.near_misses_in(diagnostics.iter())?;
    let mut text = String::new();
    for diagnostic in diagnostics {
        let phase = match diagnostic.phase {
            Phase::Lexical => "lexical error: ",
            Phase::Syntax => "syntax error: ",
            Phase::Semantic => "",
        };
        let mut parts = vec![diagnostic.message.clone()];
        parts.extend(diagnostic.help.iter().cloned());
        // An error that has a label on a declaration has already said what was found.
        if let Some(misses) = Explainer::failed_use(analysis, diagnostic).and_then(|id| misses.get(&id))
            && misses
                .rejected
                .iter()
                .all(|&(decl, _)| diagnostic.labels.iter().all(|label| label.place != analysis.place(decl)))
        {
            parts.extend(misses.in_words(analysis));
        }
        say!(text, "line {}: {phase}{}", diagnostic.place.line, parts.join("; "));
    }
    Ok(text)
}
