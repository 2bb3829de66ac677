//! When a language's declarations enter a symbol table, and which may be repeated. It reads only facts.

use rustc_hash::FxHashMap;

use super::{Key, disciplines};
use crate::analysis::{Analysis, AnyNode};
use crate::datalog::program::ColumnType;
use crate::facts::relations::*;
use crate::facts::{Decl, Handle, Id, Kind, Node, Row, Scope};

pub enum Repeat {
    Illegal,
    SameSymbol,
    /// Legal, and another symbol.
    Apart,
    /// Legal, and takes the place of the earlier.
    Replaces,
}

/// A manifest picks one by name. The defaults are those of plain block structure.
pub trait Discipline: Sync {
    fn key(&self, layout: &Layout, node: Node) -> Key {
        layout.plain_key(node)
    }

    /// Where a declaration becomes visible, if it must come before its uses.
    fn point_of(&self, layout: &Layout, decl: Decl) -> Option<Node> {
        layout.analysis.rows_of(COMPLETE_AT, decl).map(|(_, end)| end).next()
    }

    /// The scopes at whose tops a declaration is entered, if it has no such point.
    fn tops_of(&self, layout: &Layout, decl: Decl) -> Vec<Scope> {
        vec![layout.written_in(decl)]
    }

    /// What is entered at the top of a scope, after those that it has of its `own`.
    fn imports(&self, _: &Layout, _: Scope, _own: &[Decl]) -> Vec<Decl> {
        Vec::new()
    }

    /// Whether a declaration can be a duplicate in a scope that it is entered in, but not written in.
    fn is_moved_to(&self, _: &Layout, _: Decl, _: Scope) -> bool {
        false
    }

    /// The scopes that a class inherits from, the furthest first.
    fn ancestors(&self, _: &Layout, _: Scope) -> Vec<Scope> {
        Vec::new()
    }

    /// Whether a scope and the one around it count as one for duplicates.
    fn joins_outer(&self, _: &Layout, _: Scope) -> bool {
        false
    }

    /// The scope over all of whose blocks a declaration's name must be unique.
    fn unique_in(&self, _: &Layout, _: Decl) -> Option<Scope> {
        None
    }

    /// Whether a declaration must meet no other of its name in a scope around it.
    fn is_obstructed_by(&self, _: &Layout, _decl: Decl, _other: Decl, _: Scope) -> bool {
        false
    }

    fn repeat(&self, _: &Layout, _earlier: Decl, _later: Decl) -> Repeat {
        Repeat::Illegal
    }
}

/// Where everything in a program is written, and where its discipline has it entered.
pub struct Layout<'a> {
    pub analysis: &'a Analysis,
    pub discipline: &'static dyn Discipline,
    /// The scope in which each node is written.
    homes: FxHashMap<Node, Scope>,
    contents: FxHashMap<Scope, Vec<(Node, ColumnType)>>,
    hoisted: FxHashMap<Scope, Vec<Decl>>,
    in_order: FxHashMap<Node, Vec<Decl>>,
}

