//! Which engine runs each stratum: ascent, if it was compiled with just those rules, and otherwise the evaluator.

use std::sync::Arc;

use super::RuleSet;
use super::compiled::{BY_SIGNATURE, Run, SETS};
use crate::datalog::program::{Layer, Program, RelationId};
use crate::datalog::{Database, RuleCost, Runaway, Table};
use crate::facts::Facts;

#[derive(Debug)]
pub(super) struct Engines {
    /// For each stratum.
    compiled: Vec<Option<Run>>,
    /// For each relation, whether it rests on a rule that is not built in. Only those are held to the budget.
    pub is_affected: Vec<bool>,
}

impl Engines {
    /// For a built-in language's rules as they are.
    pub fn built_in(name: &str, program: &Program) -> Option<Self> {
        let (_, strata) = SETS.iter().find(|(set, _)| *set == name)?;
        Some(Self { compiled: strata.to_vec(), is_affected: vec![false; program.relations.len()] })
    }

    pub fn find(program: &Program) -> Self {
        let mut engines = Self { compiled: Vec::new(), is_affected: vec![false; program.relations.len()] };
        for stratum in &program.strata {
            let signature = program.signature(stratum);
            let found = BY_SIGNATURE.binary_search_by_key(&signature.as_str(), |(signature, _)| signature).ok();
            engines.compiled.push(found.map(|position| BY_SIGNATURE[position].1));
            for &id in &stratum.relations {
                engines.is_affected[id.0] = found.is_none() && !stratum.rules.is_empty() && program[id].given.is_none();
            }
        }
        program.mark_dependents(&mut engines.is_affected);
        engines
    }
}

impl RuleSet {
    /// Brings `goals`, and only what they need, up to date.
    pub fn derive(&self, database: &mut Database, facts: &Facts, goals: &[RelationId]) -> Result<(), Runaway> {
        if !self.uses_ascent {
            return self.profile(database, facts, goals, &mut []);
        }
        let (program, engines) = (&self.program, self.engines());
        self.evaluator.run(program, database, goals, &mut [], |database, index| {
            let stratum = &program.strata[index];
            let first = stratum.relations[0];
            self.supply_syntax(database, facts, index);
            let Some(run) = engines.compiled[index] else {
                return stratum.rules.len() == 2 && database.hand_down(program, first);
            };
            // If it runs past the budget, the evaluator does so again, and can say in which rule.
            let budget = if engines.is_affected[first.0] { self.budget } else { u64::MAX };
            database.lend(program, &program.relations_of(stratum), run, budget)
        })
    }

    /// As [`Self::derive`], but always by the evaluator, which can tell what each rule costs.
    pub fn profile(
        &self,
        database: &mut Database,
        facts: &Facts,
        goals: &[RelationId],
        costs: &mut [RuleCost],
    ) -> Result<(), Runaway> {
        self.evaluator.run(&self.program, database, goals, costs, |database, index| {
            self.supply_syntax(database, facts, index);
            false
        })
    }

    fn supply_syntax(&self, database: &mut Database, facts: &Facts, stratum: usize) {
        for &id in &self.program.strata[stratum].relations {
            if self.program[id].layer == Layer::Syntax
                && let Some(table) = self.slot(id).and_then(|slot| facts.table(slot))
            {
                database.supply(id, Arc::<Table>::clone(table));
            }
        }
    }

    /// The relations whose strata the evaluator must run, and how many strata have rules at all.
    pub fn evaluated(&self) -> (Vec<RelationId>, usize) {
        let (mut evaluated, mut total) = (Vec::new(), 0);
        for (stratum, compiled) in self.program.strata.iter().zip(&self.engines().compiled) {
            if !stratum.rules.is_empty() && self.program[stratum.relations[0]].given.is_none() {
                total += 1;
                if compiled.is_none() || !self.uses_ascent {
                    evaluated.push(stratum.relations[0]);
                }
            }
        }
        (evaluated, total)
    }
}
