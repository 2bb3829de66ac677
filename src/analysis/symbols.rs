//! The static symbol table, which keeps every scope and symbol.

use rustc_hash::FxHashMap;

use super::{Analysis, Goals};
use crate::datalog::program::ColumnType;
use crate::facts::relations::*;
use crate::facts::{Decl, Node, Scope, Site};

#[derive(Clone, Debug)]
pub struct Symbol {
    /// From 1, in the order of the text.
    pub number: usize,
    /// Its definition, or else its first declaration.
    pub decl: Decl,
    /// Every declaration of it, in order.
    pub declarations: Vec<Decl>,
    pub scope: Scope,
    pub uses: usize,
    pub shadows: Option<Decl>,
    /// What it illegally repeats.
    pub repeats: Option<Decl>,
}

#[derive(Clone, Debug)]
pub struct ScopeEntry {
    pub scope: Scope,
    /// A position in [`SymbolTable::scopes`].
    pub parent: Option<usize>,
    pub depth: usize,
    /// Positions in [`SymbolTable::symbols`].
    pub symbols: Vec<usize>,
}

pub struct SymbolTable {
    /// In preorder.
    pub scopes: Vec<ScopeEntry>,
    pub symbols: Vec<Symbol>,
    positions: FxHashMap<Decl, usize>,
    scope_positions: FxHashMap<Scope, usize>,
}

impl SymbolTable {
    pub fn of(analysis: &Analysis) -> Self {
        let mut table = Self {
            scopes: Vec::new(),
            symbols: Vec::new(),
            positions: FxHashMap::default(),
            scope_positions: FxHashMap::default(),
        };
        table.add_scopes(analysis);
        let mut declarations: Vec<(Decl, Scope)> =
            analysis.rows(DECLARES).map(|(scope, _, decl)| (decl, scope)).collect();
        declarations.sort();
        for (decl, written_in) in declarations {
            if let Some(&position) = analysis
                .rows_of(JOINS, decl)
                .map(|(_, first)| first)
                .min()
                .and_then(|first| table.positions.get(&first))
            {
                table.symbols[position].declarations.push(decl);
                table.positions.insert(decl, position);
                continue;
            }
            // A symbol is listed in the outermost scope that binds it, which is not always where it is written.
            let is_listed = |scope: &Scope| table.scope_positions.contains_key(scope);
            let binding = analysis.rows_with(BINDS, 3, decl).map(|(scope, ..)| scope).filter(is_listed).min();
            let opened = analysis.rows_of(OPENS, decl).map(|(_, scope)| scope).next();
            let Some(scope) = binding.or(Some(written_in).filter(is_listed)).or(opened.filter(is_listed)) else {
                continue;
            };
            table.positions.insert(decl, table.symbols.len());
            table.scopes[table.scope_positions[&scope]].symbols.push(table.symbols.len());
            table.symbols.push(Symbol {
                number: table.symbols.len() + 1,
                decl: analysis.rows_of(DEFINED_BY, decl).map(|(_, definition)| definition).min().unwrap_or(decl),
                declarations: vec![decl],
                scope,
                uses: 0,
                shadows: analysis.rows_of(SHADOWS, decl).map(|(_, hidden)| hidden).max(),
                repeats: analysis.rows_of(DUPLICATE, decl).map(|(_, earliest)| earliest).min(),
            });
        }
        for position in analysis.rows(RESOLVES).filter_map(|(_, decl)| table.positions.get(&decl)) {
            table.symbols[*position].uses += 1;
        }
        table
    }

    /// A scope that covers no text, such as that of a language's predefined names, is left out.
    fn add_scopes(&mut self, analysis: &Analysis) {
        let sorted = |scopes: &mut dyn Iterator<Item = Scope>| {
            let mut scopes: Vec<Scope> = scopes.collect();
            scopes.sort_by_key(|&scope| std::cmp::Reverse(scope));
            scopes
        };
        let mut roots = analysis
            .rows(SCOPE_KIND)
            .map(|(scope, _)| scope)
            .filter(|&scope| analysis.rows_with(ENCLOSES, 1, scope).next().is_none());
        let mut pending: Vec<(Scope, Option<usize>)> =
            sorted(&mut roots).into_iter().map(|scope| (scope, None)).collect();
        while let Some((scope, mut parent)) = pending.pop() {
            let mut inner = analysis.rows_of(ENCLOSES, scope).map(|(_, inner)| inner).peekable();
            if !analysis.facts.site(scope).extent.range().is_empty()
                || inner.peek().is_none()
                || analysis.facts.site(scope).file == Site::ELSEWHERE
            {
                self.scope_positions.insert(scope, self.scopes.len());
                self.scopes.push(ScopeEntry {
                    scope,
                    parent,
                    depth: parent.map_or(0, |parent| self.scopes[parent].depth + 1),
                    symbols: Vec::new(),
                });
                parent = Some(self.scopes.len() - 1);
            }
            pending.extend(sorted(&mut inner).into_iter().map(|inner| (inner, parent)));
        }
    }

    pub fn symbol_of(&self, decl: Decl) -> Option<&Symbol> {
        Some(&self.symbols[*self.positions.get(&decl)?])
    }

    pub fn position_of(&self, scope: Scope) -> Option<usize> {
        self.scope_positions.get(&scope).copied()
    }
}

impl Analysis {
    /// The declaration that a name is, or means.
    pub fn meaning_of(&self, name: Node) -> Option<Decl> {
        match self.facts.site(name).node_type {
            ColumnType::Decl => Some(Decl(name.0)),
            _ => self.binding(crate::facts::Use(name.0)).declaration(),
        }
    }

    /// The innermost scope at an offset in the root file.
    pub fn scope_at(&self, offset: u32) -> Option<Scope> {
        let end = self.facts.files.first()?.source.whole().end;
        let is_around = |site: &Site| {
            site.extent.contains(offset) || (offset == end && site.extent == self.facts.files[0].source.whole())
        };
        self.facts
            .nodes()
            .rev()
            .find(|(_, site)| site.node_type == ColumnType::Scope && site.file == 0 && is_around(site))
            .map(|(node, _)| Scope(node.0))
    }

    /// What a name written at an offset in the root file could mean, by the rules in force.
    pub fn visible_at(&self, offset: u32) -> Result<Vec<Decl>, String> {
        let Some(scope) = self.scope_at(offset) else { return Ok(Vec::new()) };
        // The nodes of an imported file come before the next node of the root file.
        let is_after = |(_, site): &(Node, &Site)| site.file == 0 && site.span.start > offset;
        let next = self.facts.nodes().skip(scope.0 as usize + 1).find(is_after).or(self
            .facts
            .nodes()
            .next_back()
            .map(|(last, site)| (Node(last.0 + 1), site)));
        let mut analysis = self.clone();
        analysis.pose(VIEWPOINT, next.map(|(next, _)| (scope, Node(next.0 - 1))));
        analysis.derive(&Goals::of(&[VISIBLE.name]))?;
        let mut visible: Vec<Decl> = analysis.rows(VISIBLE).map(|(decl,)| decl).collect();
        visible.sort();
        Ok(visible)
    }
}
