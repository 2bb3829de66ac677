//! The symbol table as a tree, as JSON, as a graph, and written into the program.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::{Style, json, say};
use crate::analysis::{Analysis, Binding, Symbol, SymbolTable, Words, counted};
use crate::datalog::program::ColumnType;
use crate::facts::relations::*;
use crate::facts::{Decl, Node, Use};

/// Deeper scopes are not indented further.
const MAX_INDENT: usize = 40;

pub struct View<'a> {
    pub analysis: &'a Analysis,
    pub table: &'a SymbolTable,
}

impl View<'_> {
    fn words(&self) -> Words<'_> {
        Words { analysis: self.analysis, focus: None }
    }

    fn modifiers(&self, symbol: &Symbol) -> Vec<&str> {
        let mut modifiers: Vec<&str> = symbol
            .declarations
            .iter()
            .flat_map(|&decl| self.analysis.rows_of(MODIFIER, decl))
            .map(|(_, kind)| self.analysis.text(kind))
            .collect();
        modifiers.sort_unstable();
        modifiers.dedup();
        // The body of a public routine stands in the private part.
        let is_public = modifiers.contains(&"public");
        modifiers.retain(|&modifier| !(is_public && modifier == "private"));
        modifiers
    }

    /// Its name and number, its kind and type, its place, and what else is known of it.
    pub fn cells(&self, symbol: &Symbol) -> [String; 4] {
        let words = self.words();
        let numbered = |decl: Decl| {
            format!("{}#{}", self.analysis.name(decl), self.table.symbol_of(decl).map_or(0, |other| other.number))
        };
        let mut kind = self
            .modifiers(symbol)
            .into_iter()
            .chain([self.analysis.noun(self.analysis.site(symbol.decl).kind)])
            .collect::<Vec<_>>()
            .join(" ")
            .replace('`', "");
        kind.extend(self.analysis.detail(symbol.decl).map(|detail| format!(": {detail}")));
        let mut notes = counted(symbol.uses, "use");
        let others: Vec<String> = symbol
            .declarations
            .iter()
            .filter(|&&decl| decl != symbol.decl)
            .take(8)
            .map(|&decl| words.node(decl, "place"))
            .collect();
        notes.extend((!others.is_empty()).then(|| format!("; also declared at {}", others.join(", "))));
        notes.extend(symbol.shadows.map(|hidden| format!("; shadows {}", numbered(hidden))));
        notes.extend(symbol.repeats.map(|earliest| format!("; repeats {}", numbered(earliest))));
        [numbered(symbol.decl), kind, words.node(symbol.decl, "place"), notes]
    }

    fn write_rows(text: &mut String, indent: &str, rows: Vec<[String; 4]>, style: Style) {
        let [name_width, kind_width, place_width] = [0, 1, 2].map(|column| {
            rows.iter().map(|row| row[column].chars().count()).filter(|&width| width <= 50).max().unwrap_or(0)
        });
        for [name, kind, place, notes] in rows {
            say!(
                text,
                "{indent}  {}  {kind:kind_width$}  {place:place_width$}  {}",
                style.bold(&format!("{name:name_width$}")),
                style.dim(&notes)
            );
        }
    }

    pub fn tree(&self, style: Style) -> String {
        let mut text = String::new();
        for entry in &self.table.scopes {
            let indent = "  ".repeat(entry.depth.min(MAX_INDENT));
            say!(text, "{indent}{}", self.words().node(entry.scope, ""));
            let rows = entry.symbols.iter().map(|&position| self.cells(&self.table.symbols[position])).collect();
            Self::write_rows(&mut text, &indent, rows, style);
        }
        text
    }

    fn symbol_json(&self, symbol: &Symbol) -> Json {
        let analysis = self.analysis;
        let other = |decl: Option<Decl>| decl.map(|decl| analysis.place(decl));
        let mut object = json!({
            "number": symbol.number,
            "name": analysis.name(symbol.decl),
            "kind": analysis.text(analysis.site(symbol.decl).kind),
            "namespace": analysis.namespace(symbol.decl),
            "type": analysis.detail(symbol.decl),
            "modifiers": self.modifiers(symbol),
            "scope": self.table.position_of(symbol.scope),
            "uses": symbol.uses,
            "shadows": other(symbol.shadows),
            "repeats": other(symbol.repeats),
            "declarations": symbol.declarations.iter().map(|&decl| analysis.place(decl)).collect::<Vec<_>>(),
        });
        let attributes: BTreeMap<&str, &str> = analysis
            .rows_of(ATTRIBUTE, symbol.decl)
            .map(|(_, key, value)| (analysis.text(key), analysis.text(value)))
            .collect();
        for (key, value) in attributes {
            object[key.replace('-', "_")] = value.parse::<u32>().map_or(value.into(), Json::from);
        }
        json::placed(object, &analysis.place(symbol.decl))
    }

    /// A line for each scope, with its symbols.
    pub fn json_lines(&self) -> String {
        let analysis = self.analysis;
        let line = |(position, entry): (usize, &crate::analysis::ScopeEntry)| {
            let object = json!({
                "scope": position,
                "parent": entry.parent,
                "kind": self.analysis.text(analysis.site(entry.scope).kind),
                "name": Some(analysis.name(entry.scope)).filter(|name| !name.is_empty()),
                "symbols": entry.symbols.iter().map(|&position| self.symbol_json(&self.table.symbols[position])).collect::<Vec<_>>(),
            });
            json::line(&json::placed(object, &analysis.place(entry.scope)))
        };
        self.table.scopes.iter().enumerate().map(line).collect()
    }

    /// A symbol, and its overloads.
    fn with_overloads(&self, decl: Decl) -> Vec<&Symbol> {
        let overloads = self.analysis.rows_of(OVERLOAD, decl).map(|(_, other)| other).filter(|&other| other != decl);
        overloads.chain([decl]).filter_map(|each| self.table.symbol_of(each)).collect()
    }

    /// What a symbol hides, and what that hides in turn.
    fn hidden_by(&self, symbol: &Symbol) -> Vec<&Symbol> {
        let mut hidden: Vec<&Symbol> = Vec::new();
        let mut next = symbol.shadows;
        while let Some(decl) = next.filter(|_| hidden.len() < self.table.symbols.len()) {
            hidden.extend(self.with_overloads(decl));
            next = self.table.symbol_of(decl).and_then(|outer| outer.shadows);
        }
        hidden
    }

    /// The symbols in view, by scope from the inside out, and among them those that they hide.
    pub fn visible(&self, visible: &[Decl], as_json: bool, style: Style) -> String {
        // Each with the symbol that hides it, if any does.
        let mut by_scope: BTreeMap<_, BTreeMap<usize, (&Symbol, Option<&Symbol>)>> = BTreeMap::new();
        for symbol in visible.iter().flat_map(|&decl| self.with_overloads(decl)) {
            by_scope.entry(Reverse(symbol.scope)).or_default().insert(symbol.number, (symbol, None));
            for hidden in self.hidden_by(symbol).into_iter().filter(|_| !as_json) {
                by_scope
                    .entry(Reverse(hidden.scope))
                    .or_default()
                    .entry(hidden.number)
                    .or_insert((hidden, Some(symbol)));
            }
        }
        let mut text = String::new();
        for (Reverse(scope), symbols) in by_scope {
            let mut rows = Vec::new();
            for (symbol, hider) in symbols.into_values() {
                if as_json {
                    let mut object = self.symbol_json(symbol);
                    object["hides"] =
                        self.hidden_by(symbol).into_iter().map(|hidden| self.symbol_json(hidden)).collect();
                    text += &json::line(&object);
                    continue;
                }
                let [name, kind, place, notes] = self.cells(symbol);
                rows.push(match hider {
                    Some(hider) => {
                        [format!("({name})"), kind, place, format!("hidden here by {}", self.cells(hider)[0])]
                    }
                    None => [name, kind, place, notes],
                });
            }
            if !as_json {
                say!(text, "{}", self.words().node(scope, ""));
                Self::write_rows(&mut text, "", rows, style);
            }
        }
        text
    }

    /// The root file, with `#` and its symbol's number after each name, or `#?` after one that is missing.
    pub fn annotated(&self) -> String {
        let facts = &self.analysis.facts;
        let Some(file) = facts.files.first() else { return String::new() };
        let number = |decl: Decl| self.table.symbol_of(decl).map(|symbol| symbol.number.to_string());
        let mark = |node: Node, node_type: ColumnType| match node_type {
            ColumnType::Decl => number(Decl(node.0)),
            ColumnType::Use if self.analysis.binding(Use(node.0)).status == Binding::MISSING => Some("?".into()),
            ColumnType::Use => number(self.analysis.meaning_of(node)?),
            _ => None,
        };
        let mut marks: BTreeMap<u32, String> = self
            .analysis
            .nodes()
            .into_iter()
            .filter(|(_, site)| site.file == 0)
            .filter_map(|(node, site)| Some((site.span.end, mark(node, site.node_type)?)))
            .collect();
        marks.extend(
            self.analysis.rows(REPEATED_AT).filter_map(|(id, again)| {
                Some((self.analysis.site(again).span.end, mark(id.into(), ColumnType::Use)?))
            }),
        );
        let (mut text, mut copied) = (String::new(), 0);
        for (end, mark) in marks {
            text.extend([&file.source.text[std::mem::replace(&mut copied, end as usize)..end as usize], "#", &mark]);
        }
        text + &file.source.text[copied..]
    }

    /// The scope graph, for Graphviz.
    pub fn dot(&self) -> String {
        let (analysis, words) = (self.analysis, self.words());
        let quoted = |text: &str| {
            format!(
                "\"{}\"",
                text.replace('`', "")
                    .replace('\\', "\\\\")
                    .replace('"', "\\\"")
                    .replace('&', "&amp;")
                    .replace('\n', "\\n")
            )
        };
        let mut text = String::from(
            "digraph scopes {\n  rankdir=BT;\n  node [fontname=Helvetica, fontsize=11];\n  edge [arrowsize=0.7];\n",
        );
        for entry in &self.table.scopes {
            let scope = entry.scope.0;
            say!(
                text,
                "  n{scope} [label={}, shape=ellipse, style=filled, fillcolor=\"#e8eef7\"];",
                quoted(&words.node(entry.scope, ""))
            );
            entry.parent.iter().for_each(|&parent| {
                say!(text, "  n{scope} -> n{} [penwidth=2, weight=4];", self.table.scopes[parent].scope.0)
            });
            for symbol in entry.symbols.iter().map(|&position| &self.table.symbols[position]) {
                let [name, kind, place, _] = self.cells(symbol);
                say!(text, "  n{} [label={}, shape=box];", symbol.decl.0, quoted(&format!("{name}\n{kind}, {place}")));
                say!(text, "  n{scope} -> n{} [arrowhead=box];", symbol.decl.0);
            }
        }
        analysis
            .rows(INHERITS)
            .for_each(|(scope, base)| say!(text, "  n{} -> n{} [penwidth=2, arrowhead=empty];", scope.0, base.0));
        for id in analysis.uses() {
            let binding = analysis.binding(id);
            let colour = if binding.status == Binding::MISSING { "#c62828" } else { "#1565c0" };
            say!(
                text,
                "  n{} [label={}, shape=plain, fontcolor=\"{colour}\"];",
                id.0,
                quoted(&format!("{}\n{}", analysis.name(id), words.node(id, "place")))
            );
            analysis
                .rows_with(USES, 2, id)
                .for_each(|(scope, ..)| say!(text, "  n{} -> n{} [color=gray];", id.0, scope.0));
            if let Some(symbol) = binding.declaration().and_then(|decl| self.table.symbol_of(decl)) {
                say!(text, "  n{} -> n{} [color=\"{colour}\", style=dashed, constraint=false];", id.0, symbol.decl.0);
            }
        }
        text + "}\n"
    }
}
