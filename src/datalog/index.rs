//! Finds a table's rows by the values in some of their columns.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::Value;
use super::program::MAX_COLUMNS;
use super::program::plan::Columns;

/// Ends a chain of rows.
pub const NO_ROW: u32 = u32::MAX;

/// The rows that share a key form a chain, newest first, so an index needs no allocation per key.
#[derive(Clone, Debug)]
pub struct Index {
    pub columns: Columns,
    positions: [u8; MAX_COLUMNS],
    width: usize,
    newest: Newest,
    /// For each row, the one before it with the same key.
    pub earlier: Vec<u32>,
    pub keys: usize,
}

#[derive(Clone, Debug)]
enum Newest {
    /// Ids are dense, so a single column can usually index an array.
    ByValue(Vec<u32>),
    ByHash(HashTable<u32>),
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
        let newest = if width == 1 { Newest::ByValue(Vec::new()) } else { Newest::ByHash(HashTable::new()) };
        Self { columns, positions, width, newest, earlier: Vec::new(), keys: 0 }
    }

    /// The newest row with this key.
    #[inline(always)]
    pub fn find(&self, cells: &[Value], arity: usize, key: &[Value]) -> u32 {
        match &self.newest {
            Newest::ByValue(rows) => rows.get(key[0] as usize).copied().unwrap_or(NO_ROW),
            Newest::ByHash(rows) => {
                let has_key = |&row: &u32| {
                    let start = row as usize * arity;
                    key.iter().zip(&self.positions).all(|(value, &column)| cells[start + usize::from(column)] == *value)
                };
                rows.find(hash(key.iter().copied()), has_key).copied().unwrap_or(NO_ROW)
            }
        }
    }

    #[inline]
    pub fn find_any_width(&self, cells: &[Value], arity: usize, key: &[Value]) -> u32 {
        with_constant!(width = key.len(), self.find(cells, arity, &key[..width]))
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
                cells.copy_within(row * arity..(row + 1) * arity, kept * arity);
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
        match &mut self.newest {
            Newest::ByValue(rows) => &mut rows[cells[row * arity + usize::from(positions[0])] as usize],
            Newest::ByHash(rows) => {
                let same_key = |&other: &u32| key(other as usize).zip(key(row)).all(|(left, right)| left == right);
                match rows.entry(hash(key(row)), same_key, |&other| hash(key(other as usize))) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => entry.insert(NO_ROW).into_mut(),
                }
            }
        }
    }

    fn make_room(&mut self, cells: &[Value], arity: usize) {
        let (seen, total) = (self.earlier.len(), cells.len() / arity);
        self.earlier.reserve(total - seen);
        let positions = &self.positions[..self.width];
        let hash_row =
            |&row: &u32| hash(positions.iter().map(|&column| cells[row as usize * arity + usize::from(column)]));
        match &mut self.newest {
            Newest::ByValue(rows) => {
                let values = cells[seen * arity..].iter().skip(positions[0].into()).step_by(arity);
                let needed = values.max().map_or(0, |&largest| largest as usize + 1);
                if needed > rows.len().max(64 * total + 1024) {
                    let mut hashed = HashTable::with_capacity(total);
                    for &row in rows.iter().filter(|&&row| row != NO_ROW) {
                        hashed.insert_unique(hash_row(&row), row, hash_row);
                    }
                    self.newest = Newest::ByHash(hashed);
                } else if needed > rows.len() {
                    rows.resize(needed, NO_ROW);
                }
            }
            Newest::ByHash(rows) => rows.reserve(total - seen, hash_row),
        }
    }
}
