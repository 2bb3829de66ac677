//! The edits that a rename takes in JavaScript, beyond putting one name for another.

use std::collections::{BTreeMap, BTreeSet};

use crate::facts::{Decl, Facts, Kind};
use crate::source::Span;

pub fn respell(also_names: Kind, old: &str, new: &str) -> (String, usize) {
    match also_names {
        Kind::PROPERTY => (format!("{old}: {new}"), old.len() + 2),
        Kind::IMPORT => (format!("{old} as {new}"), old.len() + 4),
        _ => (format!("{new} as {old}"), 0),
    }
}

/// Turns `export const a = 1;` into `const b = 1; export { b as a };`, so that no importer need change.
pub fn keep_exports(facts: &Facts, exported: &[Decl], renamed: &[Decl], new: &str) -> Vec<(Span, String)> {
    let Some(forest) = &facts.forest else { return Vec::new() };
    let tops: Vec<usize> = forest.children(0).collect();
    let mut statements: BTreeMap<Span, Vec<Decl>> = BTreeMap::new();
    for &decl in BTreeSet::from_iter(exported) {
        let top = tops[tops.partition_point(|&top| top <= decl.0 as usize) - 1];
        statements.entry(forest.entries()[top].span).or_default().push(decl);
    }
    let is_renamed = |decl: &Decl| renamed.contains(decl);
    let (file, mut edits) = (&facts.files[0].source, Vec::new());
    for (statement, entries) in statements.into_iter().filter(|(_, entries)| entries.iter().any(is_renamed)) {
        let Some((before, after)) = file.slice(statement).split_once("export") else { continue };
        let start = statement.start + before.len() as u32;
        edits.push((Span { start, end: statement.end - after.trim_start_matches(' ').len() as u32 }, String::new()));
        let item = |entry: &Decl| {
            let name = file.slice(facts.given_site(*entry).span);
            if is_renamed(entry) { format!("{new} as {name}") } else { name.to_string() }
        };
        let list = entries.iter().map(item).collect::<Vec<_>>().join(", ");
        let line_break = if file.text.contains("\r\n") { "\r\n" } else { "\n" };
        edits.push((Span::at(statement.end), format!("{line_break}export {{ {list} }};")));
    }
    edits
}
