//! The two classic symbol tables, run over the facts alone, with no rules.
//!
//! They are there to be watched (`symbols --trace`), and to check the rules: seeded tests require
//! both to agree with the rules on lexical lookup, duplicates and missing names. So they are written
//! plainly. What differs from one language to another is in its [`discipline`].

mod discipline;
mod disciplines;
mod tables;

pub use discipline::Arrival;
use discipline::{Layout, Repeat};
use rustc_hash::{FxHashMap, FxHashSet};
pub use tables::{Key, ListOfTables, SymbolTable, TableOfLists};

use super::Analysis;
use crate::datalog::program::ColumnType;
use crate::facts::relations::*;
use crate::facts::{Decl, Node, Scope, Use};

#[derive(Clone, Copy, Debug)]
pub enum Event {
    Enter {
        scope: Scope,
        /// The class for whose sake it is entered again, as one of its ancestors.
        heir: Option<Scope>,
    },
    Declare {
        decl: Decl,
        arrival: Arrival,
    },
    /// It is told once. If the scope itself has the earlier one, no `Declare` follows.
    Duplicate {
        decl: Decl,
        earlier: Decl,
    },
    Use {
        id: Use,
        found: Option<Decl>,
    },
    Leave(Scope),
}

enum Step {
    Open(Scope),
    Visit(Node, ColumnType),
    Close(Vec<Scope>),
}

struct Run<'a, Table, Watch> {
    layout: Layout<'a>,
    table: Table,
    watch: Watch,
    /// The names that must be unique over more than one scope.
    taken: FxHashMap<(Scope, Key), Decl>,
    duplicates: FxHashSet<Decl>,
}

/// Says why not, if facts from another front end are not those of a program that can be walked in order.
pub fn check(analysis: &Analysis) -> Result<(), String> {
    let mut homes = FxHashMap::default();
    let declarations =
        analysis.rows(DECLARES).chain(analysis.rows(IMPLICIT)).map(|(scope, _, decl)| (decl.into(), scope));
    let uses = analysis.rows(USES).map(|(scope, _, id)| (id.into(), scope));
    let scopes = analysis.rows(ENCLOSES).map(|(outer, inner)| (Node::from(inner), outer));
    for (node, scope) in declarations.chain(uses).chain(scopes) {
        if homes.insert(node, scope).is_some_and(|other| other != scope) {
            return Err(format!("{} is written in more than one scope", analysis.place(node)));
        }
    }
    for (node, site) in analysis.nodes() {
        if site.node_type == ColumnType::Decl && !homes.contains_key(&node) {
            return Err(format!("no scope declares {}", analysis.place(node)));
        }
        let mut around = std::iter::successors(homes.get(&node), |&&scope| homes.get(&scope.into()));
        if site.node_type == ColumnType::Scope && around.nth(homes.len()).is_some() {
            return Err(format!("{} is inside itself", analysis.place(node)));
        }
    }
    for (decl, end) in analysis.rows(COMPLETE_AT) {
        if analysis.site(end).node_type == ColumnType::Scope && !homes.contains_key(&end) {
            return Err(format!("{} is complete only at the outermost scope", analysis.place(decl)));
        }
    }
    Ok(())
}

/// Whether the tables know this language apart from its rules.
pub fn knows(language: &crate::language::Language) -> bool {
    disciplines::named_by(language).is_some()
}

