//! The rows that the rules start from: a program's facts, and those made for the rules in force.

use std::sync::Arc;

use super::{Analysis, Diagnostic};
use crate::datalog::program::{Constant, Layer, Premise, Program, RelationId};
use crate::datalog::{Database, Table, Value};
use crate::facts::relations::*;
use crate::facts::{Facts, Id, Node};
use crate::rules::{NOWHERE, RuleSet};
use crate::source::is_same_path;

pub fn database(facts: &Facts, rules: &RuleSet, lints: &[String]) -> Database {
    let (program, values) = (&rules.program, &facts.values);
    let mut database = rules.blank_database(values);
    for id in program.relation_ids().filter(|&id| program[id].layer != Layer::Syntax) {
        let custom = || facts.custom.iter().find(|(name, _)| *name == program[id].name).map(|(_, table)| table);
        if let Some(table) = rules.slot(id).map_or_else(custom, |slot| facts.table(slot)) {
            database.give(id, table);
        }
    }
    let mut give = |relation: Option<RelationId>, cells: Vec<Value>| {
        if let Some(relation) = relation
            && !cells.is_empty()
        {
            database.give(relation, &Arc::new(Table::without_repeats(program[relation].columns.len(), cells)));
        }
    };
    give(rules.relation(WARN), lints.iter().map(|lint| values.intern(lint)).collect());
    let syntax = values.intern(Diagnostic::SYNTAX);
    give(rules.relation(ERROR), facts.rows(SYNTAX_ERROR).flat_map(|(node, ..)| [node.0, syntax]).collect());
    if let Some(switch) = shadows_switch(program) {
        give(Some(switch), vec![values.intern(SHADOWS.name)]);
    }
    database
}

impl Analysis {
    /// Finds the nodes at the places that the rules name, and those before the places that they compare with.
    pub(super) fn find_places(&mut self) {
        let rules = self.rules.clone();
        let program = &rules.program;
        let is_place = |constant: &Constant| matches!(constant, Constant::Place { .. });
        if program.divides.is_empty() && !program.constants.iter().any(is_place) {
            return;
        }
        let find = |(constant, &value): (&Constant, &Value)| match *constant {
            Constant::Place { ref file, line, column, column_type } => {
                self.node_in(file.as_deref(), line, column, column_type).map_or(NOWHERE, Node::value)
            }
            _ => value,
        };
        let constants = program.constants.iter().zip(self.database.constants()).map(find).collect();
        let divides: Vec<_> =
            program.divides.iter().map(|&(id, line, column)| (id, self.nodes_before(line, column))).collect();
        self.database.set_constants(program, constants);
        for (relation, nodes) in divides {
            self.database.set_facts(program, relation, nodes);
        }
        self.late = Arc::default();
    }

    /// Whether a path is that of one of the program's files.
    pub fn has_file(&self, path: &str) -> bool {
        let mut names = self.facts.files.iter().map(|file| file.source.name.clone()).chain(self.facts.root_path());
        names.any(|name| is_same_path(&name, path))
    }

    /// The place is in the program's own file. A node of another file stands where it does in the order of ids.
    fn nodes_before(&self, line: u32, column: u32) -> Vec<Value> {
        let (mut before, mut has_passed) = (Vec::new(), false);
        let made = self.nodes().into_iter().map(|(node, _)| node).filter(|node| node.0 >= self.facts.node_count());
        for node in (0..self.facts.node_count()).map(Node).chain(made) {
            let site = self.site(node);
            let is_before = if site.file != 0 && self.file_of(node).is_some() {
                !has_passed
            } else {
                let place = self.facts.place_of(&site);
                // A construct may be said to be further on than the parts of it that follow.
                let start = self.facts.place_of(&self.facts.given_site(node));
                has_passed |= (start.line, start.column) >= (line, column);
                (place.line, place.column) < (line, column)
            };
            if is_before {
                before.push(node.value());
            }
        }
        before.dedup();
        before
    }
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
