//! Compares all that the rules derive from a program with what they derive after a rename.
//!
//! A node is known across the edit by its sort and its place. A relation that holds names is about spelling, and
//! is left out, as are a user's own and those that the rules call `incidental`. Any other must keep exactly its rows.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::{Edit, Edits};
use crate::analysis::{Analysis, Diagnostic, Goals, Severity};
use crate::datalog::program::{ColumnType, Layer, RelationId};
use crate::datalog::{Tuple, Value};
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Name, Node, Use};

/// A node's file, its offset there, what it is, and how many nodes before it have all those too.
type Identity = (Arc<str>, u32, ColumnType, String, usize);

/// The nodes of the two programs that are the same.
struct Pairing {
    forwards: HashMap<Node, Node>,
    backwards: HashMap<Node, Node>,
}

impl Edits {
    /// Says what would change, if anything would. `renamed` are declarations of `before`.
    pub fn verify(
        &self,
        before: &Analysis,
        after: &Analysis,
        renamed: &BTreeSet<Decl>,
        new: &str,
    ) -> Result<(), String> {
        let (mut before, mut after) = (before.clone(), after.clone());
        before.derive(&Goals::of(&[INCIDENTAL.name]))?;
        let compared = compared_relations(&before);
        let names: Vec<&str> = compared.iter().map(|&id| before.program()[id].name.as_str()).collect();
        let goals = Goals::answers().and(&[PINNED.name]).and(&names);
        before.derive(&goals)?;
        after.derive(&goals)?;
        let (before, after, pairing) = (&before, &after, &self.pair(&before, &after));

        let gained = gained_errors(before, after);
        let keeps_name = |decl: Decl| {
            let name = pairing.forwards.get(&decl.into()).map(|&same| after.name(same));
            name == Some(if renamed.contains(&decl) { new } else { before.name(decl) })
        };
        if gained.iter().any(|error| error.code == Diagnostic::SYNTAX)
            || !before.rows(DECLARES).all(|(.., decl)| keeps_name(decl))
        {
            return Err(format!("`{new}` is not a valid name here"));
        }
        if let Some(clash) = gained.iter().find(|error| error.code == "duplicate-declaration") {
            return Err(clash.message.clone());
        }
        for &decl in renamed {
            refuse_pinned(before, decl.into())?;
            pairing.forwards.get(&decl.into()).map_or(Ok(()), |&same| refuse_pinned(after, same))?;
        }
        compare_bindings(before, after, pairing, |id| self.has_inserted(after, id))?;
        if let Some(error) = gained.first() {
            return Err(format!("it would cause an error: {}", error.message));
        }
        for relation in compared {
            if let Some(row) = unmatched_row(after, before, relation, &pairing.backwards) {
                return Err(format!("it would make this true: {row}"));
            }
            if let Some(row) = unmatched_row(before, after, relation, &pairing.forwards) {
                return Err(format!("this would no longer be true: {row}"));
            }
        }
        Ok(())
    }

    /// Whether a use is in text that an edit added, as opposed to put in the place of a name. It is new, and rightly so.
    fn has_inserted(&self, after: &Analysis, id: Use) -> bool {
        let Some((_, edits)) = after.file_of(id).and_then(|file| self.0.get(&file.source.name)) else { return false };
        let (offset, mut shift) = (i64::from(after.site(id).span.start), 0);
        for edit in edits.values() {
            let start = i64::from(edit.span.start) + shift;
            if edit.span.range().is_empty() && (start..start + growth(edit)).contains(&offset) {
                return true;
            }
            shift += growth(edit);
        }
        false
    }

