//! The rules in force for a language: built in and compiled by ascent, or edited and run by the evaluator.

mod compiled;

use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::datalog::program::{ColumnType, Constant, Premise, Program, RelationId, RuleError, RuleFile, Term};
use crate::datalog::{Database, Evaluator, RuleCost, Runaway};
use crate::facts::Handle;
use crate::facts::relations::{FOLDED, RELATIONS};

/// The set for facts that come from no language of ours.
pub const CORE: &str = "core";

/// How many tuples edited rules may derive for one program, unless the user says otherwise.
pub const DEFAULT_BUDGET: u64 = 30_000_000;

/// How a user wants the built-in rules changed.
#[derive(Clone, Debug)]
pub struct Edits {
    /// Read in order, after the built-in files.
    pub files: Vec<RuleFile>,
    /// Whether the built-in files are left out.
    pub stand_alone: bool,
    pub budget: u64,
}

impl Default for Edits {
    fn default() -> Self {
        Self { files: Vec::new(), stand_alone: false, budget: DEFAULT_BUDGET }
    }
}

/// A mistake in rules, with the files that its places are in.
#[derive(Clone, Debug)]
pub struct BadRules {
    pub error: Box<RuleError>,
    pub files: Vec<RuleFile>,
}

/// Another rule set, and for each relation whether it may differ there.
type Comparison = (Weak<RuleSet>, Arc<[bool]>);

#[derive(Debug)]
pub struct RuleSet {
    pub program: Program,
    /// How many of the program's files are built in.
    pub built_in_files: usize,
    pub budget: u64,
    compiled: Option<&'static [compiled::Stratum]>,
    evaluator: Evaluator,
    /// For each relation, its position in `RELATIONS` if it is built in.
    slots: Vec<Option<usize>>,
    by_slot: Vec<Option<RelationId>>,
    /// For each relation, the last file with a rule that reads it.
    last_reader: Vec<Option<usize>>,
    /// The last answer of `changes_from`, which is asked once for each program.
    changes: Mutex<Option<Comparison>>,
}

/// The variants that ship, as the name that chooses each and its file.
pub fn variants() -> impl Iterator<Item = (&'static str, RuleFile)> {
    compiled::VARIANTS
        .iter()
        .filter_map(|file| Some((file.0.strip_prefix("rules/variants/")?.strip_suffix(".dl")?, embedded(file))))
}

