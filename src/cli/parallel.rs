//! Works on items in parallel, and hands the results over in order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// How far each worker may run ahead of the item that is waited for. It bounds the results in memory.
const LEAD: usize = 128;

struct Queue<Done, Consume, Error> {
    next_to_start: usize,
    next_to_consume: usize,
    finished: BTreeMap<usize, Done>,
    /// Taken by whichever worker is handing results over.
    consume: Option<Consume>,
    failure: Option<Error>,
}

/// Stops at the first error from `consume`. The workers take turns to consume, so `jobs` threads are all there are.
pub fn map_in_order<Item: Sync, Done: Send, Error: Send>(
    items: &[Item],
    jobs: usize,
    work: impl Fn(&Item) -> Done + Sync,
    consume: impl FnMut(Done) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let queue = Mutex::new(Queue {
        next_to_start: 0,
        next_to_consume: 0,
        finished: BTreeMap::new(),
        consume: Some(consume),
        failure: None,
    });
    let progress = Condvar::new();
    let lock = || -> MutexGuard<_> { queue.lock().unwrap_or_else(PoisonError::into_inner) };
    let worker = || {
        let mut state = lock();
        loop {
            let is_too_far_ahead = |state: &mut Queue<_, _, _>| {
                state.failure.is_none() && state.next_to_start >= state.next_to_consume + LEAD * jobs
            };
            state = progress.wait_while(state, is_too_far_ahead).unwrap_or_else(PoisonError::into_inner);
            let index = state.next_to_start;
            let Some(item) = items.get(index).filter(|_| state.failure.is_none()) else { return };
            state.next_to_start += 1;
            drop(state);
            let done = work(item);
            state = lock();
            state.finished.insert(index, done);
            let Some(mut consume) = state.consume.take() else { continue };
            while let Some(done) = {
                let next = state.next_to_consume;
                state.finished.remove(&next)
            }
            .filter(|_| state.failure.is_none())
            {
                drop(state);
                let failure = consume(done).err();
                state = lock();
                state.failure = failure;
                state.next_to_consume += 1;
                progress.notify_all();
            }
            state.consume = Some(consume);
        }
    };
    std::thread::scope(|threads| {
        for _ in 1..jobs.min(items.len()) {
            // With fewer threads than were asked for, the work still gets done.
            let _ = std::thread::Builder::new().spawn_scoped(threads, worker);
        }
        worker();
    });
    lock().failure.take().map_or(Ok(()), Err)
}
