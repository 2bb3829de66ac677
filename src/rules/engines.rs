//! Which engine runs each stratum: ascent, if it was compiled with just those rules, and otherwise the evaluator.

use std::sync::{Arc, OnceLock};

use super::RuleSet;
use super::compiled::{BY_SIGNATURE, Run, SETS};
use crate::datalog::program::{Layer, Origin, Program, RelationId, Stage};
use crate::datalog::{Database, RuleCost, Runaway, Table};
use crate::facts::{Facts, MIN_SHARED_NODES};

/// Ascent starts every rule of a stratum, and the evaluator only those that can apply. In a file with fewer nodes than
/// this, that counts for more than the speed of the joins, once many files share the cost of planning them.
const MIN_COMPILED_NODES: u32 = 500;

#[derive(Debug)]
pub(super) struct Engines {
    /// For each stratum of a file, and then for each of the project.
    compiled: Vec<Option<Run>>,
    /// Likewise, the relations whose tables its compiled form takes.
    arguments: Vec<OnceLock<Vec<RelationId>>>,
    /// For each relation, whether it rests on a rule that is not built in. Only those are held to the budget.
    pub is_affected: Vec<bool>,
}

impl Engines {
    /// For a built-in language's rules as they are.
    pub fn built_in(name: &str) -> Option<(Program, Self)> {
        let set = SETS.iter().find(|set| set.name == name)?;
        let program: Program = postcard::from_bytes(set.program).expect("the build wrote this");
        let engines = Self { compiled: set.strata.to_vec(), ..Self::blank(&program) };
        Some((program, engines))
    }

    fn blank(program: &Program) -> Self {
        let arguments = vec![OnceLock::new(); 2 * program.strata.len()];
        Self { compiled: Vec::new(), arguments, is_affected: vec![false; program.relations.len()] }
    }

    pub fn find(program: &Program) -> Self {
        let mut engines = Self::blank(program);
        for stratum in program.strata.iter().chain(&program.project_strata) {
            if stratum.rules.is_empty() {
                engines.compiled.push(None);
                continue;
            }
            let signature = program.signature(stratum);
            let found = BY_SIGNATURE.binary_search_by_key(&signature.as_str(), |(signature, _)| signature).ok();
            engines.compiled.push(found.map(|position| BY_SIGNATURE[position].1));
            for &id in &stratum.relations {
                engines.is_affected[id.0] |= found.is_none() && program[id].given.is_none();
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
        if facts.has_spare_core
            && facts.node_count() as usize >= MIN_SHARED_NODES
            && let Some(left_out) = self.kept_to_one_thread()
        {
            let derive = |database: &mut Database, relation| self.derive_in_turn(database, facts, &[relation]).is_ok();
            database.complete_side_by_side(
                &self.program,
                self.evaluator.schedule(&self.program),
                goals,
                left_out,
                derive,
            );
        }
        self.derive_in_turn(database, facts, goals)
    }

    /// For each stratum, whether it rests on a user's edit: those share one budget, and so run in turn.
    /// `None` if several strata make nodes, whose ids would then depend on which came first.
    fn kept_to_one_thread(&self) -> Option<Vec<bool>> {
        let program = &self.program;
        let makers = program.strata.iter().filter(|stratum| stratum.rules.iter().any(|&id| program[id].makes_nodes()));
        if makers.count() > 1 {
            return None;
        }
        let is_edited = program.files.iter().any(|file| matches!(file.origin, Origin::Added | Origin::StandAlone));
        Some(
            program
                .strata
                .iter()
                .map(|stratum| is_edited && self.engines().is_affected[stratum.relations[0].0])
                .collect(),
        )
    }

    fn derive_in_turn(&self, database: &mut Database, facts: &Facts, goals: &[RelationId]) -> Result<(), Runaway> {
        let (program, engines) = (&self.program, self.engines());
        // The evaluator holds even the built-in rules to the budget.
        let is_quicker_evaluated = facts.is_one_of_many
            && facts.node_count() < MIN_COMPILED_NODES
            && self.is_as_built()
            && self.budget == super::DEFAULT_BUDGET;
        self.evaluator.run(program, database, goals, &mut [], |database, index| {
            let stratum = &program.strata_at(database.stage)[index];
            let first = stratum.relations[0];
            self.supply_syntax(database, facts, index);
            let index = if database.stage == Stage::File { index } else { program.strata.len() + index };
            let Some(run) = engines.compiled[index].filter(|_| !is_quicker_evaluated) else {
                return stratum.rules.len() == 2 && database.hand_down(program, first);
            };
            // If it runs past the budget, the evaluator does so again, and can say in which rule.
            let budget = if engines.is_affected[first.0] { self.budget } else { u64::MAX };
            database.lend(program, engines.arguments[index].get_or_init(|| program.relations_of(stratum)), run, budget)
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
        for (stratum, compiled) in
            self.program.strata.iter().chain(&self.program.project_strata).zip(&self.engines().compiled)
        {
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
