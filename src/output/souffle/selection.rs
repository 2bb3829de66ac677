//! Which relations the program has, and where the rows of each come from.

use std::fmt;

use super::{pattern, words};
use crate::datalog::program::*;
use crate::facts::relations::*;
use crate::output::dump::facts::is_read_back;
use crate::output::dump::tables::needs_program;
use crate::rules::{CORE, RuleSet};

/// What keeps a rule from being said in Soufflé.
#[derive(Clone, Debug)]
pub enum Obstacle {
    Function(Function),
    Pattern,
    Place,
    ControlCharacter,
    Separator,
    /// It reads a relation that can be neither derived nor read from a dump.
    Reads(String),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Function(function) => write!(formatter, "Soufflé has no `{}`", function.name()),
            Self::Pattern => formatter.write_str("Soufflé has no such regular expression"),
            Self::Place => formatter.write_str("Soufflé cannot find the node at a place"),
            Self::ControlCharacter => formatter.write_str("Soufflé cannot spell a control character"),
            Self::Separator => formatter.write_str("`join` is translated only with a fixed separator"),
            Self::Reads(name) => write!(formatter, "it reads `{name}`, which Soufflé cannot derive and a dump lacks"),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Source {
    pub is_output: bool,
    /// It is an output, or one depends on it.
    pub is_needed: bool,
    /// All the rows of its table are read.
    pub is_input: bool,
    /// Those that Soufflé runs.
    pub rules: Vec<RuleId>,
    /// The rules for which the rows of its table stand in.
    pub untranslated: Vec<(RuleId, Obstacle)>,
}

/// For each relation.
pub fn sources(rules: &RuleSet, built_in: &RuleSet, language: &str) -> Vec<Source> {
    let program = &rules.program;
    let mut sources: Vec<Source> = program.relation_ids().map(|id| source(rules, built_in, language, id)).collect();
    while spread_obstacles(program, &mut sources) {}

    let (explanatory, unasked) = (rules.needing_explained(), rules.needing_viewpoint());
    let mut pending = Vec::new();
    for id in program.declared_relations().filter(|id| !explanatory.contains(id) && !unasked.contains(id)) {
        let (relation, source) = (&program[id], &mut sources[id.0]);
        let is_users = matches!(program.origin(relation.span), Origin::Added | Origin::StandAlone);
        source.is_output = match relation.layer {
            Layer::Derived => relation.is_stable || is_users,
            Layer::Fact => !source.rules.is_empty(),
            Layer::Syntax | Layer::Lowering => false,
        };
        if source.is_output {
            pending.push(id);
        }
    }
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut sources[id.0].is_needed, true) {
            continue;
        }
        let premises = sources[id.0].rules.iter().flat_map(|&rule| &program[rule].body);
        pending.extend(premises.filter_map(Premise::atom).map(|atom| atom.relation));
        if Some(id) == rules.relation(ERROR) {
            pending.extend(rules.relation(SYNTAX_ERROR));
        } else if Some(id) == rules.relation(EXPLAINED) {
            pending.extend(rules.relation(USES));
        }
    }
    sources
}

fn source(rules: &RuleSet, built_in: &RuleSet, language: &str, id: RelationId) -> Source {
    let (program, relation) = (&rules.program, &rules.program[id]);
    // A table of kinds that this language leaves empty has, in a dump of several languages, the rows of the others.
    let is_of_others = language != CORE
        && !needs_program(relation)
        && !relation.columns.iter().any(|column| column.column_type.is_node())
        && rules.counterpart(id, built_in).is_some();
    let mut source = Source {
        is_input: (is_read_back(rules, built_in, id, language) && !is_of_others && !program.is_divide(id))
            || Some(id) == rules.relation(RESEMBLES)
            || program.rows.iter().any(|row| row.relation == id && !can_state(program, row)),
        ..Source::default()
    };
    for &rule in &relation.rules {
        if program.is_stored(&program[rule]) {
            source.is_input = true;
        } else if let Some(obstacle) = obstacle(program, &program[rule]) {
            source.untranslated.push((rule, obstacle));
        } else {
            source.rules.push(rule);
        }
    }
    source
}

