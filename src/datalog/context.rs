//! What a compiled rule needs beyond its tables. Ascent's rules cannot capture anything, so it is kept with the thread.

use std::cell::RefCell;
use std::sync::Arc;

use super::functions::{self, Fuel};
use super::program::plan::Columns;
use super::program::{Aggregator, Function};
use super::{Table, Value, Values};

struct Context {
    values: Arc<Values>,
    /// By their positions among the stratum's relations. Those that it derives are not here.
    inputs: Vec<Option<Arc<Table>>>,
    fuel: Fuel,
}

thread_local!(static CONTEXT: RefCell<Option<Context>> = const { RefCell::new(None) });

#[inline(always)]
fn with<Output>(read: impl FnOnce(&mut Context) -> Output) -> Output {
    CONTEXT.with_borrow_mut(|context| read(context.as_mut().expect("a compiled stratum runs within its context")))
}

/// Says whether the fuel lasted.
pub(super) fn within(values: Arc<Values>, inputs: Vec<Option<Arc<Table>>>, fuel: Fuel, run: impl FnOnce()) -> bool {
    CONTEXT.set(Some(Context { values, inputs, fuel }));
    run();
    CONTEXT.take().is_some_and(|context| context.fuel.0 > 0)
}

pub(super) fn exhaust() {
    with(|context| context.fuel = Fuel(0));
}

#[inline]
pub fn apply(function: Function, arguments: &[Value]) -> Option<Value> {
    with(|context| functions::apply(function, arguments, &context.values, &mut context.fuel))
}

#[inline]
pub fn aggregate(input: usize, group: (Columns, &[Value]), aggregator: Aggregator, argument: Value) -> Option<Value> {
    with(|Context { values, inputs, fuel }| {
        Some(inputs[input].as_ref()?.aggregate(group, aggregator, argument, values, fuel)?.0)
    })
}

/// Whether some row has `key` in `columns`. Ascent's own negation goes through its aggregates, which takes far longer.
pub fn has<const COLUMNS: Columns>(input: usize, key: &[Value]) -> bool {
    with(|context| {
        let Some(table) = context.inputs[input].as_ref().filter(|table| table.len() > 0) else { return false };
        table.matches(0..table.len(), COLUMNS, &key[..COLUMNS.count_ones() as usize]).next().is_some()
    })
}
