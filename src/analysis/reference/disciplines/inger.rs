//! Variables in order, labels for a whole function, and globals that may be declared again.

use crate::analysis::reference::discipline::{Discipline, Layout, Repeat};
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Node, Scope};

pub struct Inger;

impl Discipline for Inger {
    fn point_of(&self, layout: &Layout, decl: Decl) -> Option<Node> {
        [Kind::GLOBAL, Kind::LOCAL].contains(&layout.kind(decl)).then_some(decl.into())
    }

    fn tops_of(&self, layout: &Layout, decl: Decl) -> Vec<Scope> {
        let function = layout.around(decl).find(|&scope| layout.kind(scope) != Kind::BLOCK);
        match function {
            Some(function) if layout.kind(decl) == Kind::LABEL => vec![function],
            _ => vec![layout.written_in(decl)],
        }
    }

    fn is_moved_to(&self, layout: &Layout, decl: Decl, _: Scope) -> bool {
        layout.kind(decl) == Kind::LABEL
    }

    fn unique_in(&self, layout: &Layout, decl: Decl) -> Option<Scope> {
        if layout.kind(decl) == Kind::LABEL { layout.around(decl).last() } else { None }
    }

    fn repeat(&self, layout: &Layout, earlier: Decl, later: Decl) -> Repeat {
        let kind = layout.kind(earlier);
        let is_definition =
            |decl: Decl| layout.has(HAS_BODY, decl) || (kind == Kind::GLOBAL && !layout.is_marked(decl, Kind::EXTERN));
        let is_global = kind == layout.kind(later) && [Kind::GLOBAL, Kind::FUNCTION].contains(&kind);
        if is_global && !(is_definition(earlier) && is_definition(later)) {
            Repeat::SameSymbol
        } else {
            Repeat::Illegal
        }
    }
}
