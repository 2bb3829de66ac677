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
use super::ranks::Ranks;

/// Ends a chain of rows.
pub const NO_ROW: u32 = u32::MAX;

/// The array of a growing table may be this many times as long as the table. Past that, every key is hashed.
const MAX_SPARSENESS: usize = 32;

/// Likewise for the ids that the ranks of a finished table cover.
const MAX_RANKED_SPARSENESS: usize = 1024;

/// How many rows are looked at to choose the lead.
const SAMPLE_ROWS: usize = 32;

/// How a value of the lead gives its position in the array.
#[derive(Clone, Debug)]
enum Slots {
    /// There is no array.
    None,
    ById,
    /// Only the values that the table has get a position, so the index is made anew if the table grows.
    ByRank(Ranks),
    /// As `ByRank`, where each row has a larger value than the one before, so that its rank is its number.
    Sorted(Ranks),
}

/// The rows that share a key form a chain, newest first, so an index needs no allocation per key.
#[derive(Clone, Debug)]
pub struct Index {
    pub columns: Columns,
    positions: [u8; MAX_COLUMNS],
    width: usize,
    /// A position in the key.
    lead: usize,
    slots: Slots,
    /// The newest row of each key.
    by_lead: Vec<u32>,
    by_hash: HashTable<u32>,
    /// For each row, the one before it with the same key. It is empty while no two rows share one.
    pub earlier: Vec<u32>,
    /// How many rows it has taken in.
    seen: usize,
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

fn column(cells: &[Value], arity: usize, column: usize) -> impl Iterator<Item = Value> + Clone {
    cells.chunks_exact(arity).map(move |row| row[column])
}

/// Nodes outnumber texts, and a column of them whose value changes from row to row is nearly a key.
fn promise(cells: &[Value], arity: usize, position: usize) -> u64 {
    let sample = column(&cells[cells.len().saturating_sub(SAMPLE_ROWS * arity)..], arity, position);
    let changes = sample.clone().zip(sample.clone().skip(1)).filter(|(value, next)| value != next).count() as u64;
    (changes + 1) * u64::from(sample.min().unwrap_or(0))
}

/// Whether some column shows at little cost that no two rows are equal.
pub fn are_plainly_distinct(cells: &[Value], arity: usize) -> bool {
    let best = (0..arity).max_by_key(|&position| promise(cells, arity, position)).unwrap_or(0);
    let largest = column(cells, arity, best).max().unwrap_or(0) as usize;
    if largest / MAX_RANKED_SPARSENESS > cells.len() / arity {
        return false;
    }
    let mut met = vec![0u64; largest / 64 + 1];
    column(cells, arity, best).all(|value| {
        let (word, bit) = (&mut met[value as usize / 64], 1 << (value % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    })
}

impl Index {
    /// An index of no rows, for a table that will grow.
    pub fn new(columns: Columns) -> Self {
        let mut positions = [0; MAX_COLUMNS];
        let chosen = (0..MAX_COLUMNS as u8).filter(|column| columns >> column & 1 == 1);
        for (position, column) in positions.iter_mut().zip(chosen) {
            *position = column;
        }
        Self {
            columns,
            positions,
            width: columns.count_ones() as usize,
            lead: 0,
            slots: Slots::ById,
            by_lead: Vec::new(),
            by_hash: HashTable::new(),
            earlier: Vec::new(),
            seen: 0,
        }
    }

    /// An index of rows that are probably all that the table will have.
    pub fn of_finished(columns: Columns, cells: &[Value], arity: usize) -> Self {
        let (mut index, total) = (Self::new(columns), cells.len() / arity);
        index.choose_lead(cells, arity);
        let values = column(cells, arity, usize::from(index.positions[index.lead]));
        let largest = values.clone().max().unwrap_or(0);
        let is_rising = values.clone().is_sorted_by(|value, next| value < next);
        if (is_rising || largest as usize > total) && largest as usize / MAX_RANKED_SPARSENESS <= total {
            let ranks = Ranks::of(values, largest);
            if is_rising {
                return Self { slots: Slots::Sorted(ranks), seen: total, ..index };
            }
            (index.by_lead, index.slots) = (vec![NO_ROW; ranks.members], Slots::ByRank(ranks));
        } else {
            index.make_room(cells, arity);
        }
        index.take_in(cells, arity);
        index
    }

    /// The newest row with this key.
    #[inline(always)]
    pub fn find(&self, cells: &[Value], arity: usize, key: &[Value]) -> u32 {
        with_constant!(width = key.len(), {
            let has_key = |&row: &u32| {
                let values = &cells[row as usize * arity..];
                key[..width].iter().zip(&self.positions).all(|(value, &column)| values[usize::from(column)] == *value)
            };
            let value = if width == 1 { key[0] } else { key[self.lead] };
            let row = match &self.slots {
                Slots::None => None,
                Slots::ById => Some(self.by_lead.get(value as usize).copied().unwrap_or(NO_ROW)),
                Slots::ByRank(ranks) => Some(ranks.rank(value).map_or(NO_ROW, |rank| self.by_lead[rank])),
                Slots::Sorted(ranks) => Some(ranks.rank(value).map_or(NO_ROW, |rank| rank as u32)),
            };
            match row {
                Some(row) if width == 1 || row == NO_ROW || has_key(&row) => row,
                _ => self.by_hash.find(hash(key[..width].iter().copied()), has_key).copied().unwrap_or(NO_ROW),
            }
        })
    }

    /// Takes in the rows of `cells` that it has not seen.
    pub fn catch_up(&mut self, cells: &[Value], arity: usize) {
        self.make_room(cells, arity);
        self.take_in(cells, arity);
    }

    fn take_in(&mut self, cells: &[Value], arity: usize) {
        let total = cells.len() / arity;
        with_constant!(width = self.width, {
            for row in self.seen..total {
                let earlier = std::mem::replace(self.slot(cells, arity, width, row), row as u32);
                if earlier != NO_ROW {
                    if self.earlier.len() < total {
                        self.earlier.resize(total, NO_ROW);
                    }
                    self.earlier[row] = earlier;
                }
            }
        });
        if !self.earlier.is_empty() {
            self.earlier.resize(total, NO_ROW);
        }
        self.seen = total;
    }

    /// As [`Self::catch_up`] for an index on every column, but deletes the new rows that are repeats.
    pub fn catch_up_without_repeats(&mut self, cells: &mut Vec<Value>) {
        self.make_room(cells, self.width);
        let mut kept = self.seen;
        with_constant!(arity = self.width, {
            for row in self.seen..cells.len() / arity {
                if row != kept {
                    for column in 0..arity {
                        cells[kept * arity + column] = cells[row * arity + column];
                    }
                }
                let slot = self.slot(cells, arity, arity, kept);
                if *slot == NO_ROW {
                    *slot = kept as u32;
                    kept += 1;
                }
            }
        });
        cells.truncate(kept * self.width);
        self.seen = kept;
    }

    /// Where the newest row with the same key as `row` is recorded. The caller must fill an empty slot.
    #[inline(always)]
    fn slot(&mut self, cells: &[Value], arity: usize, width: usize, row: usize) -> &mut u32 {
        let positions = &self.positions[..width];
        let key = |row: usize| positions.iter().map(move |&column| cells[row * arity + usize::from(column)]);
        let same_key = |&other: &u32| key(other as usize).zip(key(row)).all(|(left, right)| left == right);
        let value = cells[row * arity + usize::from(positions[self.lead])];
        let position = match &self.slots {
            Slots::ById => Some(value as usize),
            Slots::ByRank(ranks) => ranks.rank(value),
            Slots::None | Slots::Sorted(_) => None,
        };
        if let Some(position) = position {
            let slot = &mut self.by_lead[position];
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

    fn choose_lead(&mut self, cells: &[Value], arity: usize) {
        let promise = |&position: &usize| promise(cells, arity, usize::from(self.positions[position]));
        self.lead = (0..self.width).max_by_key(promise).unwrap_or(0);
    }

    fn make_room(&mut self, cells: &[Value], arity: usize) {
        if matches!(self.slots, Slots::ByRank(_) | Slots::Sorted(_)) {
            *self = Self::new(self.columns);
        }
        if self.seen == 0 {
            self.choose_lead(cells, arity);
        }
        if matches!(self.slots, Slots::None) {
            return;
        }
        let positions = &self.positions[..self.width];
        let values = column(&cells[self.seen * arity..], arity, usize::from(positions[self.lead]));
        let needed = values.max().map_or(0, |largest| largest as usize + 1);
        if needed > self.by_lead.len().max(MAX_SPARSENESS * cells.len() / arity + 1024) {
            let hash_row =
                |&row: &u32| hash(positions.iter().map(|&column| cells[row as usize * arity + usize::from(column)]));
            for row in std::mem::take(&mut self.by_lead).into_iter().filter(|&row| row != NO_ROW) {
                self.by_hash.insert_unique(hash_row(&row), row, hash_row);
            }
            self.slots = Slots::None;
        } else if needed > self.by_lead.len() {
            self.by_lead.resize(needed, NO_ROW);
        }
    }
}
