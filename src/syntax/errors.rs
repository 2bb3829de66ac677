//! What is wrong with a text that cannot be parsed.

use crate::source::{Span, describe_character};

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    pub label: String,
    /// Labels on other places.
    pub notes: Vec<(Span, String)>,
    pub help: Option<String>,
    /// The fault is in a token, and not in the order of tokens.
    pub is_lexical: bool,
}

impl SyntaxError {
    pub fn new(span: Span, message: impl Into<String>, label: impl Into<String>) -> Self {
        Self { span, message: message.into(), label: label.into(), notes: Vec::new(), help: None, is_lexical: false }
    }

    pub fn lexical(span: Span, message: impl Into<String>, label: impl Into<String>) -> Self {
        Self { is_lexical: true, ..Self::new(span, message, label) }
    }

    pub fn character(offset: usize, character: char) -> Self {
        let span = Span::new(offset..offset + character.len_utf8());
        let message = format!("unexpected character {}", describe_character(character));
        Self::lexical(span, message, "no token starts with this")
    }
}
