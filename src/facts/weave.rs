//! Adds the syntax to facts that a walk recorded, so that a scope, declaration or use is the node where it is written.
//!
//! The recorded nodes keep their order, since rules compare them, and the other nodes of the tree go in between.

use std::sync::Arc;

use super::forest::{Forest, Trees};
use super::relations::*;
use super::{Facts, Site};
use crate::datalog::program::ColumnType;
use crate::datalog::{Table, Texts, Value, Values};
use crate::syntax::{Entry, Symbol, WholeGrammar, WholeTree};

impl Facts {
    /// `tree` is that of the root file. No id is still good afterwards.
    pub fn woven(&self, grammar: Arc<WholeGrammar>, tree: WholeTree) -> Facts {
        let entries = tree.entries;
        let positions = self.match_sites(&grammar, &entries);
        let mut is_taken = vec![false; entries.len()];
        for &position in positions.iter().flatten() {
            is_taken[position] = true;
        }
        // For each new id, the recorded node or else the position that it is.
        let mut order: Vec<Result<usize, usize>> = Vec::new();
        let (mut ids, mut numbers, mut next) = (vec![0; entries.len()], Vec::new(), 0);
        for recorded in (0..self.sites.len()).map(Some).chain([None]) {
            let comes_first = |next: usize| match recorded.map(|index| (positions[index], &self.sites[index])) {
                Some((Some(position), _)) => next < position,
                Some((None, site)) => site.file != 0 || entries[next].span.start < site.span.start,
                None => true,
            };
            while next < entries.len() && comes_first(next) {
                if !is_taken[next] {
                    ids[next] = order.len() as Value;
                    order.push(Err(next));
                }
                next += 1;
            }
            let Some(index) = recorded else { break };
            if let Some(position) = positions[index] {
                ids[position] = order.len() as Value;
            }
            numbers.push(order.len() as Value);
            order.push(Ok(index));
        }
        let mut tables = self.renumbered_tables(&numbers);
        let is_damaged = |(entry, _): &(&Entry<_, _>, &Value)| tree.damage.covers(entry.span.start);
        let damaged: Vec<Value> = entries.iter().zip(&ids).filter(is_damaged).map(|(_, &id)| id).collect();
        tables[SYNTAX_DAMAGED.slot] = Some(Arc::new(Table::of_facts(1, damaged)));
        let mut texts = Texts::over(self.values.given.clone());
        let file = vec![ids[0], texts.intern(&self.files[0].source.name), tree.errors.len() as Value];
        tables[SYNTAX_FILE.slot] = Some(Arc::new(Table::of_facts(3, file)));
        let forest = Forest::new(grammar, Trees::one(entries), Some(ids), &self.files, &mut texts);
        let site = |&origin: &Result<usize, usize>| origin.map_or_else(|at| forest.site(at), |index| self.sites[index]);
        let sites: Vec<Site> = order.iter().map(site).collect();
        Facts {
            files: self.files.clone(),
            values: Arc::new(Values::new(Arc::new(texts), sites.len() as Value)),
            forest: Some(forest),
            first_site: 0,
            sites,
            elsewhere: self.elsewhere.clone(),
            tables,
            custom: Vec::new(),
            dumped: None,
            has_spare_core: self.has_spare_core,
            weave: None,
        }
    }

    /// For each recorded node, the position of the syntax node that it is. No two share one.
    fn match_sites(&self, grammar: &WholeGrammar, entries: &[Entry<Symbol, Symbol>]) -> Vec<Option<usize>> {
        let named = (1..entries.len()).filter(|&position| !grammar.is_token(entries[position].kind));
        let mut by_end: Vec<(u32, usize)> = named.map(|position| (entries[position].span.end, position)).collect();
        by_end.sort_unstable();
        let innermost = |span: crate::source::Span| {
            let same_end = &by_end[by_end.partition_point(|&(end, _)| end < span.end)..];
            let covers = |&(end, at): &(u32, usize)| end == span.end && entries[at].span.start <= span.start;
            Some(same_end[..same_end.partition_point(covers)].last()?.1)
        };
        let (mut positions, mut is_taken) = (vec![None; self.sites.len()], vec![false; entries.len()]);
        positions[0] = Some(0);
        // Where two scopes are written as one construct, it is the inner one.
        let scopes = (1..self.sites.len()).rev().filter(|&index| self.sites[index].node_type == ColumnType::Scope);
        let is_name = |&index: &usize| matches!(self.sites[index].node_type, ColumnType::Decl | ColumnType::Use);
        for index in (1..self.sites.len()).filter(is_name).chain(scopes) {
            let site = &self.sites[index];
            let span = if site.node_type == ColumnType::Scope { site.extent } else { site.span };
            if site.file == 0
                && span.start < span.end
                && let Some(position) = innermost(span)
                && !std::mem::replace(&mut is_taken[position], true)
            {
                positions[index] = Some(position);
            }
        }
        positions
    }

    fn renumbered_tables(&self, numbers: &[Value]) -> Vec<Option<Arc<Table>>> {
        let mut tables = Vec::new();
        for (table, (_, columns)) in self.tables.iter().zip(RELATIONS) {
            tables.push(table.as_ref().map(|table| {
                let mut cells = table.cells().to_vec();
                super::renumber(&mut cells, columns, numbers);
                Arc::new(Table::of_facts(columns.len(), cells))
            }));
        }
        tables
    }
}