    fn pair(&self, before: &Analysis, after: &Analysis) -> Pairing {
        // For each file, each edit and how far the edits before it have moved the text.
        let mut shifts: HashMap<&str, Vec<(&Edit, i64)>> = HashMap::new();
        for (file, (_, edits)) in &self.0 {
            let mut total = 0;
            for edit in edits.values() {
                shifts.entry(file).or_default().push((edit, total));
                total += growth(edit);
            }
        }
        let moved = |file: &str, start: u32| {
            let edits = shifts.get(file).map_or(&[][..], Vec::as_slice);
            let shift = match edits[..edits.partition_point(|(edit, _)| edit.span.start <= start)].last() {
                None => 0,
                Some((edit, earlier)) if edit.span.contains(start) => earlier + i64::from(edit.name_offset),
                Some((edit, earlier)) => earlier + growth(edit),
            };
            (i64::from(start) + shift) as u32
        };
        let now: HashMap<Identity, Node> = identities(after, |_, start| start).into_iter().collect();
        let mut pairing = Pairing { forwards: HashMap::new(), backwards: HashMap::new() };
        for (identity, node) in identities(before, moved) {
            if let Some(&same) = now.get(&identity) {
                pairing.forwards.insert(node, same);
                pairing.backwards.insert(same, node);
            }
        }
        pairing
    }
}

fn growth(edit: &Edit) -> i64 {
    edit.text.len() as i64 - edit.span.range().len() as i64
}

fn identities(analysis: &Analysis, moved: impl Fn(&str, u32) -> u32) -> Vec<(Identity, Node)> {
    let mut counts = HashMap::new();
    let mut identities = Vec::new();
    for (node, site) in analysis.nodes() {
        let (file, start) = match analysis.file_of(node) {
            // A scope that starts with the file does so whatever is put there.
            Some(file) if site.span.end == 0 => (file.source.name.clone(), 0),
            Some(file) => (file.source.name.clone(), moved(&file.source.name, site.span.start)),
            None => (analysis.place(node).file, analysis.place(node).byte),
        };
        let kind = analysis.text(site.kind).to_string();
        let count = counts.entry((file.clone(), start, site.node_type, site.kind)).or_insert(0);
        identities.push(((file, start, site.node_type, kind, *count), node));
        *count += 1;
    }
    identities
}

/// Rules that have no `incidental` do not say what a rename may change, so only their answers are compared.
fn compared_relations(analysis: &Analysis) -> Vec<RelationId> {
    if analysis.rules.relation(INCIDENTAL).is_none() {
        return Vec::new();
    }
    let incidental: HashSet<&str> = analysis.rows(INCIDENTAL).map(|(relation,)| analysis.text(relation)).collect();
    let (rules, unasked) = (&analysis.rules, analysis.rules.needing_viewpoint());
    let is_compared = |&id: &RelationId| {
        let relation = &rules.program[id];
        let holds_names =
            relation.columns.iter().any(|column| matches!(column.column_type, ColumnType::Name | ColumnType::Type));
        let Some(slot) = rules.slot(id) else { return false };
        !(relation.rules.is_empty()
            || relation.layer < Layer::Derived
            || holds_names
            || incidental.contains(RELATIONS[slot].0)
            || rules.is_explanatory(id)
            || unasked.contains(&id))
    };
    rules.program.relation_ids().filter(is_compared).collect()
}

/// The errors after, of each rule that then gives more of them.
fn gained_errors(before: &Analysis, after: &Analysis) -> Vec<Diagnostic> {
    let [old, mut new] = [before, after].map(|analysis| {
        let mut errors = analysis.diagnostics();
        errors.retain(|each| each.severity == Severity::Error);
        errors
    });
    let mut gains: HashMap<String, i64> = HashMap::new();
    for (errors, change) in [(&old, -1), (&new, 1)] {
        for error in errors {
            *gains.entry(error.rule.clone()).or_default() += change;
        }
    }
    new.retain(|error| gains[&error.rule] > 0);
    new
}

fn refuse_pinned(analysis: &Analysis, decl: Node) -> Result<(), String> {
    analysis.explainer().tuples(PINNED, decl).first().map_or(Ok(()), |&tuple| Err(describe(analysis, tuple)))
}

