//! The trees of a program's files as one array in preorder, and the syntax relations as views of it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::relations::*;
use super::{Kind, Name, ProgramFile, Site};
use crate::datalog::program::ColumnType;
use crate::datalog::{Shape, Table, Texts, Value};
use crate::syntax::{Entry, Grammar, Habits, Tree};

/// How a name is spelled that the text leaves out, and a repair put in.
const MADE_UP_NAME: &str = "?";

/// A smaller program is done in less time than it takes to share out.
pub const MIN_SHARED_NODES: usize = 50_000;

/// A file's tree, and where the trees of other files hang from it.
pub struct Part<'a> {
    pub tree: &'a Tree,
    /// In order: a position in this tree, and the part whose root is the last child of the node there.
    pub grafts: Vec<(usize, usize)>,
}

/// Trees, before their names are given values.
pub struct Trees {
    pub(super) entries: Vec<Entry>,
    /// The first position of each run of nodes from one file, and that file.
    runs: Vec<(u32, u32)>,
    /// For each file.
    roots: Vec<u32>,
}

impl Trees {
    pub fn one(entries: Vec<Entry>) -> Self {
        Self { entries, runs: vec![(0, 0)], roots: vec![0] }
    }

    /// `parts` has one for each file, and `order` lists those that hang from no other.
    /// Also returns, for each part, where each of its nodes now is.
    pub fn join(parts: &[Part], order: &[usize]) -> (Self, Vec<Vec<Value>>) {
        let mut trees = Self { entries: Vec::new(), runs: Vec::new(), roots: vec![0; parts.len()] };
        let mut positions = vec![Vec::new(); parts.len()];
        let mut pending: Vec<usize> = order.iter().rev().copied().collect();
        // The nodes whose subtrees are not finished: where each is, its part, and where in that part it ends.
        let mut open: Vec<(usize, usize, usize)> = Vec::new();
        while let Some(&part) = pending.last() {
            let (Part { tree, grafts }, next) = (&parts[part], positions[part].len());
            while let Some((start, ..)) = open.pop_if(|&mut (_, owner, end)| owner == part && end <= next) {
                trees.entries[start].size = (trees.entries.len() - start) as u32;
            }
            let Some(&entry) = tree.entries.get(next) else {
                trees.roots[part] = positions[part][0];
                pending.pop();
                continue;
            };
            let here = trees.entries.len();
            if trees.runs.last().is_none_or(|&(_, file)| file as usize != part) {
                trees.runs.push((here as u32, part as u32));
            }
            trees.entries.push(entry);
            positions[part].push(here as Value);
            open.push((here, part, next + entry.size as usize));
            if let Ok(graft) = grafts.binary_search_by_key(&next, |&(position, _)| position) {
                pending.push(grafts[graft].1);
            }
        }
        (trees, positions)
    }

    /// Each run of nodes from one file, and that file.
    pub(super) fn runs(&self) -> impl Iterator<Item = (Range<usize>, usize)> {
        let ends = self.runs.iter().skip(1).map(|&(start, _)| start as usize).chain([self.entries.len()]);
        self.runs.iter().zip(ends).map(|(&(start, file), end)| (start as usize..end, file as usize))
    }
}

/// The relations that are made from a forest when something first reads them.
const VIEWS: [usize; 8] = [
    SYNTAX_NODE.slot,
    SYNTAX_CHILD.slot,
    SYNTAX_TOKEN.slot,
    SYNTAX_POSITION.slot,
    SYNTAX_NEXT.slot,
    SYNTAX_LAST.slot,
    SYNTAX_EXTENT.slot,
    SYNTAX_PLACE.slot,
];

pub struct Forest {
    pub grammar: Arc<Grammar>,
    pub(super) trees: Trees,
    /// The value of each of the grammar's kinds that the trees have, and of its fields.
    kinds: Vec<Value>,
    fields: Vec<Value>,
    leaves: Arc<Table>,
    views: [OnceLock<Arc<Table>>; VIEWS.len()],
}

impl std::fmt::Debug for Forest {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "a forest of {} nodes", self.len())
    }
}

