//! `--mutate`: drops each rule and each guard in turn, and lists those that no program misses.
//!
//! Every program is lowered and analysed once. A mutant then derives only what depends on its one change, and
//! is tried first on the programs in which its rule applies, until one fails.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::case::Case;
use super::coverage::{Subjects, Written, written};
use crate::analysis::counted;
use crate::cli::console::Console;
use crate::cli::session::Program;
use crate::cli::{Outcome, Verdict};
use crate::datalog::program::Mutation;
use crate::project::parallel;
use crate::rules::RuleSet;

struct Mutant {
    rule: Written,
    is_guard: bool,
    /// What is said if it survives.
    complaint: String,
    /// Each rule set that has the rule, and the change in that set's terms.
    changes: Vec<(Arc<RuleSet>, Mutation)>,
}

/// `fired` has, for each case, the rules that apply in it.
pub fn run(
    mut cases: Vec<Case>,
    subjects: &Subjects,
    fired: &[BTreeSet<Written>],
    jobs: usize,
    console: &mut Console,
) -> Outcome<()> {
    let mutants = mutants(&share_rule_sets(&mut cases)?, subjects);
    let (mut tried, mut survivors) = (0, 0);
    let work = |mutant: &Mutant| is_caught(mutant, &cases, fired);
    parallel::map_in_order(&mutants, jobs, work, |is_caught| -> Outcome<()> {
        if !is_caught {
            survivors += 1;
            console.record(Verdict::Errors);
            console.print(&mutants[tried].complaint)?;
        }
        tried += 1;
        console.show_progress(tried, mutants.len());
        Ok(())
    })?;
    let guards = mutants.iter().filter(|mutant| mutant.is_guard).count();
    let (rules, guards) = (counted(mutants.len() - guards, "rule"), counted(guards, "guard"));
    Ok(console.print(&format!("{rules} and {guards} dropped in turn, {survivors} not missed\n"))?)
}

/// Moves the programs that have the same rules onto one copy of them, so that each mutant is prepared once for all.
fn share_rule_sets(cases: &mut [Case]) -> Result<Vec<Arc<RuleSet>>, String> {
    let mut sets: BTreeMap<Vec<String>, Arc<RuleSet>> = BTreeMap::new();
    for case in cases {
        for Program { analysis, .. } in &mut case.programs {
            let files = analysis.program().files.iter().map(|file| file.name.clone()).collect();
            let shared = sets.entry(files).or_insert_with(|| analysis.rules.clone());
            *analysis = analysis.under(shared.clone(), &case.expectations.goals())?;
        }
    }
    Ok(sets.into_values().collect())
}

fn mutants(sets: &[Arc<RuleSet>], subjects: &Subjects) -> Vec<Mutant> {
    let mut mutants: BTreeMap<(Written, Option<usize>), Mutant> = BTreeMap::new();
    for set in sets {
        let program = &set.program;
        let mutations: BTreeMap<Mutation, &str> = subjects
            .rules(program)
            .flat_map(|rule| program.mutations(rule).into_iter().map(|mutation| (mutation, rule.name.as_str())))
            .collect();
        for (mutation, name) in mutations {
            let rule = written(program, mutation.rule);
            let mutant = mutants.entry((rule.clone(), mutation.guard.map(|guard| guard.start))).or_insert_with(|| {
                let guard = mutation.guard.map(|guard| format!("the guard `{}` of ", program.text(guard)));
                let line = program.line_of(mutation.guard.unwrap_or(mutation.rule));
                let complaint =
                    format!("no program misses {}the rule `{name}`, at {}:{line}\n", guard.unwrap_or_default(), rule.0);
                Mutant { rule, is_guard: mutation.guard.is_some(), complaint, changes: Vec::new() }
            });
            mutant.changes.push((set.clone(), mutation));
        }
    }
    mutants.into_values().collect()
}

/// Whether some case fails. One that now runs past a limit has failed too.
fn is_caught(mutant: &Mutant, cases: &[Case], fired: &[BTreeSet<Written>]) -> bool {
    let mut order: Vec<usize> = (0..cases.len()).collect();
    order.sort_by_key(|&case| !fired[case].contains(&mutant.rule));
    let mut mutated: Vec<Option<Arc<RuleSet>>> = vec![None; mutant.changes.len()];
    for case in order.into_iter().map(|case| &cases[case]) {
        let (mut programs, mut is_changed) = (case.programs.clone(), false);
        for Program { analysis, .. } in &mut programs {
            let Some(change) = mutant.changes.iter().position(|(set, _)| Arc::ptr_eq(set, &analysis.rules)) else {
                continue;
            };
            let (set, mutation) = &mutant.changes[change];
            let rules = mutated[change].get_or_insert_with(|| Arc::new(set.mutated(*mutation)));
            let Ok(after) = analysis.under(rules.clone(), &case.expectations.goals()) else { return true };
            (*analysis, is_changed) = (after, true);
        }
        if is_changed && !case.report(&programs).is_ok_and(|report| report.is_empty()) {
            return true;
        }
    }
    false
}
