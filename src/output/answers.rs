//! The answers to a query, and why it has them or has none.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;
use serde_json::json;

use super::{Style, json, proof, say, tab_separated_field};
use crate::analysis::{Absence, Analysis, Line, Words};
use crate::datalog::program::{Column, ColumnType, Program, RelationId};
use crate::datalog::{Stream, VISITS_PER_TUPLE, Value, compare_rows};
use crate::facts::Name;

pub fn relation(program: &Program) -> RelationId {
    program.relation_named(Program::ANSWER).expect("the rules were given a query")
}

pub fn header(program: &Program) -> String {
    program[relation(program)].columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>().join("\t") + "\n"
}

/// Nodes go by the order of the text, and texts by their spelling, whichever engine derived them.
fn compare(analysis: &Analysis, column_type: ColumnType, left: Value, right: Value) -> Ordering {
    if column_type.is_text() { analysis.text(Name(left)).cmp(analysis.text(Name(right))) } else { left.cmp(&right) }
}

pub fn sorted_rows(analysis: &Analysis, relation: RelationId) -> Vec<&[Value]> {
    let columns = &analysis.program()[relation].columns;
    let mut rows: Vec<&[Value]> = analysis.table(relation).rows().collect();
    rows.sort_unstable_by(|left, right| {
        compare_rows(columns, left, right, |kind, left, right| compare(analysis, kind, left, right))
    });
    rows
}

/// The query's answers, at most `batch` at a time. All that it reads must have been derived.
pub fn stream(analysis: &Analysis, batch: usize) -> Stream<'_, impl Fn(ColumnType, Value, Value) -> Ordering> {
    let (program, fuel) = (analysis.program(), analysis.rules.budget.saturating_mul(VISITS_PER_TUPLE));
    let order = move |column_type, left, right| compare(analysis, column_type, left, right);
    Stream::new(program, &analysis.database, relation(program), order, batch, fuel)
}

/// Writes answers as lines. Each value is worded once, however many answers hold it.
pub struct Lines<'a> {
    analysis: &'a Analysis,
    as_json: bool,
    columns: Vec<(&'a Column, FxHashMap<Value, String>)>,
}

impl<'a> Lines<'a> {
    pub fn new(analysis: &'a Analysis, as_json: bool) -> Self {
        let columns = &analysis.program()[relation(analysis.program())].columns;
        Self { analysis, as_json, columns: columns.iter().map(|column| (column, FxHashMap::default())).collect() }
    }

    pub fn write(&mut self, text: &mut String, row: &[Value]) {
        let (analysis, as_json) = (self.analysis, self.as_json);
        let (mut gap, between, end) = if as_json { ("{", ",", "}\n") } else { ("", "\t", "\n") };
        for ((Column { name, column_type }, worded), &value) in self.columns.iter_mut().zip(row) {
            let word = || match as_json {
                true => format!("{}:{}", json::text(name), json::text(&json::cell(analysis, value, *column_type))),
                false => tab_separated_field(&analysis.plain(value, *column_type)).into_owned(),
            };
            text.push_str(std::mem::replace(&mut gap, between));
            text.push_str(worded.entry(value).or_insert_with(word));
        }
        text.push_str(end);
    }
}

/// The proof of the query's first answer, or else where it fails. The answer's table holds that one alone, of `count`.
pub fn why(analysis: &Analysis, count: usize, as_json: bool, style: Style) -> String {
    let (explainer, words) = (analysis.deep_explainer(), Words { analysis, focus: None });
    let relation = relation(analysis.program());
    let pattern = vec![None; analysis.program()[relation].columns.len()];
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
        return json::line_with_proof(&json!({ "holds": true, "answers": count }), &explainer, words, &lines);
    }
    let subject = if is_one_atom { words.tuple(lines[0].relation, &lines[0].values) } else { "the query".into() };
    let others = if count > 1 { format!(", as the first of {count} answers") } else { String::new() };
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
