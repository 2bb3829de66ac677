//! The project's stage, and how one file's analysis stands to it.
//!
//! Each file hands on a [`Share`] of its rows. The project's rules run once over all of those, and a [`Link`] holds what
//! they derive. A file is then given the rows that are about it, and its proofs go on through [`visitors`].

mod share;
mod translation;
mod visitors;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
pub use share::Share;
pub(super) use visitors::Visitors;

use super::{Analysis, Goals};
use crate::datalog::program::{RelationId, Stage};
use crate::datalog::{Table, Value};
use crate::facts::{Directory, FOREIGN, Facts};
use crate::rules::RuleSet;

/// The files of a project, which only a higher layer can read. Each is known by its number in the [`Directory`].
pub trait Files: Send + Sync {
    fn directory(&self) -> &Arc<Directory>;

    fn lints(&self) -> &Arc<[String]>;

    /// Runs the project's stage, as far as these relations need.
    fn link(self: Arc<Self>, rules: &Arc<RuleSet>, goals: &[RelationId]) -> Result<Arc<Link>, String>;

    /// A file's analysis on its own, with whatever has been derived for it already.
    fn analysis(&self, file: Value, rules: &Arc<RuleSet>) -> Result<Analysis, String>;

    /// The file that a user means by a path, or the only input if there is no path.
    fn find(&self, path: Option<&str>) -> Option<Value>;
}

/// What the files have handed on.
#[derive(Clone, Default)]
pub struct Gathered {
    /// In the directory's ids.
    pub tables: Vec<(RelationId, Arc<Table>)>,
    pub read: Vec<Value>,
    pub failures: Vec<(Value, String)>,
}

/// What the project's rules have derived.
pub struct Link {
    project: Analysis,
    files: Arc<dyn Files>,
    pub directory: Arc<Directory>,
    /// The relations whose project rules have run.
    covered: Vec<RelationId>,
    /// The files that gave their rows.
    pub read: Vec<Value>,
    /// The inputs whose rows are lacking, each with the reason.
    pub failures: Vec<(Value, String)>,
    /// For each relation, the rows about each file. Those with no node are about every file, and under `None`.
    slices: Vec<OnceLock<FxHashMap<Option<Value>, Vec<u32>>>>,
    /// The last answer of [`Self::under`], which every file asks for in turn.
    successor: Mutex<Option<Successor>>,
}

type Successor = (Arc<RuleSet>, Vec<RelationId>, Result<Arc<Link>, String>);

impl std::fmt::Debug for Link {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Link")
    }
}

/// An analysis's place in a project.
#[derive(Clone, Debug)]
pub(super) struct Seat {
    pub link: Arc<Link>,
    /// `None` for the project as a whole.
    pub file: Option<Value>,
    /// The relations of which it has been given its rows.
    given: Vec<RelationId>,
    visitors: Arc<Visitors>,
}

impl Link {
    /// Runs the project's rules for `covered`.
    pub fn new(
        files: Arc<dyn Files>,
        rules: &Arc<RuleSet>,
        gathered: &Gathered,
        covered: Vec<RelationId>,
    ) -> Result<Arc<Self>, String> {
        let (directory, Gathered { tables, read, failures }) = (files.directory().clone(), gathered.clone());
        let mut project = Analysis::unrun(Arc::new(directory.facts()), rules.clone(), files.lints());
        project.database = project.database.for_project(&rules.program);
        for (relation, table) in &tables {
            project.database.give(*relation, table);
        }
        if !read.is_empty() || !covered.is_empty() {
            project.find_places_among(&*files, &directory)?;
            project.complete(&covered)?;
        }
        let slices = rules.program.relation_ids().map(|_| OnceLock::new()).collect();
        Ok(Arc::new(Self { project, files, directory, covered, read, failures, slices, successor: Mutex::default() }))
    }

    /// Whether the project has a file or a module of this name.
    pub fn has_file(&self, path: &str) -> bool {
        self.files.find(Some(path)).is_some()
    }

    /// The same files under some rules, linked as far as `goals` need.
    pub fn under(self: &Arc<Self>, rules: &Arc<RuleSet>, goals: &[RelationId]) -> Result<Arc<Self>, String> {
        let is_same = Arc::ptr_eq(rules, &self.project.rules);
        if is_same && goals.iter().all(|goal| self.covered.contains(goal)) {
            return Ok(self.clone());
        }
        let goals = [goals, if is_same { &self.covered } else { &[] }].concat();
        let mut successor = self.successor.lock().unwrap_or_else(PoisonError::into_inner);
        match &*successor {
            Some((known, asked, link)) if Arc::ptr_eq(known, rules) && goals.iter().all(|id| asked.contains(id)) => {
                link.clone()
            }
            _ => {
                let link = self.files.clone().link(rules, &goals);
                successor.insert((rules.clone(), goals, link)).2.clone()
            }
        }
    }

    /// The project as one analysis. Of what is derived for each file, it has only what the project's rules read.
    pub fn whole(self: &Arc<Self>) -> Analysis {
        Analysis { seat: Some(self.seat(None)), ..self.project.clone() }
    }

