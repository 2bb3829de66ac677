//! Refuses work that would take too long, and says which limit it met.

use rustc_hash::FxHashMap;

use super::Analysis;
use crate::datalog::{Runaway, VISITS_PER_TUPLE};
use crate::facts::relations::EXTENDS;
use crate::facts::{MAX_DEPTH, Scope};

impl Analysis {
    pub fn describe_runaway(&self, Runaway(rule): Runaway) -> String {
        let (name, budget) = (&self.program()[rule].name, self.rules.budget);
        let visits = budget.saturating_mul(VISITS_PER_TUPLE);
        format!(
            "the rule `{name}` ran past the budget of {budget} tuples derived or {visits} visited; --max-tuples raises it"
        )
    }
}

/// Runs before any rule that walks the chains of `extends`.
pub fn check_inheritance(analysis: &Analysis) -> Result<(), String> {
    let bases: FxHashMap<Scope, Scope> = analysis.rows(EXTENDS).collect();
    let mut depths: FxHashMap<Scope, usize> = FxHashMap::default();
    for (start, _) in analysis.rows(EXTENDS) {
        let mut path = Vec::new();
        let mut scope = start;
        // A scope on the path counts as a root, which ends the walk round a cycle.
        while let Some(&base) = bases.get(&scope).filter(|_| !depths.contains_key(&scope)) {
            depths.insert(scope, 0);
            path.push(scope);
            scope = base;
        }
        let known = depths.get(&scope).copied().unwrap_or(0);
        if known + path.len() > MAX_DEPTH {
            return Err(format!(
                "classes inherit deeper than the limit of {MAX_DEPTH}, at line {}",
                analysis.facts.place(start).line
            ));
        }
        depths.extend(path.into_iter().rev().zip(known + 1..));
    }
    Ok(())
}
