//! Makes ascent keep its relations in [`Table`]s.
//!
//! Ascent holds three versions of a relation: `total`, `delta` and `new`. Here the first two are
//! windows on one table, and `new` is a buffer whose repeats are dropped when it is merged, so a
//! derived row is hashed once and nothing is copied in or out.

use std::iter::{Empty, Once};
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use ascent::internal::{
    RelFullIndexRead, RelFullIndexWrite, RelIndexMerge, RelIndexRead, RelIndexReadAll, RelIndexWrite, ToRelIndex,
};

use super::Value;
use super::program::plan::Columns;
use super::table::{Matches, Table};

#[derive(Default)]
pub struct Version {
    table: Option<Arc<Table>>,
    window: Range<u32>,
    derived: Vec<Value>,
    /// How many cells it may derive. Past that the stratum ends early, and says so through its context.
    room: usize,
}

impl Version {
    pub fn of(table: Arc<Table>, budget: u64) -> Self {
        let room = usize::try_from(budget).unwrap_or(usize::MAX).saturating_mul(table.arity());
        Self { window: 0..table.len(), table: Some(table), derived: Vec::new(), room }
    }

    pub fn take_table(&mut self) -> Arc<Table> {
        self.table.take().expect("every relation is given a table before ascent runs")
    }
}

/// Moves tables into the fields of an ascent program, or back out.
pub fn exchange(versions: &mut [Version], fields: &mut [&mut Version]) {
    versions.iter_mut().zip(fields).for_each(|(version, field)| std::mem::swap(version, field));
}

impl RelIndexMerge for Version {
    fn move_index_contents(_: &mut Self, _: &mut Self) {
        unreachable!("only the default merge calls this");
    }

    #[inline(never)]
    fn init(new: &mut Self, delta: &mut Self, total: &mut Self) {
        total.table = delta.table.clone();
        (new.room, total.room) = (delta.room, delta.room);
    }

    #[inline(never)]
    fn merge_delta_to_total_new_to_delta(new: &mut Self, delta: &mut Self, total: &mut Self) {
        total.window.end = delta.window.end;
        delta.window.start = delta.window.end;
        if new.derived.len() > new.room {
            super::context::exhaust();
            (new.derived, new.room) = (Vec::new(), 0);
        }
        if !new.derived.is_empty()
            && let Some(table) = &mut total.table
        {
            // With one owner the table grows in place.
            delta.table = None;
            let before = table.cells().len();
            Arc::make_mut(table).add_derived(&mut new.derived);
            new.room -= table.cells().len() - before;
            delta.window.end = table.len();
            delta.table = Some(table.clone());
        }
    }
}

/// A tuple of values, as ascent passes keys and rows.
pub trait Tuple: Clone + 'static {
    type Borrowed<'a>: Clone;
    fn with_values<R>(&self, read: impl FnOnce(&[Value]) -> R) -> R;
    fn borrow(row: &[Value], columns: Columns) -> Self::Borrowed<'_>;
}

#[inline(always)]
fn nth_column(mut columns: Columns, n: usize) -> usize {
    (0..n).for_each(|_| columns &= columns - 1);
    columns.trailing_zeros() as usize
}

macro_rules! tuples {
    ($(($($index:tt $value:ty),*))*) => {$(
        impl Tuple for ($($value,)*) {
            type Borrowed<'a> = ($(&'a $value,)*);

            #[inline(always)]
            fn with_values<R>(&self, read: impl FnOnce(&[Value]) -> R) -> R {
                read(&[$(self.$index),*])
            }

            #[inline(always)]
            #[allow(clippy::unused_unit)]
            fn borrow(_row: &[Value], _columns: Columns) -> Self::Borrowed<'_> {
                ($(&_row[nth_column(_columns, $index)],)*)
            }
        }
    )*};
}
tuples! {
    ()
    (0 Value)
    (0 Value, 1 Value)
    (0 Value, 1 Value, 2 Value)
    (0 Value, 1 Value, 2 Value, 3 Value)
    (0 Value, 1 Value, 2 Value, 3 Value, 4 Value)
}

/// Stands for one of ascent's indexes: a row split into the `Key` in `COLUMNS`, and the `Rest`.
pub struct Access<const COLUMNS: Columns, Key, Rest>(PhantomData<(Key, Rest)>);

impl<const COLUMNS: Columns, Key, Rest> Default for Access<COLUMNS, Key, Rest> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<const COLUMNS: Columns, Key: Tuple, Rest: Tuple> ToRelIndex<Version> for Access<COLUMNS, Key, Rest> {
    type RelIndex<'a> = Reader<'a, COLUMNS, Key, Rest>;
    type RelIndexWrite<'a> = Writer<'a, Key, Rest>;

    #[inline(always)]
    fn to_rel_index<'a>(&'a self, version: &'a Version) -> Self::RelIndex<'a> {
        Reader(version, PhantomData)
    }

    #[inline(always)]
    fn to_rel_index_write<'a>(&'a mut self, version: &'a mut Version) -> Self::RelIndexWrite<'a> {
        Writer(version, PhantomData)
    }
}

pub struct Reader<'a, const COLUMNS: Columns, Key, Rest>(&'a Version, PhantomData<(Key, Rest)>);

#[derive(Clone)]
pub struct Rests<'a, const COLUMNS: Columns, Key, Rest> {
    cells: &'a [Value],
    rows: Matches<'a>,
    marker: PhantomData<(Key, Rest)>,
}

impl<'a, const COLUMNS: Columns, Key: Tuple, Rest: Tuple> Rests<'a, COLUMNS, Key, Rest> {
    const ARITY: usize = (size_of::<Key>() + size_of::<Rest>()) / size_of::<Value>();

