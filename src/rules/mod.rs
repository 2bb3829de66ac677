//! The rules in force for a language: built in and compiled by ascent, or edited and run by the evaluator.

mod compiled;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use crate::datalog::program::*;
use crate::datalog::{Database, Evaluator, RuleCost, Runaway};
use crate::facts::Handle;
use crate::facts::relations::{EXPLAINED, FOLDED, IS_DERIVED, RELATIONS, RESEMBLES, VIEWPOINT, WARN, WARNING};

/// The set for facts that come from no language of ours.
pub const CORE: &str = "core";

/// How many tuples edited rules may derive for one program, unless the user says otherwise.
pub const DEFAULT_BUDGET: u64 = 30_000_000;

/// How a user wants the built-in rules changed.
#[derive(Clone, Debug)]
pub struct Edits {
    /// Read in order, after the built-in files unless one of these stands alone.
    pub files: Vec<RuleFile>,
    pub budget: u64,
}

impl Default for Edits {
    fn default() -> Self {
        Self { files: Vec::new(), budget: DEFAULT_BUDGET }
    }
}

/// Mistakes in rules, with the files that their places are in.
#[derive(Clone, Debug)]
pub struct BadRules {
    pub mistakes: Mistakes,
    pub files: Vec<RuleFile>,
}

impl BadRules {
    pub fn first(&self) -> &RuleError {
        &self.mistakes.errors[0]
    }
}

/// Another rule set, and for each relation whether it may differ there.
type Comparison = (Weak<RuleSet>, Arc<[bool]>);

#[derive(Debug)]
pub struct RuleSet {
    pub program: Program,
    pub budget: u64,
    compiled: Option<&'static [compiled::Stratum]>,
    evaluator: Evaluator,
    /// For each relation, its position in `RELATIONS` if it is built in.
    slots: Vec<Option<usize>>,
    by_slot: Vec<Option<RelationId>>,
    /// The relations that are only facts in every language, but that a user's rules add to.
    pub extended_facts: Vec<RelationId>,
    /// For each relation, whether some rule reads it.
    is_read: Vec<bool>,
    /// For each relation, whether it depends on which uses are explained.
    explanatory: OnceLock<Vec<bool>>,
    reading_resemblances: OnceLock<Vec<bool>>,
    /// The last answer of `changes_from`, which is asked once for each program.
    changes: Mutex<Option<Comparison>>,
}

/// The variants that ship, as the name that chooses each and its file.
pub fn variants() -> impl Iterator<Item = (&'static str, RuleFile)> {
    compiled::VARIANTS
        .iter()
        .filter_map(|file| Some((file.0.strip_prefix("rules/variants/")?.strip_suffix(".dl")?, embedded(file))))
}

fn lacks_viewpoint(relation: &str) -> String {
    format!(
        "`{relation}` has a meaning only from a point of view: use `symbols --at`, or give a rule such as \
         `viewpoint(scope, use) <-- uses(scope, _, use), if use == 8:20;`"
    )
}