impl Forest {
    pub(super) fn new(
        grammar: Arc<Grammar>,
        mut trees: Trees,
        files: &[ProgramFile],
        texts: &mut Texts,
        has_spare_core: bool,
    ) -> Self {
        for (&root, file) in trees.roots.iter().zip(files) {
            trees.entries[root as usize].span = file.source.whole();
        }
        // A small file has few of the grammar's kinds and fields, and the others need no value.
        let [mut kinds, mut fields] =
            [&grammar.kind_names, &grammar.field_names].map(|names| vec![Value::MAX; names.len()]);
        for entry in &trees.entries {
            let (kind, field) = (&mut kinds[usize::from(entry.kind.0)], &mut fields[usize::from(entry.field.0)]);
            if *kind == Value::MAX || *field == Value::MAX {
                (*kind, *field) =
                    (texts.intern(grammar.kind_name(entry.kind)), texts.intern(grammar.field_name(entry.field)));
            }
        }
        let leaves = Arc::new(Table::of_facts(2, Vec::new()));
        let mut forest = Self { grammar, trees, kinds, fields, leaves, views: Default::default() };
        forest.leaves = Arc::new(std::thread::scope(|threads| {
            // No rule can start without these two.
            if has_spare_core && forest.len() >= MIN_SHARED_NODES {
                let views = || [SYNTAX_CHILD.slot, SYNTAX_NODE.slot].map(|slot| forest.view(slot, files).is_some());
                let _ = std::thread::Builder::new().spawn_scoped(threads, views);
            }
            forest.spell_leaves(files, texts)
        }));
        forest
    }

    fn spell_leaves(&self, files: &[ProgramFile], texts: &mut Texts) -> Table {
        let entries = &self.trees.entries;
        let mut cells = Vec::with_capacity(2 * entries.len());
        for (positions, file) in self.trees.runs() {
            let source = files[file].source.text.as_str();
            for position in positions {
                let Entry { kind, span, size, .. } = entries[position];
                // What hangs from a leaf is another file, and a node that is one keyword is as good as a leaf.
                let is_leaf = size == 1
                    || (size == 2 && self.grammar.is_token(entries[position + 1].kind))
                    || self.file_at(position + 1) != file;
                if !is_leaf || position == self.trees.roots[file] as usize {
                    continue;
                }
                let written = source.get(span.range()).filter(|text| !text.is_empty()).unwrap_or(MADE_UP_NAME);
                let is_its_name = self.grammar.is_token(kind) && written == self.grammar.kind_name(kind);
                cells.extend([
                    position as Value,
                    if is_its_name { self.kind(position).0 } else { texts.intern(written) },
                ]);
            }
        }
        Table::of_facts(2, cells)
    }

    pub fn len(&self) -> usize {
        self.trees.entries.len()
    }

    pub fn has_foreign_forms(&self) -> bool {
        let is_foreign: Vec<bool> =
            self.grammar.kind_names.iter().map(|kind| kind.starts_with(Habits::FOREIGN)).collect();
        self.trees.entries.iter().any(|entry| is_foreign[usize::from(entry.kind.0)])
    }

    pub fn entries(&self) -> &[Entry] {
        &self.trees.entries
    }

    /// The position of each file's root.
    pub fn roots(&self) -> &[u32] {
        &self.trees.roots
    }

    #[inline]
    fn kind(&self, position: usize) -> Kind {
        Kind(self.kinds[usize::from(self.trees.entries[position].kind.0)])
    }

    #[inline]
    fn file_at(&self, position: usize) -> usize {
        match &self.trees.runs[..] {
            [(_, only)] => *only as usize,
            runs => runs[runs.partition_point(|&(start, _)| start as usize <= position) - 1].1 as usize,
        }
    }

    /// A node as the grammar alone describes it.
    pub fn site(&self, position: usize) -> Site {
        let (span, file) = (self.trees.entries[position].span, self.file_at(position) as u32);
        let name = self.leaves.find(1, &[position as Value]).next().map(|row| Name(self.leaves.row(row)[1]));
        Site { node_type: ColumnType::Node, file, span, extent: span, kind: self.kind(position), name }
    }

