//! The answers to a query, and why it has them or has none.

use serde_json::{Map, json};

use super::{Style, json, proof, say, tab_separated_field};
use crate::analysis::{Absence, Analysis, Line, Words};
use crate::datalog::Value;
use crate::datalog::program::{Column, Program, RelationId};

pub fn relation(program: &Program) -> RelationId {
    program.relation_named(Program::ANSWER).expect("the rules were given a query")
}

pub fn header(program: &Program) -> String {
    program[relation(program)].columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>().join("\t") + "\n"
}

/// In the order of the text, whichever engine derived them.
pub fn sorted_rows(analysis: &Analysis, relation: RelationId) -> Vec<&[Value]> {
    let columns = &analysis.program()[relation].columns;
    let mut rows: Vec<&[Value]> = analysis.database[relation].rows().collect();
    rows.sort_unstable_by(|left, right| {
        let difference = left.iter().zip(*right).zip(columns).find(|((left, right), _)| left != right);
        difference.map_or(std::cmp::Ordering::Equal, |((&left, &right), column)| match column.column_type.is_text() {
            true => analysis.text(crate::facts::Name(left)).cmp(analysis.text(crate::facts::Name(right))),
            false => left.cmp(&right),
        })
    });
    rows
}

/// A line for each answer.
pub fn lines(analysis: &Analysis, as_json: bool) -> Vec<String> {
    let relation = relation(analysis.program());
    let line = |row: &[Value]| {
        let cells = row.iter().zip(&analysis.program()[relation].columns);
        if as_json {
            return json::line(&Map::from_iter(cells.map(|(&value, Column { name, column_type })| {
                (name.clone(), json!(json::cell(analysis, value, *column_type)))
            })));
        }
        cells
            .map(|(&value, column)| tab_separated_field(&analysis.plain(value, column.column_type)).into_owned())
            .collect::<Vec<_>>()
            .join("\t")
            + "\n"
    };
    sorted_rows(analysis, relation).into_iter().map(line).collect()
}

/// The proof of the query's first answer, or else where it fails.
pub fn why(analysis: &Analysis, as_json: bool, style: Style) -> String {
    let (explainer, words) = (analysis.explainer(), Words { analysis, focus: None });
    let relation = relation(analysis.program());
    let rows = sorted_rows(analysis, relation);
    let pattern: Vec<Option<Value>> =
        (0..analysis.program()[relation].columns.len()).map(|column| Some(rows.first()?[column])).collect();
    let mut text = String::new();
    let Some(answer) = explainer.prover.matching(relation, &pattern).next() else {
        let mut absence = explainer.absence(relation, &pattern);
        // For a query of one atom, the query's own rule adds nothing.
        if let [only] = &mut absence.failures[..]
            && only.holds.is_empty()
            && let Some(inner) = only.absent.take()
        {
            absence = inner;
        } else {
            absence.tuple = "the query".into();
        }
        if as_json {
            return json::line(
                &json!({ "holds": false, "tuple": absence.tuple, "fact": absence.fact, "failures": absence.failures }),
            );
        }
        say!(text, "{}", style.bold(&verdict(&absence)));
        write_failures(&mut text, &absence, 1, style);
        return text;
    };
    let mut lines = Line::derivation(&explainer.prover, answer, None);
    let is_one_atom = lines.iter().filter(|line| line.depth == 1).count() == 1;
    if is_one_atom {
        lines.remove(0);
        lines.iter_mut().for_each(|line| line.depth -= 1);
    }
    if as_json {
        return json::line_with_proof(&json!({ "holds": true, "answers": rows.len() }), &explainer, words, &lines);
    }
    let subject = if is_one_atom { words.tuple(lines[0].relation, &lines[0].values) } else { "the query".into() };
    let others = if rows.len() > 1 { format!(", as the first of {} answers", rows.len()) } else { String::new() };
    say!(text, "{}", style.bold(&format!("{subject} holds{others}")));
    text + &proof::render(&explainer.prover, words, &lines, style)
}

fn verdict(absence: &Absence) -> String {
    match absence {
        Absence { fact: true, tuple, .. } => format!("{tuple} does not hold: there is no such fact"),
        Absence { elided: false, failures, tuple, .. } if failures.is_empty() => {
            format!("{tuple} does not hold: no rule's head fits it")
        }
        Absence { tuple, .. } => format!("{tuple} does not hold"),
    }
}

fn write_failures(text: &mut String, absence: &Absence, depth: usize, style: Style) {
    let indent = "  ".repeat(depth);
    for obstacle in &absence.failures {
        // The values that the earlier premises gave are plain from the failing one, except in a query.
        let given = if obstacle.holds.is_empty() || obstacle.rule != "query" {
            String::new()
        } else {
            style.dim(&format!("; given {}", obstacle.holds.join(", ")))
        };
        let reason = obstacle.absent.as_ref().map(verdict).or(obstacle.reason.clone()).unwrap_or_default();
        let premise = if obstacle.absent.is_some() { String::new() } else { format!(" at `{}`", obstacle.premise) };
        say!(text, "{indent}[{}] fails{premise}: {reason}{given}", obstacle.rule);
        obstacle.absent.iter().for_each(|inner| write_failures(text, inner, depth + 1, style));
    }
}
