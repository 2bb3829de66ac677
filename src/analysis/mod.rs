//! One program's facts and what the rules derive from them, read as bindings, diagnostics,
//! explanations and symbols. Nothing here decides what a name means, and nothing here knows a format.

mod absence;
mod bindings;
mod changes;
mod derivation;
mod diagnostics;
mod explanation;
mod goals;
mod inputs;
mod late;
mod limits;
mod link;
mod near_misses;
pub mod reference;
mod rename;
mod sites;
mod spelling;
mod story;
mod symbols;
mod words;

use std::sync::{Arc, OnceLock};

pub use absence::Absence;
pub use bindings::Binding;
pub use changes::{ChangedDiagnostic, Changes, MovedBinding};
pub use derivation::{Justification, Line};
pub use diagnostics::{Diagnostic, Label, Phase, Severity};
pub use explanation::{Explainer, Explanation};
pub use goals::Goals;
pub use link::{Files, Gathered, Link, Share};
pub use near_misses::{NearMisses, Suggestion};
pub use rename::{Edits, check_linkage};
use rustc_hash::FxHashMap;
pub use sites::AnyNode;
pub use story::Told;
pub use symbols::{ScopeEntry, Symbol, SymbolTable};
pub use words::{Words, counted};

use crate::datalog::program::{ColumnType, Layer, Program, Relation, RelationId, Stage};
use crate::datalog::{Database, Prover, RuleCost, Table, Value};
use crate::facts::relations::*;
use crate::facts::{Facts, Handle, Id, Kind, Node, Row};
pub use crate::rules::NOWHERE;
use crate::rules::RuleSet;

/// Which uses a relation that poses a question, `explained` or `resembles`, has rows for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Posed {
    /// Nothing has read it yet. The first goal that does is given every use.
    NotAsked,
    /// Only those of [`Analysis::about`], whose caller reads no other's rows.
    Some,
    All,
}

/// Cloning shares the tables.
#[derive(Clone, Debug)]
pub struct Analysis {
    pub facts: Arc<Facts>,
    pub rules: Arc<RuleSet>,
    pub database: Database,
    /// `None` for a file on its own, to which the project's rules add nothing.
    seat: Option<link::Seat>,
    late: Arc<late::Late>,
    lints: Arc<[String]>,
    nouns: OnceLock<Arc<FxHashMap<Kind, Kind>>>,
    explained: Posed,
    resembles: Posed,
    has_checked_nesting: bool,
}

impl Analysis {
    /// Fails with the reason if the program is past a limit.
    pub fn new(facts: Arc<Facts>, rules: Arc<RuleSet>, lints: &Arc<[String]>, goals: &Goals) -> Result<Self, String> {
        let mut analysis = Self::alone(facts, rules, lints);
        analysis.derive(goals)?;
        Ok(analysis)
    }

    /// With nothing derived yet.
    pub fn alone(facts: Arc<Facts>, rules: Arc<RuleSet>, lints: &Arc<[String]>) -> Self {
        let mut analysis = Self::unrun(facts, rules, lints);
        analysis.find_places();
        analysis
    }

    /// Analyses the same file of the same project under other rules.
    pub fn under(&self, rules: Arc<RuleSet>, goals: &Goals) -> Result<Self, String> {
        let mut analysis = self.alone_under(rules.clone());
        analysis.succeed(self, &rules)?;
        analysis.derive(goals)?;
        Ok(analysis)
    }

    /// The file on its own under some rules, with each table that neither they nor its project can change.
    pub fn alone_under(&self, rules: Arc<RuleSet>) -> Self {
        let mut analysis = Self::unrun(self.facts.clone(), rules, &self.lints);
        let rules = &analysis.rules;
        let changed = rules.changes_from(&self.rules);
        for id in rules.program.relation_ids() {
            if !changed[id.0]
                && !rules.is_explanatory(id)
                && rules.linked_inputs(id).is_empty()
                && let Some(old) = rules.counterpart(id, &self.rules)
                && self.rules.linked_inputs(old).is_empty()
            {
                analysis.database.adopt(id, &self.database, old);
            }
        }
        analysis.has_checked_nesting =
            self.has_checked_nesting && rules.relation(ENCLOSES).is_some_and(|id| analysis.database.is_complete(id));
        analysis.find_places();
        analysis
    }

    /// What each rule costs, when the evaluator derives `goals` from the facts alone.
    pub fn profile(&self, goals: &Goals, costs: &mut [RuleCost]) -> Result<(), String> {
        let mut fresh = Self::unrun(self.facts.clone(), self.rules.clone(), &self.lints);
        let goals = goals.relations(&self.rules);
        if self.database.stage == Stage::Project {
            fresh.database = self.database.restarted(self.program());
            let derived = Vec::from_iter(goals.into_iter().filter(|&goal| self.database.is_complete(goal)));
            let outcome = self.rules.profile(&mut fresh.database, &self.facts, &derived, costs);
            return outcome.map_err(|runaway| self.describe_runaway(runaway));
        }
        fresh.find_places();
        fresh.succeed(self, &self.rules)?;
        fresh.take_rows(&goals)?;
        let questions = [
            self.rules.relation(EXPLAINED),
            self.rules.relation(RESEMBLES),
            self.rules.relation(VIEWPOINT),
            self.rules.relation(BEING_WRITTEN),
        ];
        for relation in questions.into_iter().flatten() {
            fresh.database.set_facts(self.program(), relation, self.database[relation].facts_only().cells().to_vec());
        }
        let outcome = self.rules.profile(&mut fresh.database, &self.facts, &goals, costs);
        outcome.map_err(|runaway| self.describe_runaway(runaway))
    }

