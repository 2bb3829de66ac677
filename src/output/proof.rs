//! A derivation as an indented tree.

use super::{Style, say};
use crate::analysis::{Justification, Line, Words, counted};
use crate::datalog::Prover;

/// Deeper lines are numbered and not indented further, or a long chain would take quadratic space.
const MAX_INDENT: usize = 24;

/// How much of a derivation is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Extent {
    /// Without the rules that are only bookkeeping
    Folded,
    /// Every rule, down to the facts
    Full,
}

pub fn render_to(extent: Extent, prover: &Prover, words: Words, lines: &[Line], style: Style) -> String {
    if extent == Extent::Full {
        return render(prover, words, lines, style);
    }
    let folded = Line::folded(prover, lines);
    let mut text = render(prover, words, &folded, style);
    if folded.len() < lines.len() {
        let count = counted(lines.len() - folded.len(), "line");
        say!(text, "  {}", style.dim(&format!("({count} of bookkeeping folded; --proof=full shows all)")));
    }
    text
}

pub fn render(prover: &Prover, words: Words, lines: &[Line], style: Style) -> String {
    let mut text = String::new();
    for line in lines {
        let indent = "│ ".repeat(line.depth.min(MAX_INDENT))
            + &if line.depth > MAX_INDENT { format!("({}) ", line.depth) } else { String::new() };
        let tuple = words.tuple(line.relation, &line.values);
        let folded = if let Justification::Folded(fold, _) = line.justification { Some(fold.name()) } else { None };
        let won = line.won.or(folded).map(|aggregate| format!("{aggregate}: ")).unwrap_or_default();
        let (sign, comment) = match &line.justification {
            Justification::Absent => ("!", "absent".to_string()),
            Justification::Folded(..) => ("", words.line(line)),
            Justification::Fact => ("", format!("fact: {}", words.line(line)).trim_end_matches([':', ' ']).to_string()),
            Justification::Elided(_) => ("", "shown with that use".to_string()),
            Justification::Repeated(_) => ("", "shown above".to_string()),
            Justification::Rule(inference) => {
                let conditions: String =
                    words.conditions(prover, inference).iter().map(|condition| format!("; {condition}")).collect();
                ("", format!("[{}] {}{conditions}", prover.program[inference.rule].name, words.line(line)))
            }
        };
        say!(text, "  {}{won}{sign}{tuple}  {}", style.dim(&indent), style.dim(&comment));
    }
    text
}
