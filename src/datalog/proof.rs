//! Rebuilds, one step at a time, how a tuple was derived.
//!
//! A step is an instance of a rule whose recursive premises are all older than its conclusion. Every
//! derived tuple has one, and following them ends at facts, so the search never backtracks.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::join::{self, Join, Operation};
use super::program::plan::{self, Variables};
use super::program::*;
use super::{Database, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tuple {
    pub relation: RelationId,
    pub row: u32,
}

impl Tuple {
    /// From here on, a row's number is that of a visitor: a tuple of another database, in this one's values.
    pub const FIRST_VISITOR: u32 = 1 << 31;
}

/// Takes a proof on into the other databases of a project.
pub trait Abroad {
    fn values(&self, visitor: Tuple) -> &[Value];

    /// How a visitor, or a row that this database was given, was derived.
    fn inferences(&self, tuple: Tuple, reaches_syntax: bool) -> Vec<Inference>;

    /// The tuples that fit a pattern; `None` if this database has them all.
    fn matching(&self, relation: RelationId, pattern: &[Option<Value>]) -> Option<Vec<Tuple>>;
}

/// An instance of a rule.
#[derive(Clone, Debug)]
pub struct Inference {
    pub rule: RuleId,
    pub variables: Vec<Value>,
    /// For each premise, the tuple that it matched or that won its `min` or `max`.
    pub supports: Vec<Option<Tuple>>,
}

/// Where a rule that could give an absent tuple gets stuck.
#[derive(Debug)]
pub struct Failure {
    pub rule: RuleId,
    /// The premises that hold, in the order tried.
    pub satisfied: Vec<usize>,
    pub failed: usize,
    /// The values that variables have by then.
    pub variables: Vec<Option<Value>>,
}

type Plan = Rc<[Operation]>;

pub struct Prover<'a> {
    pub program: &'a Program,
    pub database: &'a Database,
    pub abroad: Option<&'a dyn Abroad>,
    /// Whether proofs go on below the facts, through lowering and down to the syntax.
    pub reaches_syntax: bool,
    registers: RefCell<Vec<Value>>,
    plans: RefCell<FxHashMap<(RuleId, Variables), Plan>>,
    steps: RefCell<FxHashMap<Tuple, Rc<Inference>>>,
}

impl<'a> Prover<'a> {
    pub fn new(program: &'a Program, database: &'a Database) -> Self {
        let registers = RefCell::new(join::registers(database));
        Self {
            program,
            database,
            abroad: None,
            reaches_syntax: false,
            registers,
            plans: RefCell::default(),
            steps: RefCell::default(),
        }
    }

    pub fn down_to_syntax(self) -> Self {
        Self { reaches_syntax: true, ..self }
    }

    /// The rules that a proof may cite for a relation. What a user adds to the facts is always worth telling.
    pub fn rules_for(&self, relation: RelationId) -> impl Iterator<Item = RuleId> {
        let (program, is_open) = (self.program, self.reaches_syntax || self.program[relation].layer == Layer::Derived);
        let rules = program[relation].rules.iter().copied().filter(|&id| program[id].stage == self.database.stage);
        rules.filter(move |&id| is_open || program.is_added(&program[id]))
    }

