//! Collects facts while a program is read.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::relations::*;
use super::*;
use crate::datalog::program::Relation;
use crate::datalog::{Texts, Value};
use crate::syntax::{Damage, Grammar, SyntaxError, Tree};

/// Facts do not say which scopes count towards the limit, and a language may put three round each that does.
const MAX_UNCHECKED_DEPTH: usize = 4 * MAX_DEPTH;

pub struct Recorder {
    files: Vec<ProgramFile>,
    /// For each file.
    pub(super) faults: Vec<(Vec<SyntaxError>, Damage)>,
    texts: Texts,
    pub(super) forest: Option<Forest>,
    pub(super) sites: Vec<Site>,
    elsewhere: Vec<Place>,
    pub(super) cells: Vec<Vec<Value>>,
    /// By name and number of columns.
    custom: BTreeMap<(String, usize), Vec<Value>>,
}

/// The strings of the built-in rules, which have the same values in every program.
pub fn literal_texts() -> Arc<Texts> {
    static BUILT_IN: LazyLock<Arc<Texts>> = LazyLock::new(|| {
        let mut texts = Texts::default();
        for literal in LITERALS {
            texts.intern(literal);
        }
        Arc::new(texts)
    });
    BUILT_IN.clone()
}

impl Default for Recorder {
    fn default() -> Self {
        let cells = vec![Vec::new(); RELATIONS.len()];
        Self {
            files: Vec::new(),
            faults: Vec::new(),
            texts: Texts::over(literal_texts()),
            forest: None,
            sites: Vec::new(),
            elsewhere: Vec::new(),
            cells,
            custom: BTreeMap::new(),
        }
    }
}

impl Recorder {
    /// Adds a file. The first is the root.
    pub fn enter_file(&mut self, source: &Arc<SourceFile>, tree: &Tree) {
        for span in tree.damage.spans() {
            let words = source.slice(*span).split(|c: char| !c.is_alphanumeric() && !"_$#-".contains(c));
            // A hyphen is part of a name in some languages and an operator in others.
            for word in words.flat_map(|word| word.split('-').chain([word])).filter(|word| !word.is_empty()) {
                let name = self.name(word);
                self.add(GARBLED, (name,));
            }
        }
        self.files.push(ProgramFile { source: source.clone() });
        self.faults.push((tree.errors.clone(), tree.damage.clone()));
    }

    /// Takes the trees of the files that have been entered. Their nodes are the first, so no other may be recorded yet.
    pub fn plant(&mut self, grammar: &Arc<Grammar>, trees: Trees, has_spare_core: bool) {
        let forest = Forest::new(grammar.clone(), trees, &self.files, &mut self.texts, has_spare_core);
        for (file, &root) in forest.roots().iter().enumerate() {
            let path = Name(self.texts.intern(&self.files[file].source.name));
            self.add(SYNTAX_FILE, (Node(root), path, Number(self.faults[file].0.len() as Value)));
            self.record_ignores(&forest, file, &self.files[file].source.clone());
        }
        self.forest = Some(forest);
    }

    /// Where the comments of the planted trees are.
    pub fn comments(&self) -> Vec<Span> {
        let Some(forest) = &self.forest else { return Vec::new() };
        forest.entries().iter().filter(|entry| forest.grammar.is_extra(entry.field)).map(|entry| entry.span).collect()
    }

    /// How the leaves of the planted trees are written, each text once.
    pub fn leaf_texts(&self) -> Vec<Name> {
        let mut is_met = vec![false; self.texts.end() as usize];
        let leaves = self.forest.as_ref().and_then(|forest| forest.view(SYNTAX_TEXT.slot, &self.files));
        for &[_, text] in leaves.map_or(&[][..], |leaves| leaves.cells().as_chunks().0) {
            is_met[text as usize] = true;
        }
        (0..self.texts.end()).filter(|&text| is_met[text as usize]).map(Name).collect()
    }

    fn first_site(&self) -> Value {
        self.forest.as_ref().map_or(0, |forest| forest.len() as Value)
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
        let position = node.into().0 - self.first_site();
        &mut self.sites[position as usize]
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
        self.sites.push(Site { node_type, file: Site::ELSEWHERE, span, extent: span, kind, name });
        self.last_node()
    }

    /// The place of a node that [`Self::node_elsewhere`] made.
    pub fn place_elsewhere(&self, node: impl Into<Node>) -> &Place {
        &self.elsewhere[self.sites[(node.into().0 - self.first_site()) as usize].span.start as usize]
    }

    pub fn finish(mut self) -> Facts {
        self.record_faults();
        // A service records a row about a node once, with the node. It may record any other row often.
        self.freeze(|columns| !columns.iter().any(|column| column.is_node()))
    }

    /// As [`Self::finish`], for facts that no service vouches for.
    pub fn finish_unchecked(self) -> Result<Facts, String> {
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
        let deepest = self.rows(ENCLOSES).into_iter().find(|&(_, inner)| depth(inner) > MAX_UNCHECKED_DEPTH);
        match deepest {
            Some((_, scope)) => Err(too_deep(self.place_elsewhere(scope)) + ", or enclose one another"),
            None => Ok(self.freeze(|_| true)),
        }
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

    fn freeze(self, may_repeat: impl Fn(&[ColumnType]) -> bool) -> Facts {
        let table = |(cells, (_, columns)): (Vec<Value>, &(&str, &[ColumnType]))| {
            (!cells.is_empty()).then(|| {
                Arc::new(if may_repeat(columns) {
                    Table::without_repeats(columns.len(), cells)
                } else {
                    Table::of_facts(columns.len(), cells)
                })
            })
        };
        let (first_site, node_count) = (self.first_site(), self.node_count());
        Facts {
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
                .map(|((name, arity), cells)| (name, Arc::new(Table::without_repeats(arity, cells))))
                .collect(),
            dumped: None,
            foreign: OnceLock::new(),
            has_spare_core: false,
            is_one_of_many: false,
        }
    }
}

pub fn too_deep(place: &Place) -> String {
    format!("at {place}, scopes nest deeper than the limit of {MAX_DEPTH}")
}
