//! Rule files as a checked, stratified model.
//!
//! The phases are [`lexer`], [`parser`], [`ownership`] (whose each name is), [`assemble`] (which rules
//! are in force), [`check`] and [`expression`] (names, types and safety), [`strata`], [`stages`], [`layers`] and [`advice`] (what is legal but
//! surely not meant). The build script includes this module too, so built-in rules and users' rules
//! pass the same checks. Of the rest of the crate it may use only `describe_character`.

mod advice;
mod assemble;
mod check;
mod error;
mod expression;
mod flow;
mod function;
mod inherited;
mod layers;
mod lexer;
mod model;
mod mutation;
mod ownership;
mod parser;
pub mod plan;
mod query;
mod signature;
mod stages;
mod strata;
mod wording;

pub use assemble::{Outline, Vocabulary};
pub use error::{Mistakes, RuleError, nearest};
pub use function::{Function, Sort};
pub use model::*;
pub use mutation::Mutation;
pub use ownership::BUILT_IN_PREFIX;
pub use stages::Stage;
pub use wording::{Note, Piece, Template, Voice};
