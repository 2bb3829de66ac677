//! Rule files as a checked, stratified model.
//!
//! The phases are [`lexer`], [`parser`], [`ownership`] (whose each name is), [`assemble`] (which rules
//! are in force), [`check`] (names, types and safety), [`strata`] and [`advice`] (what is legal but
//! surely not meant). The build script includes this module too, so built-in rules and users' rules
//! pass the same checks. It must depend on nothing else in the crate.

mod advice;
mod assemble;
mod check;
mod error;
mod flow;
mod lexer;
mod model;
mod mutation;
mod ownership;
mod parser;
pub mod plan;
mod query;
mod strata;
mod wording;

pub use error::{Mistakes, RuleError, nearest};
pub use lexer::describe_character;
pub use model::*;
pub use mutation::Mutation;
pub use ownership::BUILT_IN_PREFIX;
pub use wording::{Note, Piece, Template, Voice};