fn embedded(&(name, text): &(&str, &'static str)) -> RuleFile {
    RuleFile { name: name.to_string(), text: text.into(), origin: Origin::BuiltIn }
}

/// All that decides a relation's rows, given those of the relations that it reads.
fn definition(program: &Program, id: RelationId) -> (Vec<ColumnType>, Vec<(&str, usize)>, Vec<&Constant>) {
    let stated = program.rows.iter().filter(|row| row.relation == id).flat_map(|row| &row.terms);
    let constant =
        |term: &Term| if let Term::Constant(constant) = term { Some(&program.constants[constant.0]) } else { None };
    (
        program[id].columns.iter().map(|column| column.column_type).collect(),
        program[id].rules.iter().map(|&rule| (program.text(program[rule].span), program[rule].body.len())).collect(),
        stated.filter_map(constant).collect(),
    )
}

impl RuleSet {
    /// `name` is a language's, or [`CORE`].
    pub fn new(name: &str, edits: &Edits) -> Result<Self, BadRules> {
        let built_in = compiled::SETS.iter().find(|set| set.name == name).expect("every language is in rules/sets.txt");
        let mut files = Vec::new();
        if edits.files.iter().all(|file| file.origin != Origin::StandAlone) {
            files.extend(built_in.files.iter().map(embedded));
        }
        files.extend_from_slice(&edits.files);
        let mut program = match Program::assemble(&files) {
            Ok(program) => program,
            Err(mut mistakes) => {
                keep_own_warnings(&mut mistakes.warnings, &files, built_in);
                return Err(BadRules { mistakes, files });
            }
        };
        keep_own_warnings(&mut program.warnings, &files, built_in);
        let compiled = edits.files.is_empty().then_some(built_in.strata);
        let mut set = Self::of(program, edits.budget, compiled);
        if compiled.is_none() {
            set.warn_of_viewpoints();
        }
        Ok(set)
    }

    fn warn_of_viewpoints(&mut self) {
        let (unasked, program) = (self.needing_viewpoint(), &mut self.program);
        for rule in &program.rules {
            for (premise, &span) in rule.body.iter().zip(&rule.premise_spans) {
                if Program::DIAGNOSTICS.contains(&program.relations[rule.head.relation.0].name.as_str())
                    && let Some(atom) = premise.atom().filter(|atom| unasked.contains(&atom.relation))
                {
                    let message = lacks_viewpoint(&program.relations[atom.relation.0].name);
                    program.warnings.push(RuleError::new(message, span, "a check has no point of view"));
                }
            }
        }
    }

    pub fn with_query(&self, query: &RuleFile) -> Result<Self, BadRules> {
        match self.program.with_query(query) {
            Ok(program) => Ok(Self::of(program, self.budget, None)),
            Err(error) => Err(BadRules {
                mistakes: error.into(),
                files: self.program.files.iter().chain([query]).cloned().collect(),
            }),
        }
    }

    pub fn mutated(&self, mutation: Mutation) -> Self {
        Self::of(self.program.mutated(mutation), self.budget, None)
    }

    fn of(program: Program, budget: u64, compiled: Option<&'static [compiled::Stratum]>) -> Self {
        let mut by_slot = vec![None; RELATIONS.len()];
        let mut slots = vec![None; program.relations.len()];
        let mut extended_facts = Vec::new();
        for id in program.relation_ids() {
            let Relation { name, columns, span, rules, .. } = &program[id];
            let name = name.strip_prefix(BUILT_IN_PREFIX).unwrap_or(name);
            // A user's relation may happen to have the name of a built-in, of this language or another.
            if program.origin(*span) != Origin::Added
                && let Ok(slot) = RELATIONS.binary_search_by_key(&name, |(name, _)| name)
                && columns.iter().map(|column| &column.column_type).eq(RELATIONS[slot].1)
                && by_slot[slot].is_none()
            {
                (by_slot[slot], slots[id.0]) = (Some(id), Some(slot));
                if !rules.is_empty() && !IS_DERIVED[slot] {
                    extended_facts.push(id);
                }
            }
        }
        let mut is_read = vec![false; program.relations.len()];
        for atom in program.rules.iter().flat_map(|rule| &rule.body).filter_map(Premise::atom) {
            is_read[atom.relation.0] = true;
        }
        let evaluator = Evaluator::new(&program, budget);
        Self {
            program,
            budget,
            compiled,
            evaluator,
            slots,
            by_slot,
            extended_facts,
            is_read,
            explanatory: OnceLock::new(),
            reading_resemblances: OnceLock::new(),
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
        self.is_read[relation.0]
    }

    /// Whether a relation's rows may depend on which uses are being explained.
    pub fn is_explanatory(&self, relation: RelationId) -> bool {
        self.explanatory.get_or_init(|| self.dependents(EXPLAINED))[relation.0] || self.reads_resemblances(relation)
    }

    /// Whether a relation's rows may depend on which names are nearly alike.
    pub fn reads_resemblances(&self, relation: RelationId) -> bool {
        self.reading_resemblances.get_or_init(|| self.dependents(RESEMBLES))[relation.0]
    }

    fn dependents<Columns>(&self, question: Handle<Columns>) -> Vec<bool> {
        let none = || vec![false; self.program.relations.len()];
        self.relation(question).map_or_else(none, |question| self.program.dependents(question))
    }

    /// The relations that have no meaning until a point in the text is chosen to look around from.
    pub fn needing_viewpoint(&self) -> Vec<RelationId> {
        let viewpoint = self.relation(VIEWPOINT).filter(|&id| self.program[id].rules.is_empty());
        let mut needing = viewpoint.map_or(Vec::new(), |viewpoint| self.answers_to(viewpoint));
        // A user's relation that negates or counts one of those would have rows, but the wrong ones.
        let program = &self.program;
        for stratum in &program.strata {
            let own = || stratum.relations.iter().copied().filter(|&id| self.slot(id).is_none());
            if own().any(|id| program.inputs_of(id).any(|input| needing.contains(&input))) {
                needing.extend(own());
            }
        }
        needing
    }

    /// Refuses a relation that needs a viewpoint.
    pub fn check_readable(&self, relation: RelationId) -> Result<(), String> {
        if self.needing_viewpoint().contains(&relation) {
            return Err(lacks_viewpoint(&self.program[relation].name));
        }
        Ok(())
    }

    /// The built-in relations that have rows only for the uses that are explained.
    pub fn needing_explained(&self) -> Vec<RelationId> {
        let mut relations = self.relation(EXPLAINED).map_or(Vec::new(), |explained| self.answers_to(explained));
        relations.extend(self.relation(RESEMBLES));
        relations.retain(|&id| self.slot(id).is_some());
        relations
    }

    fn answers_to(&self, question: RelationId) -> Vec<RelationId> {
        let is_answer = self.program.answering(question);
        self.program.relation_ids().filter(|id| is_answer[id.0]).collect()
    }

    /// What `--warn` can name: what rules test with `warn`, and the codes of warnings. `None` if it could be anything.
    pub fn lints(&self) -> Option<BTreeSet<&str>> {
        let (program, mut lints) = (&self.program, BTreeSet::new());
        for rule in &program.rules {
            if Some(rule.head.relation) == self.relation(WARNING) {
                lints.extend(program.constant_text(rule.head.terms[1]));
            }
            for atom in rule.body.iter().filter_map(Premise::atom) {
                if Some(atom.relation) == self.relation(WARN) {
                    lints.insert(program.constant_text(atom.terms[0])?);
                }
            }
        }
        Some(lints)
    }

    /// The same relation in other rules, where a user's may have taken its name or given it back.
    pub fn counterpart(&self, relation: RelationId, other: &RuleSet) -> Option<RelationId> {
        match self.slot(relation) {
            Some(slot) => other.by_slot[slot],
            None => other.program.relation_named(&self.program[relation].name).filter(|&id| other.slot(id).is_none()),
        }
    }

    /// Which relations may hold other rows under these rules than under `old`.
    pub fn changes_from(&self, old: &Arc<RuleSet>) -> Arc<[bool]> {
        let mut memory = self.changes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, changed)) = memory.as_ref().filter(|(other, _)| other.as_ptr() == Arc::as_ptr(old)) {
            return changed.clone();
        }
        let (program, old_program) = (&self.program, &old.program);
        let is_changed = |id: RelationId| {
            self.counterpart(id, old).is_none_or(|old| definition(program, id) != definition(old_program, old))
        };
        let mut changed: Vec<bool> = program.relation_ids().map(is_changed).collect();
        // The same text may read another relation than it did, once a user has taken a name.
        if program.hidden_mentions != old_program.hidden_mentions {
            changed.fill(true);
        }
        // These get their facts only when some rule reads them.
        if let Some(folded) = self.relation(FOLDED) {
            changed[folded.0] |= !old.relation(FOLDED).is_some_and(|folded| old.is_read(folded));
        }
        program.mark_dependents(&mut changed);
        memory.insert((Arc::downgrade(old), changed.into())).1.clone()
    }

    /// Brings `goals`, and only what they need, up to date.
    pub fn derive(&self, database: &mut Database, goals: &[RelationId]) -> Result<(), Runaway> {
        let Some(compiled) = self.compiled else { return self.profile(database, goals, &mut []) };
        database.complete(&self.program, goals, |database, stratum| {
            if let Some((run, relations)) = compiled[stratum] {
                database.lend(relations, run);
            }
            Ok(())
        })
    }

    /// As [`Self::derive`], but always by the evaluator, which can tell what each rule costs.
    pub fn profile(
        &self,
        database: &mut Database,
        goals: &[RelationId],
        costs: &mut [RuleCost],
    ) -> Result<(), Runaway> {
        self.evaluator.run(&self.program, database, goals, costs)
    }
}

/// A printed rule set holds the core's rules for every language, and some test for kinds that only others have.
/// Facts from another front end may have any kinds.
fn keep_own_warnings(warnings: &mut Vec<RuleError>, files: &[RuleFile], built_in: &compiled::BuiltIn) {
    warnings.retain(|warning| {
        let Span { file, start, end } = warning.labels[0].0;
        let text = &files[file].text;
        let line_start = text[..start].rfind('\n').map_or(0, |offset| offset + 1);
        let line = text[line_start..text[end..].find('\n').map_or(text.len(), |offset| end + offset)].trim();
        let is_copied = built_in.files.iter().any(|(_, original)| original.lines().any(|own| own.trim() == line));
        !(warning.is_about_a_kind && (is_copied || built_in.name == CORE))
    });
}
