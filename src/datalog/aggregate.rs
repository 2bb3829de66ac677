//! Aggregates. A large group is worked through once, however many rows ask about it, so no rule need project its key first.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::functions::Fuel;
use super::program::plan::Columns;
use super::program::{Aggregator, Fold};
use super::table::{Matches, Table};
use super::{Value, Values};

/// A group of up to this many rows is quicker to go through again than to remember.
const SMALL_GROUP: usize = 16;

/// The key's columns, one row of the group, the aggregator, and the separator of a `join`.
type Question = (Columns, u32, Aggregator, Value);

#[derive(Clone, Debug)]
enum Answer {
    /// The result and, for `min` and `max`, its row.
    Result(Option<(Value, u32)>),
    /// For `rank`, the distinct values in order.
    Sorted(Arc<[Value]>),
}

/// What is remembered of a table's large groups.
#[derive(Debug, Default)]
pub struct Groups(Mutex<FxHashMap<Question, Answer>>);

/// A table is copied only in order to change it.
impl Clone for Groups {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Table {
    /// The result for the rows with `key` in `columns` and, for `min` and `max`, the row that has it.
    #[inline]
    pub fn aggregate(
        &self,
        (columns, key): (Columns, &[Value]),
        aggregator: Aggregator,
        argument: Value,
        values: &Values,
        fuel: &mut Fuel,
    ) -> Option<(Value, u32)> {
        let rows = self.matches(0..self.len(), columns, key);
        let Some(member) = rows.clone().nth(SMALL_GROUP) else {
            return self.fold(rows, aggregator, argument, values, fuel);
        };
        let question = (columns, member, aggregator, if aggregator.fold == Fold::Join { argument } else { 0 });
        let mut groups = self.groups.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Entry::Vacant(entry) = groups.entry(question) {
            fuel.spend(rows.clone().count() as u64)?;
            let answer = match aggregator.fold {
                Fold::Rank => Answer::Sorted(self.sorted_values(rows, aggregator).into()),
                _ => Answer::Result(self.fold(rows, aggregator, argument, values, fuel)),
            };
            // An answer that the fuel cut short must not outlive this run.
            fuel.spend(0)?;
            entry.insert(answer);
        }
        match &groups[&question] {
            Answer::Result(result) => *result,
            Answer::Sorted(sorted) => rank(sorted, argument),
        }
    }

    /// Each row that takes part, with its value.
    #[inline]
    fn members(&self, rows: Matches, aggregator: Aggregator) -> impl Iterator<Item = (Value, u32)> {
        let Aggregator { column, repeats, .. } = aggregator;
        rows.filter_map(move |row| {
            let cells = self.row(row);
            let is_member = repeats == 0
                || (0..cells.len()).all(|other| repeats >> other & 1 == 0 || cells[other] == cells[column]);
            is_member.then_some((cells[column], row))
        })
    }

    fn sorted_values(&self, rows: Matches, aggregator: Aggregator) -> Vec<Value> {
        let mut sorted: Vec<Value> = self.members(rows, aggregator).map(|(value, _)| value).collect();
        sorted.sort_unstable();
        sorted.dedup();
        sorted
    }

    #[inline]
    fn fold(
        &self,
        rows: Matches,
        aggregator: Aggregator,
        argument: Value,
        values: &Values,
        fuel: &mut Fuel,
    ) -> Option<(Value, u32)> {
        match aggregator.fold {
            Fold::Count => Some((rows.count() as Value, 0)),
            Fold::Min => self.members(rows, aggregator).min(),
            Fold::Max => self.members(rows, aggregator).max(),
            Fold::Sum => {
                Some((self.members(rows, aggregator).try_fold(0, |sum: Value, (value, _)| sum.checked_add(value))?, 0))
            }
            Fold::Rank => rank(&self.sorted_values(rows, aggregator), argument),
            Fold::Join => {
                let order = |&(_, row): &(Value, u32)| {
                    let cells = self.row(row).iter().enumerate();
                    cells.filter(|(column, _)| aggregator.ordered >> column & 1 == 1).map(|(_, cell)| cell)
                };
                let text = |&(value, _): &(Value, u32)| values.text(value);
                let mut members: Vec<(Value, u32)> = self.members(rows, aggregator).collect();
                members.sort_unstable_by(|a, b| order(a).cmp(order(b)).then_with(|| text(a).cmp(text(b))));
                let (pieces, separator): (Vec<&str>, _) = (members.iter().map(text).collect(), values.text(argument));
                fuel.spend_on_text(pieces.iter().map(|piece| piece.len() + separator.len()).sum())?;
                Some((values.intern(&pieces.join(separator)), 0))
            }
        }
    }
}

fn rank(sorted: &[Value], value: Value) -> Option<(Value, u32)> {
    Some((sorted.partition_point(|&other| other < value) as Value + 1, 0))
}
