//! The rules in force for a language: its own, with a user's edits, and ready to run.

mod compiled;
mod engines;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use engines::Engines;

use crate::datalog::program::*;
use crate::datalog::{Database, Evaluator, Value, Values};
use crate::facts::relations::*;
use crate::facts::{Facts, Handle, literal_texts};
pub use crate::language::{BadRules, CORE};
use crate::language::{Language, core_rules};

/// How many tuples edited rules may derive for one program, unless the user says otherwise.
pub const DEFAULT_BUDGET: u64 = 30_000_000;

/// The value of a place at which the program has no node. It matches no row.
pub const NOWHERE: Value = Value::MAX;

/// How a user wants the built-in rules changed.
#[derive(Clone, Debug)]
pub struct Edits {
    /// Read in order, after the built-in files unless one of these stands alone.
    pub files: Vec<RuleFile>,
    pub budget: u64,
    /// Otherwise the evaluator runs every stratum, which is how the two are compared.
    pub uses_ascent: bool,
}

impl Default for Edits {
    fn default() -> Self {
        Self { files: Vec::new(), budget: DEFAULT_BUDGET, uses_ascent: true }
    }
}

/// Another rule set, and for each relation whether it may differ there.
type Comparison = (Weak<RuleSet>, Arc<[bool]>);

#[derive(Debug)]
pub struct RuleSet {
    pub program: Program,
    pub budget: u64,
    /// `None` for the core alone.
    pub language: Option<&'static Language>,
    uses_ascent: bool,
    /// For rules that are compiled in, whose constants have the same values in every program.
    blank: Option<OnceLock<Database>>,
    engines: OnceLock<Engines>,
    evaluator: Evaluator,
    /// For each relation, its position in `RELATIONS` if it is built in.
    slots: Vec<Option<usize>>,
    by_slot: Vec<Option<RelationId>>,
    lowers: bool,
    /// For each relation, whether it depends on which uses are explained.
    explanatory: OnceLock<Vec<bool>>,
    reading_resemblances: OnceLock<Vec<bool>>,
    edited_facts: OnceLock<Vec<RelationId>>,
    linked_inputs: OnceLock<Vec<Vec<RelationId>>>,
    for_dumps: OnceLock<Arc<RuleSet>>,
    is_for_dumps: bool,
    /// The last answer of `changes_from`, which is asked once for each program.
    changes: Mutex<Option<Comparison>>,
}

fn lacks_viewpoint(relation: &str) -> String {
    format!(
        "`{relation}` has a meaning only from a point of view: use `symbols --at`, or give a rule such as \
         `viewpoint(scope, use) <-- uses(scope, _, use), if use == 8:20;`"
    )
}

/// All that decides a relation's rows, given those of the relations that it reads.
fn definition(program: &Program, id: RelationId) -> (Vec<ColumnType>, Vec<&str>, Vec<&Constant>) {
    let stated = program.rows.iter().filter(|row| row.relation == id).flat_map(|row| &row.terms);
    // A mutation takes a premise out of a rule, and leaves its text as it was.
    let written = |&rule: &RuleId| [&program[rule].span].into_iter().chain(&program[rule].premise_spans);
    let constant =
        |term: &Term| if let Term::Constant(constant) = term { Some(&program.constants[constant.0]) } else { None };
    (
        program[id].columns.iter().map(|column| column.column_type).collect(),
        program[id].rules.iter().flat_map(written).map(|&span| program.text(span)).collect(),
        stated.filter_map(constant).collect(),
    )
}

impl RuleSet {
    /// `name` is a language's, or [`CORE`].
    pub fn new(name: &str, edits: &Edits) -> Result<Self, BadRules> {
        let language = Language::named(name);
        let vocabulary = language.map(Language::vocabulary);
        if edits.files.is_empty()
            && language.is_none_or(Language::is_built_in)
            && let Some((mut program, engines)) = Engines::built_in(name)
        {
            program.learn(vocabulary.as_ref());
            return Ok(Self {
                engines: engines.into(),
                blank: Some(OnceLock::new()),
                ..Self::of(program, language, edits.budget, edits.uses_ascent)
            });
        }
        let own = language.map_or_else(core_rules, Language::rules);
        let files = own.with(&edits.files);
        let mut program = match Program::assemble(&files, vocabulary.as_ref()) {
            Ok(program) => program,
            Err(mut mistakes) => {
                keep_own_warnings(&mut mistakes.warnings, &files, name);
                advise_includes(&mut mistakes.errors, &files);
                return Err(BadRules { mistakes, files });
            }
        };
        keep_own_warnings(&mut program.warnings, &files, name);
        let mut set = Self::of(program, language, edits.budget, edits.uses_ascent);
        set.warn_of_viewpoints();
        Ok(set)
    }

