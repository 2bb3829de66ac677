//! The rules in force as one program that Soufflé runs on a dump.
//!
//! [`selection`] decides what is read and what is derived, [`clause`] translates a rule, and [`aggregate`] and
//! [`function`] say what Soufflé has no word for. Three things differ from our own engines:
//!
//! - **All programs are in one database.** A node belongs to one of them, so a join on nodes stays within it. A relation
//!   with no node has the program as a last column, and any other join goes through the variable `Program`.
//! - **A node is a symbol,** since its id does not fit a number. Its order comes from the table `dump_order`.
//! - **A name is its text,** as a kind is. Its id is looked up on the way in and on the way out.

mod aggregate;
mod clause;
mod function;
mod pattern;
mod selection;
mod words;

use std::collections::{BTreeSet, HashMap};

use selection::Source;
use words::{Identifiers, call, comment, quoted};

use super::dump::souffle::QUOTED;
use super::dump::tables::{NAMES, ORDER, PROGRAMS, SPELLINGS, needs_program};
use super::say;
use crate::analysis::Diagnostic;
use crate::datalog::program::*;
use crate::facts::relations::{ERROR, EXPLAINED, SYNTAX_ERROR, USES, WARN};
use crate::rules::{CORE, RuleSet};

/// The variable for the program that a rule is being applied to.
const PROGRAM: &str = "Program";

/// The relations that every translation starts with.
const PRELUDE: [&str; 10] = [
    "file_of",
    NAMES,
    ORDER,
    PROGRAMS,
    SPELLINGS,
    "program",
    "program_of",
    "spelling",
    "written_as",
    "programs_in_other_languages",
];

pub struct Translation {
    pub text: String,
    /// What the user should be told about their own rules.
    pub notes: Vec<String>,
}

/// How a relation's rows say which program they are true of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    /// By the node in this column, or any other.
    Node(usize),
    /// By a last column that the translation adds.
    Column,
    /// They are true of all.
    Everyone,
}

struct Translator<'a> {
    rules: &'a RuleSet,
    program: &'a Program,
    lints: &'a [String],
    sources: Vec<Source>,
    /// For each relation, whether it depends on each other.
    dependencies: Vec<Vec<bool>>,
    identifiers: Identifiers,
    /// What each relation is called in Soufflé.
    names: Vec<String>,
    views: HashMap<RelationId, String>,
    groupings: HashMap<aggregate::Grouping, String>,
    /// The declarations and rules of the relations that the translation adds.
    helpers: String,
}

/// `built_in` has the language's rules with no edits, and `lints` are those that `--warn` names.
pub fn translate(rules: &RuleSet, built_in: &RuleSet, lints: &[String]) -> Translation {
    let (program, language) = (&rules.program, rules.language.map_or(CORE, |language| language.name()));
    let sources = selection::sources(rules, built_in, language);
    let mut stated = vec![false; sources.len()];
    for id in program.rows.iter().map(|row| row.relation).chain(rules.relation(WARN).filter(|_| !lints.is_empty())) {
        stated[id.0] = true;
    }
    let mut identifiers = Identifiers::apart_from(&PRELUDE);
    let mut translator = Translator {
        rules,
        program,
        lints,
        dependencies: selection::dependencies(program, &sources, &stated),
        sources,
        names: program.relations.iter().map(|relation| identifiers.fresh(&relation.name)).collect(),
        identifiers,
        views: HashMap::new(),
        groupings: HashMap::new(),
        helpers: String::new(),
    };
    let needed: Vec<RelationId> = program.relation_ids().filter(|id| translator.sources[id.0].is_needed).collect();
    let mut text = translator.header(language, &needed) + &prelude(language);
    let mut file = None;
    for &id in &needed {
        let home = program[id].span.file;
        if file.replace(home) != Some(home) {
            say!(text, "\n{}", comment(&format!("---- {} ----", program.files[home].name)));
        }
        translator.write_relation(id, &mut text);
    }
    if !translator.helpers.is_empty() {
        say!(text, "\n// ---- What the translation adds ----");
    }
    Translation { text: text + &translator.helpers, notes: translator.notes(&needed) }
}

