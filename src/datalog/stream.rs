//! A relation's rows in order, a batch at a time, without ever holding them all.
//!
//! A query may have far more answers than fit in memory. If there are too many to sort at once, the values of
//! the first column are listed, and the rules are run again for each of those in turn, and so on.

use std::cmp::Ordering;
use std::ops::{ControlFlow, Range};

use rustc_hash::FxHashSet;

use super::functions::Fuel;
use super::join::{self, Join, Operation};
use super::program::plan::{self, Variables};
use super::program::*;
use super::{Database, Runaway, Table, Value};

/// The rows of a relation that reads only complete relations.
pub struct Stream<'a, Order> {
    program: &'a Program,
    database: &'a Database,
    relation: RelationId,
    /// Compares two values of a column.
    order: Order,
    /// The most rows that a batch may have.
    batch: usize,
    /// The leading columns of each group of rows that is still to come, the next one last.
    prefixes: Vec<Vec<Value>>,
    /// For each length of prefix, a plan for each rule.
    plans: Vec<Vec<Vec<Operation>>>,
    registers: Vec<Value>,
    fuel: u64,
}

impl<'a, Order: Fn(ColumnType, Value, Value) -> Ordering> Stream<'a, Order> {
    /// `fuel` is how many rows its joins may visit in all.
    pub fn new(
        program: &'a Program,
        database: &'a Database,
        relation: RelationId,
        order: Order,
        batch: usize,
        fuel: u64,
    ) -> Self {
        let (prefixes, plans, registers) = (vec![Vec::new()], Vec::new(), join::registers(database));
        Self { program, database, relation, order, batch, prefixes, plans, registers, fuel }
    }

    /// Every row, if they all fit in one batch.
    pub fn all_at_once(mut self) -> Result<Option<Vec<Value>>, Runaway> {
        self.group(&[])
    }

    /// The cells of the next rows, which are sorted and distinct; `None` after the last.
    pub fn next_batch(&mut self) -> Result<Option<Vec<Value>>, Runaway> {
        while let Some(prefix) = self.prefixes.pop() {
            if let Some(cells) = self.group(&prefix)? {
                return Ok(Some(cells));
            }
            let mut values = FxHashSet::default();
            self.each_row(&prefix, |row| {
                values.insert(row[prefix.len()]);
                ControlFlow::Continue(())
            })?;
            let column_type = self.program[self.relation].columns[prefix.len()].column_type;
            let mut values = Vec::from_iter(values);
            values.sort_unstable_by(|&left, &right| (self.order)(column_type, right, left));
            self.prefixes.extend(values.into_iter().map(|value| [&prefix[..], &[value]].concat()));
        }
        Ok(None)
    }

    /// The rows that start with `prefix`; `None` if they are too many.
    fn group(&mut self, prefix: &[Value]) -> Result<Option<Vec<Value>>, Runaway> {
        let (columns, batch) = (&self.program[self.relation].columns, self.batch);
        let mut distinct = Table::of_facts(columns.len(), Vec::new());
        let mut cells = Vec::new();
        self.each_row(prefix, |row| {
            cells.extend_from_slice(row);
            if cells.len() >= batch * row.len() {
                distinct.add_facts(&mut cells);
            }
            if distinct.len() as usize > batch { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        distinct.add_facts(&mut cells);
        if distinct.len() as usize > batch {
            return Ok(None);
        }
        let mut rows: Vec<&[Value]> = distinct.rows().collect();
        rows.sort_unstable_by(|left, right| compare_rows(columns, left, right, &self.order));
        Ok(Some(rows.concat()))
    }

    /// Calls `visit` for each way to derive a row that starts with `prefix`, until it breaks.
    fn each_row(
        &mut self,
        prefix: &[Value],
        mut visit: impl FnMut(&[Value]) -> ControlFlow<()>,
    ) -> Result<(), Runaway> {
        let (program, rules) = (self.program, &self.program[self.relation].rules);
        while self.plans.len() <= prefix.len() {
            let length = self.plans.len();
            self.plans.push(rules.iter().map(|&id| plan_with_prefix(program, &program[id], length)).collect());
        }
        for (&id, operations) in rules.iter().zip(&self.plans[prefix.len()]) {
            let rule = &program[id];
            let windows: Vec<Range<u32>> = join::whole_windows(self.database, rule).collect();
            if join::is_hopeless(rule, &windows) {
                continue;
            }
            let head: Vec<usize> = rule.head.terms.iter().filter_map(|&term| join::register(term)).collect();
            for (&register, &value) in head.iter().zip(prefix) {
                self.registers[register] = value;
            }
            let mut row = vec![0; head.len()];
            let mut join = Join::new(self.database, &mut self.registers, &windows);
            join.fuel = Fuel(self.fuel);
            let outcome = join.run(operations, &mut |join| {
                for (cell, &register) in row.iter_mut().zip(&head) {
                    *cell = join.registers[register];
                }
                visit(&row)
            });
            self.fuel = join.fuel.0;
            if outcome.is_break() {
                return if self.fuel == 0 { Err(Runaway(id)) } else { Ok(()) };
            }
        }
        Ok(())
    }
}

/// Orders two rows by the first column in which they differ.
pub fn compare_rows(
    columns: &[Column],
    left: &[Value],
    right: &[Value],
    order: impl Fn(ColumnType, Value, Value) -> Ordering,
) -> Ordering {
    match (0..left.len()).find(|&column| left[column] != right[column]) {
        Some(column) => order(columns[column].column_type, left[column], right[column]),
        None => Ordering::Equal,
    }
}

fn plan_with_prefix(program: &Program, rule: &Rule, length: usize) -> Vec<Operation> {
    let mut bound: Variables = 0;
    for term in &rule.head.terms[..length] {
        if let Term::Variable(variable) = term {
            bound |= 1 << variable.0;
        }
    }
    join::compile(rule, plan::order(rule, &[], bound, |atom, bound| plan::guess_matches(program, atom, bound)))
}
