//! The rows of one relation, in the order of their derivation, with indexes built on first use.
//!
//! Ascent, the evaluator and the proof search all read the same tables.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Value;
use super::aggregate::Groups;
use super::index::{Index, NO_ROW, are_plainly_distinct};
use super::program::plan::Columns;
use super::shape::Shape;

/// When a row was derived. A row's premises are always older than it, which keeps proofs well-founded.
pub type Time = u64;

static CLOCK: AtomicU64 = AtomicU64::new(1);

#[derive(Clone, Debug)]
pub struct Table {
    arity: usize,
    length: u32,
    cells: Vec<Value>,
    /// The first row and the time of each batch of derived rows. The rows before them are facts.
    batches: Vec<(u32, Time)>,
    indexes: OnceLock<Box<IndexList>>,
    pub(super) shape: Shape,
    pub(super) groups: Groups,
}

/// A list that can grow behind a shared reference.
#[derive(Clone, Debug)]
struct IndexList {
    index: Index,
    /// The answer of [`Table::rows_per_key`], and how many rows there were then.
    rows_per_key: OnceLock<(u32, f64)>,
    rest: OnceLock<Box<IndexList>>,
}

impl Table {
    /// A table of facts, which must be distinct.
    pub fn of_facts(arity: usize, cells: Vec<Value>) -> Self {
        let (length, shape, groups) = ((cells.len() / arity) as u32, Shape::Plain, Groups::default());
        Self { arity, length, cells, batches: Vec::new(), indexes: OnceLock::new(), shape, groups }
    }

    /// A table of facts that may repeat.
    pub fn without_repeats(arity: usize, mut cells: Vec<Value>) -> Self {
        let mut table = Self::of_facts(arity, Vec::new());
        if !cells.is_empty() {
            table.add_facts(&mut cells);
        }
        table
    }

