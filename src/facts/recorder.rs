//! Collects facts while a program is read.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::relations::*;
use super::*;
use crate::datalog::program::Relation;
use crate::datalog::{Texts, Value};
use crate::syntax::{Damage, SyntaxError, Tree, WholeGrammar};

/// Facts do not say which scopes count towards the limit, and a language may put three round each that does.
const MAX_UNCHECKED_DEPTH: usize = 4 * MAX_DEPTH;

pub struct Recorder {
    files: Vec<ProgramFile>,
    /// For each file.
    pub(super) faults: Vec<(Vec<SyntaxError>, Damage)>,
    /// The file that new nodes are in.
    pub file: u32,
    texts: Texts,
    pub(super) forest: Option<Forest>,
    pub(super) sites: Vec<Site>,
    elsewhere: Vec<Place>,
    pub(super) cells: Vec<Vec<Value>>,
    /// By name and number of columns.
    custom: BTreeMap<(String, usize), Vec<Value>>,
    too_deep: Option<Scope>,
}

impl Default for Recorder {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Arc<Texts>> = LazyLock::new(|| {
            let mut texts = Texts::default();
            for literal in LITERALS {
                texts.intern(literal);
            }
            Arc::new(texts)
        });
        let cells = vec![Vec::new(); RELATIONS.len()];
        Self {
            files: Vec::new(),
            faults: Vec::new(),
            file: 0,
            texts: Texts::over(BUILT_IN.clone()),
            forest: None,
            sites: Vec::new(),
            elsewhere: Vec::new(),
            cells,
            custom: BTreeMap::new(),
            too_deep: None,
        }
    }
}

impl Recorder {
    /// Adds a file, and makes it the current one.
    pub fn enter_file<Syntax, Field>(&mut self, source: &Arc<SourceFile>, tree: &Tree<Syntax, Field>) {
        for span in tree.damage.spans() {
            let words = source.slice(*span).split(|c: char| !c.is_alphanumeric() && !"_$#-".contains(c));
            // A hyphen is part of a name in some languages and an operator in others.
            for word in words.flat_map(|word| word.split('-').chain([word])).filter(|word| !word.is_empty()) {
                let name = self.name(word);
                self.add(GARBLED, (name,));
            }
        }
        self.file = self.files.len() as u32;
        self.files.push(ProgramFile { source: source.clone(), was_split: tree.was_split });
        self.faults.push((tree.errors.clone(), tree.damage.clone()));
    }

    /// Takes the trees of the files that have been entered. Their nodes are the first, so no other may be recorded yet.
    pub fn plant(&mut self, grammar: &Arc<WholeGrammar>, trees: Trees) {
        let forest = Forest::new(grammar.clone(), trees, None, &self.files, &mut self.texts);
        for (file, &root) in forest.roots().iter().enumerate() {
            let path = Name(self.texts.intern(&self.files[file].source.name));
            self.add(SYNTAX_FILE, (Node(root), path, Number(self.faults[file].0.len() as Value)));
        }
        self.forest = Some(forest);
    }

    fn first_site(&self) -> Value {
        self.forest.as_ref().map_or(0, |forest| forest.len() as Value)
    }

    pub fn syntax_error(&mut self, error: SyntaxError) {
        self.faults[self.file as usize].0.push(error);
    }

    #[inline]
    pub fn add<Columns: Row>(&mut self, relation: Handle<Columns>, row: Columns) {
        row.write(&mut self.cells[relation.slot]);
    }

    /// Adds rows that came as text, and so may repeat. `slot` is the relation's, if it is built in.
    pub fn add_unchecked(&mut self, relation: &Relation, slot: Option<usize>, cells: &[Value]) {
        match slot {
            Some(slot) => self.cells[slot].extend_from_slice(cells),
            None => {
                self.custom.entry((relation.name.clone(), relation.columns.len())).or_default().extend_from_slice(cells)
            }
        }
    }

    pub fn rows<Columns: Row>(&self, relation: Handle<Columns>) -> Vec<Columns> {
        self.cells[relation.slot].chunks_exact(RELATIONS[relation.slot].1.len()).map(Columns::read).collect()
    }

