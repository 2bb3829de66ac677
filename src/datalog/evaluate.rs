//! Semi-naive evaluation, for rules that were not compiled in.

use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::functions::Fuel;
use super::join::{self, Join, Operation};
use super::program::*;
use super::schedule::Schedule;
use super::{Database, Value};

/// A join may visit this many rows for each tuple in the budget. Without such a bound, a rule that
/// derives little from a huge cross product would run for hours.
pub const VISITS_PER_TUPLE: u64 = 20;

/// The rule that was running when the budget ran out.
#[derive(Clone, Copy, Debug)]
pub struct Runaway(pub RuleId);

#[derive(Clone, Copy, Debug, Default)]
pub struct RuleCost {
    pub time: Duration,
    /// The rows that it was the first to derive.
    pub tuples: u64,
    /// Whether its body ever held.
    pub has_fired: bool,
}

/// One way to run a rule. A recursive rule has one for each atom that new rows can arrive in.
#[derive(Debug)]
struct Variant {
    fresh: Option<usize>,
    operations: Vec<Operation>,
}

/// Holds a program's join plans, each made when it is first needed.
#[derive(Debug)]
pub struct Evaluator {
    plans: Vec<OnceLock<Vec<Variant>>>,
    schedule: OnceLock<Schedule>,
    budget: u64,
}

impl Evaluator {
    pub fn new(program: &Program, budget: u64) -> Self {
        Self { plans: program.rules.iter().map(|_| OnceLock::new()).collect(), schedule: OnceLock::new(), budget }
    }

    pub fn schedule(&self, program: &Program) -> &Schedule {
        self.schedule.get_or_init(|| Schedule::new(program))
    }

    fn variants(&self, program: &Program, id: RuleId) -> &[Variant] {
        self.plans[id.0].get_or_init(|| {
            let rule = &program[id];
            let variant = |fresh: Option<usize>| {
                let steps =
                    plan::order(rule, fresh.as_slice(), 0, |atom, bound| plan::guess_matches(program, atom, bound));
                Variant { fresh, operations: join::compile(rule, steps) }
            };
            match &program.recursive_premises(rule)[..] {
                [] => vec![variant(None)],
                recursive => recursive.iter().copied().map(Some).map(variant).collect(),
            }
        })
    }

    /// Derives `goals`. `costs`, if it is not empty, has an entry for each rule. Each stratum is first offered to
    /// `elsewhere`, which says whether it has run it.
    pub fn run(
        &self,
        program: &Program,
        database: &mut Database,
        goals: &[RelationId],
        costs: &mut [RuleCost],
        mut elsewhere: impl FnMut(&mut Database, usize) -> bool,
    ) -> Result<(), Runaway> {
        if goals.iter().all(|&goal| database.is_complete(goal)) {
            return Ok(());
        }
        let mut run = Run {
            program,
            registers: join::registers(database),
            windows: Vec::new(),
            derived: Vec::new(),
            tuples_left: self.budget,
            fuel: self.budget.saturating_mul(VISITS_PER_TUPLE),
        };
        let mut fresh = vec![0..0; program.relations.len()];
        self.schedule(program).complete(program, database, goals, |database, stratum, can_apply| {
            if elsewhere(database, stratum) {
                return Ok(());
            }
            let stratum = &program.strata_at(database.stage)[stratum];
            for round in 0.. {
                let mut is_recursive = false;
                for &id in stratum.rules.iter().filter(|id| can_apply[id.0]) {
                    for variant in self.variants(program, id) {
                        is_recursive |= variant.fresh.is_some();
                        if variant.fresh.is_some() != (round > 0) {
                            continue;
                        }
                        let started = (!costs.is_empty()).then(Instant::now);
                        let tuples = run.apply(database, id, variant, &fresh)?;
                        if let Some(started) = started {
                            costs[id.0].time += started.elapsed();
                            costs[id.0].tuples += tuples.unwrap_or(0);
                            costs[id.0].has_fired |= tuples.is_some();
                        }
                    }
                }
                for &relation in &stratum.relations {
                    fresh[relation.0] = fresh[relation.0].end..database[relation].len();
                }
                if !is_recursive || stratum.relations.iter().all(|relation| fresh[relation.0].is_empty()) {
                    break;
                }
            }
            Ok(())
        })
    }
}

struct Run<'a> {
    program: &'a Program,
    registers: Vec<Value>,
    windows: Vec<Range<u32>>,
    derived: Vec<Value>,
    tuples_left: u64,
    fuel: u64,
}

impl Run<'_> {
    /// Runs one variant and returns how many rows were new; `None` if its body never held.
    fn apply(
        &mut self,
        database: &mut Database,
        id: RuleId,
        variant: &Variant,
        fresh: &[Range<u32>],
    ) -> Result<Option<u64>, Runaway> {
        let rule = &self.program[id];
        self.windows.clear();
        self.windows.extend(join::whole_windows(database, rule));
        if let Some(premise) = variant.fresh
            && let Some(atom) = rule.body[premise].atom()
        {
            self.windows[premise] = fresh[atom.relation.0].clone();
        }
        if join::is_hopeless(rule, &self.windows) {
            return Ok(None);
        }
        let arity = rule.head.terms.len();
        let mut head = [0; MAX_COLUMNS];
        head.iter_mut()
            .zip(rule.head.terms.iter().filter_map(|&term| join::register(term)))
            .for_each(|(slot, register)| *slot = register);
        let (derived, room) = (&mut self.derived, (self.tuples_left as usize).saturating_mul(arity));
        let mut join = Join::new(database, &mut self.registers, &self.windows);
        join.fuel = Fuel(self.fuel);
        let outcome = join.run(&variant.operations, &mut |join| {
            derived.extend(head[..arity].iter().map(|&register| join.registers[register]));
            if derived.len() > room { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        self.fuel = join.fuel.0;
        if outcome.is_break() {
            return Err(Runaway(id));
        }
        if derived.is_empty() {
            return Ok(None);
        }
        let added = u64::from(database.add_derived(rule.head.relation, derived));
        self.tuples_left -= added;
        Ok(Some(added))
    }
}
