//! Finds a table's rows by the values in some of their columns.
//!
//! Ids are dense and rows come in the order of the text, so an array indexed by id is far kinder to the
//! cache than a hash table. Each index has such an array for the key's most telling column, its *lead*.
//! The first key with each value of the lead is kept there, and only the others go in a hash table.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::Value;
use super::program::MAX_COLUMNS;
use super::program::plan::Columns;

/// Ends a chain of rows.
pub const NO_ROW: u32 = u32::MAX;

/// The array may be this many times as long as the table. Past that, every key is hashed.
const MAX_SPARSENESS: usize = 32;

/// How many rows are looked at to choose the lead.
const SAMPLE_ROWS: usize = 32;

/// The rows that share a key form a chain, newest first, so an index needs no allocation per key.
#[derive(Clone, Debug)]
pub struct Index {
    pub columns: Columns,
    positions: [u8; MAX_COLUMNS],
    width: usize,
    /// A position in the key; `None` if its values are too sparse for an array.
    lead: Option<usize>,
    /// The newest row of each key.
    by_lead: Vec<u32>,
    by_hash: HashTable<u32>,
    /// For each row, the one before it with the same key.
    pub earlier: Vec<u32>,
    pub keys: usize,
}

#[inline(always)]
fn hash(key: impl Iterator<Item = Value>) -> u64 {
    key.fold(0u64, |state, value| state.wrapping_add(value.into()).wrapping_mul(0xf135_7aea_2e62_a9c5)).rotate_left(26)
}

/// Runs `$body` with `$width` a constant in the common cases, so that loops over a key unroll.
macro_rules! with_constant {
    ($width:ident = $value:expr, $body:expr) => {
        with_constant!($width = $value, $body, 1 2 3 4)
    };
    ($width:ident = $value:expr, $body:expr, $($case:literal)*) => {
        match $value {
            $($case => { let $width = $case; $body })*
            $width => $body,
        }
    };
}

impl Index {
    pub fn new(columns: Columns) -> Self {
        let mut positions = [0; MAX_COLUMNS];
        let chosen = (0..MAX_COLUMNS as u8).filter(|column| columns >> column & 1 == 1);
        positions.iter_mut().zip(chosen).for_each(|(position, column)| *position = column);
        let width = columns.count_ones() as usize;
        Self {
            columns,
            positions,
            width,
            lead: Some(0),
            by_lead: Vec::new(),
            by_hash: HashTable::new(),
            earlier: Vec::new(),
            keys: 0,
        }
    }

    /// The newest row with this key.
    #[inline(always)]
    pub fn find(&self, cells: &[Value], arity: usize, key: &[Value]) -> u32 {
        with_constant!(width = key.len(), {
            let has_key = |&row: &u32| {
                let values = &cells[row as usize * arity..];
                key[..width].iter().zip(&self.positions).all(|(value, &column)| values[usize::from(column)] == *value)
            };
            if let Some(lead) = self.lead {
                let row = self.by_lead.get(key[lead] as usize).copied().unwrap_or(NO_ROW);
                if width == 1 || row == NO_ROW || has_key(&row) {
                    return row;
                }
            }
            self.by_hash.find(hash(key[..width].iter().copied()), has_key).copied().unwrap_or(NO_ROW)
        })
    }

    /// Takes in the rows of `cells` that it has not seen.
    pub fn catch_up(&mut self, cells: &[Value], arity: usize) {
        self.make_room(cells, arity);
        with_constant!(width = self.width, {
            for row in self.earlier.len()..cells.len() / arity {
                let earlier = std::mem::replace(self.slot(cells, arity, width, row), row as u32);
                self.keys += usize::from(earlier == NO_ROW);
                self.earlier.push(earlier);
            }
        });
    }

    /// As [`Self::catch_up`] for an index on every column, but deletes the new rows that are repeats.
    pub fn catch_up_without_repeats(&mut self, cells: &mut Vec<Value>) {
        self.make_room(cells, self.width);
        let mut kept = self.earlier.len();
        with_constant!(arity = self.width, {
            for row in self.earlier.len()..cells.len() / arity {
                if row != kept {
                    (0..arity).for_each(|column| cells[kept * arity + column] = cells[row * arity + column]);
                }
                let slot = self.slot(cells, arity, arity, kept);
                if *slot == NO_ROW {
                    *slot = kept as u32;
                    kept += 1;
                }
            }
        });
        cells.truncate(kept * self.width);
        self.earlier.resize(kept, NO_ROW);
        self.keys = kept;
    }

    /// Where the newest row with the same key as `row` is recorded. The caller must fill an empty slot.
    #[inline(always)]
    fn slot(&mut self, cells: &[Value], arity: usize, width: usize, row: usize) -> &mut u32 {
        let positions = &self.positions[..width];
        let key = |row: usize| positions.iter().map(move |&column| cells[row * arity + usize::from(column)]);
        let same_key = |&other: &u32| key(other as usize).zip(key(row)).all(|(left, right)| left == right);
        if let Some(lead) = self.lead {
            let slot = &mut self.by_lead[cells[row * arity + usize::from(positions[lead])] as usize];
            if width == 1 || *slot == NO_ROW || same_key(slot) {
                return slot;
            }
        }
        let rehash = |&other: &u32| hash(key(other as usize));
        // Growing reads a row for every key, so it is done once for all the rows that are still to come.
        if self.by_hash.len() == self.by_hash.capacity() {
            let share = (self.by_hash.len() + 1) as f64 / (row + 1) as f64;
            self.by_hash.reserve(((cells.len() / arity - row) as f64 * share) as usize + 1, rehash);
        }
        match self.by_hash.entry(hash(key(row)), same_key, rehash) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(NO_ROW).into_mut(),
        }
    }

    fn make_room(&mut self, cells: &[Value], arity: usize) {
        let (seen, total) = (self.earlier.len(), cells.len() / arity);
        self.earlier.reserve(total - seen);
        let positions = &self.positions[..self.width];
        let values = |position: usize, from: usize| {
            cells[from * arity..].chunks_exact(arity).map(move |row| row[usize::from(positions[position])])
        };
        if seen == 0 && self.width > 1 {
            // Nodes outnumber texts, and a column of them whose value changes from row to row is nearly a key.
            let promise = |&position: &usize| {
                let sample = values(position, total.saturating_sub(SAMPLE_ROWS));
                let changes =
                    sample.clone().zip(sample.clone().skip(1)).filter(|(value, next)| value != next).count() as u64;
                (changes + 1) * u64::from(sample.min().unwrap_or(0))
            };
            self.lead = (0..self.width).max_by_key(promise);
        }
        let Some(lead) = self.lead else { return };
        let needed = values(lead, seen).max().map_or(0, |largest| largest as usize + 1);
        if needed > self.by_lead.len().max(MAX_SPARSENESS * total + 1024) {
            let hash_row =
                |&row: &u32| hash(positions.iter().map(|&column| cells[row as usize * arity + usize::from(column)]));
            for row in std::mem::take(&mut self.by_lead).into_iter().filter(|&row| row != NO_ROW) {
                self.by_hash.insert_unique(hash_row(&row), row, hash_row);
            }
            self.lead = None;
        } else if needed > self.by_lead.len() {
            self.by_lead.resize(needed, NO_ROW);
        }
    }
}