    fn unrun(facts: Arc<Facts>, rules: Arc<RuleSet>, lints: &Arc<[String]>) -> Self {
        let rules = rules.applied_to(&facts);
        Self {
            database: inputs::database(&facts, &rules, lints),
            facts,
            rules,
            seat: None,
            late: Arc::default(),
            lints: lints.clone(),
            nouns: OnceLock::new(),
            explained: Posed::NotAsked,
            resembles: Posed::NotAsked,
            has_checked_nesting: false,
        }
    }

    pub fn derive(&mut self, goals: &Goals) -> Result<(), String> {
        let mut goals = goals.relations(&self.rules);
        goals.extend(self.rules.edited_facts());
        if self.explained == Posed::NotAsked && goals.iter().any(|&goal| self.rules.is_explanatory(goal)) {
            self.explain_every_use()?;
            // If a lint reads explanations, each `about` would otherwise derive those of every use again.
            if Goals::answers().relations(&self.rules).iter().any(|&answer| self.rules.is_explanatory(answer)) {
                let searches = Goals::searches().relations(&self.rules);
                goals.extend(searches.into_iter().filter(|&search| !self.rules.reads_resemblances(search)));
            }
        }
        if self.resembles == Posed::NotAsked && goals.iter().any(|&goal| self.rules.reads_resemblances(goal)) {
            self.compare_every_name()?;
        }
        self.run(&goals)
    }

    fn run(&mut self, goals: &[RelationId]) -> Result<(), String> {
        // A lookup costs as much as its depth, so these are looked at before any rule walks them.
        if let Some(encloses) = self.rules.relation(ENCLOSES).filter(|_| !self.has_checked_nesting) {
            // Every command needs the names as well, and a spare core can work on those meanwhile.
            let names = [self.rules.relation(USES), self.rules.relation(DECLARES)];
            self.complete(&Vec::from_iter([encloses].into_iter().chain(names.into_iter().flatten())))?;
            limits::check_nesting(self)?;
            self.has_checked_nesting = true;
        }
        if let Some(extends) = self.rules.relation(EXTENDS) {
            self.complete(&[extends])?;
            limits::check_inheritance(self)?;
        }
        self.complete(goals)
    }

    fn complete(&mut self, goals: &[RelationId]) -> Result<(), String> {
        self.take_rows(goals)?;
        self.rules.derive(&mut self.database, &self.facts, goals).map_err(|runaway| self.describe_runaway(runaway))
    }

    /// Replaces the facts of a relation that poses a question, such as which uses to explain.
    pub fn pose<Columns: Row>(&mut self, handle: Handle<Columns>, rows: impl IntoIterator<Item = Columns>) {
        if let Some(relation) = self.rules.relation(handle) {
            let mut cells = Vec::new();
            for row in rows {
                row.write(&mut cells);
            }
            self.database.set_facts(&self.rules.program, relation, cells);
        }
    }

    pub fn program(&self) -> &Program {
        &self.rules.program
    }

    pub fn prover(&self) -> Prover<'_> {
        let mut prover = Prover::new(self.program(), &self.database);
        prover.abroad = self.seat.as_ref().map(|_| self as _);
        prover
    }

    pub fn text(&self, id: impl Id) -> &str {
        self.facts.values.text(id.value())
    }

    /// # Panics
    /// If it is not a fact, and no goal asked for it: its rows would pass for the true ones, and there would be too few.
    pub fn table(&self, relation: RelationId) -> &Table {
        if self.database.is_complete(relation) {
            return &self.database[relation];
        }
        let Relation { name, layer, .. } = &self.program()[relation];
        assert!(*layer < Layer::Derived, "`{name}` was read but not derived");
        self.late_table(relation)
    }

    /// A relation that a user's stand-alone rules leave out has no rows.
    pub fn rows<Columns: Row>(&self, handle: Handle<Columns>) -> impl Iterator<Item = Columns> + use<'_, Columns> {
        self.rules.relation(handle).into_iter().flat_map(|relation| self.table(relation).rows().map(Columns::read))
    }

    /// The rows with `value` in a column, newest first.
    pub fn rows_with<Columns: Row>(
        &self,
        handle: Handle<Columns>,
        column: usize,
        value: impl Id,
    ) -> impl Iterator<Item = Columns> {
        let table = self.rules.relation(handle).map(|relation| self.table(relation));
        let mut found = table.map(|table| (table, table.find(1 << column, &[value.value()])));
        // Views call this several times for each name, and `flat_map` would double its cost.
        std::iter::from_fn(move || {
            let (table, rows) = found.as_mut()?;
            Some(Columns::read(table.row(rows.next()?)))
        })
    }

    /// The rows that start with `first`, newest first.
    pub fn rows_of<Columns: Row>(
        &self,
        handle: Handle<Columns>,
        first: Columns::First,
    ) -> impl Iterator<Item = Columns> {
        self.rows_with(handle, 0, first)
    }

    /// A value as plain text: a name's spelling, or a node's place.
    pub fn plain(&self, value: Value, column_type: ColumnType) -> String {
        match column_type {
            ColumnType::Number => value.to_string(),
            _ if column_type.is_text() => self.facts.values.text(value).to_string(),
            _ => self.facts.place_of(&self.site_as(Node(value), column_type)).to_string(),
        }
    }
}
