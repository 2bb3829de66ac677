//! A classic symbol table, shown as it grows and shrinks.

use serde_json::json;

use super::{Style, json, say};
use crate::analysis::reference::{self, Event, Key, ListOfTables, SymbolTable, TableOfLists};
use crate::analysis::{Analysis, Words};
use crate::facts::{Decl, Node};

/// Of a larger structure, only this many rows, and entries in a row, are drawn.
const SHOWN: usize = 16;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Structure {
    /// A hash table for each open scope
    ListOfTables,
    /// One hash table, with a stack of declarations for each name
    TableOfLists,
}

pub trait Drawing {
    fn rows(&self, words: Words) -> Vec<String>;
}

fn label(key: &Key) -> String {
    if key.namespace == "value" { key.name.clone() } else { format!("{} ({})", key.name, key.namespace) }
}

fn place(words: Words, decl: Decl) -> String {
    if words.analysis.is_written(decl) { words.node(decl, "place") } else { "implicit".into() }
}

fn abridged(entries: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let left_out = entries.len().checked_sub(SHOWN).filter(|&count| count > 0).map(|count| format!("… {count} more"));
    entries.take(SHOWN).chain(left_out).collect()
}

impl Drawing for ListOfTables {
    fn rows(&self, words: Words) -> Vec<String> {
        abridged(self.tables.iter().rev().map(|(scope, table)| {
            let mut entries: Vec<(&Key, Decl)> =
                table.iter().map(|(key, declarations)| (key, declarations[0])).collect();
            entries.sort_by_key(|(_, decl)| *decl);
            let entries = abridged(entries.iter().map(|(key, decl)| format!("{} {}", label(key), place(words, *decl))));
            format!("{}: {{{}}}", words.node(*scope, ""), entries.join(", "))
        }))
    }
}

impl Drawing for TableOfLists {
    fn rows(&self, words: Words) -> Vec<String> {
        let mut keys: Vec<&Key> = self.lists.keys().collect();
        keys.sort();
        let list = |key: &Key| {
            abridged(self.lists[key].iter().rev().map(|(_, declarations)| place(words, declarations[0]))).join(" -> ")
        };
        abridged(keys.into_iter().map(|key| format!("{}: {}", label(key), list(key))))
    }
}

fn describe(words: Words, event: Event) -> (&'static str, Node, Option<Decl>, String) {
    match event {
        Event::Enter(scope) => ("enter", scope.into(), None, words.node(scope, "")),
        Event::Leave(scope) => ("leave", scope.into(), None, words.node(scope, "")),
        Event::Declare { decl, is_hoisted } => {
            (if is_hoisted { "hoist" } else { "declare" }, decl.into(), None, words.node(decl, ""))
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
            return text.push_str(&json::line(&object));
        }
        say!(text, "{} {sentence}", style.bold(&format!("{action:9}")));
        if !matches!(event, Event::Use { .. } | Event::Duplicate { .. }) {
            table.rows(words).iter().for_each(|row| say!(text, "{}", style.dim(&format!("          | {row}"))));
        }
    });
    text
}
