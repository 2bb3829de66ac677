//! Lowers a file for a service, which needs to know what it imports and exports in order to fetch other files.

use std::sync::{Arc, Mutex, PoisonError};

use super::inputs;
use crate::datalog::{Database, Table};
use crate::facts::Facts;
use crate::language::Language;
use crate::rules::{Edits, RuleSet};

/// What a workspace is given in order to lower. It takes a language's own rules, so that facts do not depend on a user's edits.
pub fn lower(language: &'static Language, facts: &mut Facts, slots: &[usize]) -> Result<Vec<Arc<Table>>, String> {
    let rules = own_rules(language).ok_or("its language's rules have a mistake")?;
    let goals: Option<Vec<_>> = slots.iter().map(|&slot| rules.relation_in(slot)).collect();
    let goals = goals.ok_or("its language's rules lack a relation that its service reads")?;
    let mut database = facts.lowered.take().unwrap_or_else(|| inputs::database(facts, &rules, &[]));
    rules.derive(&mut database, facts, &goals).map_err(|_| "its language's rules ran past their budget")?;
    let tables = goals.into_iter().map(|goal| database.shared(goal)).collect();
    facts.lowered = Some(database);
    Ok(tables)
}

/// Takes over what [`lower`] derived, as far as these rules would derive the same.
pub fn adopt(database: &mut Database, facts: &Facts, rules: &RuleSet) {
    let Some(lowered) = &facts.lowered else { return };
    let Some(own) = rules.language.and_then(own_rules) else { return };
    let changed = (!rules.is_as_built()).then(|| rules.changes_from(&own));
    for id in rules.program.relation_ids().filter(|&id| !rules.program[id].rules.is_empty()) {
        let theirs = match &changed {
            None => Some(id),
            Some(changed) => (!changed[id.0]).then(|| rules.counterpart(id, &own)).flatten(),
        };
        if let Some(theirs) = theirs {
            database.adopt(id, lowered, theirs);
        }
    }
}

fn own_rules(language: &'static Language) -> Option<Arc<RuleSet>> {
    static KNOWN: Mutex<Vec<Arc<RuleSet>>> = Mutex::new(Vec::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(rules) = known.iter().find(|rules| rules.language.is_some_and(|own| std::ptr::eq(own, language))) {
        return Some(rules.clone());
    }
    known.push(Arc::new(RuleSet::new(language.name(), &Edits::default()).ok()?));
    known.last().cloned()
}