/// Walks a program in order, and calls `watch` after each event. The program must pass [`check`].
pub fn run<Table: SymbolTable>(analysis: &Analysis, table: Table, watch: impl FnMut(Event, &Table)) {
    let mut run = Run {
        layout: Layout::new(analysis),
        table,
        watch,
        taken: FxHashMap::default(),
        duplicates: FxHashSet::default(),
    };
    let mut steps: Vec<Step> = run.layout.roots().into_iter().rev().map(Step::Open).collect();
    while let Some(step) = steps.pop() {
        match step {
            Step::Open(scope) => {
                // A class is entered through its ancestors, so that their members are in view.
                let mut opened = run.layout.discipline.ancestors(&run.layout, scope);
                opened.push(scope);
                for &each in &opened {
                    run.enter(each, (each != scope).then_some(scope));
                }
                steps.push(Step::Close(opened));
                steps.extend(run.layout.contents(scope).iter().rev().map(|&(node, part)| Step::Visit(node, part)));
            }
            Step::Visit(node, ColumnType::Scope) => steps.push(Step::Open(Scope(node.0))),
            Step::Visit(node, ColumnType::Use) => {
                let found =
                    run.table.lookup(&run.layout.key(node)).next().map(|(_, declarations)| first_of(declarations));
                (run.watch)(Event::Use { id: Use(node.0), found }, &run.table);
            }
            Step::Visit(node, ColumnType::Decl) => run.pass(Decl(node.0)),
            Step::Visit(point, _) => {
                for decl in run.layout.visible_from(point) {
                    run.declare(decl, run.layout.written_in(decl), Arrival::InPlace, true);
                }
            }
            Step::Close(scopes) => {
                for scope in scopes.into_iter().rev() {
                    run.table.leave();
                    (run.watch)(Event::Leave(scope), &run.table);
                }
            }
        }
    }
}

impl<Table: SymbolTable, Watch: FnMut(Event, &Table)> Run<'_, Table, Watch> {
    fn enter(&mut self, scope: Scope, heir: Option<Scope>) {
        self.table.enter(scope);
        (self.watch)(Event::Enter { scope, heir }, &self.table);
        let is_own = heir.is_none();
        for (arrival, decl) in self.layout.hoisted_to(scope) {
            let arrival = if is_own { arrival } else { Arrival::Given };
            self.declare(decl, scope, arrival, is_own && self.layout.is_checked_in(decl, scope));
        }
    }

    fn report(&mut self, one: Decl, other: Decl) {
        let (decl, earlier) = (one.max(other), one.min(other));
        if self.duplicates.insert(decl) {
            (self.watch)(Event::Duplicate { decl, earlier }, &self.table);
        }
    }

    /// Passes the place where a declaration is written.
    fn pass(&mut self, decl: Decl) {
        let (layout, key) = (&self.layout, self.layout.key(decl));
        let mut obstacles = Vec::new();
        for (scope, declarations) in self.table.lookup(&key) {
            let is_obstacle =
                |&other: &Decl| other != decl && layout.discipline.is_obstructed_by(layout, decl, other, scope);
            obstacles.extend(declarations.iter().copied().filter(is_obstacle));
        }
        if let Some(region) = layout.discipline.unique_in(layout, decl) {
            obstacles.extend(Some(*self.taken.entry((region, key)).or_insert(decl)).filter(|&first| first != decl));
        }
        for other in obstacles {
            self.report(decl, other);
        }
    }

    fn declare(&mut self, decl: Decl, scope: Scope, arrival: Arrival, checks: bool) {
        let (key, outer) = (self.layout.key(decl), self.layout.region_around(scope));
        let (mut clashing, mut joins_outer, mut replaces) = (Vec::new(), false, false);
        for (home, declarations) in
            self.table.lookup(&key).take_while(|(home, _)| *home == scope || Some(*home) == outer)
        {
            for &other in declarations {
                match self.layout.discipline.repeat(&self.layout, other.min(decl), other.max(decl)) {
                    Repeat::Replaces => replaces = true,
                    _ if !self.layout.is_checked_in(other, home) => {}
                    Repeat::Illegal => clashing.push((other, home)),
                    Repeat::SameSymbol => joins_outer |= home != scope,
                    Repeat::Apart => {}
                }
            }
        }
        match self.table.entry(&key) {
            Some(entry) if replaces => *entry = vec![decl],
            Some(entry) if joins_outer => entry.push(decl),
            _ => self.table.insert(key, decl),
        }
        clashing.sort();
        // A duplicate stays behind the entry that it repeats, unseen, since a third declaration may clash with it alone.
        if !clashing.iter().any(|&(other, home)| other < decl && home == scope) {
            (self.watch)(Event::Declare { decl, arrival }, &self.table);
        }
        for (other, _) in clashing.into_iter().filter(|_| checks) {
            self.report(decl, other);
        }
    }
}

/// The declaration that stands for all those of one entry.
pub fn first_of(declarations: &[Decl]) -> Decl {
    *declarations.iter().min().expect("an entry is made with a declaration")
}
