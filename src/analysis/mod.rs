//! One program's facts and what the rules derive from them, read as bindings, diagnostics,
//! explanations and symbols. Nothing here decides what a name means, and nothing here knows a format.

mod absence;
mod bindings;
mod changes;
mod derivation;
mod diagnostics;
mod explanation;
mod limits;
pub mod reference;
mod rename;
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
pub use rename::Edits;
use rustc_hash::FxHashMap;
pub use story::Told;
pub use symbols::{ScopeEntry, Symbol, SymbolTable};
pub use words::{Words, counted};

use crate::datalog::program::{ColumnType, Constant, Program, RelationId};
use crate::datalog::{Database, Prover, RuleCost, Table, Value};
use crate::facts::relations::*;
use crate::facts::{Facts, Handle, Id, Kind, Node, Row, Texts};
use crate::rules::RuleSet;

/// What a command wants derived.
#[derive(Clone, Debug)]
pub enum Goals {
    Relations(Vec<String>),
    Everything,
}

impl Goals {
    pub fn of(names: &[&str]) -> Self {
        Self::Relations(names.iter().map(|name| name.to_string()).collect())
    }

    pub fn diagnostics() -> Self {
        Self::of(&[ERROR.name, WARNING.name])
    }

    pub fn bindings() -> Self {
        Self::of(&[RESOLVES.name, MISSING.name, EXCUSED.name, UNCERTAIN.name, ORIGIN.name])
    }

    /// Diagnostics and bindings.
    pub fn answers() -> Self {
        Self::bindings().and(&[ERROR.name, WARNING.name])
    }

    /// All that explanations and symbol tables read.
    pub fn explanations() -> Self {
        Self::answers().and(&[SHADOWS.name, DUPLICATE.name])
    }

    pub fn and(mut self, more: &[&str]) -> Self {
        if let Self::Relations(names) = &mut self {
            names.extend(more.iter().map(|name| name.to_string()));
        }
        self
    }

