//! What differs between two analyses of the same facts, and which rule is responsible.

use std::collections::HashSet;

use rustc_hash::FxHashSet;

use super::{Analysis, Binding, Diagnostic, Explainer};
use crate::datalog::program::{Aggregate, Premise, RelationId};
use crate::datalog::{Inference, Tuple, Value};
use crate::facts::Use;
use crate::facts::relations::{BINDING_STATUS, USES};

/// How many steps of proof are followed in search of the rule responsible.
const MAX_STEPS: usize = 10_000;

pub struct MovedBinding<'a> {
    pub before: Binding<'a>,
    pub after: Binding<'a>,
    pub rule: String,
}

pub struct ChangedDiagnostic {
    pub diagnostic: Diagnostic,
    pub is_added: bool,
    pub rule: String,
}

pub struct Changes<'a> {
    pub bindings: Vec<MovedBinding<'a>>,
    pub diagnostics: Vec<ChangedDiagnostic>,
}

impl<'a> Changes<'a> {
    /// `after` must come from [`Analysis::under`] on `before`, so that their values mean the same.
    pub fn between(before: &'a Analysis, after: &'a Analysis) -> Self {
        let (old, new) = (before.deep_explainer(), after.deep_explainer());
        let [old_uses, new_uses] = [before, after].map(Analysis::uses);
        let [was_use, is_use] = [&old_uses, &new_uses].map(FxHashSet::<&Use>::from_iter);
        let moved = |id: Use| {
            let side = |analysis: &'a Analysis, uses: &FxHashSet<&Use>| {
                if uses.contains(&id) { analysis.binding(id) } else { Binding::of_no_use(id) }
            };
            let (before, after) = (side(before, &was_use), side(after, &is_use));
            (before != after).then(|| {
                let blame_each = |here: &Explainer<'a>, there: &Explainer<'a>, binding: &Binding| {
                    let mut tuples: Vec<Tuple> = here.use_row(id).into_iter().chain(here.conclusion(binding)).collect();
                    tuples.extend(here.sequels(binding).into_iter().chain(here.tuples(BINDING_STATUS, id)));
                    tuples.into_iter().find_map(|tuple| blame(here, there, tuple, None))
                };
                let rule =
                    blame_each(&old, &new, &before).or_else(|| blame_each(&new, &old, &after)).unwrap_or_default();
                MovedBinding { before, after, rule }
            })
        };
        let mut uses: Vec<Use> = old_uses.clone();
        if new_uses.iter().any(|id| !was_use.contains(id)) {
            uses.extend(new_uses.iter().filter(|id| !was_use.contains(id)));
            uses.sort_by_key(|&id| (after.facts.given_site(id).file, after.facts.given_site(id).span.start));
        }
        let bindings = uses.into_iter().filter_map(moved).collect();

        let key = |diagnostic: &Diagnostic| {
            (diagnostic.place.clone(), diagnostic.severity, diagnostic.code.clone(), diagnostic.message.clone())
        };
        let (old_list, new_list) = (before.diagnostics(), after.diagnostics());
        let (old_keys, new_keys): (HashSet<_>, HashSet<_>) =
            (old_list.iter().map(key).collect(), new_list.iter().map(key).collect());
        let changed = |diagnostic: Diagnostic, is_added: bool| {
            let (here, there) = if is_added { (&new, &old) } else { (&old, &new) };
            let rule =
                diagnostic.cause.as_ref().and_then(|cause| blame(here, there, cause.tuple, Some(&cause.inference)));
            ChangedDiagnostic { rule: rule.unwrap_or_else(|| diagnostic.rule.clone()), diagnostic, is_added }
        };
        let removed = old_list
            .into_iter()
            .filter(|diagnostic| !new_keys.contains(&key(diagnostic)))
            .map(|diagnostic| changed(diagnostic, false));
        let added = new_list
            .into_iter()
            .filter(|diagnostic| !old_keys.contains(&key(diagnostic)))
            .map(|diagnostic| changed(diagnostic, true));
        let mut diagnostics: Vec<ChangedDiagnostic> = removed.chain(added).collect();
        diagnostics.sort_by(|a, b| (&a.diagnostic.place, a.is_added).cmp(&(&b.diagnostic.place, b.is_added)));
        Self { bindings, diagnostics }
    }
}

