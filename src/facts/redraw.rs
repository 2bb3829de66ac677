//! Gives a text to facts that were stored without one, so that they can be shown on a page.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::relations::*;
use super::{Facts, Node, ProgramFile, Site};
use crate::datalog::program::ColumnType;
use crate::source::{Place, SourceFile, Span};

/// Names are drawn at their places only if that takes no more than this many bytes of space.
const MAX_BLANK: u64 = 64 << 20;

impl Facts {
    /// The file that the program started from, if the facts have places.
    pub fn root_path(&self) -> Option<Arc<str>> {
        let first_placed = || self.elsewhere.iter().find(|place| place.line > 0).map(|place| place.file.clone());
        self.dumped.as_ref().map(|dumped| dumped.root.clone()).or_else(first_placed)
    }

    /// The same facts, with the nodes of the root file in a text. That is `original` if it still has every name at its
    /// place. Otherwise it has the names alone: at their places, or else a line to each.
    pub fn with_text(&self, original: Option<Arc<SourceFile>>) -> Facts {
        let root = self.root_path();
        let is_placed = |site: &Site| Some(&self.place_of(site).file) == root.as_ref() && self.place_of(site).line > 0;
        let names: Vec<(Place, &str)> = (self.sites.iter().filter(|site| is_placed(site)))
            .map(|site| (self.place_of(site), self.written_name(site)))
            .collect();
        let has_names = |source: &Arc<SourceFile>| {
            let is_there = |(place, name): &(Place, &str)| {
                source.text[source.offset(place.line, place.column) as usize..].starts_with(name)
            };
            names.iter().all(is_there)
        };
        let mut sites = self.sites.clone();
        let source =
            match root.as_deref().and_then(|root| original.filter(has_names).or_else(|| skeleton(root, &names))) {
                Some(source) => {
                    for site in sites.iter_mut().filter(|site| is_placed(site)) {
                        let place = self.place_of(site);
                        let start = source.offset(place.line, place.column) as usize;
                        let name = self.written_name(site);
                        let span = Span::new(
                            start..start + if source.text[start..].starts_with(name) { name.len() } else { 0 },
                        );
                        *site = Site { file: 0, span, extent: span, ..*site };
                    }
                    source
                }
                None => Arc::new(SourceFile::new("facts", self.outline(&mut sites))),
            };
        self.widen_scopes(&mut sites, source.whole());
        Facts {
            files: vec![ProgramFile { source }],
            values: self.values.clone(),
            forest: None,
            first_site: 0,
            sites,
            elsewhere: self.elsewhere.clone(),
            tables: self.tables.clone(),
            custom: self.custom.clone(),
            dumped: None,
            foreign: self.foreign.clone(),
            has_spare_core: self.has_spare_core,
            is_one_of_many: false,
        }
    }

    /// What the text has at a use or a written declaration; empty for any other node.
    fn written_name(&self, site: &Site) -> &str {
        let is_written =
            matches!(site.node_type, ColumnType::Decl | ColumnType::Use) && site.span.start < site.span.end;
        site.name.filter(|_| is_written).map_or("", |name| self.values.text(name.0))
    }

    /// What is directly in each scope.
    fn contents(&self) -> BTreeMap<Node, Vec<Node>> {
        let mut contents: BTreeMap<Node, Vec<Node>> = BTreeMap::new();
        let inner = self.rows(ENCLOSES).map(|(scope, inner)| (scope, Node::from(inner)));
        let declarations = self.rows(DECLARES).map(|(scope, _, decl)| (scope, decl.into()));
        for (scope, node) in inner.chain(declarations).chain(self.rows(USES).map(|(scope, _, id)| (scope, id.into()))) {
            contents.entry(scope.into()).or_default().push(node);
        }
        contents
    }

    /// The scopes from the outside in, each followed by what is in it, with the depth of each node.
    fn in_preorder(&self) -> Vec<(Node, usize)> {
        let mut contents = self.contents();
        let mut is_inner = vec![false; self.sites.len()];
        for node in contents.values().flatten() {
            is_inner[node.0 as usize] = true;
        }
        let mut pending: Vec<(Node, usize)> =
            contents.keys().rev().filter(|node| !is_inner[node.0 as usize]).map(|&node| (node, 0)).collect();
        let mut order = Vec::new();
        while let Some((node, depth)) = pending.pop() {
            order.push((node, depth));
            let mut inner = contents.remove(&node).unwrap_or_default();
            inner.sort();
            pending.extend(inner.into_iter().rev().map(|inner| (inner, depth + 1)));
        }
        order
    }

    fn outline(&self, sites: &mut [Site]) -> String {
        let mut text = String::new();
        for (node, depth) in self.in_preorder() {
            let given = &self.sites[node.0 as usize];
            let (name, kind) = (self.written_name(given), self.values.text(given.kind.0));
            let line = format!("{}{kind} ", "    ".repeat(depth.min(40)));
            let span = Span::new(text.len() + line.len()..text.len() + line.len() + name.len());
            sites[node.0 as usize] = Site { file: 0, span, extent: span, ..*given };
            text += &format!("{line}{name}{}({})\n", if name.is_empty() { "" } else { " " }, self.place_of(given));
        }
        text
    }

    /// Stored facts do not say where a scope ends, so it is taken to end with the last thing in it.
    fn widen_scopes(&self, sites: &mut [Site], whole: Span) {
        let contents = self.contents();
        for (scope, depth) in self.in_preorder().into_iter().rev() {
            let inner = contents.get(&scope).into_iter().flatten().map(|node| sites[node.0 as usize]);
            let end = inner.filter(|site| site.file == 0).map(|site| site.extent.end).max();
            let site = &mut sites[scope.0 as usize];
            if site.file == 0 && site.node_type == ColumnType::Scope {
                site.extent =
                    if depth == 0 { whole } else { Span { end: site.extent.end.max(end.unwrap_or(0)), ..site.extent } };
            }
        }
    }
}

/// Each name at its line and column, and space between; `None` if the places are too far apart.
fn skeleton(path: &str, names: &[(Place, &str)]) -> Option<Arc<SourceFile>> {
    let sorted: BTreeMap<(u32, u32), &str> = names
        .iter()
        .filter(|(_, name)| !name.is_empty())
        .map(|(place, name)| ((place.line, place.column), *name))
        .collect();
    let (mut text, mut line, mut column) = (String::new(), 1, 1);
    for ((next_line, next_column), name) in sorted {
        if text.len() as u64 + u64::from(next_line - line) + u64::from(next_column) > MAX_BLANK {
            return None;
        }
        if next_line > line {
            text += &"\n".repeat((next_line - line) as usize);
            (line, column) = (next_line, 1);
        }
        if next_column >= column {
            text.extend([&" ".repeat((next_column - column) as usize), name]);
            column = next_column + name.chars().count() as u32;
        }
    }
    Some(Arc::new(SourceFile::new(path, text + "\n")))
}