    /// The positions of a node's children.
    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let (entries, mut next) = (&self.trees.entries, parent + 1);
        let end = parent + entries[parent].size as usize;
        std::iter::from_fn(move || {
            let child = next;
            next += entries[..end].get(child)?.size as usize;
            Some(child)
        })
    }

    /// `None` if the relation in this slot is not a view of the forest.
    pub(super) fn view(&self, slot: usize, files: &[ProgramFile]) -> Option<&Arc<Table>> {
        if slot == SYNTAX_TEXT.slot {
            return Some(&self.leaves);
        }
        let view = &self.views[VIEWS.iter().position(|&other| other == slot)?];
        Some(view.get_or_init(|| {
            Arc::new(match slot {
                _ if slot == SYNTAX_NODE.slot => self.each_node(|_, entry| self.kinds[usize::from(entry.kind.0)]),
                _ if slot == SYNTAX_LAST.slot => self.each_node(|node, entry| node + entry.size - 1),
                _ if slot == SYNTAX_CHILD.slot => self.edges(),
                _ => Table::of_facts(RELATIONS[slot].1.len(), self.details(slot, files)),
            })
        }))
    }

    fn each_node(&self, value: impl Fn(Value, &Entry) -> Value) -> Table {
        let numbered = self.trees.entries.iter().enumerate();
        let rows: Vec<[Value; 2]> =
            numbered.map(|(node, entry)| [node as Value, value(node as Value, entry)]).collect();
        Table::of_facts(2, rows.into_flattened()).shaped(Shape::Nodes(Default::default()))
    }

    fn edges(&self) -> Table {
        let entries = &self.trees.entries;
        let (mut cells, mut next_sibling) = (Vec::with_capacity(entries.len()), Vec::with_capacity(entries.len()));
        // The id of each node that is around this one, and where it ends.
        let mut open: Vec<(Value, u32)> = Vec::new();
        for (position, entry) in (0..).zip(entries) {
            let end = position + entry.size;
            while open.pop_if(|&mut (_, outer_end)| outer_end <= position).is_some() {}
            if let Some(&(parent, outer_end)) = open.last() {
                cells.push([parent, self.fields[usize::from(entry.field.0)], position]);
                next_sibling.push(if end < outer_end { end - 1 } else { u32::MAX });
            }
            if entry.size > 1 {
                open.push((position, end));
            }
        }
        let is_one_tree = entries[0].size as usize == entries.len();
        Table::of_facts(3, cells.into_flattened()).shaped(if is_one_tree {
            Shape::tree(next_sibling)
        } else {
            Shape::TopDown
        })
    }

    fn details(&self, slot: usize, files: &[ProgramFile]) -> Vec<Value> {
        let (entries, mut cells) = (&self.trees.entries, Vec::new());
        for (position, entry) in entries.iter().enumerate() {
            let id = position as Value;
            let parts = || self.children(position).filter(|&child| !self.grammar.is_extra(entries[child].field));
            let place = |offset: u32| files[self.file_at(position)].source.place(offset);
            if slot == SYNTAX_TOKEN.slot && self.grammar.is_token(entry.kind) {
                cells.push(id);
            } else if slot == SYNTAX_POSITION.slot {
                let named = parts().filter(|&child| !self.grammar.is_token(entries[child].kind));
                cells.extend(named.zip(1..).flat_map(|(child, number)| [child as Value, number]));
            } else if slot == SYNTAX_NEXT.slot {
                cells.extend(parts().zip(parts().skip(1)).flat_map(|(one, next)| [one as Value, next as Value]));
            } else if slot == SYNTAX_EXTENT.slot {
                let start = place(0).byte;
                cells.extend([id, start + entry.span.start, start + entry.span.end]);
            } else if slot == SYNTAX_PLACE.slot {
                let (start, end) = (place(entry.span.start), place(entry.span.end));
                cells.extend([id, start.line, start.column, end.line, end.column]);
            }
        }
        cells
    }
}
