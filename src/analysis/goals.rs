//! What a command wants derived. Only that, and what it needs, can be read afterwards.

use crate::datalog::program::{Program, RelationId};
use crate::facts::relations::*;
use crate::rules::RuleSet;

/// These are the same for every batch of uses, and are better derived once.
const BEHIND_NEAR_MISSES: [&str; 2] = [ADVISES.name, "numbered_namesake"];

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
        Self::of(&[ERROR.name, WARNING.name, MISSING.name])
    }

    pub fn bindings() -> Self {
        Self::of(&[RESOLVES.name, MISSING.name, EXCUSED.name, UNCERTAIN.name, ORIGIN.name, BINDING_STATUS.name])
    }

    /// Diagnostics and bindings.
    pub fn answers() -> Self {
        Self::bindings().and(&[ERROR.name, WARNING.name])
    }

    /// All that an explanation reads, apart from what is derived for its own uses.
    pub fn explanations() -> Self {
        Self::answers().and(&[SHADOWS.name, DUPLICATE.name, BINDS.name]).and(&BEHIND_NEAR_MISSES)
    }

    /// What is derived for the uses being explained.
    pub(super) fn searches() -> Self {
        Self::of(&[SEARCHED.name, IN_VAIN.name, REJECTED.name, SUGGESTS.name, SUGGESTS_KEYWORD.name, SURPRISES.name])
    }

    /// All that symbol tables and editors read.
    pub fn symbols() -> Self {
        let more =
            [JOINS.name, NAMED_AS.name, DEFINED_BY.name, OVERLOAD.name, INHERITS.name, INSPECTS.name, FIRST.name];
        Self::explanations().and(&more).and(&[
            LINKAGE.name,
            RESERVED.name,
            LINKS_TO.name,
            BORROWED.name,
            VISIBLE_AFTER.name,
            REBINDS.name,
            SELECTED_FROM.name,
        ])
    }

    /// Every relation that `relation` depends on.
    pub fn behind(program: &Program, relation: RelationId) -> Self {
        let mut is_behind = vec![false; program.relations.len()];
        let mut pending: Vec<RelationId> = program.inputs_of(relation).collect();
        while let Some(input) = pending.pop() {
            if !std::mem::replace(&mut is_behind[input.0], true) {
                pending.extend(program.inputs_of(input));
            }
        }
        Self::Relations(
            program.relation_ids().filter(|id| is_behind[id.0]).map(|id| program[id].name.clone()).collect(),
        )
    }

    pub fn and(mut self, more: &[&str]) -> Self {
        if let Self::Relations(names) = &mut self {
            names.extend(more.iter().map(|name| name.to_string()));
        }
        self
    }

    /// The relations that the project's rules must derive first.
    pub fn linked(&self, rules: &RuleSet) -> Vec<RelationId> {
        self.relations(rules).into_iter().flat_map(|goal| rules.linked_inputs(goal)).copied().collect()
    }

    /// Where a user has taken a built-in's name, both relations are derived.
    pub fn relations(&self, rules: &RuleSet) -> Vec<RelationId> {
        let program = &rules.program;
        let Self::Relations(names) = self else { return program.relation_ids().collect() };
        let mut relations: Vec<RelationId> = names.iter().filter_map(|name| program.relation_named(name)).collect();
        if !program.hidden_mentions.is_empty() {
            relations.extend(names.iter().filter_map(|name| program.built_in_relation(name)));
        }
        relations
    }
}
