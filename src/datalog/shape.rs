//! Tables that follow a tree. Their rows are found by position, so they need no index.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Value;
use super::index::NO_ROW;
use super::program::plan::Columns;
use super::ranks::Ranks;
use super::table::{Matches, Table};

/// A parent with more children than this has them listed by field, so that finding one does not pass all the others.
const MANY_CHILDREN: usize = 32;

#[derive(Clone, Debug, Default)]
pub enum Shape {
    #[default]
    Plain,
    /// Row `n` is node `n` and a value, such as its kind.
    Nodes(ByLabel),
    /// Parent, field and child, in preorder.
    TopDown,
    /// Likewise for one tree whose ids are its positions, so row `n` is about node `n + 1`.
    Tree(Box<Tree>),
}

#[derive(Clone, Debug)]
pub struct Tree {
    /// For each row, that of the next child of the same parent.
    next_sibling: Vec<u32>,
    /// Likewise, of the next in the same field.
    next_in_field: OnceLock<Vec<u32>>,
    by_field: ByLabel,
    /// For each parent with many children and each of its fields, the first row.
    of_wide_parents: OnceLock<FxHashMap<(Value, Value), u32>>,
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
    /// `next_sibling` has, for each row, that of the next child of the same parent, or else `u32::MAX`.
    pub fn tree(next_sibling: Vec<u32>) -> Self {
        let (next_in_field, of_wide_parents) = Default::default();
        Self::Tree(Box::new(Tree { next_sibling, next_in_field, by_field: ByLabel::default(), of_wide_parents }))
    }

    /// The rows with `key` in `columns`; `None` if that takes an index after all.
    #[inline(always)]
    pub fn find<'a>(&'a self, table: &'a Table, columns: Columns, key: &[Value]) -> Option<Matches<'a>> {
        let row = match self {
            Self::Plain | Self::TopDown => return None,
            Self::Nodes(_) if columns & 1 == 1 => key[0],
            Self::Nodes(by_kind) => return Some(by_kind.rows(table, key[0])),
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
    fn children(&self, table: &Table, parent: Value, field: Option<Value>) -> Matches<'_> {
        // A node's first child, if it has one, is the next node.
        let (cells, mut row) = (table.cells(), parent);
        if cells.get(row as usize * 3) != Some(&parent) {
            return Matches::NONE;
        }
        let Some(field) = field else { return Matches::Chain { earlier: &self.next_sibling, row, first: 0 } };
        let mut found = NO_ROW;
        for _ in 0..MANY_CHILDREN {
            if cells[row as usize * 3 + 1] == field {
                if found != NO_ROW {
                    return self.in_field_from(table, found);
                }
                found = row;
            }
            row = self.next_sibling[row as usize];
            if row == NO_ROW {
                return if found == NO_ROW { Matches::NONE } else { Matches::Scan(found..found + 1) };
            }
        }
        self.of_wide_parent(table, parent, field)
    }

    /// Calls `visit` with each node that has children, and their rows.
    fn each_family(&self, table: &Table, mut visit: impl FnMut(Value, Matches)) {
        for (row, cells) in (0..).zip(table.rows()) {
            if cells[0] == row {
                visit(row, Matches::Chain { earlier: &self.next_sibling, row, first: 0 });
            }
        }
    }

    #[cold]
    fn in_field_from(&self, table: &Table, row: u32) -> Matches<'_> {
        let next_in_field = self.next_in_field.get_or_init(|| {
            let (mut next, mut latest) = (vec![NO_ROW; table.len() as usize], Vec::<(Value, u32)>::new());
            self.each_family(table, |_, rows| {
                latest.clear();
                for row in rows {
                    let field = table.row(row)[1];
                    match latest.iter_mut().find(|(other, _)| *other == field) {
                        Some((_, before)) => next[std::mem::replace(before, row) as usize] = row,
                        None => latest.push((field, row)),
                    }
                }
            });
            next
        });
        Matches::Chain { earlier: next_in_field, row, first: 0 }
    }

    #[cold]
    fn of_wide_parent(&self, table: &Table, parent: Value, field: Value) -> Matches<'_> {
        let firsts = self.of_wide_parents.get_or_init(|| {
            let mut firsts = FxHashMap::default();
            self.each_family(table, |parent, rows| {
                if rows.clone().nth(MANY_CHILDREN).is_some() {
                    for row in rows {
                        firsts.entry((parent, table.row(row)[1])).or_insert(row);
                    }
                }
            });
            firsts
        });
        firsts.get(&(parent, field)).map_or(Matches::NONE, |&row| self.in_field_from(table, row))
    }
}

/// An inherited attribute's rows, in one pass down the tree. `None` where only its rules can give them: if a node
/// is given several values, or the rows of `tree` are in no known order.
pub fn hand_down(given: &Table, tree: &Table) -> Option<Table> {
    if !matches!(tree.shape, Shape::TopDown | Shape::Tree(_)) || given.rows_per_key(1) > 1.0 {
        return None;
    }
    let arity = given.arity();
    let is_given = Ranks::of(given.rows().map(|row| row[0]), given.rows().map(|row| row[0]).max().unwrap_or(0));
    let (mut cells, mut reached) = (Vec::with_capacity((tree.len() as usize + 1) * arity), 0);
    // Returns the row of `given` that a node has.
    let mut visit = |node: Value, mut row: Option<u32>| {
        if is_given.rank(node).is_some() {
            (row, reached) = (given.find(1, &[node]).next(), reached + 1);
        }
        match *given.row(row?) {
            [_, value] => cells.extend([node, value]),
            ref values => cells.extend([node].iter().chain(&values[1..])),
        }
        row
    };
    // The nodes from a root down to this one, each with its row.
    let mut path: Vec<(Value, Option<u32>)> = Vec::new();
    for &[parent, _, child] in tree.cells().as_chunks::<3>().0 {
        while path.pop_if(|&mut (node, _)| node != parent).is_some() {}
        if path.is_empty() {
            path.push((parent, visit(parent, None)));
        }
        path.push((child, visit(child, path[path.len() - 1].1)));
    }
    let mut table = Table::of_facts(arity, cells).derived_now();
    if reached < given.len() {
        // A rule gave a value to a node that is in no tree.
        table.add_derived(&mut given.cells().to_vec());
    }
    Some(table)
}
