//! A whole proof, as lines in preorder, so that it can be written out without recursion.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Words;
use crate::datalog::program::{Aggregate, Atom, Column, ColumnType, Fold, Premise, RelationId, Term, Voice};
use crate::datalog::{Inference, Prover, Tuple, Value};
use crate::facts::relations::{DECLARES, MEMBER, USES};

/// How many member lookups an abridged proof goes into.
const MAX_MEMBERS: usize = 16;

/// How many of a proof's tuples about one scope are tried as the reason for a search in it.
const MAX_ASKERS: usize = 64;

/// How many tuples are looked through to be sure that such a reason does not rest on that very search.
const MAX_CHECKED: usize = 500;

#[derive(Clone, Debug)]
pub enum Justification {
    Fact,
    /// The lines one level deeper that follow are its premises.
    Rule(Rc<Inference>),
    /// As `Rule`, but its premises were given earlier. Repeating them could double the proof at each level.
    Repeated(Rc<Inference>),
    /// As `Rule`, but its premises are left to the proof of another use.
    Elided(Rc<Inference>),
    Absent,
    /// The result of an aggregate that rests on no one row.
    Folded(Fold, Value),
}

#[derive(Clone, Debug)]
pub struct Line {
    pub depth: usize,
    pub relation: RelationId,
    /// `None` is any value, under a negation or a count.
    pub values: Vec<Option<Value>>,
    pub justification: Justification,
    /// `min` or `max`, if this is the row that won one.
    pub won: Option<&'static str>,
}

enum Pending {
    Tuple(Tuple, Option<&'static str>),
    Line(RelationId, Vec<Option<Value>>, Justification),
}

impl Line {
    /// The proof of `tuple`, whose last step is `root` if that is given.
    pub fn derivation(prover: &Prover, tuple: Tuple, root: Option<&Inference>) -> Vec<Line> {
        Self::derive(prover, tuple, root, usize::MAX)
    }

    /// A proof among many. The proof of each member in a chain holds those of all before it, so it is cut short.
    pub fn abridged(prover: &Prover, tuple: Tuple) -> Vec<Line> {
        Self::derive(prover, tuple, None, MAX_MEMBERS)
    }

    fn derive(prover: &Prover, tuple: Tuple, root: Option<&Inference>, mut members_left: usize) -> Vec<Line> {
        let member = prover.program.relation_named(MEMBER.name);
        let mut root = root.cloned().map(Rc::new);
        let mut lines = Vec::new();
        let mut shown = FxHashSet::default();
        let mut askers = Askers::of(prover, tuple, root.as_deref(), members_left);
        let mut pending = vec![(0, Pending::Tuple(tuple, None))];
        while let Some((depth, next)) = pending.pop() {
            let (tuple, won) = match next {
                Pending::Tuple(tuple, won) => (tuple, won),
                Pending::Line(relation, values, justification) => {
                    lines.push(Line { depth, relation, values, justification, won: None });
                    continue;
                }
            };
            let justification = match root.take().or_else(|| askers.step(prover, tuple, depth)) {
                None => Justification::Fact,
                Some(inference) if shown.contains(&tuple) => Justification::Repeated(inference),
                Some(inference) if Some(tuple.relation) == member && members_left == 0 => {
                    Justification::Elided(inference)
                }
                Some(inference) => {
                    shown.insert(tuple);
                    members_left -= usize::from(Some(tuple.relation) == member);
                    pending.extend(premises(prover, &inference).rev().map(|premise| (depth + 1, premise)));
                    Justification::Rule(inference)
                }
            };
            lines.push(Line::of(prover, tuple, depth, justification, won));
        }
        lines
    }

    /// The lines of a proof that are worth reading: its conclusion, the rules that are not bookkeeping, and where names
    /// are written.
    pub fn folded(prover: &Prover, lines: &[Line]) -> Vec<Line> {
        let written = [DECLARES.name, USES.name].map(|name| prover.program.relation_named(name));
        let (mut kept, mut seen) = (Vec::new(), FxHashSet::default());
        // The depths of the kept lines that are around this one.
        let mut open: Vec<usize> = Vec::new();
        for line in lines {
            while open.pop_if(|depth| *depth >= line.depth).is_some() {}
            let is_told = match &line.justification {
                Justification::Rule(inference) | Justification::Elided(inference) => {
                    prover.program[inference.rule].voice == Voice::Told
                }
                Justification::Fact => {
                    written.contains(&Some(line.relation)) && seen.insert((line.relation, &line.values))
                }
                _ => false,
            };
            if is_told || line.depth == 0 {
                kept.push(Line { depth: open.len(), won: None, ..line.clone() });
                open.push(line.depth);
            }
        }
        kept
    }

