//! What moves when the rules change.

use serde_json::{Value as Json, json};

use super::{Style, diagnostics, json, say};
use crate::analysis::{Analysis, Binding, ChangedDiagnostic, Changes, MovedBinding, counted};

#[derive(Clone, Copy, Default)]
pub struct Totals {
    bindings: usize,
    added: usize,
    removed: usize,
    programs: usize,
}

impl Totals {
    pub fn of(changes: &Changes) -> Self {
        let added = changes.diagnostics.iter().filter(|change| change.is_added).count();
        let programs = usize::from(changes.bindings.len() + changes.diagnostics.len() > 0);
        Self { bindings: changes.bindings.len(), added, removed: changes.diagnostics.len() - added, programs }
    }

    pub fn add(&mut self, other: Self) {
        self.bindings += other.bindings;
        self.added += other.added;
        self.removed += other.removed;
        self.programs += other.programs;
    }

    pub fn line(self) -> String {
        let Self { bindings, added, removed, programs } = self;
        format!(
            "{} changed, {} added and {removed} removed, in {}",
            counted(bindings, "binding"),
            counted(added, "diagnostic"),
            counted(programs, "program")
        )
    }
}

fn meaning(analysis: &Analysis, binding: &Binding) -> String {
    let words = analysis.words(binding.id);
    let mut text = binding.declaration().map_or(binding.status.to_string(), |decl| {
        format!("the {} at {}", words.node(decl, "kind"), words.node(decl, "place"))
    });
    text.extend(binding.origin.map(|origin| format!(" from {}", words.node(origin, "place"))));
    text + if binding.is_uncertain { " (uncertain)" } else { "" }
}

pub fn human(analysis: &Analysis, changes: &Changes, style: Style) -> String {
    let mut text = String::new();
    let blame = |rule: &str| style.dim(&format!("[{rule}]"));
    for MovedBinding { before, after, rule } in &changes.bindings {
        let name = analysis.words(before.id).node(before.id, "");
        say!(
            text,
            "{}: {name}: {} -> {}  {}",
            analysis.facts.place(before.id),
            meaning(analysis, before),
            meaning(analysis, after),
            blame(rule)
        );
    }
    for ChangedDiagnostic { diagnostic, is_added, rule } in &changes.diagnostics {
        say!(
            text,
            "{} {}  {}",
            if *is_added { '+' } else { '-' },
            diagnostics::short(diagnostic).trim_end(),
            blame(rule)
        );
    }
    text
}

pub fn json_lines(analysis: &Analysis, changes: &Changes) -> String {
    let row = |change: &str, mut object: Json, before: Json, after: Json, rule: &str| {
        (object["change"], object["before"], object["after"], object["rule"]) =
            (change.into(), before, after, rule.into());
        json::line(&object)
    };
    let binding = |MovedBinding { before, after, rule }: &MovedBinding| {
        let mut object = json!(analysis.facts.place(before.id));
        object["name"] = analysis.facts.name(before.id).into();
        row(
            "binding",
            object,
            json!(json::Binding::of(analysis, before)),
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