    pub fn node_count(&self) -> Value {
        self.first_site() + self.sites.len() as Value
    }

    pub fn name(&mut self, text: &str) -> Name {
        Name(self.texts.intern(text))
    }

    pub fn texts(&self) -> &Texts {
        &self.texts
    }

    pub fn last_node(&self) -> Node {
        Node(self.node_count() - 1)
    }

    pub fn site(&mut self, node: impl Into<Node>) -> &mut Site {
        &mut self.sites[node.into().0 as usize]
    }

    #[inline]
    fn node(&mut self, node_type: ColumnType, kind: Kind, name: Option<Name>, span: Span, extent: Span) -> Value {
        self.sites.push(Site { node_type, depth: 0, file: self.file, span, extent, kind, name });
        self.sites.len() as Value - 1
    }

    /// A node that has a place, but whose text is not at hand.
    pub fn node_elsewhere(
        &mut self,
        node_type: ColumnType,
        kind: Kind,
        name: Option<Name>,
        place: Place,
        length: u16,
    ) -> Node {
        let span = Span::new(self.elsewhere.len()..self.elsewhere.len() + usize::from(length));
        self.elsewhere.push(place);
        let node = Node(self.node(node_type, kind, name, span, span));
        self.site(node).file = Site::ELSEWHERE;
        node
    }

    /// The place of a node that [`Self::node_elsewhere`] made.
    pub fn place_elsewhere(&self, node: impl Into<Node>) -> &Place {
        &self.elsewhere[self.sites[node.into().0 as usize].span.start as usize]
    }

    /// A scope that does not count towards the limit on nesting, as it cannot be directly inside its like.
    /// `span` is the name of what owns it, or else its first token.
    pub fn fixed_scope(
        &mut self,
        outer: Option<Scope>,
        kind: Kind,
        name: Option<Name>,
        span: Span,
        extent: Span,
    ) -> Scope {
        let scope = Scope(self.node(ColumnType::Scope, kind, name, span, extent));
        self.add(SCOPE_KIND, (scope, kind));
        if let Some(outer) = outer {
            self.add(ENCLOSES, (outer, scope));
            self.site(scope).depth = self.site(outer).depth;
        }
        scope
    }

    pub fn scope(&mut self, outer: Scope, kind: Kind, name: Option<Name>, span: Span, extent: Span) -> Scope {
        let scope = self.fixed_scope(Some(outer), kind, name, span, extent);
        let site = self.site(scope);
        site.depth = site.depth.saturating_add(1);
        if usize::from(site.depth) > MAX_DEPTH {
            self.too_deep.get_or_insert(scope);
        }
        scope
    }

    /// A scope with no name, which is said to be at its first character.
    pub fn block(&mut self, outer: Scope, kind: Kind, extent: Span) -> Scope {
        self.scope(outer, kind, None, Span::at(extent.start), extent)
    }

    pub fn declare(&mut self, scope: Scope, kind: Kind, name: Name, span: Span) -> Decl {
        let decl = Decl(self.node(ColumnType::Decl, kind, Some(name), span, span));
        self.add(DECLARES, (scope, name, decl));
        self.add(DECL_KIND, (decl, kind));
        decl
    }

    /// A declaration that the language makes, and no text does.
    pub fn imply(&mut self, scope: Scope, kind: Kind, name: Name) -> Decl {
        let span = Span::at(self.site(scope).span.start);
        let decl = Decl(self.node(ColumnType::Decl, kind, Some(name), span, span));
        self.add(IMPLICIT, (scope, name, decl));
        self.add(DECL_KIND, (decl, kind));
        decl
    }

    /// `extent` is the whole expression that the name stands for.
    pub fn use_name(&mut self, scope: Scope, kind: Kind, name: Name, span: Span, extent: Span) -> Use {
        let id = Use(self.node(ColumnType::Use, kind, Some(name), span, extent));
        self.add(USES, (scope, name, id));
        self.add(USE_KIND, (id, kind));
        id
    }

