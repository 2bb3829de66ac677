//! What the explorer's script shows: explanations, proofs, scopes, symbols and diagnostics.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use crate::analysis::{Analysis, Diagnostic, Explainer, Justification, Line, SymbolTable, Told, Words};
use crate::datalog::Tuple;
use crate::datalog::program::Fold;
use crate::facts::relations::*;
use crate::facts::{Decl, Node};
use crate::output::{json, symbols::View};

/// Names and proof steps come in blocks of this many, and the page parses a block only when it needs one.
const BLOCK: u32 = 1024;

/// The steps of every proof on the page. Proofs overlap a great deal, so each step is stored once.
#[derive(Default)]
struct Steps {
    numbers: FxHashMap<Tuple, usize>,
    list: Vec<String>,
}

impl Steps {
    /// Each step is its tuple, its rule or `null`, its sentence, and its premises: a step's number, or a leaf as text.
    fn add(&mut self, explainer: &Explainer, root: Tuple) -> usize {
        let words = Words { analysis: explainer.analysis, focus: None };
        let mut pending = Vec::new();
        let number = self.number(root, &mut pending);
        while let Some((number, tuple)) = pending.pop() {
            let (line, premises) = Line::with_premises(&explainer.prover, tuple);
            let mut premise = |(line, tuple): &(Line, Option<Tuple>)| match (&line.justification, tuple) {
                (Justification::Absent, _) => json!(format!("!{}", words.tuple(line.relation, &line.values))),
                (Justification::Rule(_), Some(tuple)) => json!(self.number(*tuple, &mut pending)),
                (Justification::Folded(Fold::Count, count), _) => {
                    json!(format!("{count} × {}", words.tuple(line.relation, &line.values)))
                }
                _ => json!(words.tuple(line.relation, &line.values)),
            };
            let premises: Vec<Json> = premises.iter().map(&mut premise).collect();
            self.list[number] = json::text(&(
                words.tuple(line.relation, &line.values),
                line.inference().map(|inference| inference.rule.0),
                words.line(&line),
                premises,
            ));
        }
        number
    }

    fn number(&mut self, tuple: Tuple, pending: &mut Vec<(usize, Tuple)>) -> usize {
        *self.numbers.entry(tuple).or_insert_with(|| {
            pending.push((self.list.len(), tuple));
            self.list.push(String::new());
            self.list.len() - 1
        })
    }
}

fn story(steps: &[Told]) -> Vec<(&str, usize)> {
    steps.iter().map(|told| (told.sentence.as_str(), told.rule.0)).collect()
}