fn prelude(language: &str) -> String {
    let language = quoted(language);
    format!(
        r#"
.pragma "suppress-warnings" "*"
.type Id <: symbol

.decl {PROGRAMS}(id: Id, root: Id, language: symbol)
.input {PROGRAMS}
.decl {ORDER}(node: Id, program: Id, number: unsigned, position: unsigned)
.input {ORDER}
.decl {NAMES}(id: symbol, text: symbol)
.input {NAMES}
.decl {SPELLINGS}(id: symbol, text: symbol)
.input {SPELLINGS}(IO=file{QUOTED})

// These rules are for the programs in one language. Soufflé prints how many others it passes over.
.decl program(id: Id)
program(id) :- {PROGRAMS}(id, _, {language}).
.decl programs_in_other_languages(id: Id)
programs_in_other_languages(id) :- {PROGRAMS}(id, _, _), !program(id).
.printsize programs_in_other_languages
.decl program_of(node: Id, program: Id)
program_of(node, id) :- {ORDER}(node, id, _, _), program(id).
.decl file_of(node: Id, file: Id)
file_of(node, file) :- program_of(node, id), {PROGRAMS}(id, file, _).
file_of(file, file) :- {ORDER}(file, "0", _, _).

.decl spelling(id: symbol, text: symbol)
spelling(id, text) :- {NAMES}(id, text), !{SPELLINGS}(id, _).
spelling(id, text) :- {SPELLINGS}(id, text).
// An output has a name's id, or its text if the dump has no such name.
.decl written_as(text: symbol, cell: symbol)
written_as(text, id) :- spelling(id, text).
"#
    )
}

fn type_name(column_type: ColumnType) -> &'static str {
    match column_type {
        ColumnType::Number => "unsigned",
        _ if column_type.is_node() => "Id",
        _ => "symbol",
    }
}

/// Whether a dump has an id for such a text.
fn is_hashed(column: &Column) -> bool {
    matches!(column.column_type, ColumnType::Name | ColumnType::Type)
}

/// The same, with the program after them.
fn and_program(mut terms: Vec<String>) -> Vec<String> {
    terms.push(PROGRAM.into());
    terms
}

