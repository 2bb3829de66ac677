//! The edits that a rename takes in JavaScript, beyond putting one name for another.

use std::collections::BTreeMap;

use crate::facts::relations::EXPORT;
use crate::facts::{Decl, Facts, Kind, Site};
use crate::source::Span;

pub fn respell(also_names: Kind, old: &str, new: &str) -> (String, usize) {
    match also_names {
        Kind::PROPERTY => (format!("{old}: {new}"), old.len() + 2),
        Kind::IMPORT => (format!("{old} as {new}"), old.len() + 4),
        _ => (format!("{new} as {old}"), 0),
    }
}

/// Turns `export const a = 1;` into `const b = 1; export { b as a };`, so that no importer need change.
pub fn keep_exports(facts: &Facts, renamed: &[Decl], new: &str) -> Vec<(Span, String)> {
    let renamed: Vec<Site> = renamed.iter().map(|&decl| facts.given_site(decl)).collect();
    let is_renamed = |entry: &Site| renamed.iter().any(|decl| (decl.span, decl.name) == (entry.span, entry.name));
    let mut statements: BTreeMap<Span, Vec<Site>> = BTreeMap::new();
    for (entry, _) in facts.rows(EXPORT) {
        statements.entry(facts.given_site(entry).extent).or_default().push(facts.given_site(entry));
    }
    let (file, mut edits) = (&facts.files[0].source, Vec::new());
    for (statement, entries) in statements.into_iter().filter(|(_, entries)| entries.iter().any(is_renamed)) {
        let Some((before, after)) = file.slice(statement).split_once("export") else { continue };
        let start = statement.start + before.len() as u32;
        edits.push((Span { start, end: statement.end - after.trim_start_matches(' ').len() as u32 }, String::new()));
        let item = |entry: &Site| {
            let name = entry.name.map_or("", |name| facts.values.text(name.0));
            if is_renamed(entry) { format!("{new} as {name}") } else { name.to_string() }
        };
        let list = entries.iter().map(item).collect::<Vec<_>>().join(", ");
        let line_break = if file.text.contains("\r\n") { "\r\n" } else { "\n" };
        edits.push((Span::at(statement.end), format!("{line_break}export {{ {list} }};")));
    }
    edits
}
