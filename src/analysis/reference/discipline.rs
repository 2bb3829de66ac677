//! When a language's declarations enter a symbol table, and which may be repeated. It reads only facts.

use std::collections::BTreeSet;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Arrival {
    /// The scope has it from the language, from an import or from a superclass.
    Given,
    /// It is entered where it is written.
    InPlace,
    /// It is entered as its scope opens, so that it can be used above its declaration.
    Ahead,
    /// The same, with its body.
    AheadWithBody,
    /// The same, and it is `undefined` until something assigns to it.
    AheadUndefined,
    /// The same, and to use it is an error until its declaration has run.
    AheadWithoutValue,
}

/// A manifest picks one by name. The defaults are those of plain block structure.
pub trait Discipline: Sync {
    fn spelling(&self, name: &str) -> String {
        name.into()
    }

    fn key(&self, layout: &Layout, node: Node) -> Key {
        layout.plain_key(node)
    }

    /// Where a declaration becomes visible, if it must come before its uses.
    fn point_of(&self, layout: &Layout, decl: Decl) -> Option<Node> {
        layout.analysis.rows_of(COMPLETE_AT, decl).map(|(_, end)| end).next()
    }

    /// Whether a declaration that is visible throughout its scope may as well be entered where it stands, if no use
    /// of its name comes first. That is what a compiler does with a local variable.
    fn waits_its_turn(&self, layout: &Layout, decl: Decl) -> bool {
        [Kind::LOCAL, Kind::PARAMETER].contains(&layout.kind(decl))
    }

    /// How a declaration is entered at the top of a scope. Those that sort first are entered first.
    fn arrival(&self, _: &Layout, _: Decl) -> Arrival {
        Arrival::Ahead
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
    by_name: FxHashMap<(Scope, String), Vec<Decl>>,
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
            by_name: FxHashMap::default(),
        };
        let mut uses: FxHashMap<String, BTreeSet<Node>> = FxHashMap::default();
        for &(node, part, scope) in &written {
            let name = this.discipline.spelling(analysis.name(node));
            if part == ColumnType::Use {
                uses.entry(name).or_default().insert(node);
            } else if part == ColumnType::Decl && analysis.is_written(Decl(node.0)) {
                this.by_name.entry((scope, name)).or_default().push(Decl(node.0));
            }
        }
        for (decl, scope) in declarations {
            let is_used_above = || {
                let own = uses.get(&this.key(decl).name);
                own.and_then(|own| own.range(..Node::from(decl)).next_back()).is_some_and(|&last| last > scope.into())
            };
            let mut point = this.discipline.point_of(&this, decl);
            if point.is_none() && this.discipline.waits_its_turn(&this, decl) && !is_used_above() {
                point = Some(decl.into());
            }
            let Some(point) = point else {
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
        self.by_name.get(&(scope, self.key(of).name)).into_iter().flatten().copied()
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
        Key {
            name: self.discipline.spelling(self.analysis.name(node)),
            namespace: self.analysis.namespace(node).into(),
            within: None,
        }
    }

    pub fn visible_from(&self, point: Node) -> Vec<Decl> {
        self.in_order.get(&point).cloned().unwrap_or_default()
    }

    /// What is entered as a scope opens, in order.
    pub fn hoisted_to(&self, scope: Scope) -> Vec<(Arrival, Decl)> {
        let own = self.hoisted.get(&scope).map_or(&[][..], Vec::as_slice);
        let arrival = |decl: Decl| {
            if self.analysis.is_written(decl) { self.discipline.arrival(self, decl) } else { Arrival::Given }
        };
        let mut entered: Vec<(Arrival, Decl)> = own.iter().map(|&decl| (arrival(decl), decl)).collect();
        entered.sort();
        entered.extend(self.discipline.imports(self, scope, own).into_iter().map(|decl| (Arrival::Given, decl)));
        entered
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
