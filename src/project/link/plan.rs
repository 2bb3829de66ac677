//! Which relations a link must derive, and which it must gather from the files in order to.

use crate::datalog::program::{Origin, Premise, Program, RelationId, Rule};
use crate::facts::relations::*;
use crate::rules::RuleSet;

pub struct Plan {
    /// Those whose project rules are to run.
    derived: Vec<RelationId>,
    /// Those that the files derive, and the project's rules read.
    gathered: Vec<RelationId>,
    pub rounds: u32,
    /// Whether some rule needs to know where imports lead.
    pub follows_imports: bool,
}

impl Plan {
    pub fn new(rules: &RuleSet, goals: &[RelationId], lints: &[String]) -> Self {
        let program = &rules.program;
        let mut pending = goals.to_vec();
        // Whoever reads one of these soon reads the others, and each further link reads every file again.
        let reported = [rules.relation(ERROR), rules.relation(WARNING), rules.relation(ADVISES)];
        if reported.iter().flatten().any(|relation| goals.contains(relation)) {
            pending.extend(reported.iter().flatten().flat_map(|&relation| rules.linked_inputs(relation)));
        }
        let (mut derived, mut gathered) = (Vec::new(), Vec::new());
        while let Some(relation) = pending.pop() {
            if derived.contains(&relation) {
                continue;
            }
            derived.push(relation);
            let stratum = &program.project_strata[program[relation].stratum];
            for rule in stratum.rules.iter().map(|&rule| &program[rule]).filter(|rule| !is_off(rules, rule, lints)) {
                for input in rule.body.iter().filter_map(Premise::atom).map(|atom| atom.relation) {
                    pending.extend(rules.linked_inputs(input));
                    gathered.extend((!program[input].is_project).then_some(input));
                }
            }
        }
        // A relation has the same rows whatever else is asked, so all of a language's own have the same files behind them.
        let is_languages =
            |&id: &RelationId| program[id].is_project && program.origin(program[id].span) != Origin::Added;
        let follows_imports = rules.relation(LOCATED).is_some() && derived.iter().any(is_languages);
        if follows_imports {
            derived.extend(rules.relation(LOCATED).filter(|located| !derived.contains(located)));
            gathered.extend([rules.relation(SPECIFIES), rules.relation(FETCHES)].into_iter().flatten());
        }
        derived.sort_unstable();
        gathered.sort_unstable();
        gathered.dedup();
        let rounds = derived.iter().map(|&id| program.project_strata[program[id].stratum].round).max().unwrap_or(0);
        Self { derived, gathered, rounds, follows_imports }
    }

    /// The first round also takes any rows of the project's own relations that came with the facts.
    pub fn gathered_for(&self, program: &Program, round: u32) -> Vec<RelationId> {
        let is_ready = |id: &&RelationId| program.strata[program[**id].stratum].round + 1 == round;
        let given = self.derived.iter().filter(|&&id| round == 1 && program[id].is_project);
        self.gathered.iter().filter(is_ready).chain(given).copied().collect()
    }

    pub fn derived_by(&self, program: &Program, round: u32) -> Vec<RelationId> {
        self.derived.iter().copied().filter(|&id| program.project_strata[program[id].stratum].round <= round).collect()
    }
}

/// A lint that is off costs nothing.
fn is_off(rules: &RuleSet, rule: &Rule, lints: &[String]) -> bool {
    let program = &rules.program;
    let is_only_given =
        |&id: &RelationId| program[id].rules.is_empty() && program.rows.iter().all(|row| row.relation != id);
    let warn = rules.relation(WARN).filter(is_only_given);
    rule.body.iter().any(|premise| match premise {
        Premise::Holds(atom) if Some(atom.relation) == warn => {
            program.constant_text(atom.terms[0]).is_some_and(|name| lints.iter().all(|lint| lint != name))
        }
        _ => false,
    })
}
