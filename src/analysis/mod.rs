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
mod limits;
pub mod reference;
mod rename;
mod spelling;
mod story;
mod symbols;
mod words;

use std::sync::{Arc, OnceLock};

pub use absence::Absence;
pub use bindings::Binding;
pub use changes::{ChangedDiagnostic, Changes, MovedBinding};
pub use derivation::{Justification, Line};
pub use diagnostics::{Diagnostic, Label, Severity};
pub use explanation::{Explainer, Explanation, NearMisses};
pub use goals::Goals;
pub use rename::{Edits, check_linkage};
use rustc_hash::FxHashMap;
pub use story::Told;
pub use symbols::{ScopeEntry, Symbol, SymbolTable};
pub use words::{Words, counted};

use crate::datalog::program::{ColumnType, Program, RelationId};
use crate::datalog::{Database, Prover, RuleCost, Table, Value};
use crate::facts::relations::*;
use crate::facts::{Facts, Handle, Id, Kind, Node, Row, Texts};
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
    /// The facts' texts, and any others that the rules quote.
    texts: Arc<Texts>,
    lints: Arc<[String]>,
    nouns: OnceLock<Arc<FxHashMap<Kind, Kind>>>,
    explained: Posed,
    resembles: Posed,
}

/// The value of a place at which the program has no node. It matches no row.
pub const NOWHERE: Value = Value::MAX;

impl Analysis {
    /// Fails with the reason if the program is past a limit.
    pub fn new(facts: Arc<Facts>, rules: Arc<RuleSet>, lints: &Arc<[String]>, goals: &Goals) -> Result<Self, String> {
        let mut analysis = Self::unrun(facts.texts.clone(), facts, rules, lints, goals);
        analysis.derive(goals)?;
        Ok(analysis)
    }

    /// Analyses the same facts under other rules, keeping each table that the change cannot affect.
    pub fn under(&self, rules: Arc<RuleSet>, goals: &Goals) -> Result<Self, String> {
        let mut analysis = Self::unrun(self.texts.clone(), self.facts.clone(), rules, &self.lints, goals);
        let rules = &analysis.rules;
        let changed = rules.changes_from(&self.rules);
        for id in rules.program.relation_ids() {
            if !changed[id.0]
                && !rules.is_explanatory(id)
                && let Some(old) = rules.counterpart(id, &self.rules)
            {
                analysis.database.adopt(id, &self.database, old);
            }
        }
        analysis.derive(goals)?;
        Ok(analysis)
    }

    /// What each rule costs, when the evaluator derives `goals` from the facts alone.
    pub fn profile(&self, goals: &Goals, costs: &mut [RuleCost]) -> Result<(), String> {
        let mut fresh = Self::unrun(self.texts.clone(), self.facts.clone(), self.rules.clone(), &self.lints, goals);
        let questions =
            [self.rules.relation(EXPLAINED), self.rules.relation(RESEMBLES), self.rules.relation(VIEWPOINT)];
        for relation in questions.into_iter().flatten() {
            fresh.database.set_facts(self.program(), relation, self.database[relation].facts_only().cells().to_vec());
        }
        let outcome = self.rules.profile(&mut fresh.database, &goals.relations(&self.rules), costs);
        outcome.map_err(|runaway| self.describe_runaway(runaway))
    }

    fn unrun(below: Arc<Texts>, facts: Arc<Facts>, rules: Arc<RuleSet>, lints: &Arc<[String]>, goals: &Goals) -> Self {
        let mut texts = Texts::over(below);
        let database = inputs::database(&facts, &rules, lints, goals, &mut texts);
        let (texts, lints) = (Arc::new(texts), lints.clone());
        Self {
            facts,
            rules,
            database,
            texts,
            lints,
            nouns: OnceLock::new(),
            explained: Posed::NotAsked,
            resembles: Posed::NotAsked,
        }
    }

    pub fn derive(&mut self, goals: &Goals) -> Result<(), String> {
        let mut goals = goals.relations(&self.rules);
        goals.extend(&self.rules.extended_facts);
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
        let rules = self.rules.clone();
        if let Some(extends) = rules.relation(EXTENDS) {
            rules.derive(&mut self.database, &[extends]).map_err(|runaway| self.describe_runaway(runaway))?;
            limits::check_inheritance(self)?;
        }
        rules.derive(&mut self.database, goals).map_err(|runaway| self.describe_runaway(runaway))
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
        Prover::new(self.program(), &self.database)
    }

    pub fn text(&self, id: impl Id) -> &str {
        self.texts.text(id.value())
    }

    /// # Panics
    /// If no goal asked for the relation: its rows would pass for the true ones, and there would be too few.
    pub fn table(&self, relation: RelationId) -> &Table {
        assert!(self.database.is_complete(relation), "`{}` was read but not derived", self.program()[relation].name);
        &self.database[relation]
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
        table
            .into_iter()
            .flat_map(move |table| table.find(1 << column, &[value.value()]).map(|row| Columns::read(table.row(row))))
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
            _ if column_type.is_text() => self.texts.text(value).to_string(),
            _ => self.facts.place(Node(value)).to_string(),
        }
    }
}
