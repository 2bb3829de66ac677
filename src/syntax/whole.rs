//! Trees that keep every node, by the grammar's own numbers. The syntax relations are views of these.

use tree_sitter::Language;

use super::grammar::{Grammar, Treatment, Vocabulary};
use super::{Habits, Seams, Tree};
use crate::source::SourceFile;

/// A position in [`WholeGrammar::kind_names`] or [`WholeGrammar::field_names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol(pub u16);

impl Symbol {
    /// As a kind, text that could not be parsed. As a field, none. No node has tree-sitter's kind 0.
    const RESERVED: Self = Self(0);
}

impl Vocabulary for Symbol {
    const OTHER: Self = Self::RESERVED;

    /// Only an error node is ever looked up by name.
    fn from_name(_: &str) -> Self {
        Self::RESERVED
    }
}

pub type WholeTree = Tree<Symbol, Symbol>;

pub struct WholeGrammar {
    pub parser: Grammar<Symbol, Symbol>,
    /// A token that has the name of a kind of node is in single quotes.
    pub kind_names: Vec<String>,
    pub field_names: Vec<String>,
    is_token: Vec<bool>,
}

impl WholeGrammar {
    pub fn new(language: Language, habits: Habits) -> Self {
        let ids = 0..language.node_kind_count() as u16;
        let is_token: Vec<bool> = ids.clone().map(|id| id != 0 && !language.node_kind_is_named(id)).collect();
        let name = |id: u16| if id == 0 { "ERROR" } else { language.node_kind_for_id(id).unwrap_or_default() };
        let named: Vec<&str> = ids.clone().filter(|&id| !is_token[usize::from(id)]).map(name).collect();
        let kind_name = |id: u16| match name(id) {
            name if is_token[usize::from(id)] && named.contains(&name) => format!("'{name}'"),
            name => name.to_string(),
        };
        let kind_names = ids.clone().map(kind_name).collect();
        let extra = language.field_count() as u16 + 1;
        let field_name = |id: u16| if id == extra { "" } else { language.field_name_for_id(id).unwrap_or_default() };
        let field_names = (0..=extra).map(|id| field_name(id).to_string()).collect();
        let kinds = ids.map(|id| (Symbol(id), Treatment::Enter)).collect();
        let (fields, extra) = ((0..extra).map(Symbol).collect(), Some(Symbol(extra)));
        let name_field = language.field_id_for_name("name").map(|id| Symbol(id.into()));
        Self {
            parser: Grammar { language, kinds, fields, habits, extra, name_field },
            kind_names,
            field_names,
            is_token,
        }
    }

    /// The kinds that a tree can show.
    pub fn visible_kinds(&self) -> Vec<String> {
        let is_visible = |&(id, _): &(usize, &String)| id == 0 || self.parser.language.node_kind_is_visible(id as u16);
        self.kind_names.iter().enumerate().filter(is_visible).map(|(_, name)| name.clone()).collect()
    }

    pub fn kind_name(&self, kind: Symbol) -> &str {
        &self.kind_names[usize::from(kind.0)]
    }

    pub fn field_name(&self, field: Symbol) -> &str {
        &self.field_names[usize::from(field.0)]
    }

    /// Whether the grammar gives such a node no name of its own, as with a keyword or an operator.
    #[inline]
    pub fn is_token(&self, kind: Symbol) -> bool {
        self.is_token[usize::from(kind.0)]
    }

    /// Whether a node in this field may stand anywhere, as a comment may.
    #[inline]
    pub fn is_extra(&self, field: Symbol) -> bool {
        self.parser.extra == Some(field)
    }

    pub fn parse(&self, file: &SourceFile, has_spare_core: bool) -> WholeTree {
        let openers: Vec<&str> = self.parser.habits.item_starts.iter().map(String::as_str).collect();
        if has_spare_core
            && !openers.is_empty()
            && let Some(tree) = self.parser.parse_in_halves(&file.text, Seams { openers: &openers, lists: &[] })
        {
            return tree;
        }
        self.parser.parse(file)
    }
}