fn embedded(&(name, text): &(&str, &'static str)) -> RuleFile {
    RuleFile { name: name.to_string(), text: text.into() }
}

/// All that decides a relation's rows, given those of the relations that it reads.
fn definition(program: &Program, id: RelationId) -> (Vec<ColumnType>, Vec<&str>, Vec<&Constant>) {
    let stated = program.rows.iter().filter(|row| row.relation == id).flat_map(|row| &row.terms);
    let constant =
        |term: &Term| if let Term::Constant(constant) = term { Some(&program.constants[constant.0]) } else { None };
    (
        program[id].columns.iter().map(|column| column.column_type).collect(),
        program[id].rules.iter().map(|&rule| program.text(program[rule].span)).collect(),
        stated.filter_map(constant).collect(),
    )
}

impl RuleSet {
    /// `name` is a language's, or [`CORE`].
    pub fn new(name: &str, edits: &Edits) -> Result<Self, BadRules> {
        let built_in = compiled::SETS.iter().find(|set| set.name == name).expect("every language is in rules/sets.txt");
        let mut files: Vec<RuleFile> = built_in.files.iter().filter(|_| !edits.stand_alone).map(embedded).collect();
        let built_in_files = files.len();
        files.extend_from_slice(&edits.files);
        let program = Program::assemble(&files).map_err(|error| BadRules { error: Box::new(error), files })?;
        let compiled = edits.files.is_empty().then_some(built_in.strata);
        Ok(Self::of(program, built_in_files, edits.budget, compiled))
    }

    pub fn with_query(&self, query: &RuleFile) -> Result<Self, BadRules> {
        let files = || self.program.files.iter().chain([query]).cloned().collect();
        let program =
            self.program.with_query(query).map_err(|error| BadRules { error: Box::new(error), files: files() })?;
        Ok(Self::of(program, self.built_in_files, self.budget, None))
    }

    fn of(
        program: Program,
        built_in_files: usize,
        budget: u64,
        compiled: Option<&'static [compiled::Stratum]>,
    ) -> Self {
        let mut by_slot = vec![None; RELATIONS.len()];
        let slot = |id: RelationId| {
            let slot = RELATIONS.binary_search_by_key(&program[id].name.as_str(), |(name, _)| name).ok()?;
            // A user's relation may happen to have the name of another language's.
            program[id].columns.iter().map(|column| &column.column_type).eq(RELATIONS[slot].1).then(|| {
                by_slot[slot] = Some(id);
                slot
            })
        };
        let slots = program.relation_ids().map(slot).collect();
        let mut last_reader = vec![None; program.relations.len()];
        for rule in &program.rules {
            for atom in rule.body.iter().filter_map(Premise::atom) {
                last_reader[atom.relation.0] = last_reader[atom.relation.0].max(Some(rule.span.file));
            }
        }
        let evaluator = Evaluator::new(&program, budget);
        Self {
            program,
            built_in_files,
            budget,
            compiled,
            evaluator,
            slots,
            by_slot,
            last_reader,
            changes: Mutex::default(),
        }
    }

    pub fn relation<Columns>(&self, handle: Handle<Columns>) -> Option<RelationId> {
        self.by_slot[handle.slot]
    }

    pub fn slot(&self, relation: RelationId) -> Option<usize> {
        self.slots[relation.0]
    }

    pub fn is_read(&self, relation: RelationId) -> bool {
        self.last_reader[relation.0].is_some()
    }

    pub fn is_read_by_users(&self, relation: RelationId) -> bool {
        self.last_reader[relation.0].is_some_and(|file| file >= self.built_in_files)
    }

    /// Which relations may hold other rows under these rules than under `old`.
    pub fn changes_from(&self, old: &Arc<RuleSet>) -> Arc<[bool]> {
        let mut memory = self.changes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, changed)) = memory.as_ref().filter(|(other, _)| other.as_ptr() == Arc::as_ptr(old)) {
            return changed.clone();
        }
        let (program, old_program) = (&self.program, &old.program);
        let is_changed = |id: RelationId| {
            old_program
                .relation_named(&program[id].name)
                .is_none_or(|old| definition(program, id) != definition(old_program, old))
        };
        let mut changed: Vec<bool> = program.relation_ids().map(is_changed).collect();
        // These get their facts only when some rule reads them.
        if let Some(folded) = self.relation(FOLDED) {
            changed[folded.0] |= !old.relation(FOLDED).is_some_and(|folded| old.is_read(folded));
        }
        program.mark_dependents(&mut changed);
        memory.insert((Arc::downgrade(old), changed.into())).1.clone()
    }

    /// Brings `goals`, and only what they need, up to date.
    pub fn derive(&self, database: &mut Database, goals: impl IntoIterator<Item = RelationId>) -> Result<(), Runaway> {
        let needed = database.claim_work(&self.program, goals);
        match self.compiled {
            Some(compiled) => {
                let strata =
                    self.program.strata.iter().zip(compiled).filter(|(stratum, _)| needed[stratum.relations[0].0]);
                strata.filter_map(|(_, code)| *code).for_each(|(run, relations)| database.lend(relations, run));
            }
            None => self.evaluator.run(&self.program, database, &needed, &mut [])?,
        }
        Ok(())
    }

    /// As [`Self::derive`], but always by the evaluator, which can tell what each rule costs.
    pub fn profile(
        &self,
        database: &mut Database,
        goals: impl IntoIterator<Item = RelationId>,
        costs: &mut [RuleCost],
    ) -> Result<(), Runaway> {
        let needed = database.claim_work(&self.program, goals);
        self.evaluator.run(&self.program, database, &needed, costs)
    }
}