    /// One step of a proof, and the line and tuple of each of its premises.
    pub fn with_premises(prover: &Prover, tuple: Tuple) -> (Line, Vec<(Line, Option<Tuple>)>) {
        let line = |pending: Pending| match pending {
            Pending::Line(relation, values, justification) => {
                (Line { depth: 0, relation, values, justification, won: None }, None)
            }
            Pending::Tuple(tuple, won) => (
                Line::of(prover, tuple, 0, prover.step(tuple).map_or(Justification::Fact, Justification::Rule), won),
                Some(tuple),
            ),
        };
        // Many proofs share the step, so it cannot say which of them asked for an answer.
        let step = prover.step(tuple).filter(|inference| !is_demand(prover, inference));
        let premises = step.map(|inference| premises(prover, &inference).map(line).collect());
        (line(Pending::Tuple(tuple, None)).0, premises.unwrap_or_default())
    }

    fn of(
        prover: &Prover,
        tuple: Tuple,
        depth: usize,
        justification: Justification,
        won: Option<&'static str>,
    ) -> Line {
        Line {
            depth,
            relation: tuple.relation,
            values: prover.values(tuple).iter().copied().map(Some).collect(),
            justification,
            won,
        }
    }

    pub fn inference(&self) -> Option<&Inference> {
        match &self.justification {
            Justification::Rule(inference) | Justification::Repeated(inference) | Justification::Elided(inference) => {
                Some(inference)
            }
            _ => None,
        }
    }
}

fn is_demand(prover: &Prover, inference: &Inference) -> bool {
    prover.program[inference.rule].voice == Voice::Demand
}

/// The tuples of one proof, down to its steps of demand. Uses share their searches, so any of them would do to show that
/// an answer was asked for. These let a proof cite the use that it is about.
struct Askers {
    by_value: FxHashMap<Value, Vec<Tuple>>,
    /// The steps of demand that the present line is a premise of, directly or not, each with its depth.
    open: Vec<(usize, Tuple)>,
}

impl Askers {
    fn of(prover: &Prover, conclusion: Tuple, root: Option<&Inference>, mut members_left: usize) -> Self {
        let member = prover.program.relation_named(MEMBER.name);
        let (mut by_value, mut seen) = (FxHashMap::<Value, Vec<Tuple>>::default(), FxHashSet::default());
        let mut pending = root.map_or(vec![conclusion], |root| root.supports.iter().rev().flatten().copied().collect());
        while let Some(tuple) = pending.pop() {
            let Some(inference) = prover.step(tuple).filter(|_| seen.insert(tuple)) else { continue };
            for (&value, column) in prover.values(tuple).iter().zip(&prover.program[tuple.relation].columns) {
                if column.column_type.is_node() {
                    by_value.entry(value).or_default().push(tuple);
                }
            }
            let is_member = Some(tuple.relation) == member;
            if !is_demand(prover, &inference) && (!is_member || members_left > 0) {
                members_left -= usize::from(is_member);
                pending.extend(inference.supports.iter().rev().flatten());
            }
        }
        Self { by_value, open: Vec::new() }
    }

    /// It must be called for each tuple of the proof in turn.
    fn step(&mut self, prover: &Prover, tuple: Tuple, depth: usize) -> Option<Rc<Inference>> {
        while self.open.pop_if(|(outer, _)| *outer >= depth).is_some() {}
        let shared = prover.step(tuple)?;
        if !is_demand(prover, &shared) {
            return Some(shared);
        }
        self.open.push((depth, tuple));
        let nearby = prover.values(tuple).first().and_then(|value| self.by_value.get(value));
        for &premise in nearby.into_iter().flatten().take(MAX_ASKERS) {
            if let Some(own) = prover.step_from(tuple, premise)
                && (own.supports == shared.supports || !self.may_go_round(prover, &own))
            {
                return Some(Rc::new(own));
            }
        }
        Some(shared)
    }

