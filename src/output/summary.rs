//! One row for each file of a check.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{json, say, tab_separated_field};
use crate::analysis::{Analysis, AnyNode, Diagnostic, Phase, Severity};
use crate::facts::relations::*;
use crate::source::{Place, normalise};

const HEADER: &str = "file\tlanguage\tverdict\terrors\twarnings\tscopes\tdeclarations\tuses\tmissing\tlexical\tsyntax\tsemantic\tfirst_error\n";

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
    /// The errors of each phase.
    lexical: usize,
    syntax: usize,
    semantic: usize,
    first_error: Option<FirstError>,
    /// Why the file was not read.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
struct FirstError {
    line: u32,
    column: u32,
    message: String,
}

impl Row {
    fn add_error(&mut self, error: Option<FirstError>) {
        self.first_error = self.first_error.take().into_iter().chain(error).min();
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Finding {
    /// Its identity, and how many before it in its program have that too.
    Diagnostic(Severity, Phase, String, usize),
    /// Its line and column.
    Missing((u32, u32)),
}

/// A file as one program sees it. Another that imports it may find other things wrong.
pub struct View {
    pub path: PathBuf,
    row: Row,
    findings: HashSet<Finding>,
}

impl View {
    fn new(path: &Path, language: &'static str, verdict: &'static str) -> Self {
        let row = Row { file: path.to_string_lossy().into(), language, verdict, ..Row::default() };
        Self { path: path.to_path_buf(), row, findings: HashSet::new() }
    }

    pub fn unread(path: &Path, language: Option<&'static str>, reason: String) -> Self {
        let mut view = Self::new(path, language.unwrap_or("-"), "not-read");
        view.row.reason = Some(reason);
        view
    }
}

/// The views of one program, by the names of their files.
struct Views {
    language: &'static str,
    by_file: BTreeMap<Arc<str>, View>,
}

impl Views {
    fn at(&mut self, place: Place) -> &mut View {
        // Facts that have no places have no files either, and get one row between them.
        let first = self.by_file.keys().next().cloned();
        let file = if place.line == 0 { first.unwrap_or(place.file) } else { place.file };
        self.by_file.entry(file).or_insert_with_key(|file| View::new(Path::new(&**file), self.language, "ok"))
    }

    fn of(&mut self, analysis: &Analysis, node: impl AnyNode) -> &mut View {
        match analysis.file_of(node) {
            // Only the file matters, and that spares finding the line.
            Some(file) => self.at(Place { file: file.source.name.clone(), line: 1, column: 1, byte: 0 }),
            None => self.at(analysis.place(node)),
        }
    }
}

pub fn views(analysis: &Analysis, language: &'static str, diagnostics: &[Diagnostic]) -> Vec<View> {
    let (facts, mut views) = (&analysis.facts, Views { language, by_file: BTreeMap::new() });
    for file in &facts.files {
        views.by_file.insert(file.source.name.clone(), View::new(&file.source.path, language, "ok"));
    }
    for (scope, _) in analysis.rows(SCOPE_KIND) {
        views.of(analysis, scope).row.scopes += 1;
    }
    for (.., decl) in analysis.rows(DECLARES) {
        views.of(analysis, decl).row.declarations += 1;
    }
    for (.., id) in analysis.rows(USES) {
        views.of(analysis, id).row.uses += 1;
    }
    for (id,) in analysis.rows(MISSING) {
        let place = analysis.place(id);
        let position = if place.line == 0 { (0, id.0) } else { (place.line, place.column) };
        views.at(place).findings.insert(Finding::Missing(position));
    }
    for diagnostic in diagnostics {
        let view = views.at(diagnostic.place.clone());
        // Another program may reach the file by another path.
        let identity = diagnostic.identity().replace(&*view.row.file, "");
        // Two diagnostics of one program both count, however alike they are.
        let mut repeats = 0;
        while !view.findings.insert(Finding::Diagnostic(
            diagnostic.severity,
            diagnostic.phase,
            identity.clone(),
            repeats,
        )) {
            repeats += 1;
        }
        if diagnostic.severity == Severity::Error {
            let Place { line, column, .. } = diagnostic.place;
            view.row.add_error(Some(FirstError { line, column, message: diagnostic.message.clone() }));
        }
    }
    views.by_file.into_values().collect()
}

#[derive(Default)]
pub struct Summary {
    views: Vec<View>,
    /// By a shared file's identity, the position of its view.
    shared: HashMap<PathBuf, usize>,
}

impl Summary {
    pub fn add(&mut self, view: View) {
        self.views.push(view);
    }

    /// Adds a view of a file that other programs may have too. `identity` is the same for every path to it.
    pub fn add_shared(&mut self, view: View, identity: PathBuf) {
        let position = *self.shared.entry(identity).or_insert(self.views.len());
        match self.views.get_mut(position) {
            Some(earlier) => {
                earlier.findings.extend(view.findings);
                earlier.row.add_error(view.row.first_error);
            }
            None => self.add(view),
        }
    }

    /// In order of path.
    fn into_rows(mut self) -> impl Iterator<Item = Row> {
        self.views.sort_by_cached_key(|view| normalise(&view.path));
        self.views.into_iter().map(|View { mut row, findings, .. }| {
            for finding in findings {
                match finding {
                    Finding::Diagnostic(Severity::Error, phase, ..) => {
                        (row.errors, row.verdict) = (row.errors + 1, "errors");
                        match phase {
                            Phase::Lexical => row.lexical += 1,
                            Phase::Syntax => row.syntax += 1,
                            Phase::Semantic => row.semantic += 1,
                        }
                    }
                    Finding::Diagnostic(Severity::Warning, ..) => row.warnings += 1,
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
        let mut text = if self.views.is_empty() { String::new() } else { HEADER.to_string() };
        for row in self.into_rows() {
            let counts = [row.errors, row.warnings, row.scopes, row.declarations, row.uses, row.missing];
            let counts: Vec<String> =
                counts.iter().chain(&[row.lexical, row.syntax, row.semantic]).map(usize::to_string).collect();
            // It starts with a word, so that a spreadsheet takes it for text.
            let first = row.first_error.map_or("-".into(), |error| format!("line {}: {}", error.line, error.message));
            let [file, first] = [&*row.file, &first].map(tab_separated_field);
            say!(text, "{file}\t{}\t{}\t{}\t{first}", row.language, row.verdict, counts.join("\t"));
        }
        text
    }
}
