//! The pool of workers. No input can make a consumer panic, so this one test goes in by the back door.

#[path = "../../src/project/parallel.rs"]
mod pool;

use std::panic::catch_unwind;

#[test]
fn a_panic_ends_every_worker() {
    let items = Vec::from_iter(0..10_000);
    let check = |item: i32| if item == 3 { panic!("on purpose") } else { item };
    let in_work = || pool::map_in_order(&items, 3, |&item| check(item), |_| Ok::<(), ()>(()));
    let in_consumer = || pool::map_in_order(&items, 3, |&item| item, |item| Ok::<(), ()>(_ = check(item)));
    assert!(catch_unwind(in_work).is_err() && catch_unwind(in_consumer).is_err());
}
