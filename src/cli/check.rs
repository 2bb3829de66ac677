//! `resolve PATH...`

use std::collections::HashMap;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::arguments::Options;
use super::console::Console;
use super::printed::{Piece, Printed};
use super::session::{Program, Session};
use super::{Outcome, Verdict};
use crate::analysis::{Diagnostic, Explainer, Goals, Severity};
use crate::facts::Use;
use crate::output::diagnostics::{self, Draft};
use crate::output::proof::Extent;
use crate::output::summary::{self, Summary, View};
use crate::output::{Style, json, sarif};
use crate::project::inputs::Unread;

/// How many near misses are drawn for one error.
const NEAR_MISSES: usize = 3;

#[derive(Args)]
#[group(id = "check")]
pub struct Arguments {
    /// Files and folders to check; `-` is standard input
    pub paths: Vec<PathBuf>,

    /// Say what the names of a file, of one line, or at one place mean, and why
    #[arg(long, value_name = "FILE[:LINE[:COLUMN]]", conflicts_with_all = ["paths", "summary"], num_args = 0..=1, default_missing_value = "")]
    pub explain: Option<String>,

    /// Add the derivation to explanations, and to diagnostics in JSON, where it is always full
    #[arg(long, value_enum, value_name = "EXTENT", num_args = 0..=1, require_equals = true, default_missing_value = "folded")]
    pub proof: Option<Extent>,

    /// How to print diagnostics and explanations
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,

    /// Print one row for each file: its language, verdict, counts and first error
    #[arg(long)]
    pub summary: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Short,
    Json,
    Sarif,
}

pub fn verdict(diagnostics: &[Diagnostic]) -> Verdict {
    if diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
        Verdict::Errors
    } else if diagnostics.is_empty() {
        Verdict::Clean
    } else {
        Verdict::Warnings
    }
}

pub fn run(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let Arguments { format, summary, .. } = *arguments;
    if summary && format == Format::Sarif {
        return Err("a summary has no SARIF form".to_string().into());
    }
    let session = Session::open(&arguments.paths, options)?.showing_diagnostics();
    if summary {
        return summarise(&session, format, console);
    }
    let style = console.style;
    let work = |program: Program| {
        let diagnostics = program.analysis.diagnostics();
        let explainer = program.analysis.explainer();
        let pieces = match format {
            Format::Human => human(&program, &diagnostics, style)?,
            _ => diagnostics
                .iter()
                .map(|diagnostic| piece(&program, diagnostic, for_machines(&explainer, diagnostic, arguments)))
                .collect(),
        };
        drop(explainer);
        session.release(program);
        Ok((verdict(&diagnostics), pieces))
    };
    let mut printed = Printed::default();
    let mut log = sarif::Log::new(&options.root);
    let flavour = format!("{:?}", (format as u8, arguments.proof.is_some(), style.is_coloured));
    let cache = session.project.open_cache(&arguments.paths, &flavour);
    let verdict =
        session.each_program_cached(&Goals::diagnostics(), &flavour, console, work, |(verdict, pieces), console| {
            console.record(verdict);
            if format != Format::Sarif {
                return printed.print(pieces, console);
            }
            for piece in pieces.iter().filter(|piece| printed.is_new(piece.key.as_deref())) {
                console.print(&log.add(&piece.text))?;
            }
            Ok(())
        })?;
    if let Some(cache) = cache {
        // Without it, the next check is only slower.
        let _ = cache.save();
    }
    if format == Format::Sarif {
        console.print(&log.close(verdict != Verdict::Incomplete))?;
    }
    Ok(verdict)
}

pub fn piece(program: &Program, diagnostic: &Diagnostic, text: String) -> Piece {
    Piece { key: program.has_imports().then(|| diagnostic.identity()), text }
}

fn for_machines(explainer: &Explainer, diagnostic: &Diagnostic, arguments: &Arguments) -> String {
    match arguments.format {
        Format::Sarif => sarif::result(explainer.analysis, diagnostic),
        Format::Json if arguments.proof.is_some() => json::diagnostic_with_proof(explainer, diagnostic),
        Format::Json => json::line(&json::Diagnostic::of(diagnostic)),
        _ => diagnostics::short(diagnostic),
    }
}

fn human(program: &Program, diagnostics: &[Diagnostic], style: Style) -> Result<Vec<Piece>, String> {
    let analysis = &program.analysis;
    let groups = analysis.rules.language.is_some_and(|language| language.manifest.groups_missing_names);
    let mut first_of_name: HashMap<&str, usize> = HashMap::new();
    let mut shown: Vec<(&Diagnostic, Option<Use>, usize)> = Vec::new();
    for diagnostic in diagnostics {
        let failed = Explainer::failed_use(analysis, diagnostic);
        let grouped = failed.filter(|_| groups && diagnostic.code == "missing-declaration");
        match grouped
            .map(|id| *first_of_name.entry(analysis.name(id)).or_insert(shown.len()))
            .and_then(|first| shown.get_mut(first))
        {
            Some((.., others)) => *others += 1,
            None => shown.push((diagnostic, failed, 0)),
        }
    }
    let misses = analysis.near_misses_in(shown.iter().map(|(diagnostic, ..)| *diagnostic))?;
    let render = |(diagnostic, failed, others): (&Diagnostic, Option<Use>, usize)| {
        let mut draft = Draft::of(diagnostic);
        if let Some(misses) = failed.and_then(|id| misses.get(&id)) {
            draft.add_near_misses(analysis, misses, NEAR_MISSES);
        }
        draft.add_other_uses(others);
        piece(program, diagnostic, draft.render(analysis, style) + "\n")
    };
    Ok(shown.into_iter().map(render).collect())
}

/// A shared file's row is known only when every program has been checked, so all are printed at the end.
fn summarise(session: &Session, format: Format, console: &mut Console) -> Outcome {
    let work = |program: Program| {
        let diagnostics = program.analysis.diagnostics();
        let views = summary::views(&program.analysis, program.language, &diagnostics);
        let has_imports = program.has_imports();
        session.release(program);
        Ok((verdict(&diagnostics), views, has_imports))
    };
    let mut summary = Summary::default();
    let outcome =
        session.each_program(&Goals::diagnostics(), console, work, |(verdict, views, has_imports), console| {
            console.record(verdict);
            for view in views {
                if has_imports {
                    let identity = session.project.workspace.files.identity(&view.path);
                    summary.add_shared(view, identity);
                } else {
                    summary.add(view);
                }
            }
            Ok(())
        });
    for Unread { path, reason } in session.unread() {
        summary.add(View::unread(&path, reason.language(), reason.to_string()));
    }
    console.print(&if format == Format::Json { summary.json_lines() } else { summary.table() })?;
    outcome
}