    #[inline(always)]
    fn next_row(&mut self) -> Option<&'a [Value]> {
        Some(&self.cells[self.rows.next()? as usize * Self::ARITY..][..Self::ARITY])
    }
}

impl<'a, const COLUMNS: Columns, Key: Tuple, Rest: Tuple> Iterator for Rests<'a, COLUMNS, Key, Rest> {
    type Item = Rest::Borrowed<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        Some(Rest::borrow(self.next_row()?, !COLUMNS))
    }
}

/// Gives each row as a group of its own, so that a scan needs no index.
pub struct Groups<'a, const COLUMNS: Columns, Key, Rest>(Rests<'a, COLUMNS, Key, Rest>);

impl<'a, const COLUMNS: Columns, Key: Tuple, Rest: Tuple> Iterator for Groups<'a, COLUMNS, Key, Rest> {
    type Item = (Key::Borrowed<'a>, Once<Rest::Borrowed<'a>>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let row = self.0.next_row()?;
        Some((Key::borrow(row, COLUMNS), std::iter::once(Rest::borrow(row, !COLUMNS))))
    }
}

impl<'a, const COLUMNS: Columns, Key: Tuple, Rest: Tuple> RelIndexRead<'a> for Reader<'a, COLUMNS, Key, Rest> {
    type Key = Key;
    type Value = Rest::Borrowed<'a>;
    type IteratorType = Rests<'a, COLUMNS, Key, Rest>;

    #[inline(always)]
    fn index_get(&'a self, key: &Key) -> Option<Self::IteratorType> {
        let table = self.0.table.as_deref()?;
        let rows = key.with_values(|key| table.matches_in::<COLUMNS>(self.0.window.clone(), key));
        Some(Rests { cells: table.cells(), rows, marker: PhantomData })
    }

    #[inline(always)]
    fn len_estimate(&'a self) -> usize {
        self.0.window.len()
    }

    #[inline(always)]
    fn is_empty(&'a self) -> bool {
        self.0.window.is_empty()
    }
}

impl<'a, const COLUMNS: Columns, Key: Tuple, Rest: Tuple> RelIndexReadAll<'a> for Reader<'a, COLUMNS, Key, Rest> {
    type Key = Key::Borrowed<'a>;
    type Value = Rest::Borrowed<'a>;
    type ValueIteratorType = Once<Rest::Borrowed<'a>>;
    type AllIteratorType = Groups<'a, COLUMNS, Key, Rest>;

    fn iter_all(&'a self) -> Self::AllIteratorType {
        let cells = self.0.table.as_deref().map_or(&[][..], Table::cells);
        Groups(Rests { cells, rows: Matches::Scan(self.0.window.clone()), marker: PhantomData })
    }
}

/// Ascent asks this only to drop repeats, which the merge does in bulk.
impl<'a, const COLUMNS: Columns, Key, Rest> RelFullIndexRead<'a> for Reader<'a, COLUMNS, Key, Rest> {
    type Key = Key;

    #[inline(always)]
    fn contains_key(&'a self, _: &Key) -> bool {
        false
    }
}

pub struct Writer<'a, Key, Rest>(&'a mut Version, PhantomData<(Key, Rest)>);

impl<Key: Tuple> RelFullIndexWrite for Writer<'_, Key, ()> {
    type Key = Key;
    type Value = ();

    #[inline]
    fn insert_if_not_present(&mut self, row: &Key, _: ()) -> bool {
        if self.0.derived.len() <= self.0.room {
            row.with_values(|row| self.0.derived.extend_from_slice(row));
        }
        true
    }
}

/// A table keeps its own indexes up to date.
impl<Key, Rest> RelIndexWrite for Writer<'_, Key, Rest> {
    type Key = Key;
    type Value = Rest;

    #[inline(always)]
    fn index_insert(&mut self, _: Key, _: Rest) {}
}

impl<Key, Rest> RelIndexMerge for Writer<'_, Key, Rest> {
    #[inline(always)]
    fn move_index_contents(_: &mut Self, _: &mut Self) {}

    #[inline(always)]
    fn merge_delta_to_total_new_to_delta(_: &mut Self, _: &mut Self, _: &mut Self) {}
}

/// Takes the place of the second copy of the rows that ascent would keep.
#[derive(Default)]
pub struct NoRows<Row>(PhantomData<Row>);

impl<Row> NoRows<Row> {
    pub fn len(&self) -> usize {
        0
    }

    pub fn push(&mut self, _: Row) {}

    pub fn iter(&self) -> Empty<&Row> {
        std::iter::empty()
    }
}

// The five macros that ascent looks for in a module named by `#![ds(..)]`.

macro_rules! rel_codegen {
    ($($ignored:tt)*) => {};
}

macro_rules! rel {
    ($name:ident, $row:ty, $($ignored:tt)*) => { $crate::datalog::storage::NoRows<$row> };
}

macro_rules! rel_ind_common {
    ($($ignored:tt)*) => {
        $crate::datalog::storage::Version
    };
}

macro_rules! rel_full_ind {
    ($name:ident, $row:ty, $indexes:expr, ser, (), $key:ty, $rest:ty) => {
        $crate::datalog::storage::Access<{ (1 << (size_of::<$row>() / size_of::<$crate::datalog::Value>())) - 1 }, $key, $rest>
    };
}

macro_rules! rel_ind {
    ($name:ident, $row:ty, $indexes:expr, ser, (), [$($column:literal),*], $key:ty, $rest:ty) => {
        $crate::datalog::storage::Access<{ 0 $(| 1 << $column)* }, $key, $rest>
    };
}

pub(crate) use {rel, rel_codegen, rel_full_ind, rel_ind, rel_ind_common};
