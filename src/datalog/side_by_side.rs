//! Derives strata that do not depend on each other on two threads. Each stratum still runs on one, from complete
//! inputs, so the rows and their order are those that one thread gives.

use std::sync::{Condvar, Mutex, PoisonError};

use super::Database;
use super::program::{Program, RelationId};
use super::schedule::{Prospect, Schedule};

struct Progress<'a> {
    database: &'a mut Database,
    /// For each stratum, whether it is taken: running, failed, or not to be run here.
    is_taken: Vec<bool>,
    running: usize,
}

impl Database {
    /// Completes as much of what `goals` need as it can without the strata that are `left_out`.
    /// `derive` completes one relation whose inputs are complete, and says whether it could.
    pub fn complete_side_by_side(
        &mut self,
        program: &Program,
        schedule: &Schedule,
        goals: &[RelationId],
        left_out: Vec<bool>,
        derive: impl Fn(&mut Database, RelationId) -> bool + Sync,
    ) {
        let (progress, change) =
            (Mutex::new(Progress { database: self, is_taken: left_out, running: 0 }), Condvar::new());
        let lock = || progress.lock().unwrap_or_else(PoisonError::into_inner);
        let work = || {
            let mut progress = lock();
            loop {
                let Some(relation) = progress.database.next_ready(program, schedule, goals, &progress.is_taken) else {
                    if progress.running == 0 {
                        return;
                    }
                    progress = change.wait(progress).unwrap_or_else(PoisonError::into_inner);
                    continue;
                };
                let (stratum, mut copy) = (program[relation].stratum, progress.database.clone());
                (progress.is_taken[stratum], progress.running) = (true, progress.running + 1);
                drop(progress);
                // What fails here, even by a panic, is left for the caller to meet again on its own thread.
                let attempt = std::panic::AssertUnwindSafe(|| derive(&mut copy, relation));
                let is_derived = std::panic::catch_unwind(attempt).unwrap_or(false);
                progress = lock();
                progress.running -= 1;
                for &relation in program.strata[stratum].relations.iter().filter(|_| is_derived) {
                    progress.database.adopt(relation, &copy, relation);
                }
                change.notify_all();
            }
        };
        std::thread::scope(|threads| {
            // With one thread, the work still gets done.
            let _ = std::thread::Builder::new().spawn_scoped(threads, work);
            work();
        });
    }

    /// A relation that `goals` need, whose stratum is not taken and lacks no input.
    fn next_ready(
        &self,
        program: &Program,
        schedule: &Schedule,
        goals: &[RelationId],
        is_taken: &[bool],
    ) -> Option<RelationId> {
        let (mut is_seen, mut pending) = (is_taken.to_vec(), goals.to_vec());
        while let Some(relation) = pending.pop() {
            let stratum = program[relation].stratum;
            if self.is_complete(relation) || std::mem::replace(&mut is_seen[stratum], true) {
                continue;
            }
            let before = pending.len();
            let mut has_work = false;
            for is_sequel in [false, true] {
                for &rule in program.strata[stratum].rules.iter().rev() {
                    if schedule.is_sequel(self, rule) != is_sequel || (is_sequel && !has_work) {
                        continue;
                    }
                    match schedule.prospect(self, rule) {
                        Prospect::Lacks(input) => pending.push(input),
                        Prospect::Ready => has_work = true,
                        Prospect::None => {}
                    }
                }
            }
            if pending.len() == before {
                return Some(relation);
            }
        }
        None
    }
}
