//! The static symbol table, which keeps every scope and symbol.

use rustc_hash::FxHashMap;

use super::{Analysis, Goals};
use crate::datalog::program::ColumnType;
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Node, Scope, Site, Use};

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
        declarations.dedup_by_key(|(decl, _)| *decl);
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
            let binding = analysis
                .rows_with(BINDS, 3, decl)
                .map(|(scope, ..)| scope)
                .filter(is_listed)
                .filter(|&scope| !analysis.borrows(scope, decl))
                .min_by_key(|&scope| analysis.order(scope));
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
            scopes.sort_by_key(|&scope| std::cmp::Reverse(analysis.order(scope)));
            scopes.dedup();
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
            if !analysis.site(scope).extent.range().is_empty()
                || inner.peek().is_none()
                || analysis.site(scope).file == Site::ELSEWHERE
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
        match self.site(name).node_type {
            ColumnType::Decl => Some(Decl(name.0)),
            _ => self.binding(Use(name.0)).declaration(),
        }
    }

    /// The innermost scope at an offset in the root file.
    pub fn scope_at(&self, offset: u32) -> Option<Scope> {
        let whole = self.facts.files.first()?.source.whole();
        let mut innermost = None;
        for (scope, _) in self.rows(SCOPE_KIND) {
            let Site { file, extent, .. } = self.site(scope);
            if file == 0 && (extent.contains(offset) || (offset == whole.end && extent == whole)) {
                innermost = innermost.max(Some((extent.start, self.order(scope), scope)));
            }
        }
        let around = innermost.map(|(.., scope)| scope);
        if self.rules.relation(SCOPE_AT).is_none() {
            return around;
        }
        self.given_scope(offset, around).or(around)
    }

    /// The scope that the rules hand down to the text at an offset, if it is not plainly `around`. They may put a
    /// part of a construct outside its scope, or the text after a declaration inside one.
    fn given_scope(&self, offset: u32, around: Option<Scope>) -> Option<Scope> {
        let (forest, node) = (self.facts.forest.as_ref()?, self.node_before(offset)?);
        let (site, entry) = (self.facts.given_site(node), forest.entries()[node.0 as usize]);
        let is_named = !forest.grammar.is_token(entry.kind) && !forest.grammar.is_extra(entry.field);
        if is_named && site.span.contains(offset) && site.name.is_some() {
            return Some(self.rows_of(SCOPE_AT, node).next()?.1);
        }
        // No rule speaks of the keywords in a heading, which come before its scope is entered.
        if self.rows_of(ENTERED_AFTER, around?).any(|(_, point)| node < point) {
            return Some(self.rows_with(ENCLOSES, 1, around?).next()?.0);
        }
        // Between tokens, it is a scope that has been opened within `around` and that the next node is still in.
        let next =
            (node.0 + 1..self.facts.node_count()).map(Node).find(|&next| self.facts.given_site(next).file == 0)?;
        let (_, scope) = self.rows_of(SCOPE_AT, next).next()?;
        let mut outwards =
            std::iter::successors(Some(scope), |&inner| Some(self.rows_with(ENCLOSES, 1, inner).next()?.0));
        (self.site(scope).extent.end <= offset && outwards.any(|outer| Some(outer) == around)).then_some(scope)
    }

    /// The last node that starts at or before an offset in the root file, or that a file imported by then has.
    fn node_before(&self, offset: u32) -> Option<Node> {
        let count = self.facts.forest.as_ref().filter(|_| self.rules.relation(SCOPE_AT).is_some());
        let count = count.map_or(self.facts.node_count(), |forest| forest.len() as u32);
        let is_after = |&node: &u32| {
            let site = self.facts.given_site(Node(node));
            site.file == 0 && site.span.start > offset
        };
        let from = if self.rules.relation(SCOPE_AT).is_some() { 0 } else { self.scope_at(offset)?.0 + 1 };
        Some(Node((from..count).find(is_after).unwrap_or(count).checked_sub(1)?))
    }

    /// This analysis, with `goal` derived from the point of view of an offset in the root file.
    fn seen_from(&self, offset: u32, goal: &str) -> Result<Self, String> {
        let mut analysis = self.clone();
        // What becomes visible after a use, as the last word of an initialiser may be, is not in view of it.
        let written = self.use_at(offset);
        let point = self.node_before(offset).map(|node| Node(node.0.saturating_sub((Some(node) == written).into())));
        analysis.pose(VIEWPOINT, self.scope_at(offset).zip(point));
        analysis.pose(BEING_WRITTEN, written.map(|name| (Use(name.0),)));
        analysis.derive(&Goals::of(&[goal]))?;
        Ok(analysis)
    }

    /// What a name written at an offset in the root file could mean, by the rules in force.
    pub fn visible_at(&self, offset: u32) -> Result<Vec<Decl>, String> {
        let mut visible: Vec<Decl> = self.seen_from(offset, VISIBLE.name)?.rows(VISIBLE).map(|(decl,)| decl).collect();
        visible.sort_by_key(|&decl| self.order(decl));
        Ok(visible)
    }

    /// What an editor offers for a name that starts at an offset in the root file. The code before it ends at `code_end`.
    pub fn completions_at(&self, offset: u32, code_end: u32) -> Result<Vec<Decl>, String> {
        let before = &self.facts.files.first().ok_or("facts have no text")?.source.text[..code_end as usize];
        let wanted = if before.ends_with('.') && !before.ends_with("..") { Kind::MEMBER } else { Kind::NAME };
        let analysis = self.seen_from(offset, COMPLETION.name)?;
        let mut offered: Vec<Decl> =
            analysis.rows(COMPLETION).filter(|&(_, how)| how == wanted).map(|(decl, _)| decl).collect();
        offered.sort_by_key(|&decl| self.order(decl));
        Ok(offered)
    }
}
