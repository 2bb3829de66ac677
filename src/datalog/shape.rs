//! Tables that follow a tree. Their rows are found by position, so they need no index.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::Value;
use super::index::NO_ROW;
use super::program::plan::Columns;
use super::table::{Matches, Table};

/// A parent with more children than this has them listed by field, so that finding one does not pass all the others.
const MANY_CHILDREN: usize = 64;

#[derive(Clone, Debug, Default)]
pub enum Shape {
    #[default]
    Plain,
    /// Row `n` is node `n` and its kind.
    Nodes(ByLabel),
    /// Parent, field and child, in preorder.
    TopDown,
    /// Likewise for one tree whose ids are its positions, so row `n` is about node `n + 1`.
    Tree(Box<Tree>),
    /// No two rows start with the same node, and this is the row of each.
    Keyed(Vec<u32>),
}

#[derive(Clone, Debug)]
pub struct Tree {
    /// How many nodes each subtree has.
    sizes: Arc<Vec<u32>>,
    by_field: ByLabel,
    of_wide_parents: FxHashMap<Value, FxHashMap<Value, Vec<u32>>>,
}

/// The rows, sorted by their second column, and where those of each value start.
#[derive(Clone, Debug, Default)]
pub struct ByLabel(OnceLock<(Vec<u32>, Vec<u32>)>);

impl ByLabel {
    fn rows(&self, table: &Table, label: Value) -> Matches<'_> {
        let (rows, starts) = self.0.get_or_init(|| {
            let mut starts = vec![0; 2];
            for row in table.rows() {
                if row[1] as usize + 2 >= starts.len() {
                    starts.resize(row[1] as usize + 3, 0);
                }
                starts[row[1] as usize + 2] += 1;
            }
            for label in 1..starts.len() {
                starts[label] += starts[label - 1];
            }
            let mut rows = vec![0; table.len() as usize];
            for (number, row) in table.rows().enumerate() {
                let next = &mut starts[row[1] as usize + 1];
                rows[*next as usize] = number as u32;
                *next += 1;
            }
            (rows, starts)
        });
        match starts.get(label as usize..label as usize + 2) {
            Some(&[start, end]) => Matches::Listed(rows[start as usize..end as usize].iter()),
            _ => Matches::NONE,
        }
    }
}

impl Shape {
    /// `cells` are parent, field and child.
    pub fn tree(cells: &[Value], sizes: Arc<Vec<u32>>) -> Self {
        let mut of_wide_parents: FxHashMap<Value, FxHashMap<Value, Vec<u32>>> = FxHashMap::default();
        for (parent, &size) in sizes.iter().enumerate().filter(|&(_, &size)| size as usize > MANY_CHILDREN) {
            let (parent, field) = (parent as Value, None);
            let rows = Matches::Children { cells, sizes: &sizes, row: parent, end: parent + size - 1, field };
            if rows.clone().nth(MANY_CHILDREN).is_some() {
                let by_field = of_wide_parents.entry(parent).or_default();
                for row in rows {
                    by_field.entry(cells[row as usize * 3 + 1]).or_default().push(row);
                }
            }
        }
        Self::Tree(Box::new(Tree { sizes, by_field: ByLabel::default(), of_wide_parents }))
    }

    /// The rows with `key` in `columns`; `None` if that takes an index after all.
    #[inline(always)]
    pub fn find<'a>(&'a self, table: &'a Table, columns: Columns, key: &[Value]) -> Option<Matches<'a>> {
        let row = match self {
            Self::Plain | Self::TopDown => return None,
            Self::Nodes(_) if columns & 1 == 1 => key[0],
            Self::Nodes(by_kind) => return Some(by_kind.rows(table, key[0])),
            Self::Keyed(rows) if columns & 1 == 1 => rows.get(key[0] as usize).copied().unwrap_or(NO_ROW),
            Self::Keyed(_) => return None,
            Self::Tree(_) if columns & 0b100 != 0 => key[key.len() - 1].wrapping_sub(1),
            Self::Tree(tree) if columns & 1 == 1 => return Some(tree.children(table, key[0], key.get(1).copied())),
            Self::Tree(tree) => return Some(tree.by_field.rows(table, key[0])),
        };
        if row >= table.len() {
            return Some(Matches::NONE);
        }
        let (cells, mut rest) = (table.row(row), columns);
        for &value in key {
            if cells[rest.trailing_zeros() as usize] != value {
                return Some(Matches::NONE);
            }
            rest &= rest - 1;
        }
        Some(Matches::Scan(row..row + 1))
    }
}

impl Tree {
    #[inline(always)]
    fn children<'a>(&'a self, table: &'a Table, parent: Value, field: Option<Value>) -> Matches<'a> {
        let Some(&size) = self.sizes.get(parent as usize) else { return Matches::NONE };
        if size as usize > MANY_CHILDREN
            && let Some(field) = field
            && let Some(by_field) = self.of_wide_parents.get(&parent)
        {
            return by_field.get(&field).map_or(Matches::NONE, |rows| Matches::Listed(rows.iter()));
        }
        Matches::Children { cells: table.cells(), sizes: &self.sizes, row: parent, end: parent + size - 1, field }
    }
}

/// An inherited attribute's rows, in one pass down the tree. `None` where only its rules can give them: if a node
/// is given several values, or the rows of `tree` are in no known order.
pub fn hand_down(given: &Table, tree: &Table) -> Option<Table> {
    if !matches!(tree.shape, Shape::TopDown | Shape::Tree(_)) {
        return None;
    }
    let arity = given.arity();
    let mut rows = vec![NO_ROW; tree.len() as usize + 1];
    let mut cells = Vec::with_capacity((tree.len() + given.len()) as usize * arity);
    cells.extend_from_slice(given.cells());
    let record = |rows: &mut Vec<u32>, node: Value, row: u32| {
        if node as usize >= rows.len() {
            rows.resize(node as usize + 1, NO_ROW);
        }
        let is_new = rows[node as usize] == NO_ROW;
        if is_new {
            rows[node as usize] = row;
        }
        is_new
    };
    for (row, values) in given.rows().enumerate() {
        if !record(&mut rows, values[0], row as u32) {
            return None;
        }
    }
    let mut count = given.len();
    for edge in tree.cells().chunks_exact(3) {
        let from = rows.get(edge[0] as usize).copied().unwrap_or(NO_ROW);
        if from != NO_ROW && record(&mut rows, edge[2], count) {
            cells.push(edge[2]);
            for column in 1..arity {
                cells.push(cells[from as usize * arity + column]);
            }
            count += 1;
        }
    }
    Some(Table::of_facts(arity, cells).shaped(Shape::Keyed(rows)).derived_now())
}
