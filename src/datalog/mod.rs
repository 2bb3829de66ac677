//! Datalog: rule programs, their tables, evaluation and proofs. It knows no language and no output format.

mod database;
mod evaluate;
mod index;
mod join;
pub mod program;
mod proof;
pub mod storage;
mod stream;
mod table;

pub use database::Database;
pub use evaluate::{Evaluator, RuleCost, Runaway, VISITS_PER_TUPLE};
pub use proof::{Failure, Inference, Prover, Tuple};
pub use stream::{Stream, compare_rows};
pub use table::Table;

/// One cell of a table. Its column's type says whether it is a node, a text or a number.
pub type Value = u32;
