//! Parsing, for any language: a text becomes a flat [`Tree`], and what a broken text needs to parse becomes its
//! [`SyntaxError`]s.

mod cursor;
mod damage;
mod direct;
mod errors;
mod grammar;
mod habits;
mod lexer;
mod repair;
mod tables;
mod tree;

pub use damage::Damage;
pub use errors::SyntaxError;
pub use grammar::{Grammar, Symbol};
pub use habits::Habits;
pub use tree::{Entry, Tree};
