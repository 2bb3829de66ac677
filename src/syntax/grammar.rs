//! A parser, with the names of its kinds of node and its fields.

use std::cell::RefCell;

use tree_sitter::{Language, Parser};

use super::direct::Stop;
use super::{Habits, Tree};
use crate::source::SourceFile;

/// A position in [`Grammar::kind_names`] or [`Grammar::field_names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol(pub u16);

impl Symbol {
    /// As a kind, text that could not be parsed. As a field, none. No node has tree-sitter's kind 0.
    pub(super) const RESERVED: Self = Self(0);
}

pub struct Grammar {
    pub(super) language: Language,
    pub(super) habits: Habits,
    /// A token that has the name of a kind of node is in single quotes.
    pub kind_names: Vec<String>,
    pub field_names: Vec<String>,
    is_token: Vec<bool>,
    /// The field to give a comment, which has none of its own.
    pub(super) extra: Symbol,
}

impl Grammar {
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
        Self { language, habits, kind_names, field_names, is_token, extra: Symbol(extra) }
    }

    /// The kinds that a tree can show.
    pub fn visible_kinds(&self) -> Vec<String> {
        let is_visible = |&(id, _): &(usize, &String)| id == 0 || self.language.node_kind_is_visible(id as u16);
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
        self.extra == field
    }

    pub fn parse(&self, file: &SourceFile) -> Tree {
        match self.parse_directly(&file.text) {
            Ok(entries) => Tree::intact(entries),
            Err(Stop::Refused) => self.recover(file),
            Err(Stop::Unsupported) => {
                let raw = self.parse_raw(&file.text);
                if raw.root_node().has_error() { self.recover(file) } else { Tree::intact(self.flatten(&raw)) }
            }
        }
    }

    /// Tree-sitter's own tree.
    pub(super) fn parse_raw(&self, text: &str) -> tree_sitter::Tree {
        thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));
        PARSER.with_borrow_mut(|parser| {
            parser.set_language(&self.language).expect("the grammar was generated for this version of tree-sitter");
            parser.parse(text, None).expect("this parse is never cancelled")
        })
    }
}