    /// One file's analysis, with `goals` derived.
    pub fn file(self: &Arc<Self>, file: Value, goals: &Goals) -> Result<Analysis, String> {
        self.seated(self.files.analysis(file, &self.project.rules)?, file, goals)
    }

    /// The same, from the file's analysis on its own.
    pub fn seated(self: &Arc<Self>, mut analysis: Analysis, file: Value, goals: &Goals) -> Result<Analysis, String> {
        analysis.facts.foreign.get_or_init(|| (self.directory.clone(), FOREIGN));
        analysis.seat = Some(self.seat(Some(file)));
        analysis.derive(goals)?;
        Ok(analysis)
    }

    fn seat(self: &Arc<Self>, file: Option<Value>) -> Seat {
        Seat { link: self.clone(), file, given: Vec::new(), visitors: Arc::default() }
    }

    /// Whether none of the project's rules has run.
    pub fn is_idle(&self) -> bool {
        self.covered.is_empty()
    }

    /// Whether the project adds anything to what a file's own rules derive or read.
    pub fn adds_to(&self, file: Value) -> bool {
        let program = self.project.program();
        self.covered.iter().any(|&id| !program[id].is_project && self.rows_about(id, file).next().is_some())
    }

    /// Whether the project's rules derived a row, as opposed to a file's.
    pub fn has_derived(&self, relation: RelationId, row: &[Value]) -> bool {
        let table = &self.project.database[relation];
        table.find((1 << row.len()) - 1, row).any(|found| found >= table.fact_count())
    }

    /// A row is about the file of its first node.
    fn rows_about(&self, relation: RelationId, file: Value) -> impl Iterator<Item = &[Value]> {
        let (declared, table) = (&self.project.program()[relation], &self.project.database[relation]);
        let slices = self.slices[relation.0].get_or_init(|| {
            let column = declared.columns.iter().position(|column| column.column_type.is_node());
            let mut slices: FxHashMap<Option<Value>, Vec<u32>> = FxHashMap::default();
            for row in if declared.is_project { 0 } else { table.fact_count() }..table.len() {
                let file = column.and_then(|column| self.directory.file_of(table.row(row)[column]));
                slices.entry(file).or_default().push(row);
            }
            slices
        });
        [Some(file), None].into_iter().filter_map(|key| slices.get(&key)).flatten().map(|&row| table.row(row))
    }
}

impl Analysis {
    pub fn link(&self) -> Option<&Arc<Link>> {
        self.seat.as_ref().map(|seat| &seat.link)
    }

    /// Its number in its project's directory.
    pub fn file_number(&self) -> Option<Value> {
        self.seat.as_ref()?.file
    }

    /// The analysis that has all the rows of a relation: that of the project, or else this one.
    pub fn holder_of(&self, relation: RelationId) -> Analysis {
        match self.link() {
            Some(link) if self.program()[relation].is_project => link.whole(),
            _ => self.clone(),
        }
    }

    /// The same file in the same project, from facts that have the same nodes.
    pub fn with_facts(&self, facts: Facts, goals: &Goals) -> Result<Self, String> {
        let Some(Seat { link, file: Some(file), .. }) = &self.seat else {
            return Self::new(Arc::new(facts), self.rules.clone(), &self.lints, goals);
        };
        link.seated(Self::alone(Arc::new(facts), self.rules.clone(), &self.lints), *file, goals)
    }

    /// Takes the seat that `other` has, under these rules.
    pub(super) fn succeed(&mut self, other: &Self, rules: &Arc<RuleSet>) -> Result<(), String> {
        if let Some(Seat { link, file, .. }) = &other.seat {
            let is_same = Arc::ptr_eq(rules, &other.rules);
            self.seat = Some(if is_same { link.seat(*file) } else { link.under(rules, &[])?.seat(*file) });
        }
        Ok(())
    }

    /// Gives a file the project's rows that `goals` need. With no project, there are none.
    pub(super) fn take_rows(&mut self, goals: &[RelationId]) -> Result<(), String> {
        let Some(seat) = self.seat.as_mut().filter(|_| self.database.stage == Stage::File) else { return Ok(()) };
        let mut lacking: Vec<RelationId> = Vec::new();
        for &input in goals.iter().flat_map(|&goal| self.rules.linked_inputs(goal)) {
            if !seat.given.contains(&input) && !lacking.contains(&input) {
                lacking.push(input);
            }
        }
        let Some(file) = seat.file.filter(|_| !lacking.is_empty()) else { return Ok(()) };
        let link = seat.link.under(&seat.link.project.rules, &lacking)?;
        seat.given.extend(&lacking);
        (seat.link, seat.visitors) = (link.clone(), Arc::default());
        for relation in lacking {
            let declared = &self.rules.program[relation];
            let mut cells = Vec::new();
            for row in link.rows_about(relation, file) {
                cells.extend(row.iter().zip(&declared.columns).map(|(&value, column)| self.brought(value, column)));
            }
            let table = Arc::new(Table::of_facts(declared.columns.len(), cells));
            if declared.is_project {
                self.database.settle(relation, table);
            } else if table.len() > 0 {
                self.database.give(relation, &table);
            }
        }
        Ok(())
    }
}
