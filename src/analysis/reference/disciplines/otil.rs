//! Names in any case, the imports of units, and forward declarations.

use crate::analysis::reference::discipline::{Arrival, Discipline, Layout, Repeat};
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Scope};

pub struct Otil;

impl Discipline for Otil {
    fn spelling(&self, name: &str) -> String {
        name.to_lowercase()
    }

    fn arrival(&self, layout: &Layout, decl: Decl) -> Arrival {
        if layout.kind(decl) == Kind::PARAMETER { Arrival::InPlace } else { Arrival::Given }
    }

    /// A field is in no scope that a name is looked up in.
    fn waits_its_turn(&self, layout: &Layout, decl: Decl) -> bool {
        layout.kind(decl) == Kind::FIELD
    }

    fn tops_of(&self, layout: &Layout, decl: Decl) -> Vec<Scope> {
        layout.around(decl).skip(usize::from(layout.kind(decl) == Kind::UNIT)).take(1).collect()
    }

    fn imports(&self, layout: &Layout, _: Scope, own: &[Decl]) -> Vec<Decl> {
        let is_unit = |decl: Decl| [Kind::MODULE, Kind::LIBRARY].contains(&layout.kind(decl));
        let is_free = |import: Decl| own.iter().all(|&unit| layout.key(unit) != layout.key(import));
        let mut imports = Vec::new();
        for &clause in own.iter().filter(|&&decl| layout.kind(decl) == Kind::UNIT) {
            let named = layout
                .analysis
                .rows(OPENS)
                .filter(|&(unit, _)| is_unit(unit) && layout.key(unit) == layout.key(clause));
            if let Some((_, interface)) = named.min() {
                imports
                    .extend(layout.written(interface).filter(|&decl| layout.kind(decl) != Kind::UNIT && is_free(decl)));
            }
        }
        imports.sort();
        imports
    }

    fn is_moved_to(&self, layout: &Layout, decl: Decl, scope: Scope) -> bool {
        layout.kind(decl) == Kind::UNIT || layout.kind(scope) == Kind::INTERFACE
    }

    fn joins_outer(&self, layout: &Layout, scope: Scope) -> bool {
        layout.kind(scope) == Kind::IMPLEMENTATION
    }

    fn repeat(&self, layout: &Layout, earlier: Decl, later: Decl) -> Repeat {
        if layout.is_marked(earlier, Kind::FORWARD) && layout.has(HAS_BODY, later) {
            Repeat::SameSymbol
        } else {
            Repeat::Illegal
        }
    }
}
