//! Chooses the order in which a rule's premises are joined.
//!
//! Tests run as soon as their variables are bound. Among the atoms, the one expected to match the
//! fewest rows goes next, and the written order breaks ties.

use super::*;

/// A set of columns, one bit each.
pub type Columns = u32;

/// A set of variables, one bit each.
pub type Variables = u64;

#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The premise's position in the body.
    pub premise: usize,
    /// The variables that have values when it is reached.
    pub bound: Variables,
}

pub fn is_bound(term: Term, bound: Variables) -> bool {
    match term {
        Term::Variable(variable) => bound >> variable.0 & 1 == 1,
        Term::Constant(_) => true,
        Term::Wildcard => false,
    }
}

pub fn bound_columns(atom: &Atom, bound: Variables) -> Columns {
    atom.terms.iter().enumerate().map(|(column, &term)| Columns::from(is_bound(term, bound)) << column).sum()
}

pub fn variables_of(premise: &Premise) -> Variables {
    premise.variables().fold(0, |set, variable| set | 1 << variable.0)
}

/// Guesses from column types how many rows match, so that one plan serves every program.
pub fn guess_matches(program: &Program, atom: &Atom, bound: Variables) -> f64 {
    let narrowing = |(term, column): (&Term, &Column)| match (term, column.column_type) {
        _ if !is_bound(*term, bound) => 1.0,
        // A constant narrows a scan, but joins nothing: the same rows come back every time.
        (Term::Constant(_), _) if bound != 0 => 1.0,
        (Term::Constant(_), column_type) if !column_type.is_node() => 1.0,
        (_, ColumnType::Scope) => 1e5,
        (_, ColumnType::Name) => 1e4,
        (_, ColumnType::Type) => 1e2,
        (_, ColumnType::Kind | ColumnType::Number) => 2.0,
        _ => 1e6,
    };
    let columns = atom.terms.iter().zip(&program[atom.relation].columns);
    (1e6 / columns.map(narrowing).product::<f64>()).max(1.0)
}

/// Orders a rule's body, starting with the premises `first`, given the variables already `bound`.
pub fn order(
    rule: &Rule,
    first: &[usize],
    mut bound: Variables,
    mut matches: impl FnMut(&Atom, Variables) -> f64,
) -> Vec<Step> {
    let mut remaining: Vec<usize> = (0..rule.body.len()).collect();
    let mut steps = Vec::new();
    while !remaining.is_empty() {
        let needed = remaining.iter().fold(0, |set, &premise| set | variables_of(&rule.body[premise]));
        // A result is worked out after the tests that may spare it, and last of all if only the head wants it.
        let urgency = |premise: &usize| match &rule.body[*premise] {
            other if variables_of(other) & !bound != 0 => None,
            Premise::Compute(result, ..) if (needed | bound) >> result.0 & 1 == 0 => None,
            Premise::Compute(..) => Some((1, *premise)),
            _ => Some((0, *premise)),
        };
        let ready = || Some(remaining.iter().filter_map(urgency).min()?.1);
        let next = first.get(steps.len()).copied().or_else(ready).unwrap_or_else(|| {
            let mut best = (f64::INFINITY, remaining[0]);
            for premise in candidates(rule, &remaining, bound) {
                if let Premise::Holds(atom) = &rule.body[premise]
                    && best.0 > 1.0
                    && let estimate = matches(atom, bound)
                    && estimate < best.0
                {
                    best = (estimate, premise);
                }
            }
            best.1
        });
        remaining.retain(|&premise| premise != next);
        steps.push(Step { premise: next, bound });
        bound |= variables_of(&rule.body[next]);
        if let Some(result) = rule.body[next].result() {
            bound |= 1 << result.0;
        }
    }
    steps
}

/// An atom that holds a computed value is meant to be looked up by it, so it waits while another can be joined.
fn candidates(rule: &Rule, remaining: &[usize], bound: Variables) -> Vec<usize> {
    let mut awaited: Variables = 0;
    for &premise in remaining {
        if let Premise::Compute(result, ..) = rule.body[premise] {
            awaited |= 1 << result.0;
        }
    }
    let (mut prompt, mut has_alternative) = (Vec::new(), false);
    for &premise in remaining {
        let variables = variables_of(&rule.body[premise]);
        if matches!(rule.body[premise], Premise::Holds(_)) && variables & awaited & !bound == 0 {
            prompt.push(premise);
            has_alternative |= bound == 0 || variables & bound != 0;
        }
    }
    if has_alternative { prompt } else { remaining.to_vec() }
}
