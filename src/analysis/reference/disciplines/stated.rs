//! For a language whose manifest picks no discipline. Its rules say when and where each name enters the table, so
//! this one can be watched, but checks nothing.

use crate::analysis::reference::discipline::{Discipline, Layout, Repeat};
use crate::facts::relations::*;
use crate::facts::{Decl, Node, Scope};

pub struct Stated;

impl Discipline for Stated {
    fn point_of(&self, layout: &Layout, decl: Decl) -> Option<Node> {
        layout.analysis.rows_of(VISIBLE_AFTER, decl).map(|(_, point)| point).min()
    }

    fn waits_its_turn(&self, layout: &Layout, decl: Decl) -> bool {
        self.tops_of(layout, decl) == [layout.written_in(decl)]
    }

    fn tops_of(&self, layout: &Layout, decl: Decl) -> Vec<Scope> {
        let mut tops = Vec::new();
        for (scope, ..) in layout.analysis.rows_with(BINDS, 3, decl) {
            if !tops.contains(&scope) && !layout.analysis.borrows(scope, decl) {
                tops.push(scope);
            }
        }
        tops
    }

    fn imports(&self, layout: &Layout, scope: Scope, _: &[Decl]) -> Vec<Decl> {
        let mut borrowed: Vec<Decl> = layout.analysis.rows_of(BORROWED, scope).map(|(_, decl)| decl).collect();
        borrowed.sort();
        borrowed
    }

    fn repeat(&self, layout: &Layout, earlier: Decl, later: Decl) -> Repeat {
        if layout.analysis.rows_of(DUPLICATE, later).any(|(_, first)| first == earlier) {
            Repeat::Illegal
        } else if layout.has(REBINDS, later) {
            Repeat::Replaces
        } else {
            Repeat::Apart
        }
    }
}
