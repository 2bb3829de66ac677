//! One row for each file of a check.

use std::sync::Arc;

use super::tab_separated_field;
use crate::analysis::{Analysis, Diagnostic, Severity};
use crate::facts::Node;
use crate::facts::relations::*;

pub const HEADER: &str = "file\tlanguage\tverdict\terrors\twarnings\tscopes\tdeclarations\tuses\tmissing\n";

#[derive(Default, serde::Serialize)]
pub struct Row {
    pub file: Arc<str>,
    language: &'static str,
    verdict: &'static str,
    errors: usize,
    warnings: usize,
    scopes: usize,
    declarations: usize,
    uses: usize,
    missing: usize,
}

pub fn rows(analysis: &Analysis, language: &'static str, diagnostics: &[Diagnostic]) -> Vec<Row> {
    let row = |file: Arc<str>| Row { file, language, verdict: "ok", ..Row::default() };
    let mut rows: Vec<Row> = analysis.facts.files.iter().map(|file| row(file.source.name.clone())).collect();
    if rows.is_empty() {
        rows.push(row(analysis.facts.nodes().next().map_or("".into(), |(node, _)| analysis.facts.place(node).file)));
    }
    let last = rows.len() - 1;
    let file = |node: Node| last.min(analysis.facts.site(node).file as usize);
    analysis.rows(SCOPE_KIND).for_each(|(scope, _)| rows[file(scope.into())].scopes += 1);
    analysis.rows(DECLARES).for_each(|(.., decl)| rows[file(decl.into())].declarations += 1);
    analysis.rows(USES).for_each(|(.., id)| rows[file(id.into())].uses += 1);
    analysis.rows(MISSING).for_each(|(id,)| rows[file(id.into())].missing += 1);
    for diagnostic in diagnostics {
        let row = &mut rows[last.min(diagnostic.labels[0].file as usize)];
        match diagnostic.severity {
            Severity::Error => (row.errors, row.verdict) = (row.errors + 1, "errors"),
            Severity::Warning => row.warnings += 1,
        }
    }
    rows
}

impl Row {
    pub fn line(&self) -> String {
        let Self { file, language, verdict, errors, warnings, scopes, declarations, uses, missing } = self;
        format!(
            "{}\t{language}\t{verdict}\t{errors}\t{warnings}\t{scopes}\t{declarations}\t{uses}\t{missing}\n",
            tab_separated_field(file)
        )
    }
}