    /// The rows must have that shape.
    pub fn shaped(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// The same rows, as derived at this moment and not as facts.
    pub fn derived_now(self) -> Self {
        Self { batches: vec![(0, CLOCK.fetch_add(1, Ordering::Relaxed))], ..self }
    }

    pub fn arity(&self) -> usize {
        self.arity
    }

    /// Adds facts that may repeat, to a table with nothing derived.
    pub fn add_facts(&mut self, cells: &mut Vec<Value>) {
        self.add_derived(cells);
        self.batches.clear();
    }

    /// Moves the rows in `cells` into the table, apart from those that it has.
    pub fn add_derived(&mut self, cells: &mut Vec<Value>) {
        let all_columns = (1 << self.arity) - 1;
        (self.shape, self.groups) = Default::default();
        // Most tables get all their rows at once, and then need no index in order to tell that none is a repeat.
        let is_distinct = self.cells.is_empty() && are_plainly_distinct(cells, self.arity);
        if self.cells.is_empty() {
            self.indexes.take();
            std::mem::swap(&mut self.cells, cells);
        }
        self.cells.append(cells);
        if !is_distinct {
            self.index_made_by(all_columns, || Index::new(all_columns));
            let mut list = self.indexes.get_mut();
            while let Some(IndexList { index, rest, .. }) = list.map(|list| &mut **list) {
                if index.columns == all_columns {
                    index.catch_up_without_repeats(&mut self.cells);
                }
                list = rest.get_mut();
            }
        }
        let before = std::mem::replace(&mut self.length, (self.cells.len() / self.arity) as u32);
        if self.length == before {
            return;
        }
        self.batches.push((before, CLOCK.fetch_add(1, Ordering::Relaxed)));
        let mut list = self.indexes.get_mut();
        while let Some(IndexList { index, rest, .. }) = list.map(|list| &mut **list) {
            if index.columns != all_columns {
                index.catch_up(&self.cells, self.arity);
            }
            list = rest.get_mut();
        }
    }

    /// A copy with nothing derived.
    pub fn facts_only(&self) -> Self {
        Self::of_facts(self.arity, self.cells[..self.fact_count() as usize * self.arity].to_vec())
    }

    pub fn fact_count(&self) -> u32 {
        self.batches.first().map_or(self.length, |(first, _)| *first)
    }

    #[inline]
    pub fn len(&self) -> u32 {
        self.length
    }

    #[inline]
    pub fn cells(&self) -> &[Value] {
        &self.cells
    }

    #[inline]
    pub fn row(&self, row: u32) -> &[Value] {
        &self.cells[row as usize * self.arity..][..self.arity]
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, Value> {
        self.cells.chunks_exact(self.arity)
    }

    /// `None` for a fact.
    pub fn time_of(&self, row: u32) -> Option<Time> {
        let later = self.batches.partition_point(|(first, _)| *first <= row);
        Some(self.batches[later.checked_sub(1)?].1)
    }

    pub fn count_older_than(&self, time: Time) -> u32 {
        let older = self.batches.partition_point(|(_, derived)| *derived < time);
        self.batches.get(older).map_or(self.length, |(first, _)| *first)
    }

    #[inline(always)]
    fn index(&self, columns: Columns) -> &IndexList {
        self.index_made_by(columns, || Index::of_finished(columns, &self.cells, self.arity))
    }

    #[inline(always)]
    fn index_made_by(&self, columns: Columns, make: impl Fn() -> Index) -> &IndexList {
        let mut cell = &self.indexes;
        loop {
            let start = || Box::new(IndexList { index: make(), rows_per_key: OnceLock::new(), rest: OnceLock::new() });
            let list = cell.get_or_init(start);
            if list.index.columns == columns {
                return list;
            }
            cell = &list.rest;
        }
    }

    /// How many rows share a key in these columns with a row that is picked at random. Unlike the average over keys,
    /// it is large if one key has most of the rows, as the outermost scope has.
    pub fn rows_per_key(&self, columns: Columns) -> f64 {
        if !matches!(self.shape, Shape::Plain | Shape::TopDown) && columns & 0b101 != 0 {
            return 1.0;
        }
        if columns == 0 || self.length == 0 {
            return f64::from(self.length);
        }
        let IndexList { index: Index { earlier, .. }, rows_per_key: known, .. } = self.index(columns);
        if let Some(&(_, rows)) = known.get().filter(|(length, _)| *length == self.length) {
            return rows;
        }
        let (mut older, mut pairs) = (Vec::<u32>::with_capacity(earlier.len()), 0.0);
        for &row in earlier {
            let count = if row == NO_ROW { 0 } else { older[row as usize] + 1 };
            older.push(count);
            pairs += f64::from(count);
        }
        let rows = 1.0 + 2.0 * pairs / f64::from(self.length);
        let _ = known.set((self.length, rows));
        rows
    }

    /// The rows within `window` that hold `key` in `columns`.
    #[inline(always)]
    pub fn matches(&self, window: Range<u32>, columns: Columns, key: &[Value]) -> Matches<'_> {
        if columns == 0 || window.is_empty() {
            return Matches::Scan(window);
        }
        if window == (0..self.length)
            && let Some(rows) = self.shape.find(self, columns, key)
        {
            return rows;
        }
        let index = &self.index(columns).index;
        let mut row = index.find(&self.cells, self.arity, key);
        if index.earlier.is_empty() {
            return if window.contains(&row) { Matches::Scan(row..row + 1) } else { Matches::NONE };
        }
        while row != NO_ROW && row >= window.end {
            row = index.earlier[row as usize];
        }
        Matches::Chain { earlier: &index.earlier, row, first: window.start }
    }

    /// As [`Self::matches`], with a copy of the code for each set of columns, so that a compiled rule pays for no other.
    #[inline(never)]
    pub fn matches_in<const COLUMNS: Columns>(&self, window: Range<u32>, key: &[Value]) -> Matches<'_> {
        self.matches(window, COLUMNS, &key[..COLUMNS.count_ones() as usize])
    }

    pub fn find(&self, columns: Columns, key: &[Value]) -> Matches<'_> {
        self.matches(0..self.length, columns, key)
    }
}

/// Row numbers: an index gives them newest first, and all else oldest first.
#[derive(Clone)]
pub enum Matches<'a> {
    Scan(Range<u32>),
    Chain { earlier: &'a [u32], row: u32, first: u32 },
    Listed(std::slice::Iter<'a, u32>),
}

impl Matches<'_> {
    pub const NONE: Self = Self::Scan(0..0);
}

impl Iterator for Matches<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        match self {
            Self::Scan(rows) => rows.next(),
            Self::Chain { row, first, .. } if *row == NO_ROW || *row < *first => None,
            Self::Chain { earlier, row, .. } => Some(std::mem::replace(row, earlier[*row as usize])),
            Self::Listed(rows) => rows.next().copied(),
        }
    }
}
