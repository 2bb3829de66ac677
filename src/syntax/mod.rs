//! Parsing, for any language: tree-sitter's tree is copied, in one cursor pass, into a flat [`Tree`]
//! of the nodes that lowering cares about, and its damage becomes [`SyntaxError`]s.

mod damage;
mod errors;
mod failures;
mod grammar;
mod halves;
mod recovery;
mod tree;
mod walk;

pub use damage::Damage;
pub use errors::SyntaxError;
pub(crate) use grammar::vocabulary;
pub use grammar::{Grammar, Habits, Vocabulary};
pub use halves::Seams;
pub use tree::{SyntaxNode, Tree};
pub use walk::Walk;

/// The parsers that the build script generates from `tree-sitter-*/grammar.js`.
pub mod parsers {
    use tree_sitter_language::LanguageFn;
    include!(concat!(env!("OUT_DIR"), "/grammars.rs"));
}
