//! A table for each relation of a program, and a record of which are up to date.

use std::sync::Arc;

use super::functions::Fuel;
use super::program::{Layer, Premise, Program, RelationId, Stage, Term};
use super::storage::Version;
use super::table::Table;
use super::{VISITS_PER_TUPLE, Value, Values, context, shape};

/// Cloning shares the tables, so asking a further question of a database costs only its answer.
#[derive(Clone, Debug)]
pub struct Database {
    tables: Vec<Arc<Table>>,
    constants: Arc<[Value]>,
    complete: Vec<bool>,
    pub values: Arc<Values>,
    /// Only the rules of this stage derive anything here.
    pub stage: Stage,
}

impl Database {
    /// Starts with only the rows that the rules state, given a value for each of the program's constants.
    pub fn new(program: &Program, constants: Arc<[Value]>, values: Arc<Values>) -> Self {
        let mut stated = vec![Vec::new(); program.relations.len()];
        for row in &program.rows {
            stated[row.relation.0].extend(row.terms.iter().filter_map(|term| match term {
                Term::Constant(constant) => Some(constants[constant.0]),
                _ => None,
            }));
        }
        let mut tables = Vec::new();
        for (relation, cells) in program.relations.iter().zip(stated) {
            tables.push(Arc::new(Table::without_repeats(relation.columns.len(), cells)));
        }
        let relations = program.relations.iter();
        let complete = relations.map(|relation| relation.rules.is_empty() && relation.layer != Layer::Syntax).collect();
        Self { tables, constants, complete, values, stage: Stage::File }
    }

    /// The same rows, for the project's rules. What is derived for each file has only the rows that it is given.
    pub fn for_project(self, program: &Program) -> Self {
        let complete = program.relation_ids().map(|id| !program.is_linked(id)).collect();
        Self { complete, stage: Stage::Project, ..self }
    }

    /// The project's tables as they were before anything was derived.
    pub fn restarted(&self, program: &Program) -> Self {
        let tables = self.tables.iter().map(|table| Arc::new(table.facts_only())).collect();
        Self { tables, ..self.clone() }.for_project(program)
    }

    /// Gives a relation all of its rows.
    pub fn settle(&mut self, relation: RelationId, table: Arc<Table>) {
        (self.tables[relation.0], self.complete[relation.0]) = (table, true);
    }

    /// The same rows for another program, in which each constant must have the same value.
    pub fn over(&self, values: Arc<Values>) -> Self {
        Self { values, ..self.clone() }
    }

    /// Adds facts, before anything is derived.
    pub fn give(&mut self, relation: RelationId, facts: &Arc<Table>) {
        let earlier = std::mem::replace(&mut self.tables[relation.0], facts.clone());
        if earlier.len() > 0 {
            Arc::make_mut(&mut self.tables[relation.0]).add_facts(&mut earlier.cells().to_vec());
        }
    }

    pub fn constants(&self) -> &[Value] {
        &self.constants
    }

    /// Replaces a relation's facts, and forgets all that was derived from them.
    pub fn set_facts(&mut self, program: &Program, relation: RelationId, cells: Vec<Value>) {
        self.tables[relation.0] = Arc::new(Table::of_facts(program[relation].columns.len(), cells));
        self.forget(program, &program.dependents(relation));
    }

    /// Gives the constants other values, and forgets all that was derived with those that change.
    pub fn set_constants(&mut self, program: &Program, constants: Arc<[Value]>) {
        let mut stale = vec![false; program.relations.len()];
        for rule in &program.rules {
            let mut mentioned = rule.body.iter().flat_map(Premise::constants);
            stale[rule.head.relation.0] |= mentioned.any(|id| constants[id.0] != self.constants[id.0]);
        }
        program.mark_dependents(&mut stale);
        self.constants = constants;
        self.forget(program, &stale);
    }

    fn forget(&mut self, program: &Program, stale: &[bool]) {
        for id in program.relation_ids().filter(|&id| stale[id.0] && !program[id].rules.is_empty()) {
            self.tables[id.0] = Arc::new(self[id].facts_only());
            self.complete[id.0] = false;
        }
    }

    /// Gives a relation that is about to be completed the facts that were not made until something read them.
    pub fn supply(&mut self, relation: RelationId, table: Arc<Table>) {
        self.tables[relation.0] = table;
    }

    /// Derives an inherited attribute in one pass, if it can, and says whether it did.
    pub fn hand_down(&mut self, program: &Program, attribute: RelationId) -> bool {
        let (Some(given), Some(tree)) = (program[attribute].given, program.built_in_relation(Program::TREE)) else {
            return false;
        };
        if self[attribute].len() == 0
            && let Some(table) = shape::hand_down(&self[given], &self[tree])
        {
            self.tables[attribute.0] = Arc::new(table);
            return true;
        }
        false
    }

    /// Takes over a finished table from a database in which the relation has the same rules and inputs.
    pub fn adopt(&mut self, relation: RelationId, other: &Database, theirs: RelationId) {
        if other.complete[theirs.0] {
            self.tables[relation.0] = other.tables[theirs.0].clone();
            self.complete[relation.0] = true;
        }
    }

    pub fn shared(&self, relation: RelationId) -> Arc<Table> {
        self.tables[relation.0].clone()
    }

    pub fn is_complete(&self, relation: RelationId) -> bool {
        self.complete[relation.0]
    }

    pub(super) fn mark_complete(&mut self, relation: RelationId) {
        self.complete[relation.0] = true;
    }

    /// Moves `cells` into a relation, and returns how many rows were new.
    pub fn add_derived(&mut self, relation: RelationId, cells: &mut Vec<Value>) -> u32 {
        let before = self[relation].len();
        if !cells.is_empty() {
            Arc::make_mut(&mut self.tables[relation.0]).add_derived(cells);
        }
        self[relation].len() - before
    }

    /// Lends the tables of `relations` to a compiled stratum, and says whether it kept within the budget.
    /// If it did not, nothing is derived.
    pub fn lend(&mut self, program: &Program, relations: &[RelationId], run: fn(&mut [Version]), budget: u64) -> bool {
        let stratum = relations.iter().map(|&id| program[id].stratum).max();
        let is_derived = |id: RelationId| Some(program[id].stratum) == stratum;
        let input = |&id: &RelationId| if is_derived(id) { None } else { Some(self.tables[id.0].clone()) };
        let inputs = relations.iter().map(input).collect();
        // The tables are moved and not shared, so that they can grow in place.
        let gap = Arc::new(Table::of_facts(1, Vec::new()));
        let take = |id: &RelationId| Version::of(std::mem::replace(&mut self.tables[id.0], gap.clone()), budget);
        let mut versions: Vec<Version> = relations.iter().map(take).collect();
        let fuel = Fuel(budget.saturating_mul(VISITS_PER_TUPLE));
        let has_finished = context::within(self.values.clone(), inputs, fuel, || run(&mut versions));
        for (&id, version) in relations.iter().zip(&mut versions) {
            let table = version.take_table();
            self.tables[id.0] = if has_finished || !is_derived(id) { table } else { Arc::new(table.facts_only()) };
        }
        has_finished
    }
}

impl std::ops::Index<RelationId> for Database {
    type Output = Table;

    #[inline]
    fn index(&self, relation: RelationId) -> &Table {
        &self.tables[relation.0]
    }
}
