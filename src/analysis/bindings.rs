//! What each use means.

use super::Analysis;
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Node, Use};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding<'a> {
    pub id: Use,
    pub namespace: &'a str,
    /// `resolved`, `implicit`, `missing`, `ambiguous`, or the reason that a rule gives in `excused`.
    pub status: &'a str,
    /// What it means, whether or not any text declares that.
    pub meaning: Option<Decl>,
    /// What an import stands for, in the other file.
    pub origin: Option<Node>,
    pub is_uncertain: bool,
    /// Its meanings, or else its origins, if edited rules give it several. None of them is then the answer.
    pub candidates: Vec<Node>,
}

impl Binding<'_> {
    pub const RESOLVED: &'static str = "resolved";
    pub const MISSING: &'static str = "missing";

    /// The declaration in the source text.
    pub fn declaration(&self) -> Option<Decl> {
        self.meaning.filter(|_| self.status == Self::RESOLVED)
    }
}

impl Analysis {
    /// Every use, by file and then in the order of the text.
    pub fn uses(&self) -> Vec<Use> {
        let mut uses: Vec<Use> = self.rows(USES).map(|(_, _, id)| id).collect();
        uses.sort_by_key(|&id| (self.facts.site(id).file, self.facts.site(id).span.start));
        // The nodes of a dump have places, but no offsets.
        if self.facts.dump_id.is_some() && !uses.is_empty() {
            let root = self.facts.place(Node(0)).file;
            uses.sort_by_cached_key(|&id| (self.facts.place(id).file != root, self.facts.place(id)));
        }
        uses
    }

    pub fn namespace(&self, node: impl Into<Node>) -> &str {
        self.text(self.rows_of(NAMESPACE, self.facts.site(node).kind).next().map_or(Kind::VALUE, |(_, space)| space))
    }

    pub fn binding(&self, id: Use) -> Binding<'_> {
        let mut candidates = Vec::new();
        let meanings = self.rows_of(RESOLVES, id).map(|(_, decl)| decl.into());
        let meaning = only(meanings, &mut candidates).map(|decl| Decl(decl.0));
        let status = match meaning {
            None if !candidates.is_empty() => self.text(Kind::AMBIGUOUS),
            Some(decl) if self.facts.is_written(decl) => Binding::RESOLVED,
            Some(decl) if self.text(self.facts.site(decl).kind).starts_with(self.text(Kind::BUILT_IN)) => {
                self.text(Kind::BUILT_IN)
            }
            Some(_) => "implicit",
            None => self.rows_of(EXCUSED, id).map(|(_, reason)| self.text(reason)).min().unwrap_or(Binding::MISSING),
        };
        let origin =
            meaning.and_then(|decl| only(self.rows_of(ORIGIN, decl).map(|(_, origin)| origin), &mut candidates));
        let is_uncertain = self.rows_of(UNCERTAIN, id).next().is_some();
        Binding { id, namespace: self.namespace(id), status, meaning, origin, is_uncertain, candidates }
    }
}

/// The one answer. If there are more, they go to `several`, in the order of the text.
fn only(mut answers: impl Iterator<Item = Node>, several: &mut Vec<Node>) -> Option<Node> {
    let first = answers.next()?;
    let Some(second) = answers.next() else { return Some(first) };
    several.extend([first, second].into_iter().chain(answers));
    several.sort();
    None
}
