//! Runs a rule's body against the tables. Evaluation, proofs and why-not all go through here.

use std::ops::{ControlFlow, Range};

use super::functions::{self, Fuel};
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
    Test(bool, Function, Vec<usize>),
    Compute(Output, Function, Vec<usize>),
    Aggregate {
        output: Output,
        lookup: Lookup,
        aggregator: Aggregator,
        argument: Option<usize>,
    },
}

/// The register that a result goes to or, if it has a value by then, must equal.
#[derive(Clone, Copy, Debug)]
struct Output {
    register: usize,
    is_bound: bool,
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
    let operand = |term: &Term| register(*term).expect("the checker lets `_` stand only in an atom");
    let output = |result: VariableId, bound: Variables| Output {
        register: result.0,
        is_bound: plan::is_bound(Term::Variable(result), bound),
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
        Premise::Compare(left, comparison, right) => Action::Compare(operand(left), *comparison, operand(right)),
        Premise::Test(outcome, function, terms) => {
            Action::Test(*outcome, *function, terms.iter().map(operand).collect())
        }
        Premise::Compute(result, function, terms) => {
            Action::Compute(output(*result, bound), *function, terms.iter().map(operand).collect())
        }
        Premise::Aggregate(Aggregate { result, aggregator, argument, atom }) => Action::Aggregate {
            output: output(*result, bound),
            lookup: lookup(atom, bound),
            aggregator: *aggregator,
            argument: argument.as_ref().map(operand),
        },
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
    /// The join stops when it runs out.
    pub fuel: Fuel,
    /// Those of the function being called.
    arguments: Vec<Value>,
}

impl<'a> Join<'a> {
    pub fn new(database: &'a Database, registers: &'a mut [Value], windows: &'a [Range<u32>]) -> Self {
        Self { database, registers, windows, rows: [0; MAX_PREMISES], fuel: Fuel::UNLIMITED, arguments: Vec::new() }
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
            Action::Test(outcome, function, arguments) => self.apply(*function, arguments)? == Some((*outcome).into()),
            Action::Compute(output, function, arguments) => {
                self.apply(*function, arguments)?.is_some_and(|result| self.accept(*output, result))
            }
            Action::Aggregate { output, lookup, aggregator, argument } => {
                let (key, argument) = (self.key(lookup), argument.map_or(0, |register| self.registers[register]));
                let (group, values) = ((lookup.columns, &key[..lookup.key.len()]), &self.database.values);
                let found =
                    self.database[lookup.relation].aggregate(group, *aggregator, argument, values, &mut self.fuel);
                self.spend(1)?;
                found.is_some_and(|(result, row)| {
                    self.rows[premise] = row;
                    self.accept(*output, result)
                })
            }
        };
        if passes { self.run(rest, found) } else { ControlFlow::Continue(()) }
    }

    fn apply(&mut self, function: Function, registers: &[usize]) -> ControlFlow<(), Option<Value>> {
        self.arguments.clear();
        self.arguments.extend(registers.iter().map(|&register| self.registers[register]));
        let result = functions::apply(function, &self.arguments, &self.database.values, &mut self.fuel);
        self.spend(1)?;
        ControlFlow::Continue(result)
    }

    fn accept(&mut self, Output { register, is_bound }: Output, result: Value) -> bool {
        if !is_bound {
            self.registers[register] = result;
        }
        self.registers[register] == result
    }

    #[inline(always)]
    fn spend(&mut self, rows: u64) -> ControlFlow<()> {
        if self.fuel.spend(rows).is_some() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    #[inline(always)]
    fn key(&self, lookup: &Lookup) -> [Value; MAX_COLUMNS] {
        let mut key = [0; MAX_COLUMNS];
        for (value, &register) in key.iter_mut().zip(&lookup.key) {
            *value = self.registers[register];
        }
        key
    }

    #[inline(always)]
    fn look_up(&self, lookup: &Lookup, premise: usize) -> (&'a Table, super::table::Matches<'a>) {
        let (table, key) = (&self.database[lookup.relation], self.key(lookup));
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
