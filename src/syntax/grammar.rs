//! A parser, with tables from its numeric kinds and fields to a language's own enums.

use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{Language, ParseOptions, ParseState, Parser};

use super::Habits;

/// The kinds of node, or the fields, that a language's lowering tells apart.
pub trait Vocabulary: Copy + PartialEq + Send + Sync + 'static {
    /// Whatever is not listed.
    const OTHER: Self;

    /// An anonymous token's name is written in single quotes.
    fn from_name(name: &str) -> Self;
}

macro_rules! vocabulary {
    ($visibility:vis enum $name:ident { $($variant:ident = $pattern:pat,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name { Other, $($variant,)* }

        impl $crate::syntax::Vocabulary for $name {
            const OTHER: Self = Self::Other;

            fn from_name(name: &str) -> Self {
                match name {
                    $($pattern => Self::$variant,)*
                    _ => Self::Other,
                }
            }
        }
    };
}
pub(crate) use vocabulary;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Treatment {
    Skip,
    /// Kept, but what is inside it is not visited.
    Leaf,
    Enter,
}

pub struct Grammar<Kind, Field> {
    pub language: Language,
    pub(super) kinds: Vec<(Kind, Treatment)>,
    pub(super) fields: Vec<Field>,
    pub(super) habits: Habits,
    /// The field to give a comment, which has none of its own.
    pub(super) extra: Option<Field>,
    /// The field in which a name that a repair made up is kept.
    pub(super) name_field: Option<Field>,
}

impl<Kind: Vocabulary, Field: Vocabulary> Grammar<Kind, Field> {
    /// Nodes of the kinds `leaves` are not entered. Of anonymous tokens, only those in `Kind` are kept.
    pub fn new(language: impl Into<Language>, leaves: &[Kind]) -> Self {
        let language = language.into();
        let kind = |id: u16| {
            let name = language.node_kind_for_id(id).unwrap_or_default();
            if !language.node_kind_is_named(id) {
                let kind = Kind::from_name(&["'", name, "'"].concat());
                return (kind, if kind == Kind::OTHER { Treatment::Skip } else { Treatment::Leaf });
            }
            let kind = Kind::from_name(name);
            let treatment = if leaves.contains(&kind) { Treatment::Leaf } else { Treatment::Enter };
            (kind, if name.ends_with("comment") { Treatment::Skip } else { treatment })
        };
        let field = |id: u16| Field::from_name(language.field_name_for_id(id).unwrap_or_default());
        let kinds = (0..language.node_kind_count() as u16).map(kind).collect();
        let fields = (0..=language.field_count() as u16).map(field).collect();
        Self { language, kinds, fields, habits: Habits::default(), extra: None, name_field: None }
    }

    pub fn with(self, habits: Habits) -> Self {
        Self { habits, ..self }
    }

    /// Tree-sitter's own tree.
    pub fn parse_raw(&self, text: &str) -> tree_sitter::Tree {
        self.parse_while(text, |_| true).expect("this parse is never cancelled")
    }

    pub(super) fn parse_while(
        &self,
        text: &str,
        mut goes_on: impl FnMut(&ParseState) -> bool,
    ) -> Option<tree_sitter::Tree> {
        thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));
        let mut progress =
            |state: &ParseState| if goes_on(state) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        PARSER.with_borrow_mut(|parser| {
            parser.set_language(&self.language).expect("the grammar was generated for this version of tree-sitter");
            let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
            parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut progress)))
        })
    }
}
