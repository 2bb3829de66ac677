//! `resolve symbols`

use std::path::PathBuf;

use clap::ValueEnum;

use super::arguments::Options;
use super::console::Console;
use super::explain::{Position, split_target};
use super::session::Session;
use super::{Outcome, Verdict};
use crate::analysis::{Analysis, Goals, SymbolTable, reference};
use crate::output::symbols::View;
use crate::output::trace::{self, Structure};

#[derive(clap::Args)]
pub struct Arguments {
    /// The program; `-` is standard input
    file: Option<PathBuf>,

    /// Show only what is visible at this point. Without a column, that is the line's first token
    #[arg(long, value_name = "LINE[:COLUMN]", group = "view")]
    at: Option<String>,

    /// Print the program with each name's symbol number after it
    #[arg(long, group = "view", conflicts_with = "format")]
    annotate: bool,

    /// Step through the program with one of the classic symbol tables
    #[arg(long, value_enum, value_name = "STRUCTURE", group = "view")]
    trace: Option<Structure>,

    /// A tree, JSON Lines, or a graph for Graphviz
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
    Dot,
}

pub fn run(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    if arguments.format == Format::Dot && (arguments.at.is_some() || arguments.trace.is_some()) {
        return Err("only the whole table can be drawn as a graph".to_string().into());
    }
    let session = Session::open(arguments.file.as_slice(), options)?;
    let Some(program) = session.only_program(&Goals::symbols(), console)? else {
        return Ok(Verdict::Incomplete);
    };
    let (analysis, style, as_json) = (&program.analysis, console.style, arguments.format == Format::Json);
    if arguments.annotate && analysis.facts.files.is_empty() {
        return Err("facts have no text to annotate".to_string().into());
    }
    let view = View { analysis, table: &SymbolTable::of(analysis) };
    let text = match (arguments.trace, &arguments.at, arguments.format) {
        (Some(structure), ..) => {
            if analysis.rules.language.is_some_and(|language| !reference::knows(language)) {
                console.note(
                    "note: the rules say when each name enters this table, but its lookups know only nested scopes",
                );
            } else if session.project.config.edits_rules() {
                console.note("note: a trace follows the language as it is built in, and not edited rules");
            }
            reference::check(analysis).map_err(|reason| format!("these facts cannot be traced: {reason}"))?;
            trace::render(analysis, structure, as_json, style)
        }
        (_, Some(at), _) => view.visible(&analysis.visible_at(offset_of(at, analysis)?)?, as_json, style),
        _ if arguments.annotate => view.annotated(),
        (.., Format::Human) => view.tree(style),
        (.., Format::Json) => view.json_lines(),
        (.., Format::Dot) => view.dot(),
    };
    console.print(&text)?;
    session.release(program);
    Ok(Verdict::Clean)
}

fn offset_of(at: &str, analysis: &Analysis) -> Result<u32, String> {
    let source = &analysis.facts.files.first().ok_or("facts have no text to point into")?.source;
    let target = format!(":{at}");
    let ("", position @ Position { line: Some(line), column }) = split_target(&target) else {
        return Err(format!("--at takes LINE or LINE:COLUMN, not `{at}`"));
    };
    position.check(analysis).map_err(|reason| position.fault(analysis, &reason))?;
    let text = source.line(line);
    Ok(column.map_or(text.end - source.slice(text).trim_start().len() as u32, |column| source.offset(line, column)))
}
