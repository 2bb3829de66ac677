//! Refuses work that would take too long, and says which limit it met.

use rustc_hash::FxHashMap;

use super::Analysis;
use crate::datalog::{Runaway, VISITS_PER_TUPLE};
use crate::facts::relations::{COMES_WITH_OUTER, ENCLOSES, EXTENDS, SCOPE_KIND};
use crate::facts::{Kind, MAX_DEPTH, Scope, too_deep};

impl Analysis {
    pub fn describe_runaway(&self, Runaway(rule): Runaway) -> String {
        let (name, budget) = (&self.program()[rule].name, self.rules.budget);
        let visits = budget.saturating_mul(VISITS_PER_TUPLE);
        format!(
            "the rule `{name}` ran past the budget of {budget} tuples derived or {visits} visited; --max-tuples raises it"
        )
    }
}

/// For scopes that rules nest. The outermost scope of each kind is free, so that the limit is on what repeats.
pub fn check_nesting(analysis: &Analysis) -> Result<(), String> {
    let Some(encloses) = analysis.rules.relation(ENCLOSES).map(|id| analysis.table(id)) else { return Ok(()) };
    if encloses.fact_count() == encloses.len() || (analysis.rules.is_as_built() && is_plainly_shallow(analysis)) {
        return Ok(());
    }
    let mut outer_of: FxHashMap<Scope, Scope> = FxHashMap::default();
    for (outer, inner) in analysis.rows(ENCLOSES) {
        if let Some(other) = outer_of.insert(inner, outer) {
            let [inner, outer, other] = [inner, outer, other].map(|scope| analysis.place(scope));
            return Err(format!(
                "the rules put the scope at {inner} directly inside two others, at {other} and {outer}"
            ));
        }
    }
    // For each scope, how many around it repeat a kind, and the kinds that have been met, one bit each.
    let mut depths: FxHashMap<Scope, (usize, u64)> = FxHashMap::default();
    let mut bits: Vec<Kind> = Vec::new();
    for (_, start) in analysis.rows(ENCLOSES) {
        let (mut path, mut next) = (Vec::new(), Some(start));
        while let Some(scope) = next.filter(|scope| !depths.contains_key(scope)) {
            if path.len() > outer_of.len() {
                return Err(format!("the rules put the scope at {} inside itself", analysis.place(scope)));
            }
            path.push(scope);
            next = outer_of.get(&scope).copied();
        }
        let (mut depth, mut met) = next.map_or((0, 0), |known| depths[&known]);
        for scope in path.into_iter().rev() {
            let kind = analysis.rows_of(SCOPE_KIND, scope).next().map_or(Kind(0), |(_, kind)| kind);
            if !bits.contains(&kind) {
                bits.push(kind);
            }
            let bit = 1 << (bits.iter().position(|&other| other == kind).unwrap_or(0) % 64);
            let counts = met & bit != 0 && analysis.rows_of(COMES_WITH_OUTER, kind).next().is_none();
            (depth, met) = (depth + usize::from(counts), met | bit);
            if depth >= MAX_DEPTH {
                return Err(too_deep(&analysis.place(scope)));
            }
            depths.insert(scope, (depth, met));
        }
    }
    Ok(())
}

/// Whether the tree is less deep than the limit. Only large nodes are looked at, since a small one holds few levels.
fn is_plainly_shallow(analysis: &Analysis) -> bool {
    let Some(forest) = &analysis.facts.forest else { return false };
    let mut ends: Vec<usize> = Vec::new();
    for (position, entry) in
        forest.entries().iter().enumerate().filter(|(_, entry)| entry.size as usize >= MAX_DEPTH / 2)
    {
        while ends.pop_if(|end| *end <= position).is_some() {}
        ends.push(position + entry.size as usize);
        if ends.len() >= MAX_DEPTH / 2 {
            return false;
        }
    }
    true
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
                analysis.place(start).line
            ));
        }
        depths.extend(path.into_iter().rev().zip(known + 1..));
    }
    Ok(())
}
