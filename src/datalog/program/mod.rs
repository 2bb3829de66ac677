//! Rule files as a checked, stratified model.
//!
//! The phases are [`lexer`], [`parser`], [`assemble`] (which rules are in force), [`check`] (names,
//! types and safety) and [`strata`]. The build script includes this module too, so built-in rules
//! and users' rules pass the same checks. It must depend on nothing else in the crate.

mod assemble;
mod check;
mod error;
mod lexer;
mod model;
mod parser;
pub mod plan;
mod strata;
mod wording;

pub use error::{RuleError, nearest};
pub use lexer::describe_character;
pub use model::*;
pub use wording::{Note, Piece, Template, Voice};