fn compare_bindings(
    before: &Analysis,
    after: &Analysis,
    pairing: &Pairing,
    is_inserted: impl Fn(Use) -> bool,
) -> Result<(), String> {
    let (old_explainer, new_explainer) = (before.explainer(), after.explainer());
    let subject = |analysis: &Analysis, id: Use| {
        format!("{} at {}", analysis.words(id).node(id, ""), analysis.words(id).node(id, "place"))
    };
    for id in before.uses() {
        let Some(same) = pairing.forwards.get(&id.into()) else {
            return Err(format!("{} would no longer be a use of a name", subject(before, id)));
        };
        let (old, new) = (before.binding(id), after.binding(Use(same.0)));
        let meant = old.meaning.and_then(|decl| pairing.forwards.get(&decl.into()).copied());
        if old.status != new.status || meant != new.meaning.map(Node::from) {
            let (old, new) = (old_explainer.meaning(&old), new_explainer.meaning(&new));
            return Err(format!("{} is {old}, and would be captured: it would be {new}", subject(before, id)));
        }
    }
    let is_new = |&id: &Use| !pairing.backwards.contains_key(&id.into()) && !is_inserted(id);
    after
        .uses()
        .into_iter()
        .find(is_new)
        .map_or(Ok(()), |id| Err(format!("{} would become a use of a name", subject(after, id))))
}

/// A row that `here` has and `there` lacks, in words. A row about a node that only one side has is no change.
fn unmatched_row(
    here: &Analysis,
    there: &Analysis,
    relation: RelationId,
    same: &HashMap<Node, Node>,
) -> Option<String> {
    let columns = &here.program()[relation].columns;
    let (ours, theirs) = (here.table(relation), there.table(relation));
    'rows: for row in 0..ours.len() {
        let mut key: Vec<Value> = Vec::new();
        for (&value, column) in ours.row(row).iter().zip(columns) {
            key.push(match column.column_type {
                ColumnType::Number => value,
                ColumnType::Kind => there.facts.values.intern(here.text(Name(value))),
                _ => match same.get(&Node(value)) {
                    Some(node) => node.0,
                    None => continue 'rows,
                },
            });
        }
        if theirs.find((1 << columns.len()) - 1, &key).next().is_none() {
            return Some(describe(here, Tuple { relation, row }));
        }
    }
    None
}

/// The sentence of the rule that gives a row.
fn describe(analysis: &Analysis, tuple: Tuple) -> String {
    let (prover, words) = (analysis.prover(), crate::analysis::Words { analysis, focus: None });
    let values: Vec<Option<Value>> = prover.values(tuple).iter().copied().map(Some).collect();
    prover.step(tuple).map_or_else(|| words.tuple(tuple.relation, &values), |inference| words.sentence(&inference))
}

/// Refuses a rename that would part modules which only the linker joins, or join some that it does not.
/// `programs` are all those of the project, each with its declarations that are renamed.
pub fn check_linkage(programs: &[(Analysis, BTreeSet<Decl>)], old: &str, new: &str) -> Result<(), String> {
    let (mut needed, mut is_defined, mut strangers) = (None, false, Vec::new());
    for (analysis, renamed) in programs {
        for (decl, role) in analysis.rows(LINKAGE) {
            let (place, name) = (analysis.place(decl), analysis.name(decl));
            match (renamed.contains(&decl), role == Kind::NEEDS) {
                (true, true) => needed = Some(place),
                (true, false) => is_defined = true,
                (false, true) if name == old || name == new => {
                    strangers.push(format!("{place} declares `{name}` as external"))
                }
                (false, false) if name == new && renamed.is_empty() => {
                    strangers.push(format!("{place} defines `{name}` too"))
                }
                (false, _) => {}
            }
        }
    }
    match (needed, strangers.first()) {
        (Some(place), _) if !is_defined => {
            Err(format!("it is external at {place}, and the module that defines it would not change"))
        }
        (_, Some(stranger)) if is_defined => Err(format!("{stranger}, and the linker matches names")),
        _ => Ok(()),
    }
}
