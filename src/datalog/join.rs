//! Runs a rule's body against the tables. Evaluation, proofs and why-not all go through here.

use std::ops::{ControlFlow, Range};

use super::program::plan::{self, Columns, Variables};
use super::program::*;
use super::table::Table;
use super::{Database, Value};

/// A join's registers hold the rule's variables, and then the program's constants.
pub fn registers(database: &Database) -> Vec<Value> {
    [&[0; MAX_VARIABLES][..], database.constants()].concat()
}

pub fn register(term: Term) -> Option<usize> {
    match term {
        Term::Variable(variable) => Some(variable.0),
        Term::Constant(constant) => Some(MAX_VARIABLES + constant.0),
        Term::Wildcard => None,
    }
}

#[derive(Debug)]
struct Lookup {
    relation: RelationId,
    columns: Columns,
    key: Vec<usize>,
}

#[derive(Debug)]
enum Action {
    /// `binds` and `repeats` pair a column with the register that it sets, or must equal.
    Match {
        lookup: Lookup,
        binds: Vec<(usize, usize)>,
        repeats: Vec<(usize, usize)>,
    },
    Absent(Lookup),
    Compare(usize, Comparison, usize),
    Aggregate {
        lookup: Lookup,
        aggregator: Aggregator,
        result: usize,
        is_bound: bool,
    },
}

#[derive(Debug)]
pub struct Operation {
    pub step: plan::Step,
    action: Action,
}

pub fn compile(rule: &Rule, steps: Vec<plan::Step>) -> Vec<Operation> {
    let lookup = |atom: &Atom, bound: Variables| Lookup {
        relation: atom.relation,
        columns: plan::bound_columns(atom, bound),
        key: atom
            .terms
            .iter()
            .filter(|&&term| plan::is_bound(term, bound))
            .filter_map(|&term| register(term))
            .collect(),
    };
    let action = |plan::Step { premise, bound }: plan::Step| match &rule.body[premise] {
        Premise::Holds(atom) => {
            let (mut binds, mut repeats) = (Vec::new(), Vec::new());
            for (column, &term) in atom.terms.iter().enumerate() {
                if let Some(register) = register(term).filter(|_| !plan::is_bound(term, bound)) {
                    if atom.terms[..column].contains(&term) { &mut repeats } else { &mut binds }
                        .push((column, register));
                }
            }
            Action::Match { lookup: lookup(atom, bound), binds, repeats }
        }
        Premise::Absent(atom) => Action::Absent(lookup(atom, bound)),
        Premise::Compare(left, comparison, right) => {
            let operand = |term: &Term| register(*term).expect("the checker refuses to compare `_`");
            Action::Compare(operand(left), *comparison, operand(right))
        }
        Premise::Aggregate(result, aggregator, atom) => {
            let is_bound = plan::is_bound(Term::Variable(*result), bound);
            Action::Aggregate { lookup: lookup(atom, bound), aggregator: *aggregator, result: result.0, is_bound }
        }
    };
    steps.into_iter().map(|step| Operation { step, action: action(step) }).collect()
}

pub struct Join<'a> {
    database: &'a Database,
    pub registers: &'a mut [Value],
    /// For each premise, the rows that it may match.
    windows: &'a [Range<u32>],
    /// For each premise, the row that it matched, or that won its `min` or `max`.
    pub rows: [u32; MAX_PREMISES],
    /// How many more rows may be visited. The join stops when it runs out.
    pub fuel: u64,
}

impl<'a> Join<'a> {
    pub fn new(database: &'a Database, registers: &'a mut [Value], windows: &'a [Range<u32>]) -> Self {
        Self { database, registers, windows, rows: [0; MAX_PREMISES], fuel: u64::MAX }
    }

    /// Calls `found` for each way to satisfy `operations`.
    pub fn run(
        &mut self,
        operations: &[Operation],
        found: &mut impl FnMut(&Self) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some((operation, rest)) = operations.split_first() else { return found(self) };
        let premise = operation.step.premise;
        let passes = match &operation.action {
            Action::Match { lookup, binds, repeats } => {
                let (table, rows) = self.look_up(lookup, premise);
                for row in rows {
                    self.spend(1)?;
                    let values = table.row(row);
                    binds.iter().for_each(|&(column, register)| self.registers[register] = values[column]);
                    if repeats.iter().all(|&(column, register)| self.registers[register] == values[column]) {
                        self.rows[premise] = row;
                        self.run(rest, found)?;
                        // With nothing to bind, a second row would only give the same answers.
                        if binds.is_empty() {
                            break;
                        }
                    }
                }
                false
            }
            Action::Absent(lookup) => self.look_up(lookup, premise).1.next().is_none(),
            Action::Compare(left, comparison, right) => comparison.holds(self.registers[*left], self.registers[*right]),
            Action::Aggregate { lookup, aggregator, result, is_bound } => {
                let (table, rows) = self.look_up(lookup, premise);
                let mut visited = 0;
                let rows = rows.inspect(|_| visited += 1).filter(|&row| aggregator.admits(table.row(row)));
                let outcome = match *aggregator {
                    Aggregator::Count => Some((rows.count() as Value, 0)),
                    Aggregator::Min { column, .. } => rows.map(|row| (table.row(row)[column], row)).min(),
                    Aggregator::Max { column, .. } => rows.map(|row| (table.row(row)[column], row)).max(),
                };
                self.spend(visited)?;
                let outcome = outcome.filter(|(value, _)| !is_bound || self.registers[*result] == *value);
                outcome.map(|outcome| (self.registers[*result], self.rows[premise]) = outcome).is_some()
            }
        };
        if passes { self.run(rest, found) } else { ControlFlow::Continue(()) }
    }

    #[inline(always)]
    fn spend(&mut self, rows: u64) -> ControlFlow<()> {
        self.fuel = self.fuel.saturating_sub(rows);
        if self.fuel == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    #[inline(always)]
    fn look_up(&self, lookup: &Lookup, premise: usize) -> (&'a Table, super::table::Matches<'a>) {
        let mut key = [0; MAX_COLUMNS];
        key.iter_mut().zip(&lookup.key).for_each(|(value, &register)| *value = self.registers[register]);
        let table = &self.database[lookup.relation];
        (table, table.matches(self.windows[premise].clone(), lookup.columns, &key[..lookup.key.len()]))
    }
}

/// A window on every row, for each of a rule's premises.
pub fn whole_windows<'a>(database: &'a Database, rule: &'a Rule) -> impl Iterator<Item = Range<u32>> + 'a {
    rule.body.iter().map(|premise| 0..premise.atom().map_or(0, |atom| database[atom.relation].len()))
}

/// Whether some atom has no row at all to match.
pub fn is_hopeless(rule: &Rule, windows: &[Range<u32>]) -> bool {
    rule.body.iter().zip(windows).any(|(premise, window)| matches!(premise, Premise::Holds(_)) && window.is_empty())
}