impl Explainer<'_> {
    /// The row of `uses` that makes a node a use.
    fn use_row(&self, id: Use) -> Option<Tuple> {
        let uses = self.analysis.rules.relation(USES)?;
        self.prover.matching(uses, &[None, None, Some(id.0)]).next()
    }
}

/// The tuples that fit a pattern on the other side; `None` if that side had no need to derive the relation.
fn counterparts(
    here: &Explainer,
    there: &Explainer,
    relation: RelationId,
    pattern: &[Option<Value>],
) -> Option<Vec<Tuple>> {
    let Some(relation) = here.analysis.rules.counterpart(relation, &there.analysis.rules) else {
        return Some(Vec::new());
    };
    let is_known = there.analysis.database.is_complete(relation) || there.analysis.is_abroad(relation, pattern);
    is_known.then(|| there.prover.matching(relation, pattern).collect())
}

fn is_lost(here: &Explainer, there: &Explainer, tuple: Tuple) -> bool {
    let pattern: Vec<Option<Value>> = here.prover.values(tuple).iter().copied().map(Some).collect();
    counterparts(here, there, tuple.relation, &pattern).is_some_and(|tuples| tuples.is_empty())
}

/// Follows the proof of a tuple that only one side has, through the premises that fail on the other, to a
/// rule that only one side has. A negated premise fails by holding on the other side, so the search crosses over.
fn blame<'e, 'a>(
    mut here: &'e Explainer<'a>,
    mut there: &'e Explainer<'a>,
    mut tuple: Tuple,
    root: Option<&Inference>,
) -> Option<String> {
    if root.is_none() && !is_lost(here, there, tuple) {
        return None;
    }
    let mut root = root.cloned().map(std::rc::Rc::new);
    for _ in 0..MAX_STEPS {
        let (program, other) = (here.analysis.program(), there.analysis.program());
        let Some(inference) = root.take().or_else(|| here.prover.step(tuple)) else {
            return Some(format!("a row of {}", program[tuple.relation].name));
        };
        let rule = &program[inference.rule];
        let same_head = here
            .analysis
            .rules
            .counterpart(tuple.relation, &there.analysis.rules)
            .map_or(&[][..], |relation| &other[relation].rules);
        if !same_head.iter().any(|&id| other.text(other[id].span) == program.text(rule.span)) {
            return Some(rule.name.clone());
        }
        let next = rule.body.iter().zip(&inference.supports).find_map(|(premise, support)| {
            if let Some(lost) = support.filter(|&support| is_lost(here, there, support)) {
                return Some((lost, false));
            }
            let (Premise::Absent(atom) | Premise::Aggregate(Aggregate { atom, .. })) = premise else { return None };
            let pattern: Vec<Option<Value>> =
                atom.terms.iter().map(|&term| here.prover.value(term, &inference.variables)).collect();
            let gained = counterparts(here, there, atom.relation, &pattern)
                .unwrap_or_default()
                .into_iter()
                .find(|&theirs| is_lost(there, here, theirs));
            let counted = || here.prover.matching(atom.relation, &pattern).find(|&ours| is_lost(here, there, ours));
            gained.map(|theirs| (theirs, true)).or_else(|| {
                let rests_on_all =
                    matches!(premise, Premise::Aggregate(aggregate) if !aggregate.aggregator.fold.picks_a_row());
                if rests_on_all { Some((counted()?, false)) } else { None }
            })
        });
        let Some((premise, crosses)) = next else { return Some(rule.name.clone()) };
        tuple = premise;
        if crosses {
            std::mem::swap(&mut here, &mut there);
        }
    }
    None
}
