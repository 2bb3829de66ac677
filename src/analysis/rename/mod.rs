//! Renaming: the edits that it takes. [`verify`] says whether the program then does what it did.

mod verify;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use verify::check_linkage;

use super::Analysis;
use crate::facts::relations::*;
use crate::facts::{Decl, Node};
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
        let mut pending: Vec<Decl> =
            self.rows(DECLARES).map(|(.., decl)| decl).filter(|&decl| places.contains(&self.place(decl))).collect();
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
        nodes.sort_by_key(|&node| (self.site(node).file, self.site(node).span));
        nodes.dedup();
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
        let (facts, service) = (&analysis.facts, analysis.rules.language.map(|language| language.service));
        if is_reserved(analysis, new) {
            return Err(format!("the language gives `{new}` a meaning of its own"));
        }
        if let Some(&implied) = declarations.iter().find(|&&decl| !analysis.is_written(decl)) {
            return Err(format!("it is tied to {}, which no text declares", analysis.words(implied).node(implied, "")));
        }
        let garbled: BTreeSet<String> =
            analysis.rows(GARBLED).map(|(name,)| analysis.text(name).to_lowercase()).collect();
        for node in analysis.occurrences(declarations) {
            let (Some(file), site) = (analysis.file_of(node), analysis.site(node)) else { continue };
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
            let (text, name_offset) = match (analysis.rows_of(ALSO_NAMES, node).next(), service) {
                (Some((_, kind)), Some(service)) => service.respell(kind, old, new),
                _ => (new.to_string(), 0),
            };
            self.add(&file.source, site.span, text, name_offset);
        }
        if let Some(service) = service {
            let is_declared = |&decl: &Decl| analysis.rows_of(DECL_KIND, decl).next().is_some();
            let exported = Vec::from_iter(analysis.rows(EXPORT).map(|(node, _)| Decl(node.0)).filter(is_declared));
            let renamed = Vec::from_iter(declarations.iter().copied());
            for (span, text) in service.keep_interface(facts, &exported, &renamed, new) {
                self.add(&facts.files[0].source, span, text, 0);
            }
        }
        Ok(())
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

/// A parser may take a keyword for a name where no keyword could stand, so a reparse would not show it.
fn is_reserved(analysis: &Analysis, name: &str) -> bool {
    if analysis.rows(RESERVED).next().is_some() {
        return analysis.rows(RESERVED).any(|(word,)| analysis.text(word) == name);
    }
    analysis.rules.language.is_some_and(|language| language.parser.id_for_node_kind(name, false) != 0)
}
