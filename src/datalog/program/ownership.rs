//! Decides whose each relation's name is, so that a user's relation never mixes with a built-in by accident.
//!
//! A relation that a user declares is their own, even if a built-in has its name, now or in a later release.
//! The built-in rules go on reading theirs, under its name with a prefix. But ascent wants every relation
//! declared, and printed rules are read back in, so some declarations only restate the built-in one.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::assemble::column_type;
use super::lexer::Token;
use super::parser::{Clause, Declaration, Item};
use super::wording::Wording;
use super::*;

/// `builtin_free` is always the built-in `free`.
pub const BUILT_IN_PREFIX: &str = "builtin_";

/// The relations of release 0.1, which a stored file may declare in order to read them. No name is ever added:
/// a file that declares any other may be older than the built-in, and mean a table of its own facts.
const RESTATABLE: &str = include_str!("restatable.txt");

#[derive(Default)]
pub struct Ownership<'a> {
    /// The names of built-in relations that users have taken, each with the first file that takes it.
    taken: HashMap<&'a str, usize>,
    /// The declarations that only restate a built-in one, by file and name.
    restated: HashSet<(usize, &'a str)>,
    pub warnings: Vec<RuleError>,
}

fn declarations<'i, 'a>(items: &'i [Item<'a>]) -> impl Iterator<Item = &'i Declaration<'a>> {
    items.iter().filter_map(|item| if let Item::Relation(declaration) = item { Some(declaration) } else { None })
}

fn clauses_for<'i, 'a>(items: &'i [Item<'a>], relation: &'i str) -> impl Iterator<Item = &'i Clause<'a>> {
    let clauses = items.iter().filter_map(|item| if let Item::Clause(clause) = item { Some(clause) } else { None });
    clauses.filter(move |clause| clause.heads.iter().any(|head| head.name.text == relation))
}

fn rule_name<'a>(clause: &Clause<'a>) -> Option<&'a str> {
    Wording::of_rule(&clause.comments, clause.span).ok()?.name
}

fn have_same_columns(one: &Declaration, other: &Declaration) -> bool {
    let types = |declaration: &Declaration| -> Vec<Option<ColumnType>> {
        declaration.types.iter().map(|written| column_type(written).ok()).collect()
    };
    types(one) == types(other)
}

fn have_same_comment(one: &Declaration, other: &Declaration) -> bool {
    !one.comments.is_empty()
        && one.comments.iter().map(|line| line.text).eq(other.comments.iter().map(|line| line.text))
}

impl<'a> Ownership<'a> {
    /// `items` has those of each file.
    pub fn of(files: &[RuleFile], items: &[Vec<Item<'a>>]) -> Self {
        let mut ownership = Self::default();
        let (added, base): (Vec<usize>, Vec<usize>) =
            (0..files.len()).partition(|&file| files[file].origin.owns_its_names());
        if files.iter().all(|file| file.origin == Origin::BuiltIn) {
            return ownership;
        }
        let mut built_in: HashMap<&str, &Declaration> = HashMap::new();
        for &file in &base {
            for declaration in declarations(&items[file]) {
                let name = declaration.name.text;
                // A file that stands alone shares the facts with the built-in files that supply them, and nothing else.
                if let Some(original) = built_in.insert(name, declaration)
                    && files[file].origin == Origin::StandAlone
                    && files[original.span.file].origin == Origin::BuiltIn
                {
                    let is_public = !original.marks.is_empty() || have_same_comment(declaration, original);
                    if !is_public || !have_same_columns(declaration, original) {
                        ownership.taken.insert(name, file);
                    }
                }
            }
        }
        for &file in &added {
            // A file that started as a copy of built-in rules still has some of their comments.
            let is_copy = declarations(&items[file])
                .any(|own| built_in.get(own.name.text).is_some_and(|original| have_same_comment(own, original)));
            for declaration in declarations(&items[file]) {
                let name = declaration.name.text;
                let Some(&original) = built_in.get(name) else { continue };
                // No diagnostic of a user's own could be reported.
                if Program::DIAGNOSTICS.contains(&name) {
                    continue;
                }
                let declares_both =
                    declarations(&items[file]).any(|other| other.name.text.strip_prefix(BUILT_IN_PREFIX) == Some(name));
                if have_same_columns(declaration, original) && !declares_both {
                    let is_derived = added.iter().any(|&other| clauses_for(&items[other], name).next().is_some());
                    let built_in_rules: HashSet<&str> =
                        base.iter().flat_map(|&other| clauses_for(&items[other], name)).filter_map(rule_name).collect();
                    let replaces_its_rules =
                        clauses_for(&items[file], name).filter_map(rule_name).any(|rule| built_in_rules.contains(rule));
                    let is_only_read = !is_derived && (is_copy || RESTATABLE.split_whitespace().any(|old| old == name));
                    if is_only_read || (is_copy && replaces_its_rules) || have_same_comment(declaration, original) {
                        ownership.restated.insert((file, name));
                        continue;
                    }
                    ownership.warnings.push(lookalike(declaration, original));
                }
                ownership.taken.entry(name).or_insert(file);
            }
        }
        ownership
    }

    /// The name under which the program knows the relation that a file names. It has the prefix if it means a
    /// built-in whose name has been taken.
    pub fn full_name<'t>(&self, program: &Program, name: Token<'t>) -> Cow<'t, str> {
        let file = name.span.file;
        let is_hidden = self.taken.get(name.text).is_some_and(|&taker| {
            program.origin(name.span) == Origin::BuiltIn || file < taker || self.restated.contains(&(file, name.text))
        });
        if is_hidden { format!("{BUILT_IN_PREFIX}{}", name.text).into() } else { name.text.into() }
    }

    /// As [`Self::full_name`], and records the place if the name is not as it is written.
    pub fn mention<'t>(&self, program: &mut Program, name: Token<'t>) -> Cow<'t, str> {
        let full_name = self.full_name(program, name);
        if full_name != name.text {
            program.hidden_mentions.push(name.span);
        }
        full_name
    }
}

fn lookalike(declaration: &Declaration, original: &Declaration) -> RuleError {
    let name = declaration.name.text;
    RuleError::new(
        format!("this `{name}` is a relation of your own, apart from the built-in `{name}`"),
        declaration.span,
        "the built-in rules do not read this one",
    )
    .label(original.span, "the built-in has the same columns")
    .help("to mean the built-in relation, delete this declaration; otherwise another name is clearer")
}
