//! Overloads and one name to a method in CPTR 415 Decaf, and inheritance in Stanford's.

use crate::analysis::reference::discipline::{Discipline, Layout, Repeat};
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Scope};

pub struct Cptr;

impl Discipline for Cptr {
    fn unique_in(&self, layout: &Layout, decl: Decl) -> Option<Scope> {
        if ![Kind::LOCAL, Kind::PARAMETER].contains(&layout.kind(decl)) {
            return None;
        }
        layout.around(decl).find(|&scope| layout.kind(scope) != Kind::BLOCK)
    }

    fn repeat(&self, layout: &Layout, earlier: Decl, later: Decl) -> Repeat {
        let signature = |decl: Decl| layout.analysis.rows_of(SIGNATURE, decl).map(|(_, signature)| signature).next();
        match (signature(earlier), signature(later)) {
            (Some(one), Some(other)) if one != other => Repeat::Apart,
            _ => Repeat::Illegal,
        }
    }
}

pub struct Stanford;

impl Discipline for Stanford {
    fn ancestors(&self, layout: &Layout, scope: Scope) -> Vec<Scope> {
        let analysis = layout.analysis;
        let base = |&scope: &Scope| {
            let (class, _) = analysis.rows_with(OPENS, 1, scope).next()?;
            let (_, named) =
                analysis.rows_of(SUPERTYPE, class).find(|(_, named)| layout.kind(*named) == Kind::EXTENDS)?;
            let base = layout.namesakes(layout.written_in(class), named).min()?;
            if layout.kind(base) == Kind::CLASS { Some(analysis.rows_of(OPENS, base).next()?.1) } else { None }
        };
        let mut ancestors: Vec<Scope> = Vec::new();
        while let Some(next) =
            base(ancestors.first().unwrap_or(&scope)).filter(|next| *next != scope && !ancestors.contains(next))
        {
            ancestors.insert(0, next);
        }
        ancestors
    }
}
