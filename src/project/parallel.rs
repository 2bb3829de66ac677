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
    /// How many workers wait for progress. Waking none would still cost a system call for each item.
    sleepers: usize,
    is_stopped: bool,
    failure: Option<Error>,
}

struct Shared<Done, Consume, Error> {
    queue: Mutex<Queue<Done, Consume, Error>>,
    progress: Condvar,
}

/// Stops the other workers if this one panics. They would wait for ever for the result that it owes.
struct Watch<'a, Done, Consume, Error>(&'a Shared<Done, Consume, Error>);

impl<Done, Consume, Error> Drop for Watch<'_, Done, Consume, Error> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().is_stopped = true;
            self.0.progress.notify_all();
        }
    }
}

impl<Done, Consume, Error> Shared<Done, Consume, Error> {
    fn lock(&self) -> MutexGuard<'_, Queue<Done, Consume, Error>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The position of the next item to work on, once it is no more than `lead` ahead; `None` after a stop.
    fn claim(&self, lead: usize) -> Option<usize> {
        let mut queue = self.lock();
        while !queue.is_stopped && queue.next_to_start >= queue.next_to_consume + lead {
            queue.sleepers += 1;
            queue = self.progress.wait(queue).unwrap_or_else(PoisonError::into_inner);
            queue.sleepers -= 1;
        }
        if queue.is_stopped {
            return None;
        }
        queue.next_to_start += 1;
        Some(queue.next_to_start - 1)
    }

    /// Files a result, and consumes those that are due unless another worker is doing so.
    fn hand_over(&self, index: usize, done: Done)
    where
        Consume: FnMut(Done) -> Result<(), Error>,
    {
        let mut queue = self.lock();
        queue.finished.insert(index, done);
        let Some(mut consume) = queue.consume.take() else { return };
        while !queue.is_stopped {
            let next = queue.next_to_consume;
            let Some(done) = queue.finished.remove(&next) else { break };
            drop(queue);
            let outcome = consume(done);
            queue = self.lock();
            queue.next_to_consume += 1;
            if let Err(failure) = outcome {
                (queue.is_stopped, queue.failure) = (true, Some(failure));
            }
            if queue.sleepers > 0 {
                self.progress.notify_all();
            }
        }
        queue.consume = Some(consume);
    }
}

/// Stops at the first error from `consume`, and passes on a panic from either closure. The workers take
/// turns to consume, so `jobs` threads are all there are.
pub fn map_in_order<Item: Sync, Done: Send, Error: Send>(
    items: &[Item],
    jobs: usize,
    work: impl Fn(&Item) -> Done + Sync,
    consume: impl FnMut(Done) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let queue = Queue {
        next_to_start: 0,
        next_to_consume: 0,
        finished: BTreeMap::new(),
        consume: Some(consume),
        sleepers: 0,
        is_stopped: false,
        failure: None,
    };
    let shared = Shared { queue: Mutex::new(queue), progress: Condvar::new() };
    let worker = || {
        let _watch = Watch(&shared);
        while let Some(index) = shared.claim(LEAD.saturating_mul(jobs))
            && let Some(item) = items.get(index)
        {
            shared.hand_over(index, work(item));
        }
    };
    std::thread::scope(|threads| {
        for _ in 1..jobs.min(items.len()) {
            // With fewer threads than were asked for, the work still gets done.
            let _ = std::thread::Builder::new().spawn_scoped(threads, worker);
        }
        worker();
    });
    let failure = shared.lock().failure.take();
    failure.map_or(Ok(()), Err)
}
