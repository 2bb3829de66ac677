//! A table for each relation of a program, and a record of which are up to date.

use std::sync::Arc;

use super::Value;
use super::program::{Program, RelationId, Term};
use super::storage::Version;
use super::table::Table;

/// Cloning shares the tables, so asking a further question of a database costs only its answer.
#[derive(Clone, Debug)]
pub struct Database {
    tables: Vec<Arc<Table>>,
    constants: Arc<[Value]>,
    complete: Vec<bool>,
}

impl Database {
    /// Starts from a table of facts for each relation, and a value for each of the program's constants.
    pub fn new(program: &Program, mut tables: Vec<Arc<Table>>, constants: Arc<[Value]>) -> Self {
        let mut stated = vec![Vec::new(); tables.len()];
        for row in &program.rows {
            stated[row.relation.0].extend(row.terms.iter().filter_map(|term| match term {
                Term::Constant(constant) => Some(constants[constant.0]),
                _ => None,
            }));
        }
        for (table, mut cells) in tables.iter_mut().zip(stated).filter(|(_, cells)| !cells.is_empty()) {
            Arc::make_mut(table).add_facts(&mut cells);
        }
        let complete = program.relations.iter().map(|relation| relation.rules.is_empty()).collect();
        Self { tables, constants, complete }
    }

    pub fn constants(&self) -> &[Value] {
        &self.constants
    }

    /// Replaces a relation's facts, and forgets all that was derived from them.
    pub fn set_facts(&mut self, program: &Program, relation: RelationId, cells: Vec<Value>) {
        let mut stale = vec![false; self.tables.len()];
        stale[relation.0] = true;
        program.mark_dependents(&mut stale);
        self.tables[relation.0] = Arc::new(Table::of_facts(program[relation].columns.len(), cells));
        for id in program.relation_ids().filter(|&id| stale[id.0] && !program[id].rules.is_empty()) {
            self.tables[id.0] = Arc::new(self[id].facts_only());
            self.complete[id.0] = false;
        }
    }

    /// Takes over a finished table from a database in which the relation has the same rules and inputs.
    pub fn adopt(&mut self, relation: RelationId, other: &Database, theirs: RelationId) {
        if other.complete[theirs.0] {
            self.tables[relation.0] = other.tables[theirs.0].clone();
            self.complete[relation.0] = true;
        }
    }

    /// Marks as complete, and returns, the relations that must be derived before `goals` can be read.
    pub fn claim_work(&mut self, program: &Program, goals: impl IntoIterator<Item = RelationId>) -> Vec<bool> {
        let mut needed = vec![false; self.tables.len()];
        let mut pending: Vec<RelationId> = goals.into_iter().collect();
        while let Some(relation) = pending.pop() {
            if !std::mem::replace(&mut self.complete[relation.0], true) {
                needed[relation.0] = true;
                pending.extend(program.inputs_of(relation));
            }
        }
        needed
    }

    /// Moves `cells` into a relation, and returns how many rows were new.
    pub(super) fn add_derived(&mut self, relation: RelationId, cells: &mut Vec<Value>) -> u32 {
        let before = self[relation].len();
        if !cells.is_empty() {
            Arc::make_mut(&mut self.tables[relation.0]).add_derived(cells);
        }
        self[relation].len() - before
    }

    /// Lends some of the tables to a compiled stratum.
    pub fn lend(&mut self, relations: &[usize], run: fn(&mut [Version])) {
        // The tables are moved and not shared, so that they can grow in place.
        let gap = Arc::new(Table::of_facts(1, Vec::new()));
        let take = |&relation: &usize| Version::of(std::mem::replace(&mut self.tables[relation], gap.clone()));
        let mut versions: Vec<Version> = relations.iter().map(take).collect();
        run(&mut versions);
        relations
            .iter()
            .zip(&mut versions)
            .for_each(|(&relation, version)| self.tables[relation] = version.take_table());
    }
}

impl std::ops::Index<RelationId> for Database {
    type Output = Table;

    #[inline]
    fn index(&self, relation: RelationId) -> &Table {
        &self.tables[relation.0]
    }
}