impl<'a> Layout<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let declarations: Vec<(Decl, Scope)> =
            analysis.rows(DECLARES).chain(analysis.rows(IMPLICIT)).map(|(scope, _, decl)| (decl, scope)).collect();
        let mut written: Vec<(Node, ColumnType, Scope)> =
            declarations.iter().map(|&(decl, scope)| (decl.into(), ColumnType::Decl, scope)).collect();
        for (scope, _, id) in analysis.rows(USES) {
            if analysis.namespace(id) != "member" && analysis.rows_of(SELECTED_FROM, id).next().is_none() {
                written.push((id.into(), ColumnType::Use, scope));
            }
        }
        written.extend(analysis.rows(ENCLOSES).map(|(outer, inner)| (inner.into(), ColumnType::Scope, outer)));
        let mut this = Self {
            analysis,
            discipline: disciplines::of(analysis.rules.language),
            homes: written.iter().map(|&(node, _, scope)| (node, scope)).collect(),
            contents: FxHashMap::default(),
            hoisted: FxHashMap::default(),
            in_order: FxHashMap::default(),
        };
        for (decl, scope) in declarations {
            let Some(point) = this.discipline.point_of(&this, decl) else {
                for top in this.discipline.tops_of(&this, decl) {
                    this.hoisted.entry(top).or_default().push(decl);
                }
                continue;
            };
            if !this.in_order.contains_key(&point) {
                written.push((point, ColumnType::Node, scope));
            }
            this.in_order.entry(point).or_default().push(decl);
        }
        // What is complete at a node is entered after all else that happens there.
        written.sort_by_cached_key(|&(node, part, _)| match part {
            ColumnType::Scope => (analysis.order(Scope(node.0)), false),
            _ => (analysis.order(node), part == ColumnType::Node),
        });
        for (node, part, scope) in written {
            this.contents.entry(scope).or_default().push((node, part));
        }
        for declarations in this.hoisted.values_mut().chain(this.in_order.values_mut()) {
            declarations.sort();
        }
        this
    }

    pub fn kind(&self, node: impl AnyNode) -> Kind {
        self.analysis.site(node).kind
    }

    pub fn has<Columns: Row>(&self, relation: Handle<Columns>, first: impl Id) -> bool {
        self.analysis.rows_with(relation, 0, first).next().is_some()
    }

    pub fn is_marked(&self, decl: Decl, modifier: Kind) -> bool {
        self.analysis.rows_of(MODIFIER, decl).any(|(_, own)| own == modifier)
    }

    /// The scopes around a node, from the inside out.
    pub fn around(&self, node: impl Into<Node>) -> impl Iterator<Item = Scope> {
        std::iter::successors(self.homes.get(&node.into()), |&&scope| self.homes.get(&scope.into())).copied()
    }

    pub fn written(&self, scope: Scope) -> impl Iterator<Item = Decl> + use<'a> {
        self.analysis.rows_of(DECLARES, scope).map(|(.., decl)| decl)
    }

    pub fn namesakes(&self, scope: Scope, of: impl Into<Node>) -> impl Iterator<Item = Decl> {
        let name = self.key(of).name;
        self.written(scope).filter(move |&other| self.key(other).name == name)
    }

    pub fn written_in(&self, decl: Decl) -> Scope {
        self.homes[&decl.into()]
    }

    pub fn roots(&self) -> Vec<Scope> {
        let scopes = self.analysis.rows(SCOPE_KIND).map(|(scope, _)| scope);
        scopes.filter(|&scope| !self.homes.contains_key(&scope.into())).collect()
    }

    /// In order, each with its part. A plain node is a point at which declarations are complete.
    pub fn contents(&self, scope: Scope) -> &[(Node, ColumnType)] {
        self.contents.get(&scope).map_or(&[], Vec::as_slice)
    }

    pub fn key(&self, node: impl Into<Node>) -> Key {
        self.discipline.key(self, node.into())
    }

    pub fn plain_key(&self, node: Node) -> Key {
        Key { name: self.analysis.name(node).into(), namespace: self.analysis.namespace(node).into(), within: None }
    }

    pub fn visible_from(&self, point: Node) -> Vec<Decl> {
        self.in_order.get(&point).cloned().unwrap_or_default()
    }

    pub fn hoisted_to(&self, scope: Scope) -> Vec<Decl> {
        let own = self.hoisted.get(&scope).map_or(&[][..], Vec::as_slice);
        [own, &self.discipline.imports(self, scope, own)].concat()
    }

    /// Whether a declaration can be a duplicate in a scope that it is entered in. A second binding cannot.
    pub fn is_checked_in(&self, decl: Decl, scope: Scope) -> bool {
        self.analysis.is_written(decl)
            && (self.written_in(decl) == scope || self.discipline.is_moved_to(self, decl, scope))
    }

    /// The scope around this one, if the two count as one for duplicates.
    pub fn region_around(&self, scope: Scope) -> Option<Scope> {
        if self.discipline.joins_outer(self, scope) { self.around(scope).next() } else { None }
    }
}
