//! `resolve diff`

use std::path::PathBuf;

use super::Outcome;
use super::arguments::{Options, TextOrJson};
use super::console::Console;
use super::rulebook::Rulebook;
use super::session::{Piece, Printed, Program, Session};
use crate::analysis::{Changes, Goals};
use crate::output::Style;
use crate::output::changes::{self, Totals};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders; `-` is standard input
    paths: Vec<PathBuf>,

    /// Compare against this rule file or variant, and not against the built-in rules
    #[arg(long, value_name = "FILE_OR_VARIANT")]
    base: Vec<String>,

    /// Text, or JSON Lines
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

/// A program under other rules, and the lines that say what changed.
pub struct Comparison {
    pub after: Program,
    pub lines: Vec<Piece>,
    pub totals: Totals,
}

pub fn compare(before: &Program, rulebook: &Rulebook, format: TextOrJson, style: Style) -> Result<Comparison, String> {
    let analysis = before.analysis.under(rulebook.rules_for(before.language), &Goals::answers())?;
    let found = Changes::between(&before.analysis, &analysis);
    let text = if format == TextOrJson::Json {
        changes::json_lines(&analysis, &found)
    } else {
        changes::human(&analysis, &found, style)
    };
    let lines = match before.has_imports() {
        true => text
            .split_inclusive('\n')
            .map(|line| Piece { key: Some(line.to_string()), text: line.to_string() })
            .collect(),
        false => vec![Piece { key: None, text }],
    };
    Ok(Comparison { totals: Totals::of(&found), lines, after: Program { analysis, ..*before } })
}

pub fn run(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    if !options.edits_rules() && arguments.base.is_empty() {
        return Err("say what to change, with --rules, --without or --only-rules".to_string().into());
    }
    let mut session = Session::open(&arguments.paths, options)?;
    let base = Options { rules: arguments.base.clone(), without: Vec::new(), only_rules: None, ..options.clone() };
    let edited = std::mem::replace(&mut session.rulebook, Rulebook::new(&base, &[], &session.languages)?);
    edited.notes.iter().for_each(|note| console.note(&format!("note: {note}")));
    let style = console.style;
    let (mut printed, mut totals) = (Printed::default(), Totals::default());
    let work = |program: Program| {
        compare(&program, &edited, arguments.format, style).map(|comparison| (comparison.lines, comparison.totals))
    };
    let verdict = session.each_program(&Goals::answers(), console, work, |(lines, more), console| {
        totals.add(more);
        printed.print(lines, console)
    })?;
    match arguments.format {
        TextOrJson::Human => console.print(&(totals.line() + "\n"))?,
        TextOrJson::Json => console.note(&totals.line()),
    }
    Ok(verdict)
}