impl Translator<'_> {
    fn header(&self, language: &str, needed: &[RelationId]) -> String {
        let explanatory = self.rules.needing_explained();
        let read = || needed.iter().filter(|&&id| self.reads_table(id));
        let mut text = comment(&format!("The rules of resolve for `{language}`, as a program for Soufflé 2.5:\n"));
        text +=
            "\n//\n//     resolve dump --format souffle -o DIR PATH...\n//     souffle -F DIR -D OUT rules.dl\n//\n";
        say!(text, "// Make the dump with the options that this was printed with, since some rows are read from it.");
        if read().any(|&id| self.program[id].layer == Layer::Syntax) {
            say!(text, "// A rule here reads the syntax, so the dump needs `--syntax`.");
        } else {
            say!(text, "// No rule here reads the syntax. One that did would need `dump --syntax`.");
        }
        if read().any(|id| explanatory.contains(id)) {
            say!(text, "// A rule here reads a relation behind explanations, so the dump needs `--explanations`.");
        }
        say!(text, "// OUT gets a NAME.csv for each output, with the rows that DIR has in NAME.facts.");
        text
    }

    fn notes(&self, needed: &[RelationId]) -> Vec<String> {
        let (program, mut notes) = (self.program, BTreeSet::new());
        for &id in needed {
            let name = &program[id].name;
            for (rule, obstacle) in &self.sources[id.0].untranslated {
                let span = &program[*rule].span;
                if program.origin(*span) != Origin::BuiltIn {
                    let place = format!("{}:{}", program.files[span.file].name, program.line_of(*span));
                    notes.insert(format!(
                        "note: {place}: this rule is not translated ({obstacle}), so its rows of `{name}` are read from \
                         the dump, which must be made with these rules"
                    ));
                }
            }
            if program.rows.iter().any(|row| row.relation == id && !selection::can_state(program, row)) {
                notes.insert(format!(
                    "note: a row of `{name}` has a control character, so it is read from the dump, which must be made \
                     with these rules"
                ));
            }
        }
        Vec::from_iter(notes)
    }

    fn reads_table(&self, id: RelationId) -> bool {
        self.sources[id.0].is_input || !self.sources[id.0].untranslated.is_empty()
    }

    fn owner(&self, id: RelationId) -> Owner {
        let relation = &self.program[id];
        if self.program[id].is_project {
            return Owner::Everyone;
        }
        match relation.columns.iter().position(|column| column.column_type.is_node()) {
            Some(column) => Owner::Node(column),
            None if needs_program(relation) && (self.reads_table(id) || !relation.rules.is_empty()) => Owner::Column,
            None => Owner::Everyone,
        }
    }

    /// A variable for each of a relation's own columns, and the identifiers that are left.
    fn variables(&self, id: RelationId) -> (Vec<String>, Identifiers) {
        let mut identifiers = Identifiers::apart_from(&[PROGRAM]);
        (self.program[id].columns.iter().map(|column| identifiers.fresh(&column.name)).collect(), identifiers)
    }

    fn declaration(&self, name: &str, id: RelationId, has_program: bool) -> String {
        let typed = |(variable, column): (&String, &Column)| format!("{variable}: {}", type_name(column.column_type));
        let mut columns: Vec<String> = self.variables(id).0.iter().zip(&self.program[id].columns).map(typed).collect();
        if has_program {
            columns.push(format!("{PROGRAM}: Id"));
        }
        format!(".decl {}", call(name, &columns))
    }

    /// An atom of the relation itself, with its program if it has a column for that.
    fn atom(&self, id: RelationId, terms: Vec<String>) -> String {
        call(&self.names[id.0], &if self.owner(id) == Owner::Column { and_program(terms) } else { terms })
    }

    /// A relation that has nodes, with their program as a last column, so that it can be looked up by that.
    fn view(&mut self, id: RelationId, node: usize) -> String {
        if let Some(view) = self.views.get(&id) {
            return view.clone();
        }
        let view = self.identifiers.fresh(&format!("{}_by_program", self.names[id.0]));
        let (variables, _) = self.variables(id);
        let (declaration, row) = (self.declaration(&view, id, true), self.atom(id, variables.clone()));
        let owner = format!("program_of({}, {PROGRAM})", variables[node]);
        say!(self.helpers, "\n{declaration}\n{} :- {row}, {owner}.", call(&view, &and_program(variables)));
        self.views.insert(id, view.clone());
        view
    }

    fn constant(&self, constant: ConstantId) -> String {
        match &self.program.constants[constant.0] {
            Constant::Text(text) => quoted(text),
            Constant::Number(number) => format!("{number}u"),
            Constant::Place { .. } => unreachable!("a rule that names a place is not translated"),
        }
    }

    fn write_relation(&mut self, id: RelationId, text: &mut String) {
        let (program, source) = (self.program, self.sources[id.0].clone());
        say!(text);
        if !program[id].sentence.text.is_empty() {
            say!(text, "{}", comment(&program[id].sentence.text));
        }
        say!(text, "{}", self.declaration(&self.names[id.0], id, self.owner(id) == Owner::Column));
        if source.is_output {
            self.write_output(id, text);
        }
        if self.reads_table(id) {
            self.write_input(id, &source, text);
        }
        self.write_stated_rows(id, text);
        let mut last = None;
        for rule in source.rules.iter().map(|&rule| &program[rule]) {
            if last.replace((rule.span, &rule.name)) != Some((rule.span, &rule.name)) {
                say!(text, "{}", comment(&format!("[{}] {}", rule.name, rule.sentence.text)));
            }
            say!(text, "{}", clause::translate(self, rule));
        }
    }

    /// The rows that the rule files state, and those that a command gives.
    fn write_stated_rows(&self, id: RelationId, text: &mut String) {
        let (program, rules) = (self.program, self.rules);
        let mut rows: Vec<Vec<String>> = Vec::new();
        for row in program.rows.iter().filter(|row| row.relation == id && selection::can_state(program, row)) {
            let constant = |term: &Term| if let Term::Constant(id) = term { Some(self.constant(*id)) } else { None };
            rows.push(row.terms.iter().filter_map(constant).collect());
        }
        if Some(id) == rules.relation(WARN) {
            rows.extend(self.lints.iter().map(|lint| vec![quoted(lint)]));
        }
        let condition = if self.owner(id) == Owner::Column { format!(" :- program({PROGRAM})") } else { String::new() };
        for row in rows {
            say!(text, "{}{condition}.", self.atom(id, row));
        }
        let name = &self.names[id.0];
        if Some(id) == rules.relation(ERROR)
            && let Some(errors) = rules.relation(SYNTAX_ERROR)
        {
            say!(text, "{name}(node, {}) :- {}(node, _, _, _).", quoted(Diagnostic::SYNTAX), self.names[errors.0]);
        } else if Some(id) == rules.relation(EXPLAINED)
            && let Some(uses) = rules.relation(USES)
        {
            say!(text, "{name}(use) :- {}(_, _, use).", self.names[uses.0]);
        }
    }

    /// Whether the dump's table has a column for the program.
    fn table_has_program(&self, id: RelationId) -> bool {
        needs_program(&self.program[id])
    }

    fn write_input(&mut self, id: RelationId, source: &Source, text: &mut String) {
        let (program, relation) = (self.program, &self.program[id]);
        let table = self.identifiers.fresh(&format!("{}_in_dump", self.names[id.0]));
        say!(text, "{}", self.declaration(&table, id, self.table_has_program(id)));
        say!(text, ".input {table}(IO=file, filename={})", quoted(&format!("{}.facts", relation.name)));
        let everything = vec![Term::Wildcard; relation.columns.len()];
        let mut lines = Vec::new();
        for (rule, obstacle) in &source.untranslated {
            let rule = &program[*rule];
            lines.push(comment(&format!("[{}] {}", rule.name, rule.sentence.text)));
            lines.push(comment(&format!("Not translated ({obstacle}), so its rows are read from the dump.")));
            // Only rows that this rule could give are read, so that the other diagnostics are still derived.
            if !source.is_input {
                let pattern = if selection::can_state(program, &rule.head) { &rule.head.terms } else { &everything };
                lines.push(self.reading(id, &table, pattern));
            }
        }
        if source.is_input {
            lines.push(self.reading(id, &table, &everything));
        }
        // A rule with alternatives is several rules.
        let mut groups: Vec<&[String]> = lines.chunks(if source.is_input { 2 } else { 3 }).collect();
        groups.dedup();
        say!(text, "{}", groups.concat().join("\n"));
    }

    /// The rule that takes from a table the rows that have the constants of `pattern`.
    fn reading(&self, id: RelationId, table: &str, pattern: &[Term]) -> String {
        let (mut values, mut identifiers) = self.variables(id);
        let (mut cells, mut premises) = (Vec::new(), Vec::new());
        match self.owner(id) {
            Owner::Node(column) => premises.push(format!("program_of({}, _)", values[column])),
            Owner::Column => premises.push(format!("program({PROGRAM})")),
            Owner::Everyone => {}
        }
        for ((value, column), term) in values.iter_mut().zip(&self.program[id].columns).zip(pattern) {
            let cell = identifiers.fresh(&format!("{value}_id"));
            if let Term::Constant(constant) = term {
                *value = self.constant(*constant);
            }
            if is_hashed(column) {
                premises.push(format!("spelling({cell}, {value})"));
            }
            cells.push(if is_hashed(column) { cell } else { value.clone() });
        }
        premises.insert(0, call(table, &if self.table_has_program(id) { and_program(cells) } else { cells }));
        format!("{} :- {}.", self.atom(id, values), premises.join(", "))
    }

    fn write_output(&mut self, id: RelationId, text: &mut String) {
        let (relation, name) = (&self.program[id], &self.names[id.0]);
        let options = format!("(IO=file, filename={})", quoted(&format!("{}.csv", relation.name)));
        if !relation.columns.iter().any(is_hashed) {
            say!(text, ".output {name}{options}");
            return;
        }
        let table = self.identifiers.fresh(&format!("{name}_as_dumped"));
        let has_program = self.table_has_program(id);
        let (values, mut identifiers) = self.variables(id);
        let (mut cells, mut premises) = (values.clone(), vec![self.atom(id, values.clone())]);
        let mut helpers = format!("\n{}\n.output {table}{options}\n", self.declaration(&table, id, has_program));
        for (index, value) in values.iter().enumerate().filter(|&(index, _)| is_hashed(&relation.columns[index])) {
            cells[index] = identifiers.fresh(&format!("{value}_id"));
            premises.push(format!("written_as({value}, {})", cells[index]));
            let mut terms = vec!["_".to_string(); values.len() + usize::from(self.owner(id) == Owner::Column)];
            terms[index] = "text".into();
            say!(helpers, "written_as(text, text) :- {}, !spelling(_, text).", call(name, &terms));
        }
        if has_program {
            cells = and_program(cells);
            premises.push(format!("program({PROGRAM})"));
        }
        say!(self.helpers, "{helpers}{} :- {}.", call(&table, &cells), premises.join(", "));
    }
}
