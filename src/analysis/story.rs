//! Tells a proof briefly: the sentences of its rules, in the order in which a reader would think of them.

use rustc_hash::FxHashSet;

use super::Words;
use crate::datalog::program::{RuleId, Voice};
use crate::datalog::{Inference, Prover, Tuple};
use crate::facts::relations::*;

/// How far down a proof is told. A search may pass through any number of scopes within one level.
const DEPTH: usize = 12;

#[derive(Clone, Debug)]
pub struct Told {
    pub sentence: String,
    pub rule: RuleId,
}

enum Task {
    Expand(Tuple, usize),
    Tell(Tuple),
}

impl Words<'_> {
    pub fn sentence(self, inference: &Inference) -> String {
        let rule = &self.analysis.program()[inference.rule];
        if rule.sentence.pieces.is_empty() {
            return self.analysis.program().text(rule.span).split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        }
        self.fill(&rule.sentence, &rule.variables, |index| Some(inference.variables[index]))
    }

    pub fn told(self, inference: &Inference) -> Told {
        Told { sentence: self.sentence(inference), rule: inference.rule }
    }

    /// The steps that lead to `conclusions`, whose rules `is_wanted` accepts.
    pub fn story(
        self,
        prover: &Prover,
        conclusions: impl DoubleEndedIterator<Item = Tuple>,
        is_wanted: impl Fn(RuleId) -> bool,
    ) -> Vec<Told> {
        let rules = &self.analysis.rules;
        // How some other name was looked up is that name's own story.
        let lookups = [rules.relation(FOUND), rules.relation(MEMBER), rules.relation(RESOLVES)];
        let is_aside = |tuple: Tuple| {
            lookups.contains(&Some(tuple.relation))
                && self.focus.is_some_and(|focus| prover.values(tuple)[0] != focus.0)
        };
        let mut tasks: Vec<Task> = conclusions.rev().map(|tuple| Task::Expand(tuple, 0)).collect();
        let mut seen = FxHashSet::default();
        let mut story: Vec<Told> = Vec::new();
        while let Some(task) = tasks.pop() {
            match task {
                Task::Tell(tuple) => story.extend(prover.step(tuple).map(|inference| self.told(&inference))),
                Task::Expand(tuple, depth) => {
                    let Some(inference) = (depth <= DEPTH && !is_aside(tuple) && seen.insert(tuple))
                        .then(|| prover.step(tuple))
                        .flatten()
                    else {
                        continue;
                    };
                    let voice = prover.program[inference.rule].voice;
                    if voice == Voice::Demand {
                        continue;
                    }
                    // A step that passes an answer on, or only turns it round, as moving out a scope does, is told before
                    // the step that finds the answer. Any other is told after its premises.
                    let passes_on = |premise: &Tuple| {
                        let (from, to) = (prover.values(*premise), prover.values(tuple));
                        let has_same_values = from.len() == to.len() && from.iter().all(|value| to.contains(value));
                        (premise.relation == tuple.relation && from.last() == to.last())
                            || (has_same_values && from.first() == to.last() && from.last() == to.first())
                    };
                    let premises = inference.supports.iter().flatten().copied().rev();
                    tasks.extend(premises.clone().filter(passes_on).map(|premise| Task::Expand(premise, depth)));
                    tasks.extend((voice == Voice::Told && is_wanted(inference.rule)).then_some(Task::Tell(tuple)));
                    tasks.extend(
                        premises.filter(|premise| !passes_on(premise)).map(|premise| Task::Expand(premise, depth + 1)),
                    );
                }
            }
        }
        story.dedup_by(|a, b| a.sentence == b.sentence);
        story
    }
}