pub fn can_state(program: &Program, row: &Atom) -> bool {
    row.terms.iter().filter_map(|&term| program.constant_text(term)).all(words::can_quote)
}

/// A dump has no table for a step of lowering, so if one cannot be derived, neither can what reads it.
/// Returns whether it found more such rules.
fn spread_obstacles(program: &Program, sources: &mut [Source]) -> bool {
    let is_lost = |(relation, source): (&Relation, &Source)| {
        relation.layer == Layer::Lowering && (source.is_input || !source.untranslated.is_empty())
    };
    let is_lost: Vec<bool> = program.relations.iter().zip(&*sources).map(is_lost).collect();
    let mut has_spread = false;
    for source in sources {
        for rule in std::mem::take(&mut source.rules) {
            match program[rule].body.iter().filter_map(Premise::atom).find(|atom| is_lost[atom.relation.0]) {
                Some(atom) => {
                    source.untranslated.push((rule, Obstacle::Reads(program[atom.relation].name.clone())));
                    has_spread = true;
                }
                None => source.rules.push(rule),
            }
        }
    }
    has_spread
}

fn obstacle(program: &Program, rule: &Rule) -> Option<Obstacle> {
    if !can_state(program, &rule.head) {
        return Some(Obstacle::ControlCharacter);
    }
    rule.body.iter().find_map(|premise| obstacle_in(program, premise))
}

fn obstacle_in(program: &Program, premise: &Premise) -> Option<Obstacle> {
    use Function::*;
    for constant in premise.constants() {
        match &program.constants[constant.0] {
            Constant::Place { .. } => return Some(Obstacle::Place),
            Constant::Text(text) if !words::can_quote(text) => return Some(Obstacle::ControlCharacter),
            _ => {}
        }
    }
    match premise {
        Premise::Holds(atom) | Premise::Absent(atom) if program.is_divide(atom.relation) => Some(Obstacle::Place),
        Premise::Compute(_, function @ (Lower | Upper | Replace | Decimal | NewNode), _) => {
            Some(Obstacle::Function(*function))
        }
        Premise::Test(_, Matches, arguments) => {
            let translated = program.constant_text(arguments[1]).and_then(pattern::translate);
            if translated.is_some() { None } else { Some(Obstacle::Pattern) }
        }
        Premise::Aggregate(Aggregate { aggregator, argument: Some(Term::Variable(_)), .. })
            if aggregator.fold == Fold::Join =>
        {
            Some(Obstacle::Separator)
        }
        _ => None,
    }
}

/// For each relation, those that it depends on by rules that can apply. Soufflé drops the rules that read an empty
/// relation, and refuses a plan for a premise that is then no longer recursive.
pub fn dependencies(program: &Program, sources: &[Source], stated: &[bool]) -> Vec<Vec<bool>> {
    let mut has_rows: Vec<bool> = (sources.iter().zip(stated))
        .map(|(source, &is_stated)| is_stated || source.is_input || !source.untranslated.is_empty())
        .collect();
    let can_apply = |rule: RuleId, has_rows: &[bool]| {
        program[rule].body.iter().all(|premise| match premise {
            Premise::Holds(atom) | Premise::Aggregate(Aggregate { atom, .. }) => has_rows[atom.relation.0],
            _ => true,
        })
    };
    let gains_rows =
        |id: usize, has_rows: &[bool]| !has_rows[id] && sources[id].rules.iter().any(|&rule| can_apply(rule, has_rows));
    while let Some(id) = (0..sources.len()).find(|&id| gains_rows(id, &has_rows)) {
        has_rows[id] = true;
    }
    let reach = |start: usize| {
        let (mut is_reached, mut pending) = (vec![false; sources.len()], vec![start]);
        while let Some(id) = pending.pop() {
            for &rule in sources[id].rules.iter().filter(|&&rule| can_apply(rule, &has_rows)) {
                for atom in program[rule].body.iter().filter_map(Premise::atom) {
                    if !std::mem::replace(&mut is_reached[atom.relation.0], true) {
                        pending.push(atom.relation.0);
                    }
                }
            }
        }
        is_reached
    };
    (0..sources.len()).map(reach).collect()
}