    pub fn expression(&mut self, kind: Kind, name: Option<Name>, span: Span, extent: Span) -> Expr {
        Expr(self.node(ColumnType::Expr, kind, name, span, extent))
    }

    /// A point in the text, for rules to compare positions with.
    pub fn point(&mut self, offset: u32) -> Node {
        Node(self.node(ColumnType::Node, Kind::POINT, None, Span::at(offset), Span::at(offset)))
    }

    /// Fails with the reason if the program is past a limit.
    pub fn finish(mut self) -> Result<Facts, String> {
        if self.too_deep.is_none() {
            self.record_faults();
        }
        // Lowering records a row about a node once, with the node. It may record any other row often.
        self.freeze(|columns| !columns.iter().any(|column| column.is_node()))
    }

    /// As [`Self::finish`], for facts that no lowering vouches for.
    pub fn finish_unchecked(mut self) -> Result<Facts, String> {
        self.check_types()?;
        let mut outer_of = vec![None; self.sites.len()];
        for (outer, inner) in self.rows(ENCLOSES) {
            if outer_of[inner.0 as usize].replace(outer).is_some_and(|other| other != outer) {
                return Err(format!("two scopes enclose {}", self.place_elsewhere(inner)));
            }
        }
        let depth = |scope: Scope| {
            std::iter::successors(Some(scope), |inner| outer_of[inner.0 as usize]).take(MAX_UNCHECKED_DEPTH + 1).count()
        };
        self.too_deep =
            self.rows(ENCLOSES).into_iter().map(|(_, inner)| inner).find(|&scope| depth(scope) > MAX_UNCHECKED_DEPTH);
        self.freeze(|_| true).map_err(|reason| reason + ", or enclose one another")
    }

    /// Every view takes a column at its word about what sort of node it holds.
    fn check_types(&self) -> Result<(), String> {
        for (cells, (name, columns)) in self.cells.iter().zip(RELATIONS) {
            for (&cell, column) in cells.iter().zip(columns.iter().cycle()) {
                // A plain node may play any part, and one that plays several is given as plain.
                if column.is_node()
                    && let node_type = self.sites[cell as usize].node_type
                    && node_type != ColumnType::Node
                    && !column.includes(node_type)
                {
                    let place = self.place_elsewhere(Node(cell));
                    return Err(format!("`{name}` needs a {} where it has {place}, which is not one", column.name()));
                }
            }
        }
        Ok(())
    }

    fn freeze(self, may_repeat: impl Fn(&[ColumnType]) -> bool) -> Result<Facts, String> {
        let distinct = |arity: usize, mut cells: Vec<Value>| {
            let mut table = Table::of_facts(arity, Vec::new());
            table.add_facts(&mut cells);
            table
        };
        let table = |(cells, (_, columns)): (Vec<Value>, &(&str, &[ColumnType]))| {
            (!cells.is_empty()).then(|| {
                Arc::new(if may_repeat(columns) {
                    distinct(columns.len(), cells)
                } else {
                    Table::of_facts(columns.len(), cells)
                })
            })
        };
        let (first_site, node_count) = (self.first_site(), self.node_count());
        let facts = Facts {
            files: self.files,
            values: Arc::new(Values::new(Arc::new(self.texts), node_count)),
            forest: self.forest,
            first_site,
            sites: self.sites,
            elsewhere: self.elsewhere,
            tables: self.cells.into_iter().zip(RELATIONS).map(table).collect(),
            custom: self
                .custom
                .into_iter()
                .map(|((name, arity), cells)| (name, Arc::new(distinct(arity, cells))))
                .collect(),
            dumped: None,
            has_spare_core: false,
            weave: None,
        };
        match self.too_deep {
            Some(scope) => Err(too_deep(&facts.place_of(&facts.given_site(scope)))),
            None => Ok(facts),
        }
    }
}

pub fn too_deep(place: &Place) -> String {
    format!("at {place}, scopes nest deeper than the limit of {MAX_DEPTH}")
}
