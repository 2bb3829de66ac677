//! `language.toml`: what a language's folder holds.

use super::listing::Listing;
use crate::syntax::Habits;

pub const FILE_NAME: &str = "language.toml";

/// Paths start from its folder.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub name: String,
    /// Its name in a sentence.
    pub title: Option<String>,
    pub extensions: Vec<String>,
    /// A `grammar.js`, a grammar's folder, or a compiled library.
    pub grammar: Option<toml::Spanned<String>>,
    /// A highlights query, if it is not the grammar's `queries/highlights.scm`.
    pub highlights: Option<toml::Spanned<String>>,
    syntax: Option<Vec<String>>,
    rules: Option<Vec<String>>,
    plain_errors: Option<bool>,
    /// Whether one missing name is usually one mistake however often it is used, as an unknown global is.
    #[serde(default)]
    pub groups_missing_names: bool,
    pub service: Option<toml::Spanned<String>>,
    /// For the service `textual-import`.
    pub import: Option<Import>,
    /// How the classic symbol tables treat its declarations.
    pub discipline: Option<String>,
    #[serde(default)]
    pub parser: Habits,
}

#[derive(Clone, Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Import {
    /// The kind of node that imports a file.
    pub node: toml::Spanned<String>,
    /// A pattern for its text, whose first group is the file's name.
    pub pattern: toml::Spanned<String>,
}

impl Manifest {
    pub(super) fn listing(&self) -> Listing {
        let (syntax, rules, plain_errors) = (self.syntax.clone(), self.rules.clone(), self.plain_errors);
        Listing { syntax, rules, plain_errors, grammar: self.grammar.clone().map(toml::Spanned::into_inner) }
    }
}
