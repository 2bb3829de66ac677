//! Renaming: the edits that it takes. [`verify`] says whether the program then does what it did.

mod verify;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use verify::check_linkage;

use super::Analysis;
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Node};
use crate::source::{Place, SourceFile, Span};

#[derive(Clone, Debug)]
pub struct Edit {
    pub span: Span,
    pub text: String,
    /// Where the new name starts in `text`.
    name_offset: u32,
}

/// The edits of each file, by where they start.
#[derive(Default)]
pub struct Edits(pub BTreeMap<Arc<str>, FileEdits>);

type FileEdits = (Arc<SourceFile>, BTreeMap<Span, Edit>);

impl Analysis {
    /// The declarations that must change their name together with those at `places`.
    pub fn namesakes(&self, places: &BTreeSet<Place>) -> BTreeSet<Decl> {
        let mut pending: Vec<Decl> = self
            .rows(DECLARES)
            .map(|(.., decl)| decl)
            .filter(|&decl| places.contains(&self.facts.place(decl)))
            .collect();
        let mut group = BTreeSet::new();
        while let Some(decl) = pending.pop() {
            if group.insert(decl) {
                let ties = [JOINS, NAMED_AS]
                    .into_iter()
                    .flat_map(|relation| self.rows_of(relation, decl).chain(self.rows_with(relation, 1, decl)));
                pending.extend(ties.flat_map(|(one, other)| [one, other]));
            }
        }
        group
    }

    /// The declarations, and the uses that mean them, in the order of the text.
    pub fn occurrences(&self, declarations: &BTreeSet<Decl>) -> Vec<Node> {
        let uses = declarations.iter().flat_map(|&decl| self.rows_with(RESOLVES, 1, decl)).map(|(id, _)| id);
        let again = uses.flat_map(|id| self.rows_of(REPEATED_AT, id).map(|(_, again)| again).chain([id.into()]));
        let mut nodes: Vec<Node> = declarations.iter().map(|&decl| decl.into()).chain(again).collect();
        nodes.sort_by_key(|&node| (self.facts.site(node).file, self.facts.site(node).span));
        nodes
    }
}

impl Edits {
    fn add(&mut self, file: &Arc<SourceFile>, span: Span, text: String, name_offset: usize) {
        let (_, edits) = self.0.entry(file.name.clone()).or_insert_with(|| (file.clone(), BTreeMap::new()));
        edits.insert(span, Edit { span, text, name_offset: name_offset as u32 });
    }

    /// Adds what it takes to rename some declarations of one program, or says why that cannot be known.
    pub fn rename(&mut self, analysis: &Analysis, declarations: &BTreeSet<Decl>, new: &str) -> Result<(), String> {
        let facts = &analysis.facts;
        if analysis.rows(RESERVED).any(|(name,)| analysis.text(name) == new) {
            return Err(format!("the language gives `{new}` a meaning of its own"));
        }
        if let Some(&implied) = declarations.iter().find(|&&decl| !facts.is_written(decl)) {
            return Err(format!("it is tied to {}, which no text declares", analysis.words(implied).node(implied, "")));
        }
        let garbled: BTreeSet<String> =
            analysis.rows(GARBLED).map(|(name,)| analysis.text(name).to_lowercase()).collect();
        for node in analysis.occurrences(declarations) {
            let (Some(file), site) = (facts.file_of(node), facts.site(node)) else { continue };
            let (old, words) = (file.source.slice(site.span), analysis.words(node));
            if analysis.rows_with(UNCERTAIN, 0, node).next().is_some() {
                return Err(format!(
                    "what `{old}` at {} means is uncertain until the program runs",
                    words.node(node, "place")
                ));
            }
            if garbled.contains(&old.to_lowercase()) {
                return Err(format!("`{old}` also stands in text with a syntax error, which must be mended first"));
            }
            let (text, name_offset) = match analysis.rows_of(ALSO_NAMES, node).next().map(|(_, kind)| kind) {
                Some(Kind::PROPERTY) => (format!("{old}: {new}"), old.len() + 2),
                Some(Kind::IMPORT) => (format!("{old} as {new}"), old.len() + 4),
                Some(_) => (format!("{new} as {old}"), 0),
                None => (new.to_string(), 0),
            };
            self.add(&file.source, site.span, text, name_offset);
        }
        self.keep_exports(analysis, declarations, new);
        Ok(())
    }

    /// Turns `export const a = 1;` into `const b = 1; export { b as a };`, so that no importer need change.
    fn keep_exports(&mut self, analysis: &Analysis, declarations: &BTreeSet<Decl>, new: &str) {
        let facts = &analysis.facts;
        let is_renamed = |entry: Node| {
            declarations
                .iter()
                .any(|&decl| facts.site(decl).span == facts.site(entry).span && facts.name(decl) == facts.name(entry))
        };
        let mut statements: BTreeMap<Span, Vec<Node>> = BTreeMap::new();
        for (entry, _) in analysis.rows(EXPORT) {
            statements.entry(facts.site(entry).extent).or_default().push(entry);
        }
        for (statement, entries) in
            statements.into_iter().filter(|(_, entries)| entries.iter().any(|&entry| is_renamed(entry)))
        {
            let file = &facts.files[0].source;
            let Some((before, after)) = file.slice(statement).split_once("export") else { continue };
            let start = statement.start + before.len() as u32;
            let item = |&entry: &Node| {
                if is_renamed(entry) {
                    format!("{new} as {}", facts.name(entry))
                } else {
                    facts.name(entry).to_string()
                }
            };
            self.add(
                file,
                Span { start, end: statement.end - after.trim_start_matches(' ').len() as u32 },
                String::new(),
                0,
            );
            let line_break = if file.text.contains("\r\n") { "\r\n" } else { "\n" };
            self.add(
                file,
                Span::at(statement.end),
                format!("{line_break}export {{ {} }};", entries.iter().map(item).collect::<Vec<_>>().join(", ")),
                0,
            );
        }
    }

    pub fn edited_files(&self) -> impl Iterator<Item = SourceFile> {
        self.0.values().map(|(file, edits)| {
            let (mut text, mut copied) = (String::new(), 0);
            for edit in edits.values() {
                text.extend([
                    &file.text[std::mem::replace(&mut copied, edit.span.end as usize)..edit.span.start as usize],
                    &edit.text,
                ]);
            }
            SourceFile::new(&file.path, text + &file.text[copied..])
        })
    }
}
