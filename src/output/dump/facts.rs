//! Which of a dump's tables are facts: those that whoever runs the rules on it must read, and cannot derive.

use crate::datalog::program::{Layer, RelationId};
use crate::facts::relations::*;
use crate::rules::{CORE, RuleSet};

/// These hold what a command asked, and not what a program says.
const QUESTIONS: [&str; 6] =
    [WARN.name, EXPLAINED.name, RESEMBLES.name, VIEWPOINT.name, BEING_WRITTEN.name, FOLDED.name];

/// `built_in` has the language's rules with no edits.
pub fn is_read_back(rules: &RuleSet, built_in: &RuleSet, id: RelationId, language: &str) -> bool {
    if rules.slot(id).is_some_and(|slot| QUESTIONS.contains(&RELATIONS[slot].0)) {
        return false;
    }
    match rules.counterpart(id, built_in) {
        Some(original) => holds_facts(built_in, original, language),
        None => holds_facts(rules, id, language),
    }
}

/// Whether a relation's rows come from the front end, or from the syntax by a language's own rules. The tables of a
/// language that we do not parse came with its facts.
fn holds_facts(rules: &RuleSet, id: RelationId, language: &str) -> bool {
    let (program, relation) = (&rules.program, &rules.program[id]);
    if relation.rules.is_empty() {
        return relation.layer != Layer::Lowering
            && (language == CORE || program.rows.iter().all(|row| row.relation != id));
    }
    match relation.layer {
        _ if relation.is_project => false,
        Layer::Syntax | Layer::Lowering => false,
        Layer::Fact => true,
        Layer::Derived => relation.rules.iter().any(|&rule| program.is_stored(&program[rule])),
    }
}