/// Each block's element id and its JSON.
pub fn blocks(analysis: &Analysis, diagnostics: &[Diagnostic]) -> Result<Vec<(String, String)>, String> {
    let facts = &analysis.facts;
    let is_shown = |node: Node| analysis.site(node).file == 0;
    let table = SymbolTable::of(analysis);
    let symbol = |decl: Decl| table.symbol_of(decl).map(|symbol| symbol.number - 1);
    let explainer = analysis.explainer();
    let mut steps = Steps::default();
    let mut names: BTreeMap<u32, Json> = BTreeMap::new();
    let mut uses_of = vec![Vec::new(); table.symbols.len()];
    let uses: Vec<_> = analysis.uses().into_iter().filter(|&id| is_shown(id.into())).collect();
    for batch in uses.chunks(BLOCK as usize) {
        let about = analysis.about(batch)?;
        let batch_explainer = about.explainer();
        for &id in batch {
            let (explanation, words) = (batch_explainer.explain(id), analysis.words(id));
            let (declaration, misses) = (explanation.binding.declaration(), &explanation.near_misses);
            declaration.and_then(symbol).into_iter().for_each(|symbol| uses_of[symbol].push(id.0));
            let entry = json!({
                "headline": explanation.headline,
                "story": story(&explanation.steps),
                "searched": explanation.searched.iter().filter_map(|&scope| table.position_of(scope)).collect::<Vec<_>>(),
                "found": declaration.map(|decl| decl.0),
                "symbol": declaration.and_then(symbol),
                "rejected": misses.rejected.iter().map(|(decl, reason)| json!([decl.0, words.node(*decl, ""), reason])).collect::<Vec<_>>(),
                "suggestion": misses.suggestion.map(|each| json!([each.declaration().map(|decl| decl.0), each.describe(words)])),
                "proof": explanation.conclusion.map(|tuple| steps.add(&explainer, tuple)),
            });
            names.insert(id.0, entry);
        }
    }
    for (.., decl) in analysis.rows(DECLARES).filter(|&(.., decl)| is_shown(decl.into())) {
        let words = analysis.words(decl);
        let hidden = analysis
            .rows_of(SHADOWS, decl)
            .map(|(_, hidden)| json!([hidden.0, words.node(hidden, ""), "this declaration hides it"]));
        let (headline, told) = explainer.declaration(decl);
        let proof = explainer.about_declaration(decl).last().map(|&tuple| steps.add(&explainer, tuple));
        names.insert(decl.0, json!({ "headline": headline, "story": story(&told), "symbol": symbol(decl), "rejected": hidden.collect::<Vec<_>>(), "proof": proof }));
    }

    let (view, program, source) = (View { analysis, table: &table }, analysis.program(), &facts.files[0].source);
    let scope = |entry: &crate::analysis::ScopeEntry| {
        let extent = analysis.site(entry.scope).extent;
        let lines = is_shown(entry.scope.into()).then(|| {
            [extent.start, extent.end.saturating_sub(1).max(extent.start)].map(|offset| source.line_of(offset))
        });
        let indent = |[first, _]: [u32; 2]| {
            source
                .slice(source.line(first))
                .chars()
                .take_while(|c| c.is_whitespace())
                .map(|c| if c == '\t' { 4 } else { 1 })
                .sum::<u32>()
        };
        json!({ "title": Words { analysis, focus: None }.node(entry.scope, ""), "depth": entry.depth, "lines": lines, "indent": lines.map(indent), "symbols": entry.symbols })
    };
    let diagnostic = |diagnostic: &Diagnostic| {
        json!({
            "severity": diagnostic.severity,
            "code": diagnostic.code,
            "message": diagnostic.message,
            "place": if diagnostic.labels[0].file == 0 { format!("{}:{}", diagnostic.place.line, diagnostic.place.column) } else { diagnostic.place.to_string() },
            "line": (diagnostic.labels[0].file == 0).then_some(diagnostic.place.line),
            "node": diagnostic.node().map(|node| node.0),
            "story": story(&explainer.reasons(diagnostic)),
        })
    };
    let overview = json!({
        "block": BLOCK,
        "rules": program.rules.iter().map(|rule| [&rule.name, program.text(rule.span)]).collect::<Vec<_>>(),
        "scopes": table.scopes.iter().map(scope).collect::<Vec<_>>(),
        "symbols": table.symbols.iter().zip(uses_of).map(|(symbol, uses)| json!({ "node": symbol.decl.0, "cells": view.cells(symbol), "uses": uses })).collect::<Vec<_>>(),
        "diagnostics": diagnostics.iter().map(diagnostic).collect::<Vec<_>>(),
    });
    let mut name_blocks: BTreeMap<u32, BTreeMap<u32, Json>> = BTreeMap::new();
    names.into_iter().for_each(|(node, entry)| _ = name_blocks.entry(node / BLOCK).or_default().insert(node, entry));
    let name_blocks = name_blocks.iter().map(|(index, block)| (format!("names-{index}"), json::text(block)));
    let step_blocks = steps
        .list
        .chunks(BLOCK as usize)
        .enumerate()
        .map(|(index, block)| (format!("steps-{index}"), format!("[{}]", block.join(","))));
    Ok([("overview".to_string(), json::text(&overview))].into_iter().chain(name_blocks).chain(step_blocks).collect())
}
