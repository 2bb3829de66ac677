//! What moves when the rules change.

use serde_json::{Value as Json, json};

use super::{Style, diagnostics, json};
use crate::analysis::{Analysis, Binding, ChangedDiagnostic, Changes, MovedBinding, counted};

#[derive(Clone, Copy)]
pub enum Change {
    Binding,
    Added,
    Removed,
}

impl Change {
    /// In the order in which they are written.
    pub fn of_each<'a>(changes: &'a Changes) -> impl Iterator<Item = Self> + 'a {
        let diagnostics =
            changes.diagnostics.iter().map(|change| if change.is_added { Self::Added } else { Self::Removed });
        changes.bindings.iter().map(|_| Self::Binding).chain(diagnostics)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Totals {
    bindings: usize,
    added: usize,
    removed: usize,
    pub programs: usize,
}

impl Totals {
    pub fn count(&mut self, change: Change) {
        match change {
            Change::Binding => self.bindings += 1,
            Change::Added => self.added += 1,
            Change::Removed => self.removed += 1,
        }
    }

    pub fn line(self) -> String {
        let Self { bindings, added, removed, programs } = self;
        let changes = format!(
            "{} changed, {} added and {removed} removed",
            counted(bindings, "binding"),
            counted(added, "diagnostic")
        );
        if programs == 0 { changes } else { format!("{changes}, in {}", counted(programs, "program")) }
    }
}

fn meaning(analysis: &Analysis, binding: &Binding) -> String {
    let words = analysis.words(binding.id);
    let mut text = binding.declaration().map_or(binding.status.to_string(), |decl| {
        format!("the {} at {}", words.node(decl, "kind"), words.node(decl, "place"))
    });
    text.extend(binding.origin.map(|origin| format!(" from {}", words.node(origin, "place"))));
    if !binding.candidates.is_empty() {
        let places: Vec<String> = binding.candidates.iter().map(|&node| words.node(node, "place")).collect();
        text += &format!("{} {}", if binding.meaning.is_some() { " from" } else { ", between" }, places.join(" and "));
    }
    text + if binding.is_uncertain { " (uncertain)" } else { "" }
}

/// A line for each change.
pub fn human(earlier: &Analysis, analysis: &Analysis, changes: &Changes, style: Style) -> Vec<String> {
    let mut lines = Vec::new();
    let blame = |rule: &str| style.dim(&format!("[{rule}]"));
    for MovedBinding { before, after, rule } in &changes.bindings {
        let (place, name) = (analysis.place(before.id), analysis.words(before.id).node(before.id, "name"));
        let (before, after) = (meaning(earlier, before), meaning(analysis, after));
        lines.push(format!("{place}: {name}: {before} -> {after}  {}\n", blame(rule)));
    }
    for ChangedDiagnostic { diagnostic, is_added, rule } in &changes.diagnostics {
        let sign = if *is_added { '+' } else { '-' };
        lines.push(format!("{sign} {}  {}\n", diagnostics::short(diagnostic).trim_end(), blame(rule)));
    }
    lines
}

/// A line for each change.
pub fn json_lines(earlier: &Analysis, analysis: &Analysis, changes: &Changes) -> Vec<String> {
    let row = |change: &str, mut object: Json, before: Json, after: Json, rule: &str| {
        (object["change"], object["before"], object["after"], object["rule"]) =
            (change.into(), before, after, rule.into());
        json::line(&object)
    };
    let binding = |MovedBinding { before, after, rule }: &MovedBinding| {
        let mut object = json!(analysis.place(before.id));
        object["name"] = analysis.name(before.id).into();
        row(
            "binding",
            object,
            json!(json::Binding::of(earlier, before)),
            json!(json::Binding::of(analysis, after)),
            rule,
        )
    };
    let diagnostic = |ChangedDiagnostic { diagnostic, is_added, rule }: &ChangedDiagnostic| {
        let whole = json!(json::Diagnostic::of(diagnostic));
        let (before, after) = if *is_added { (Json::Null, whole) } else { (whole, Json::Null) };
        row("diagnostic", json!(diagnostic.place), before, after, rule)
    };
    changes.bindings.iter().map(binding).chain(changes.diagnostics.iter().map(diagnostic)).collect()
}