    /// A database with only the rows that the rules state. A place that they name has no node yet, since which nodes
    /// there are is for the rules to say.
    pub fn blank_database(&self, values: &Arc<Values>) -> Database {
        let make = |values: Arc<Values>| {
            let constant = |constant: &Constant| match *constant {
                Constant::Text(ref text) => values.intern(text),
                Constant::Number(number) => number,
                Constant::Place { .. } => NOWHERE,
            };
            Database::new(&self.program, self.program.constants.iter().map(constant).collect(), values)
        };
        match &self.blank {
            Some(blank) => blank.get_or_init(|| make(Arc::new(Values::new(literal_texts(), 0)))).over(values.clone()),
            None => make(values.clone()),
        }
    }

    /// Whether these are a built-in language's rules, just as they were compiled.
    pub fn is_as_built(&self) -> bool {
        self.blank.is_some()
    }

    fn engines(&self) -> &Engines {
        self.engines.get_or_init(|| Engines::find(&self.program))
    }

    /// The facts that rest on a rule of a user's. They are derived at once, so that one which runs away is reported.
    pub fn edited_facts(&self) -> &[RelationId] {
        let is_edited = |id: &RelationId| {
            let Relation { layer, is_stable, is_project, .. } = self.program[*id];
            layer < Layer::Derived && is_stable && !is_project && self.engines().is_affected[id.0]
        };
        self.edited_facts.get_or_init(|| self.program.relation_ids().filter(is_edited).collect())
    }

    /// Whether rules say what part some nodes play, as opposed to the front end alone.
    pub fn lowers(&self) -> bool {
        self.lowers
    }

    fn warn_of_viewpoints(&mut self) {
        let (unasked, program) = (self.needing_viewpoint(), &mut self.program);
        for rule in &program.rules {
            for (premise, &span) in rule.body.iter().zip(&rule.premise_spans) {
                if program.relations[rule.head.relation.0].is_diagnostic()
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
            Ok(program) => Ok(Self::of(program, self.language, self.budget, self.uses_ascent)),
            Err(error) => Err(BadRules {
                mistakes: error.into(),
                files: self.program.files.iter().chain([query]).cloned().collect(),
            }),
        }
    }

    /// These rules, which have a query, with that query run once over the rows of all files.
    pub fn with_query_joined(&self, answer: RelationId) -> Result<Self, BadRules> {
        match self.program.with_query_joined(answer) {
            Ok(program) => Ok(Self::of(program, self.language, self.budget, self.uses_ascent)),
            Err(error) => Err(BadRules { mistakes: error.into(), files: self.program.files.clone() }),
        }
    }

    /// Whether a rule that sees the project has been added to the language's, so that a file's results may rest on files
    /// that it does not import.
    pub fn needs_all_inputs(&self) -> bool {
        let program = &self.program;
        let is_added =
            |rule: &Rule| program.is_added(rule) || program.files[rule.span.file].name.starts_with("rules/analyses/");
        program.rules.iter().any(|rule| rule.stage == Stage::Project && is_added(rule))
    }

    /// The name of the language, or [`CORE`].
    pub fn name(&self) -> &'static str {
        self.language.map_or(CORE, Language::name)
    }

    /// The relations whose rows a file must get from the project before it can have this one's.
    pub fn linked_inputs(&self, relation: RelationId) -> &[RelationId] {
        &self.linked_inputs.get_or_init(|| self.program.linked_inputs())[relation.0]
    }

    pub fn mutated(&self, mutation: Mutation) -> Self {
        Self::of(self.program.mutated(mutation), self.language, self.budget, self.uses_ascent)
    }

