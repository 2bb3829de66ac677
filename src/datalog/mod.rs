//! Datalog: rule programs, their tables, evaluation and proofs. It knows no language and no output format.

mod aggregate;
pub mod context;
mod database;
mod evaluate;
mod functions;
mod index;
mod join;
pub mod program;
mod proof;
mod ranks;
mod schedule;
mod shape;
mod side_by_side;
pub mod storage;
mod stream;
mod table;
mod texts;
mod values;

pub use database::Database;
pub use evaluate::{Evaluator, RuleCost, Runaway, VISITS_PER_TUPLE};
pub use proof::{Abroad, Failure, Inference, Prover, Tuple};
pub use shape::Shape;
pub use stream::{Stream, compare_rows};
pub use table::Table;
pub use texts::Texts;
pub use values::Values;

/// One cell of a table. Its column's type says whether it is a node, a text or a number.
pub type Value = u32;
