//! A classic symbol table, shown as it grows and shrinks.

use std::collections::BTreeSet;

use serde_json::json;

use super::{Style, json, say};
use crate::analysis::reference::{self, Arrival, Event, Key, ListOfTables, SymbolTable, TableOfLists, first_of};
use crate::analysis::{Analysis, Words};
use crate::facts::{Decl, Node};

/// Of a larger structure, only this many rows, and entries in a row, are drawn: the latest.
const SHOWN: usize = 16;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Structure {
    /// A hash table for each open scope
    ListOfTables,
    /// One hash table, with a stack of declarations for each name, and a scope counter
    TableOfLists,
}

pub trait Drawing {
    fn rows(&self, words: Words) -> Vec<String>;

    /// The scope counter, if it works by one.
    fn scope_counter(&self) -> Option<usize> {
        None
    }
}

fn label(key: &Key) -> String {
    if key.namespace == "value" { key.name.clone() } else { format!("{} ({})", key.name, key.namespace) }
}

fn place(words: Words, declarations: &[Decl]) -> String {
    let decl = first_of(declarations);
    if words.analysis.is_written(decl) { words.node(decl, "place") } else { "implicit".into() }
}

/// The first few of `count` entries. The rest are never looked at, or a trace would cost the square of its program.
fn abridged(entries: impl Iterator<Item = String>, count: usize) -> Vec<String> {
    let mut shown: Vec<String> = entries.take(SHOWN).collect();
    if count > shown.len() {
        shown.push(format!("… {} more", count - shown.len()));
    }
    shown
}

impl Drawing for ListOfTables {
    fn rows(&self, words: Words) -> Vec<String> {
        let rows = self.tables.iter().rev().map(|(scope, table)| {
            let latest =
                table.iter().rev().map(|(key, declarations)| format!("{} {}", label(key), place(words, declarations)));
            let mut entries = abridged(latest, table.len());
            entries.reverse();
            format!("{}: {{{}}}", words.node(*scope, ""), entries.join(", "))
        });
        abridged(rows, self.tables.len())
    }
}

impl Drawing for TableOfLists {
    fn rows(&self, words: Words) -> Vec<String> {
        let mut keys = BTreeSet::new();
        for key in self.open.iter().rev().flat_map(|(_, keys)| keys.iter().rev()) {
            if keys.insert(key) && keys.len() == SHOWN {
                break;
            }
        }
        let row = |key: &Key| {
            let list = &self.lists[key];
            let entries =
                list.iter().rev().map(|(number, declarations)| format!("{} [{number}]", place(words, declarations)));
            format!("{}: {}", label(key), abridged(entries, list.len()).join(" -> "))
        };
        abridged(keys.into_iter().map(row), self.lists.len())
    }

    fn scope_counter(&self) -> Option<usize> {
        Some(self.counter())
    }
}

fn describe(words: Words, event: Event) -> (&'static str, Node, Option<Decl>, String) {
    match event {
        Event::Enter { scope, heir } => {
            let why = heir.map(|heir| format!(", since {} inherits from it", words.node(heir, "")));
            ("enter", scope.into(), None, words.node(scope, "") + &why.unwrap_or_default())
        }
        Event::Leave(scope) => ("leave", scope.into(), None, words.node(scope, "")),
        Event::Declare { decl, arrival } => {
            let (action, how) = match arrival {
                Arrival::Given | Arrival::InPlace => ("declare", ""),
                Arrival::Ahead => ("hoist", ", so that it can be used anywhere in this scope"),
                Arrival::AheadWithBody => ("hoist", ", with its body"),
                Arrival::AheadUndefined => ("hoist", ", without its value"),
                Arrival::AheadWithoutValue => ("hoist", ", which cannot be used until its declaration has run"),
            };
            (action, decl.into(), None, format!("{}{how}", words.node(decl, "")))
        }
        Event::Duplicate { decl, earlier } => (
            "duplicate",
            decl.into(),
            Some(earlier),
            format!("{} repeats {}", words.node(decl, ""), words.node(earlier, "")),
        ),
        Event::Use { id, found } => {
            let outcome = found.map_or("is not in the table".into(), |decl| format!("is {}", words.node(decl, "")));
            ("use", id.into(), found, format!("{} at {} {outcome}", words.node(id, ""), words.node(id, "place")))
        }
    }
}

pub fn render(analysis: &Analysis, structure: Structure, as_json: bool, style: Style) -> String {
    match structure {
        Structure::ListOfTables => watch(analysis, ListOfTables::default(), as_json, style),
        Structure::TableOfLists => watch(analysis, TableOfLists::default(), as_json, style),
    }
}

fn watch<Table: SymbolTable + Drawing>(analysis: &Analysis, table: Table, as_json: bool, style: Style) -> String {
    let words = Words { analysis, focus: None };
    let mut text = String::new();
    reference::run(analysis, table, |event, table| {
        let (action, node, other, sentence) = describe(words, event);
        if as_json {
            let mut object = json!(analysis.place(node));
            (object["event"], object["name"], object["id"]) =
                (action.into(), analysis.name(node).into(), node.0.into());
            object["declaration"] =
                json!(other.map(|decl| json::cell(analysis, decl.0, crate::datalog::program::ColumnType::Decl)));
            if let Some(counter) = table.scope_counter() {
                object["counter"] = counter.into();
            }
            return text.push_str(&json::line(&object));
        }
        let counting = match (event, table.scope_counter()) {
            (Event::Enter { .. }, Some(counter)) => format!("; the scope counter goes up to {counter}"),
            (Event::Leave(_), Some(counter)) => {
                format!("; entries marked [{}] are popped, and the scope counter goes down to {counter}", counter + 1)
            }
            _ => String::new(),
        };
        say!(text, "{} {sentence}{counting}", style.bold(&format!("{action:9}")));
        if !matches!(event, Event::Use { .. } | Event::Duplicate { .. }) {
            table.rows(words).iter().for_each(|row| say!(text, "{}", style.dim(&format!("          | {row}"))));
        }
    });
    text
}
