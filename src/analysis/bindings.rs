//! What each use means.

use super::{Analysis, AnyNode};
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Node, Scope, Use};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding<'a> {
    pub id: Use,
    pub namespace: &'a str,
    /// `resolved`, `implicit`, `missing`, `ambiguous`, or the reason that a rule gives in `excused`.
    pub status: &'a str,
    /// What it means, whether or not any text declares that.
    pub meaning: Option<Decl>,
    is_written: bool,
    /// What an import stands for, in the other file.
    pub origin: Option<Node>,
    pub is_uncertain: bool,
    /// Its meanings, or else its origins, if edited rules give it several. None of them is then the answer.
    pub candidates: Vec<Node>,
}

/// For a use that edited rules give none.
const NO_STATUS: &str = "unknown";

impl Binding<'_> {
    pub const MISSING: &'static str = "missing";

    /// What stands for a binding, in a comparison, under rules by which the node is not a use.
    pub fn of_no_use(id: Use) -> Self {
        let (status, candidates) = ("not-a-use", Vec::new());
        Binding {
            id,
            namespace: "",
            status,
            meaning: None,
            is_written: false,
            origin: None,
            is_uncertain: false,
            candidates,
        }
    }

    /// The declaration in the source text.
    pub fn declaration(&self) -> Option<Decl> {
        if self.is_written { self.meaning } else { None }
    }
}

impl Analysis {
    /// Every use, by file and then in the order of the text.
    pub fn uses(&self) -> Vec<Use> {
        let mut uses: Vec<Use> = self.rows(USES).map(|(_, _, id)| id).collect();
        uses.sort_by_cached_key(|&id| {
            let site = self.facts.given_site(id);
            (site.file, site.span.start, id)
        });
        uses.dedup();
        // The nodes of a dump have places, but no offsets.
        if let Some(dumped) = &self.facts.dumped {
            uses.sort_by_cached_key(|&id| (self.place(id).file != dumped.root, self.place(id)));
        }
        uses
    }

    pub fn namespace(&self, node: impl AnyNode) -> &str {
        self.text(self.rows_of(NAMESPACE, self.unplaced_site(node).kind).next().map_or(Kind::VALUE, |(_, space)| space))
    }

    /// Whether a scope binds a declaration only because it took it from another.
    pub fn borrows(&self, scope: Scope, decl: Decl) -> bool {
        self.rows_with(BORROWED, 1, decl).any(|(borrower, _)| borrower == scope)
    }

    pub fn binding(&self, id: Use) -> Binding<'_> {
        let mut candidates = Vec::new();
        let meanings = self.rows_of(RESOLVES, id).map(|(_, decl)| decl.into());
        let meaning = only(meanings, &mut candidates).map(|decl| Decl(decl.0));
        let status = self.rows_of(BINDING_STATUS, id).map(|(_, status)| self.text(status)).min().unwrap_or(NO_STATUS);
        let is_written = meaning.is_some_and(|decl| self.rows_with(IMPLICIT, 2, decl).next().is_none());
        let origin =
            meaning.and_then(|decl| only(self.rows_of(ORIGIN, decl).map(|(_, origin)| origin), &mut candidates));
        let is_uncertain = self.rows_of(UNCERTAIN, id).next().is_some();
        Binding { id, namespace: self.namespace(id), status, meaning, is_written, origin, is_uncertain, candidates }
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