    fn relations(&self, program: &Program) -> Vec<RelationId> {
        match self {
            Self::Relations(names) => names.iter().filter_map(|name| program.relation_named(name)).collect(),
            Self::Everything => program.relation_ids().collect(),
        }
    }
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
        let (program, old_program) = (&analysis.rules.program, self.program());
        let mut changed = analysis.rules.changes_from(&self.rules).to_vec();
        let wanted = |analysis: &Self| analysis.rows(WANTED).any(|(kind,)| kind == Kind::SHADOWS);
        if let Some(relation) = analysis.rules.relation(WANTED).filter(|_| wanted(&analysis) && !wanted(self)) {
            changed[relation.0] = true;
            program.mark_dependents(&mut changed);
        }
        for id in program.relation_ids().filter(|id| !changed[id.0]) {
            if let Some(old) = old_program.relation_named(&program[id].name) {
                analysis.database.adopt(id, &self.database, old);
            }
        }
        analysis.derive(goals)?;
        Ok(analysis)
    }

    /// What each rule costs, when the evaluator derives `goals` from the facts alone.
    pub fn profile(&self, goals: &Goals, costs: &mut [RuleCost]) -> Result<(), String> {
        let mut fresh = Self::unrun(self.texts.clone(), self.facts.clone(), self.rules.clone(), &self.lints, goals);
        for relation in [self.rules.relation(EXPLAINED), self.rules.relation(RESEMBLES), self.rules.relation(VIEWPOINT)]
            .into_iter()
            .flatten()
        {
            fresh.database.set_facts(self.program(), relation, self.database[relation].cells().to_vec());
        }
        let outcome = self.rules.profile(&mut fresh.database, goals.relations(self.program()), costs);
        outcome.map_err(|runaway| limits::describe_runaway(&self.rules, runaway))
    }

    fn unrun(below: Arc<Texts>, facts: Arc<Facts>, rules: Arc<RuleSet>, lints: &Arc<[String]>, goals: &Goals) -> Self {
        let program = &rules.program;
        let mut texts = Texts::over(below);
        let constant = |constant: &Constant| match *constant {
            Constant::Text(ref text) => texts.intern(text),
            Constant::Number(number) => number,
            Constant::Place { line, column, column_type } => {
                facts.node_at(line, column, column_type).map_or(NOWHERE, Node::value)
            }
        };
        let constants = program.constants.iter().map(constant).collect();
        let table = |id: RelationId| {
            let custom = || facts.custom.iter().find(|(name, _)| *name == program[id].name).map(|(_, table)| table);
            let given = rules.slot(id).map_or_else(custom, |slot| facts.table(slot));
            given.cloned().unwrap_or_else(|| Arc::new(Table::of_facts(program[id].columns.len(), Vec::new())))
        };
        let mut tables: Vec<Arc<Table>> = program.relation_ids().map(table).collect();
        let goals = goals.relations(program);
        let is_wanted =
            |relation: Option<RelationId>| relation.is_some_and(|id| goals.contains(&id) || rules.is_read_by_users(id));
        let mut give = |relation: Option<RelationId>, mut cells: Vec<Value>| {
            if let Some(relation) = relation.filter(|_| !cells.is_empty()) {
                Arc::make_mut(&mut tables[relation.0]).add_facts(&mut cells);
            }
        };
        give(rules.relation(WARN), lints.iter().map(|lint| texts.intern(lint)).collect());
        give(rules.relation(WANTED), Vec::from_iter(is_wanted(rules.relation(SHADOWS)).then_some(Kind::SHADOWS.0)));
        if rules.relation(FOLDED).is_some_and(|folded| rules.is_read(folded) || goals.contains(&folded)) {
            give(rules.relation(FOLDED), folded_names(&facts, &mut texts));
        }
        let database = Database::new(program, tables, constants);
        Self { facts, rules, database, texts: Arc::new(texts), lints: lints.clone(), nouns: OnceLock::new() }
    }

    pub fn derive(&mut self, goals: &Goals) -> Result<(), String> {
        let rules = self.rules.clone();
        let run = |database: &mut Database, goals: Vec<RelationId>| {
            rules.derive(database, goals).map_err(|runaway| limits::describe_runaway(&rules, runaway))
        };
        if let Some(extends) = rules.relation(EXTENDS) {
            run(&mut self.database, vec![extends])?;
            limits::check_inheritance(self)?;
        }
        run(&mut self.database, goals.relations(&rules.program))
    }

    /// Replaces the facts of a relation that poses a question, such as which uses to explain.
    pub fn pose<Columns: Row>(&mut self, handle: Handle<Columns>, rows: impl IntoIterator<Item = Columns>) {
        if let Some(relation) = self.rules.relation(handle) {
            let mut cells = Vec::new();
            rows.into_iter().for_each(|row| row.write(&mut cells));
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

    /// A relation that a user's stand-alone rules leave out has no rows.
    pub fn rows<Columns: Row>(&self, handle: Handle<Columns>) -> impl Iterator<Item = Columns> + use<'_, Columns> {
        self.rules.relation(handle).into_iter().flat_map(|relation| self.database[relation].rows().map(Columns::read))
    }

    /// The rows with `value` in a column, newest first.
    pub fn rows_with<Columns: Row>(
        &self,
        handle: Handle<Columns>,
        column: usize,
        value: impl Id,
    ) -> impl Iterator<Item = Columns> {
        let table = self.rules.relation(handle).map(|relation| &self.database[relation]);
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

/// The rows of `folded`. They are made only for rules that read them, since rules cannot make texts.
fn folded_names(facts: &Facts, texts: &mut Texts) -> Vec<Value> {
    let mut names: Vec<Value> = facts.nodes().filter_map(|(_, site)| Some(site.name?.0)).collect();
    names.sort_unstable();
    names.dedup();
    names.into_iter().flat_map(|name| [name, texts.intern(&facts.texts.text(name).to_lowercase())]).collect()
}
