//! One row for each file of a check.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::{json, tab_separated_field};
use crate::analysis::{Analysis, Diagnostic, Severity};
use crate::facts::Node;
use crate::facts::relations::*;
use crate::source::{Place, normalise};

const HEADER: &str = "file\tlanguage\tverdict\terrors\twarnings\tscopes\tdeclarations\tuses\tmissing\n";

#[derive(Default, serde::Serialize)]
struct Row {
    file: Arc<str>,
    language: &'static str,
    verdict: &'static str,
    errors: usize,
    warnings: usize,
    scopes: usize,
    declarations: usize,
    uses: usize,
    missing: usize,
    /// Why the file was not read.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

#[derive(PartialEq, Eq, Hash)]
enum Finding {
    Diagnostic(Severity, String),
    Missing(Place),
}

/// A file as one program sees it. Another that imports it may find other things wrong.
pub struct View {
    row: Row,
    findings: HashSet<Finding>,
}

pub fn views(analysis: &Analysis, language: &'static str, diagnostics: &[Diagnostic]) -> Vec<View> {
    let facts = &analysis.facts;
    let (mut views, mut positions) = (Vec::new(), BTreeMap::new());
    let mut position_of = |file: &Arc<str>, views: &mut Vec<View>| {
        *positions.entry(file.clone()).or_insert_with(|| {
            let row = Row { file: file.clone(), language, verdict: "ok", ..Row::default() };
            views.push(View { row, findings: HashSet::new() });
            views.len() - 1
        })
    };
    for file in &facts.files {
        position_of(&file.source.name, &mut views);
    }
    let mut view_of = |node: Node, views: &mut Vec<View>| match facts.file_of(node) {
        Some(file) => position_of(&file.source.name, views),
        // Facts that have no places have no files either, and get one row between them.
        None if facts.place(node).line == 0 && !views.is_empty() => 0,
        None => position_of(&facts.place(node).file, views),
    };
    let mut count = |node: Node, change: &mut dyn FnMut(&mut View)| {
        let position = view_of(node, &mut views);
        change(&mut views[position]);
    };
    for (scope, _) in analysis.rows(SCOPE_KIND) {
        count(scope.into(), &mut |view| view.row.scopes += 1);
    }
    for (.., decl) in analysis.rows(DECLARES) {
        count(decl.into(), &mut |view| view.row.declarations += 1);
    }
    for (.., id) in analysis.rows(USES) {
        count(id.into(), &mut |view| view.row.uses += 1);
    }
    for (id,) in analysis.rows(MISSING) {
        count(id.into(), &mut |view| _ = view.findings.insert(Finding::Missing(facts.place(id))));
    }
    let mut repeats: BTreeMap<String, usize> = BTreeMap::new();
    for diagnostic in diagnostics {
        let own = views.iter().position(|view| view.row.file == diagnostic.place.file).unwrap_or(0);
        // Two diagnostics of one program both count, however alike they are.
        let repeat = repeats.entry(diagnostic.identity()).or_default();
        *repeat += 1;
        if let Some(view) = views.get_mut(own) {
            view.findings
                .insert(Finding::Diagnostic(diagnostic.severity, format!("{} {repeat}", diagnostic.identity())));
        }
    }
    views
}

/// The rows, in order of path.
#[derive(Default)]
pub struct Summary(BTreeMap<PathBuf, View>);

impl Summary {
    pub fn add(&mut self, view: View) {
        let path = normalise(view.row.file.as_ref().as_ref());
        match self.0.get_mut(&path) {
            Some(earlier) => earlier.findings.extend(view.findings),
            None => _ = self.0.insert(path, view),
        }
    }

    pub fn add_unread(&mut self, file: &str, language: Option<&'static str>, reason: String) {
        let language = language.unwrap_or("-");
        let row = Row { file: file.into(), language, verdict: "not-read", reason: Some(reason), ..Row::default() };
        self.add(View { row, findings: HashSet::new() });
    }

    fn into_rows(self) -> impl Iterator<Item = Row> {
        self.0.into_values().map(|View { mut row, findings }| {
            for finding in findings {
                match finding {
                    Finding::Diagnostic(Severity::Error, _) => (row.errors, row.verdict) = (row.errors + 1, "errors"),
                    Finding::Diagnostic(Severity::Warning, _) => row.warnings += 1,
                    Finding::Missing(_) => row.missing += 1,
                }
            }
            row
        })
    }

    pub fn json_lines(self) -> String {
        self.into_rows().map(|row| json::line(&row)).collect()
    }

    pub fn table(self) -> String {
        let mut text = if self.0.is_empty() { String::new() } else { HEADER.to_string() };
        for Row { file, language, verdict, errors, warnings, scopes, declarations, uses, missing, .. } in
            self.into_rows()
        {
            let file = tab_separated_field(&file);
            text += &format!(
                "{file}\t{language}\t{verdict}\t{errors}\t{warnings}\t{scopes}\t{declarations}\t{uses}\t{missing}\n"
            );
        }
        text
    }
}
