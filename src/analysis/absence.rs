//! Why a tuple does not hold: for each rule that could give it, the premise at which that rule fails.

use std::collections::HashSet;

use super::{Analysis, Explainer, Words};
use crate::datalog::program::{Aggregate, Layer, Premise, Relation, RelationId, Stage, Term};
use crate::datalog::{Failure, Value};
use crate::facts::Node;

/// How many relations deep the failures are followed. The rest is one more `why` away.
const DEPTH: usize = 12;

#[derive(serde::Serialize)]
pub struct Absence {
    pub tuple: String,
    /// Whether it could only have been a fact.
    pub fact: bool,
    /// Whether its reasons are left out, because they are given above or lie too deep.
    pub elided: bool,
    pub failures: Vec<Obstacle>,
}

#[derive(serde::Serialize)]
pub struct Obstacle {
    pub rule: String,
    /// The premises that hold, with their values.
    pub holds: Vec<String>,
    /// The premise that fails, as it is written in the rule.
    pub premise: String,
    /// How it fails, unless it is an absent tuple.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub absent: Option<Absence>,
}

/// What holds for the whole of one answer.
struct Trail {
    seen: HashSet<(RelationId, Vec<Option<Value>>)>,
    is_idle: Vec<bool>,
}

impl Explainer<'_> {
    pub fn absence(&self, relation: RelationId, pattern: &[Option<Value>]) -> Absence {
        let mut trail = Trail { seen: HashSet::new(), is_idle: self.idle_relations() };
        self.absence_within(relation, pattern, DEPTH + 1, &mut trail)
    }

    fn absence_within(
        &self,
        relation: RelationId,
        pattern: &[Option<Value>],
        depth: usize,
        trail: &mut Trail,
    ) -> Absence {
        let analysis = self.analysis;
        let ask = |other: &Analysis, trail: &mut Trail| {
            let mut explainer = other.explainer();
            explainer.prover.reaches_syntax = self.prover.reaches_syntax;
            let mut trail = Trail { seen: HashSet::new(), is_idle: trail.is_idle.clone() };
            explainer.absence_here(relation, &analysis.pattern_for(other, relation, pattern), depth, &mut trail)
        };
        let is_linked = analysis.program().is_linked(relation);
        let mut absence = match analysis.host_of(relation, pattern) {
            Some(host) => {
                let mut absence = ask(&host, trail);
                absence.tuple += &format!(" in {}", host.facts.place_of(&host.facts.given_site(Node(0))).file);
                absence
            }
            None => self.absence_here(relation, pattern, depth, trail),
        };
        if analysis.database.stage == Stage::File
            && let Some(link) = analysis.link().filter(|_| is_linked)
        {
            let across = ask(&link.whole(), trail);
            absence.fact &= across.fact;
            absence.elided |= across.elided;
            absence.failures.extend(across.failures);
        } else if absence.fact && !is_linked && self.is_derived_by_each_file(relation) {
            // With no node to say which file is meant, there is no one set of reasons.
            (absence.fact, absence.elided) = (false, true);
        }
        absence
    }

    fn is_derived_by_each_file(&self, relation: RelationId) -> bool {
        let Relation { rules, layer, .. } = &self.analysis.program()[relation];
        self.analysis.database.stage == Stage::Project && !rules.is_empty() && *layer == Layer::Derived
    }

    /// By the rules of this analysis's own stage.
    fn absence_here(
        &self,
        relation: RelationId,
        pattern: &[Option<Value>],
        depth: usize,
        trail: &mut Trail,
    ) -> Absence {
        let fact = self.prover.rules_for(relation).next().is_none();
        let elided = !fact && (depth == 0 || !trail.seen.insert((relation, pattern.to_vec())));
        let mut failures = if elided { Vec::new() } else { self.prover.failures(relation, pattern) };
        // Of a rule's alternatives only the one that gets furthest is shown, and only the best of all is followed.
        failures.sort_by_key(|failure| {
            let body = &self.analysis.program()[failure.rule].body;
            let is_on_idle = |premise: &Premise| premise.atom().is_some_and(|atom| trail.is_idle[atom.relation.0]);
            let waits = body.iter().any(|premise| matches!(premise, Premise::Holds(_)) && is_on_idle(premise));
            let progress = failure.satisfied.iter().filter(|&&premise| !is_on_idle(&body[premise])).count();
            (waits, std::cmp::Reverse(progress))
        });
        let mut named = HashSet::new();
        failures.retain(|failure| named.insert(&self.analysis.program()[failure.rule].name));
        let obstacle = |(rank, failure)| self.obstacle(failure, if rank == 0 { depth - 1 } else { 0 }, trail);
        let tuple = Words { analysis: self.analysis, focus: None }.tuple(relation, pattern);
        Absence { tuple, fact, elided, failures: failures.iter().enumerate().map(obstacle).collect() }
    }

    /// For each relation, whether it rests on something that the core offers and these rules do not take up. A rule that
    /// needs one is never the likely cause, however far it gets.
    fn idle_relations(&self) -> Vec<bool> {
        let (program, database) = (self.analysis.program(), &self.analysis.database);
        let is_unused = |&id: &RelationId| {
            let Relation { is_stable, layer, rules, .. } = &program[id];
            *is_stable && *layer == Layer::Derived && rules.is_empty() && database[id].len() == 0
        };
        program.answering(&Vec::from_iter(program.relation_ids().filter(is_unused)))
    }

    fn obstacle(&self, failure: &Failure, depth: usize, trail: &mut Trail) -> Obstacle {
        let (program, words) = (self.analysis.program(), Words { analysis: self.analysis, focus: None });
        let rule = &program[failure.rule];
        let value = |term: &Term| match *term {
            Term::Variable(variable) => failure.variables[variable.0],
            _ => self.prover.value(*term, &[]),
        };
        let pattern =
            |premise: &Premise| premise.atom().map_or(Vec::new(), |atom| atom.terms.iter().map(value).collect());
        let instance = |premise: &Premise| match premise {
            Premise::Holds(atom) => words.tuple(atom.relation, &pattern(premise)),
            Premise::Absent(atom) => format!("!{}", words.tuple(atom.relation, &pattern(premise))),
            Premise::Aggregate(Aggregate { aggregator, atom, .. }) => {
                format!("the {} of {}", aggregator.fold.name(), words.tuple(atom.relation, &pattern(premise)))
            }
            _ => words.condition(premise, &rule.variables, |term| value(&term)).unwrap_or_default(),
        };
        let failed = &rule.body[failure.failed];
        let found = failed.atom().and_then(|atom| self.prover.matching(atom.relation, &pattern(failed)).last());
        let (mut reason, mut absent) = (None, None);
        match (failed, found) {
            _ if failed.atom().is_some_and(|atom| program.is_divide(atom.relation)) => {
                reason = Some(format!("{} is false", instance(failed)))
            }
            (Premise::Absent(_), Some(tuple)) => {
                let values: Vec<Option<Value>> = self.prover.values(tuple).iter().copied().map(Some).collect();
                let by = |inference: std::rc::Rc<_>| {
                    format!("by [{}]: {}", program[words.told(&inference).rule].name, words.sentence(&inference))
                };
                reason = Some(format!(
                    "{} holds, {}",
                    words.tuple(tuple.relation, &values),
                    self.prover.step(tuple).map_or("as a fact".into(), by)
                ));
            }
            (Premise::Holds(atom) | Premise::Aggregate(Aggregate { atom, .. }), None) => {
                // The trail stops at a fact unless it starts from one: why some other node is not a declaration is
                // seldom the point.
                let is_derived = program[atom.relation].layer == Layer::Derived;
                let explainer = if is_derived { &self.analysis.explainer() } else { self };
                absent = Some(explainer.absence_within(atom.relation, &pattern(failed), depth, trail))
            }
            (Premise::Holds(_), Some(_)) => {
                reason = Some(format!("no row of {} has the same value wherever one variable stands", instance(failed)))
            }
            (Premise::Aggregate(..), _) => reason = Some(format!("{} is another value", instance(failed))),
            (Premise::Compute(result, ..), _) if failure.variables[result.0].is_none() => {
                reason = Some(format!("{} has no value", instance(failed).trim_end_matches(" == _")))
            }
            _ => reason = Some(format!("{} is false", instance(failed))),
        }
        Obstacle {
            rule: rule.name.clone(),
            holds: failure.satisfied.iter().map(|&premise| instance(&rule.body[premise])).collect(),
            premise: rule
                .premise_spans
                .get(failure.failed)
                .map_or_else(|| instance(failed), |&span| program.text(span).into()),
            reason,
            absent,
        }
    }
}
