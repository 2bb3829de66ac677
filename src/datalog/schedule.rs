//! Which strata must run for some goals, and which of their rules can apply.
//!
//! A rule needs nothing more once a premise is known to have no row. So a lint that is off costs nothing, however
//! dear the relations that it would read. Most rules fail so in a small file, and finding that out is then most of the
//! work, which is why what each rule reads is kept here in one compact array.

use std::ops::Range;

use super::Database;
use super::program::{ConstantId, Layer, Premise, Program, RelationId, RuleId, Term};
use super::shape::Shape;

#[derive(Debug)]
pub struct Schedule {
    inputs: Vec<Input>,
    /// For each rule, its inputs from its own stratum and then those from earlier ones.
    rules: Vec<[Range<u32>; 2]>,
}

#[derive(Clone, Copy, Debug)]
struct Input {
    relation: u32,
    need: Need,
}

/// What a rule needs of a relation in order to apply.
#[derive(Clone, Copy, Debug)]
enum Need {
    Nothing,
    AnyRow,
    /// The row that is this one constant.
    Row(u32),
    /// A row with this constant in its second column, if that is cheap to tell.
    Kind(u32),
}

/// Whether a rule can apply, as far as earlier strata show.
pub(super) enum Prospect {
    /// The first relation that it reads, and that must still be derived.
    Lacks(RelationId),
    Ready,
    None,
}

impl Schedule {
    pub fn new(program: &Program) -> Self {
        let mut schedule = Self { inputs: Vec::new(), rules: Vec::with_capacity(program.rules.len()) };
        for rule in &program.rules {
            let ranges = [true, false].map(|is_own| {
                let start = schedule.inputs.len() as u32;
                for premise in &rule.body {
                    let stratum = program[rule.head.relation].stratum;
                    let Some(atom) =
                        premise.atom().filter(|atom| (program[atom.relation].stratum == stratum) == is_own)
                    else {
                        continue;
                    };
                    let need = match atom.terms[..] {
                        _ if !matches!(premise, Premise::Holds(_)) => Need::Nothing,
                        [Term::Constant(ConstantId(constant))] => Need::Row(constant as u32),
                        [_, Term::Constant(ConstantId(kind))] => Need::Kind(kind as u32),
                        _ => Need::AnyRow,
                    };
                    schedule.inputs.push(Input { relation: atom.relation.0 as u32, need });
                }
                start..schedule.inputs.len() as u32
            });
            schedule.rules.push(ranges);
        }
        schedule
    }

    fn inputs(&self, range: &Range<u32>) -> impl Iterator<Item = (RelationId, Need)> {
        self.inputs[range.start as usize..range.end as usize]
            .iter()
            .map(|input| (RelationId(input.relation as usize), input.need))
    }

    /// Whether a rule can apply only after another of its stratum has.
    pub(super) fn is_sequel(&self, database: &Database, rule: RuleId) -> bool {
        self.inputs(&self.rules[rule.0][0]).any(|(relation, _)| database[relation].len() == 0)
    }

    pub(super) fn prospect(&self, database: &Database, rule: RuleId) -> Prospect {
        let mut lacking = None;
        for (relation, need) in self.inputs(&self.rules[rule.0][1]) {
            if !database.is_complete(relation) {
                lacking = lacking.or(Some(relation));
                continue;
            }
            let (table, constants) = (&database[relation], database.constants());
            let is_met = match need {
                Need::Nothing => true,
                Need::Row(constant) => table.cells().contains(&constants[constant as usize]),
                Need::Kind(kind) if matches!(table.shape, Shape::Nodes(_)) => {
                    table.find(0b10, &[constants[kind as usize]]).next().is_some()
                }
                Need::AnyRow | Need::Kind(_) => table.len() > 0,
            };
            if !is_met {
                return Prospect::None;
            }
        }
        lacking.map_or(Prospect::Ready, Prospect::Lacks)
    }

    /// Completes `goals`, by calling `run` on each stratum that they need, after those that it needs in turn. It is also
    /// told, for each rule, whether that can apply.
    pub fn complete<Error>(
        &self,
        program: &Program,
        database: &mut Database,
        goals: &[RelationId],
        mut run: impl FnMut(&mut Database, usize, &[bool]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        // Each entry is a relation, how many rules of its stratum have all that they need, and whether one of them may apply.
        let mut pending: Vec<(RelationId, usize, bool)> =
            goals.iter().filter(|&&goal| !database.is_complete(goal)).map(|&goal| (goal, 0, false)).collect();
        let mut can_apply = vec![false; if pending.is_empty() { 0 } else { self.rules.len() }];
        'relations: while let Some((relation, ready, mut has_work)) = pending.pop() {
            if database.is_complete(relation) {
                continue;
            }
            let index = program[relation].stratum;
            let stratum = &program.strata_at(database.stage)[index];
            // The rules that can start the stratum come first. If none of them can apply, the others need nothing.
            let count = stratum.rules.len();
            // The syntax gets its rows only when its stratum is run.
            has_work |= program[relation].layer == Layer::Syntax;
            for position in ready..2 * count {
                let is_sequel = position >= count;
                if is_sequel && !has_work {
                    break;
                }
                let rule = stratum.rules[if is_sequel { position - count } else { position }];
                if self.is_sequel(database, rule) != is_sequel {
                    continue;
                }
                match self.prospect(database, rule) {
                    Prospect::Lacks(input) => {
                        pending.extend([(relation, position, has_work), (input, 0, false)]);
                        continue 'relations;
                    }
                    Prospect::Ready => (has_work, can_apply[rule.0]) = (true, true),
                    Prospect::None => {}
                }
            }
            if has_work {
                run(database, index, &can_apply)?;
            }
            for &relation in &stratum.relations {
                database.mark_complete(relation);
            }
        }
        Ok(())
    }
}