    /// These rules as they apply to some facts. A dump has already been lowered.
    pub fn applied_to(self: Arc<Self>, facts: &Facts) -> Arc<Self> {
        if facts.dumped.is_none() || self.is_for_dumps {
            return self;
        }
        let without_lowering = || {
            let set = Self::of(self.program.without_lowering(), self.language, self.budget, self.uses_ascent);
            Arc::new(Self { lowers: self.lowers, is_for_dumps: true, ..set })
        };
        self.for_dumps.get_or_init(without_lowering).clone()
    }

    fn of(program: Program, language: Option<&'static Language>, budget: u64, uses_ascent: bool) -> Self {
        let mut by_slot = vec![None; RELATIONS.len()];
        let mut slots = vec![None; program.relations.len()];
        for id in program.relation_ids() {
            let Relation { name, columns, span, .. } = &program[id];
            let name = name.strip_prefix(BUILT_IN_PREFIX).unwrap_or(name);
            // A user's relation may happen to have the name of a built-in, of this language or another.
            if program.origin(*span) != Origin::Added
                && let Ok(slot) = RELATIONS.binary_search_by_key(&name, |(name, _)| name)
                && columns.iter().map(|column| &column.column_type).eq(RELATIONS[slot].1)
                && by_slot[slot].is_none()
            {
                (by_slot[slot], slots[id.0]) = (Some(id), Some(slot));
            }
        }
        let roles = [DECLARES.slot, USES.slot, IMPLICIT.slot, DECL_KIND.slot, USE_KIND.slot, SCOPE_KIND.slot];
        let shown = [SHOWN_AS.slot, SHOWN_AT.slot, SHOWN_OVER.slot, SHOWN_NAME.slot, ENCLOSES.slot];
        let lowers = roles
            .iter()
            .chain(&shown)
            .any(|&slot| by_slot[slot].is_some_and(|id: RelationId| !program[id].rules.is_empty()));
        let evaluator = Evaluator::new(&program, budget);
        Self {
            program,
            budget,
            language,
            uses_ascent,
            blank: None,
            engines: OnceLock::new(),
            evaluator,
            slots,
            by_slot,
            lowers,
            explanatory: OnceLock::new(),
            reading_resemblances: OnceLock::new(),
            edited_facts: OnceLock::new(),
            linked_inputs: OnceLock::new(),
            for_dumps: OnceLock::new(),
            is_for_dumps: false,
            changes: Mutex::default(),
        }
    }

    pub fn relation<Columns>(&self, handle: Handle<Columns>) -> Option<RelationId> {
        self.by_slot[handle.slot]
    }

    pub fn slot(&self, relation: RelationId) -> Option<usize> {
        self.slots[relation.0]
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
        let is_answer = self.program.answering(&[question]);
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
        if std::ptr::eq(self, &**old) {
            return vec![false; self.program.relations.len()].into();
        }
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
        program.mark_dependents(&mut changed);
        memory.insert((Arc::downgrade(old), changed.into())).1.clone()
    }
}

/// A printed rule set holds the core's rules for every language, and some test for kinds that only others have.
/// Facts from another front end may have any kinds.
fn keep_own_warnings(warnings: &mut Vec<RuleError>, files: &[RuleFile], language: &str) {
    if warnings.is_empty() {
        return;
    }
    let ours: Vec<&str> = crate::language::built_in_rule_lines().collect();
    warnings.retain(|warning| {
        let Span { file, start, end } = warning.labels[0].0;
        let text = &files[file].text;
        let line_start = text[..start].rfind('\n').map_or(0, |offset| offset + 1);
        let line = text[line_start..text[end..].find('\n').map_or(text.len(), |offset| end + offset)].trim();
        // An earlier release's copy of one of our lines may lack what has been added to its end.
        let is_ours = || ours.iter().any(|own| own.starts_with(line.trim_end_matches([',', ';'])));
        !(warning.is_about_a_kind && (language == CORE || is_ours()))
    });
}

fn advise_includes(errors: &mut [RuleError], files: &[RuleFile]) {
    for error in errors.iter_mut().filter(|error| error.is_unknown_name) {
        let Span { file, start, end } = error.labels[0].0;
        if files[file].origin == Origin::Language
            && let Some(home) = crate::language::core_file_declaring(&files[file].text[start..end])
        {
            error.help = Some(format!("the core has it on request: add `#![include(\"{home}\")]`"));
        }
    }
}
