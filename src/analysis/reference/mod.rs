//! The two classic symbol tables, run over the facts alone, with no rules.
//!
//! They are there to be watched (`symbols --trace`), and to check the rules: seeded tests require
//! both to agree with the rules on lexical lookup, duplicates and missing names. So they are written
//! plainly, and say in Rust what each language's rules say in Datalog.

mod discipline;
mod tables;

use discipline::{Discipline, Repeat};
use rustc_hash::FxHashMap;
pub use tables::{Key, ListOfTables, SymbolTable, TableOfLists};

use super::Analysis;
use crate::datalog::program::ColumnType;
use crate::facts::relations::*;
use crate::facts::{Decl, Node, Scope, Use};

#[derive(Clone, Copy, Debug)]
pub enum Event {
    Enter(Scope),
    /// A declaration is entered: as its scope opens if it is `hoisted`, and otherwise where it stands.
    Declare {
        decl: Decl,
        is_hoisted: bool,
    },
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
    Visit(Node),
    Close(Vec<Scope>),
}

struct Run<'a, Table, Watch> {
    discipline: Discipline<'a>,
    table: Table,
    watch: Watch,
    /// The names that must be unique over more than one scope.
    taken: FxHashMap<(Scope, Key), Decl>,
}

/// Says why not, if facts from another front end are not those of a program that can be walked in order.
pub fn check(analysis: &Analysis) -> Result<(), String> {
    let facts = &analysis.facts;
    let mut homes = FxHashMap::default();
    let declarations =
        analysis.rows(DECLARES).chain(analysis.rows(IMPLICIT)).map(|(scope, _, decl)| (decl.into(), scope));
    let uses = analysis.rows(USES).map(|(scope, _, id)| (id.into(), scope));
    let scopes = analysis.rows(ENCLOSES).map(|(outer, inner)| (Node::from(inner), outer));
    for (node, scope) in declarations.chain(uses).chain(scopes) {
        if homes.insert(node, scope).is_some() {
            return Err(format!("{} is written in more than one scope, or with more than one name", facts.place(node)));
        }
    }
    for (node, site) in facts.nodes() {
        if site.node_type == ColumnType::Decl && !homes.contains_key(&node) {
            return Err(format!("no scope declares {}", facts.place(node)));
        }
        let mut around = std::iter::successors(homes.get(&node), |&&scope| homes.get(&scope.into()));
        if site.node_type == ColumnType::Scope && around.nth(homes.len()).is_some() {
            return Err(format!("{} is inside itself", facts.place(node)));
        }
    }
    for (decl, end) in analysis.rows(COMPLETE_AT) {
        if facts.site(end).node_type == ColumnType::Scope && !homes.contains_key(&end) {
            return Err(format!("{} is complete only at the outermost scope", facts.place(decl)));
        }
    }
    Ok(())
}

/// Walks a program in order, and calls `watch` after each event. The program must pass [`check`].
pub fn run<Table: SymbolTable>(analysis: &Analysis, language: &str, table: Table, watch: impl FnMut(Event, &Table)) {
    let mut run = Run { discipline: Discipline::new(analysis, language), table, watch, taken: FxHashMap::default() };
    let mut steps: Vec<Step> = run.discipline.roots().into_iter().rev().map(Step::Open).collect();
    while let Some(step) = steps.pop() {
        match step {
            Step::Open(scope) => {
                // A class is entered through its ancestors, so that their members are in view.
                let opened: Vec<Scope> = run.discipline.ancestors(scope).into_iter().chain([scope]).collect();
                opened.iter().for_each(|&each| run.enter(each, each == scope));
                steps.push(Step::Close(opened));
                steps.extend(run.discipline.contents(scope).iter().rev().copied().map(Step::Visit));
            }
            Step::Visit(node) => match analysis.facts.site(node).node_type {
                ColumnType::Scope => steps.push(Step::Open(Scope(node.0))),
                ColumnType::Use => {
                    let found =
                        run.table.lookup(&run.discipline.key(node)).next().map(|(_, declarations)| declarations[0]);
                    (run.watch)(Event::Use { id: Use(node.0), found }, &run.table);
                }
                _ => run.reach(node),
            },
            Step::Close(scopes) => scopes.into_iter().rev().for_each(|scope| {
                run.table.leave();
                (run.watch)(Event::Leave(scope), &run.table);
            }),
        }
    }
}

impl<Table: SymbolTable, Watch: FnMut(Event, &Table)> Run<'_, Table, Watch> {
    fn enter(&mut self, scope: Scope, checks: bool) {
        self.table.enter(scope);
        (self.watch)(Event::Enter(scope), &self.table);
        for decl in self.discipline.hoisted_to(scope) {
            self.declare(decl, scope, true, checks && self.discipline.is_checked_in(decl, scope));
        }
    }

    /// Passes a declaration, or the point at which some are complete.
    fn reach(&mut self, node: Node) {
        for decl in self.discipline.visible_from(node) {
            self.declare(decl, self.discipline.written_in(decl), false, true);
        }
        if !self.discipline.is_declaration(node) {
            return;
        }
        let (decl, key) = (Decl(node.0), self.discipline.key(node));
        let crossed = self.discipline.crossed_by(decl);
        let in_the_way = self
            .table
            .lookup(&key)
            .filter(|(scope, _)| crossed.contains(scope))
            .flat_map(|(_, declarations)| declarations);
        let obstacles: Vec<Decl> =
            in_the_way.copied().filter(|&other| other != decl && self.discipline.obstructs(other, decl)).collect();
        let taken = self
            .discipline
            .unique_in(decl)
            .map(|region| *self.taken.entry((region, key)).or_insert(decl))
            .filter(|&first| first != decl);
        for other in obstacles.into_iter().chain(taken) {
            (self.watch)(Event::Duplicate { decl: decl.max(other), earlier: decl.min(other) }, &self.table);
        }
    }

    fn declare(&mut self, decl: Decl, scope: Scope, is_hoisted: bool, checks: bool) {
        let (key, outer) = (self.discipline.key(decl.into()), self.discipline.region_around(scope));
        let (mut earlier, mut joins_outer) = (None, false);
        for (home, declarations) in
            self.table.lookup(&key).take_while(|(home, _)| *home == scope || Some(*home) == outer)
        {
            for &other in declarations.iter().filter(|&&other| self.discipline.is_checked_in(other, home)) {
                match self.discipline.repeat(other, decl) {
                    Repeat::Illegal => earlier = earlier.into_iter().chain([other]).min(),
                    Repeat::SameSymbol => joins_outer |= home != scope,
                    Repeat::Apart => {}
                }
            }
        }
        if joins_outer {
            self.table.join(&key, decl)
        } else {
            self.table.insert(key, decl)
        }
        (self.watch)(Event::Declare { decl, is_hoisted }, &self.table);
        if let Some(other) = earlier.filter(|_| checks) {
            (self.watch)(Event::Duplicate { decl: decl.max(other), earlier: decl.min(other) }, &self.table);
        }
    }
}
