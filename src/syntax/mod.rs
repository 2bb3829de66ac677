//! Parsing, for any language: tree-sitter's tree is copied, in one cursor pass, into a flat [`Tree`], and what a
//! broken text needs to parse becomes its [`SyntaxError`]s.

mod damage;
mod errors;
mod grammar;
mod habits;
mod halves;
mod repair;
mod tree;
mod walk;
mod whole;

pub use damage::Damage;
pub use errors::SyntaxError;
pub(crate) use grammar::vocabulary;
pub use grammar::{Grammar, Vocabulary};
pub use habits::Habits;
pub use halves::Seams;
pub use tree::{Entry, SyntaxNode, Tree};
pub use walk::Walk;
pub use whole::{Symbol, WholeGrammar, WholeTree};
