//! The rows that the rules start from: a program's facts, and those made for the rules in force.

use std::sync::Arc;

use super::{Diagnostic, Goals, NOWHERE};
use crate::datalog::program::{Constant, Premise, Program, RelationId};
use crate::datalog::{Database, Table, Value};
use crate::facts::relations::*;
use crate::facts::{Facts, Id, Node, Texts};
use crate::rules::RuleSet;

/// `texts` gains those that the rules quote or are given.
pub fn database(facts: &Facts, rules: &RuleSet, lints: &[String], goals: &Goals, texts: &mut Texts) -> Database {
    let program = &rules.program;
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
    let mut give = |relation: Option<RelationId>, mut cells: Vec<Value>| {
        if let Some(relation) = relation
            && !cells.is_empty()
        {
            Arc::make_mut(&mut tables[relation.0]).add_facts(&mut cells);
        }
    };
    give(rules.relation(WARN), lints.iter().map(|lint| texts.intern(lint)).collect());
    let syntax = texts.intern(Diagnostic::SYNTAX);
    give(rules.relation(ERROR), facts.rows(SYNTAX_ERROR).flat_map(|(node, ..)| [node.0, syntax]).collect());
    if let Some(folded) = rules.relation(FOLDED)
        && (rules.is_read(folded) || goals.relations(rules).contains(&folded))
    {
        give(Some(folded), folded_names(facts, texts));
    }
    for &(relation, line, column) in &program.divides {
        give(Some(relation), nodes_before(facts, line, column));
    }
    if let Some(switch) = shadows_switch(program) {
        give(Some(switch), vec![texts.intern(SHADOWS.name)]);
    }
    Database::new(program, tables, constants)
}

/// The place is in the program's own file. A node of another file stands where it does in the order of ids.
fn nodes_before(facts: &Facts, line: u32, column: u32) -> Vec<Value> {
    let (mut before, mut has_passed) = (Vec::new(), false);
    for (node, site) in facts.nodes() {
        let is_before = if site.file != 0 && facts.file_of(node).is_some() {
            !has_passed
        } else {
            let place = facts.place(node);
            (place.line, place.column) < (line, column)
        };
        has_passed |= !is_before;
        before.extend(is_before.then_some(node.value()));
    }
    before
}

/// The rows of `folded`. They are made only for rules that read them, since rules cannot make texts.
fn folded_names(facts: &Facts, texts: &mut Texts) -> Vec<Value> {
    let mut names: Vec<Value> = facts.nodes().filter_map(|(_, site)| Some(site.name?.0)).collect();
    names.extend(facts.rows(GLOBAL).map(|(name, _)| name.0));
    names.extend(facts.rows(GARBLED).map(|(name,)| name.0));
    names.sort_unstable();
    names.dedup();
    names.into_iter().flat_map(|name| [name, texts.intern(&facts.texts.text(name).to_lowercase())]).collect()
}

/// A rule set that was printed by release 0.1 and stored derives `shadows` only if it is given `wanted("shadows")`.
fn shadows_switch(program: &Program) -> Option<RelationId> {
    let switch = program.relation_named("wanted")?;
    let tests_it = |premise: &Premise| match premise {
        Premise::Holds(atom) if atom.relation == switch && atom.terms.len() == 1 => {
            program.constant_text(atom.terms[0]) == Some(SHADOWS.name)
        }
        _ => false,
    };
    program.rules.iter().flat_map(|rule| &rule.body).any(tests_it).then_some(switch)
}