    /// The second `next` of `a.next.next` asks for that member only because the first has found it.
    fn may_go_round(&self, prover: &Prover, inference: &Inference) -> bool {
        let mut pending: Vec<Tuple> = inference.supports.iter().flatten().copied().collect();
        let mut seen = FxHashSet::default();
        while let Some(tuple) = pending.pop() {
            if seen.len() > MAX_CHECKED {
                return true;
            }
            if seen.insert(tuple) {
                pending.extend(prover.step(tuple).iter().flat_map(|step| step.supports.iter().flatten()));
            }
        }
        self.open.iter().any(|(_, tuple)| seen.contains(tuple))
    }
}

fn premises<'a>(prover: &'a Prover, inference: &'a Inference) -> impl DoubleEndedIterator<Item = Pending> {
    let line = |atom: &Atom, justification| {
        Pending::Line(
            atom.relation,
            atom.terms.iter().map(|&term: &Term| prover.value(term, &inference.variables)).collect(),
            justification,
        )
    };
    prover.program[inference.rule].body.iter().zip(&inference.supports).filter_map(move |(premise, support)| {
        match premise {
            Premise::Holds(_) => Some(Pending::Tuple((*support)?, None)),
            Premise::Absent(atom) => Some(line(atom, Justification::Absent)),
            Premise::Aggregate(Aggregate { aggregator, .. }) if aggregator.fold.picks_a_row() => {
                Some(Pending::Tuple((*support)?, Some(aggregator.fold.name())))
            }
            Premise::Aggregate(Aggregate { result, aggregator, atom, .. }) => {
                Some(line(atom, Justification::Folded(aggregator.fold, inference.variables[result.0])))
            }
            Premise::Compare(..) | Premise::Test(..) | Premise::Compute(..) => None,
        }
    })
}

impl Words<'_> {
    /// A tuple as `why` takes it.
    pub fn tuple(self, relation: RelationId, values: &[Option<Value>]) -> String {
        let (is_divide, relation) = (self.analysis.program().is_divide(relation), &self.analysis.program()[relation]);
        let values: Vec<String> = values
            .iter()
            .zip(&relation.columns)
            .map(|(&value, column)| self.literal(value, column.column_type))
            .collect();
        if is_divide {
            return format!("({} {})", values[0], relation.name);
        }
        format!("{}({})", relation.name, values.join(", "))
    }

    /// What a line says, in English; empty where its relation has no sentence or it has no values to say.
    pub fn line(self, line: &Line) -> String {
        let relation = &self.analysis.program()[line.relation];
        match &line.justification {
            Justification::Rule(inference) | Justification::Repeated(inference) | Justification::Elided(inference) => {
                self.sentence(inference)
            }
            Justification::Fact => self.fill(&relation.sentence, &relation.columns, |column| line.values[column]),
            Justification::Absent if self.analysis.program().is_divide(line.relation) => String::new(),
            Justification::Absent => "there is no such row".to_string(),
            Justification::Folded(Fold::Count, count) => super::counted(*count as usize, "such row"),
            Justification::Folded(Fold::Join, text) => {
                format!("such rows give {}", self.value(*text, ColumnType::Name, ""))
            }
            Justification::Folded(Fold::Rank, position) => format!("it is number {position} of such rows"),
            Justification::Folded(_, sum) => format!("such rows add up to {sum}"),
        }
    }

    /// The comparisons and tests that an inference passed.
    pub fn conditions(self, prover: &Prover, inference: &Inference) -> Vec<String> {
        let rule = &prover.program[inference.rule];
        let is_condition = |premise: &&Premise| matches!(premise, Premise::Compare(..) | Premise::Test(..));
        let value = |term| prover.value(term, &inference.variables);
        rule.body
            .iter()
            .filter(is_condition)
            .filter_map(|premise| self.condition(premise, &rule.variables, value))
            .collect()
    }

    /// A premise that is not an atom, with the values of its terms.
    pub fn condition(
        self,
        premise: &Premise,
        variables: &[Column],
        value: impl Fn(Term) -> Option<Value>,
    ) -> Option<String> {
        let literal = |&term: &Term| {
            let column_type = match term {
                Term::Variable(variable) => variables[variable.0].column_type,
                Term::Constant(id) => self.analysis.program().constants[id.0].column_type(),
                Term::Wildcard => ColumnType::Number,
            };
            self.literal(value(term), column_type)
        };
        let list = |terms: &[Term]| terms.iter().map(literal).collect::<Vec<_>>();
        match premise {
            Premise::Compare(left, comparison, right) => {
                Some(format!("{} {} {}", literal(left), comparison.symbol(), literal(right)))
            }
            Premise::Test(outcome, function, terms) => {
                Some(format!("{}{}", if *outcome { "" } else { "!" }, function.written(&list(terms))))
            }
            Premise::Compute(result, function, terms) => {
                Some(format!("{} == {}", function.written(&list(terms)), literal(&Term::Variable(*result))))
            }
            _ => None,
        }
    }
}