    pub fn values(&self, tuple: Tuple) -> &'a [Value] {
        match self.abroad {
            Some(abroad) if tuple.row >= Tuple::FIRST_VISITOR => abroad.values(tuple),
            _ => self.database[tuple.relation].row(tuple.row),
        }
    }

    /// The value of a term in an instance of its rule; `None` for `_`.
    pub fn value(&self, term: Term, variables: &[Value]) -> Option<Value> {
        match term {
            Term::Variable(variable) => Some(variables[variable.0]),
            Term::Constant(constant) => Some(self.database.constants()[constant.0]),
            Term::Wildcard => None,
        }
    }

    /// The tuples that fit a pattern, in which `None` is any value.
    pub fn matching(&self, relation: RelationId, pattern: &[Option<Value>]) -> impl Iterator<Item = Tuple> + use<'a> {
        let columns = pattern.iter().enumerate().map(|(column, value)| u32::from(value.is_some()) << column).sum();
        let key: Vec<Value> = pattern.iter().flatten().copied().collect();
        let visitors = self.abroad.and_then(|abroad| abroad.matching(relation, pattern));
        let own = visitors.is_none().then(|| self.database[relation].find(columns, &key));
        own.into_iter().flatten().map(move |row| Tuple { relation, row }).chain(visitors.into_iter().flatten())
    }

    /// The last step of a tuple's proof, by the first rule that gives it; `None` for a fact.
    pub fn step(&self, tuple: Tuple) -> Option<Rc<Inference>> {
        if let Some(known) = self.steps.borrow().get(&tuple) {
            return Some(known.clone());
        }
        let step = Rc::new(self.inferences(tuple).next()?);
        self.steps.borrow_mut().insert(tuple, step.clone());
        Some(step)
    }

    /// For each rule that gives a tuple, its instance that comes first in the text.
    pub fn inferences(&self, tuple: Tuple) -> impl Iterator<Item = Inference> {
        let time = self.database[tuple.relation].time_of(tuple.row).filter(|_| tuple.row < Tuple::FIRST_VISITOR);
        let abroad = self.abroad.filter(|_| time.is_none()).map(|abroad| abroad.inferences(tuple, self.reaches_syntax));
        let pattern: Vec<Option<Value>> = self.values(tuple).iter().copied().map(Some).collect();
        let own = self.rules_for(tuple.relation).filter_map(move |id| {
            let (rule, time) = (&self.program[id], time?);
            let bound = self.bind_head(rule, &pattern)?;
            let mut windows: Vec<Range<u32>> = join::whole_windows(self.database, rule).collect();
            // An attribute is handed down all at once, and the tree itself keeps its proofs from going round.
            let recursive =
                if self.program.is_implied(rule) { Vec::new() } else { self.program.recursive_premises(rule) };
            for premise in recursive {
                windows[premise].end = self.database[rule.body[premise].atom()?.relation].count_older_than(time);
            }
            if join::is_hopeless(rule, &windows) {
                return None;
            }
            self.first_instance(id, bound, &windows)
        });
        own.chain(abroad.into_iter().flatten())
    }

    /// An instance of a rule that gives a tuple from this premise, if there is one. The premise need not be older.
    pub fn step_from(&self, tuple: Tuple, premise: Tuple) -> Option<Inference> {
        if tuple.row.max(premise.row) >= Tuple::FIRST_VISITOR {
            return None;
        }
        let [conclusion, given] =
            [tuple, premise].map(|each| Vec::from_iter(self.values(each).iter().copied().map(Some)));
        for id in self.rules_for(tuple.relation) {
            let rule = &self.program[id];
            for (position, each) in rule.body.iter().enumerate() {
                if let Premise::Holds(atom) = each
                    && atom.relation == premise.relation
                    && let Some(bound) = self.bind_head(rule, &conclusion)
                    && let Some(bound) = self.bind(atom, &given, bound)
                {
                    let mut windows: Vec<Range<u32>> = join::whole_windows(self.database, rule).collect();
                    windows[position] = premise.row..premise.row + 1;
                    if let Some(inference) = self.first_instance(id, bound, &windows) {
                        return Some(inference);
                    }
                }
            }
        }
        None
    }

    /// Of a rule's instances with the variables that are bound, the one that comes first in the text.
    fn first_instance(&self, id: RuleId, bound: Variables, windows: &[Range<u32>]) -> Option<Inference> {
        let (rule, operations) = (&self.program[id], self.plan(id, bound));
        let support = |(premise, &row): (&Premise, &u32)| match premise {
            Premise::Holds(atom) => Some(Tuple { relation: atom.relation, row }),
            Premise::Aggregate(Aggregate { aggregator, atom, .. }) if aggregator.fold.picks_a_row() => {
                Some(Tuple { relation: atom.relation, row })
            }
            _ => None,
        };
        let mut best: Option<Inference> = None;
        let _ = Join::new(self.database, &mut self.registers.borrow_mut(), windows).run(&operations, &mut |join| {
            let variables = &join.registers[..rule.variables.len()];
            if best.as_ref().is_none_or(|best| *variables < *best.variables) {
                let supports = rule.body.iter().zip(&join.rows).map(support).collect();
                best = Some(Inference { rule: id, variables: variables.to_vec(), supports });
            }
            ControlFlow::Continue(())
        });
        best
    }

    /// For each rule whose head fits an absent tuple, the first premise that no choice of values gets past.
    pub fn failures(&self, relation: RelationId, pattern: &[Option<Value>]) -> Vec<Failure> {
        let failure = |id: RuleId| {
            let rule = &self.program[id];
            let bound = self.bind_head(rule, pattern)?;
            let operations = self.plan(id, bound);
            let windows: Vec<Range<u32>> = join::whole_windows(self.database, rule).collect();
            let mut registers = self.registers.borrow_mut();
            let mut reached = registers[..rule.variables.len()].to_vec();
            let failed = (0..operations.len()).find(|&length| {
                let mut join = Join::new(self.database, &mut registers, &windows);
                let outcome = join.run(&operations[..=length], &mut |join| {
                    reached.copy_from_slice(&join.registers[..rule.variables.len()]);
                    ControlFlow::Break(())
                });
                outcome.is_continue()
            })?;
            let plan::Step { premise, bound } = operations[failed].step;
            Some(Failure {
                rule: id,
                satisfied: operations[..failed].iter().map(|operation| operation.step.premise).collect(),
                failed: premise,
                variables: reached
                    .iter()
                    .enumerate()
                    .map(|(index, &value)| (bound >> index & 1 == 1).then_some(value))
                    .collect(),
            })
        };
        self.rules_for(relation).filter_map(failure).collect()
    }

    /// Sets the head's variables from a pattern, and returns which they are; `None` if it does not fit.
    fn bind_head(&self, rule: &Rule, pattern: &[Option<Value>]) -> Option<Variables> {
        self.bind(&rule.head, pattern, 0)
    }

    fn bind(&self, atom: &Atom, pattern: &[Option<Value>], mut bound: Variables) -> Option<Variables> {
        let mut registers = self.registers.borrow_mut();
        for (&term, value) in atom.terms.iter().zip(pattern) {
            let (Some(register), &Some(value)) = (join::register(term), value) else { continue };
            if !plan::is_bound(term, bound) {
                registers[register] = value;
                bound |= 1 << register;
            } else if registers[register] != value {
                return None;
            }
        }
        Some(bound)
    }

    /// The tables are finished, so the plan can go by their real sizes.
    fn plan(&self, id: RuleId, bound: Variables) -> Plan {
        let make = || {
            let matches = |atom: &Atom, bound: Variables| {
                let table = &self.database[atom.relation];
                let guess = plan::guess_matches(self.program, atom, bound);
                // Measuring builds an index, which is wasted on an atom that nothing joins to yet.
                if guess > 1e5 {
                    return f64::from(table.len()).max(2.0);
                }
                table.rows_per_key(plan::bound_columns(atom, bound))
            };
            join::compile(&self.program[id], plan::order(&self.program[id], &[], bound, matches)).into()
        };
        self.plans.borrow_mut().entry((id, bound)).or_insert_with(make).clone()
    }
}
