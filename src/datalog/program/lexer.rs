//! Splits a rule file into tokens.

use super::{RuleError, Span};
use crate::source::describe_character;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    Text,
    Symbol,
    /// One `///` line.
    Comment,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
}

/// Longest first, so that a prefix never wins.
const SYMBOLS: [&str; 27] = [
    "<--", "#![", "#[", "==", "!=", "<=", ">=", "&&", "||", ":-", "(", ")", ",", ";", "!", "<", ">", "=", "*", "|",
    ":", "]", "-", ".", "+", "/", "%",
];

/// In a raw string a backslash is itself, which suits a pattern.
const RAW_QUOTES: [(&str, &str); 2] = [("r\"", "\""), ("r#\"", "\"#")];

pub fn tokens(file: usize, source: &str) -> Result<Vec<Token<'_>>, RuleError> {
    let mut tokens = Vec::new();
    let mut rest = source;
    loop {
        rest = rest.trim_ascii_start();
        let start = source.len() - rest.len();
        let span = |length: usize| Span { file, start, end: start + length };
        let until = |stop: fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
        let Some(first) = rest.chars().next() else {
            let end = source.trim_ascii_end().len();
            tokens.push(Token { kind: TokenKind::End, text: "", span: Span { file, start: end, end } });
            return Ok(tokens);
        };
        let (kind, length) = if rest.starts_with("//") {
            let is_documentation = rest.starts_with("///") && !rest.starts_with("////");
            (is_documentation.then_some(TokenKind::Comment), until(|c| c == '\n' || c == '\r'))
        } else if let Some(comment) = rest.strip_prefix("/*") {
            let unclosed = || RuleError::new("this comment is never closed", span(2), "expected `*/` after this");
            (None, comment.find("*/").ok_or_else(unclosed)? + 4)
        } else if first.is_ascii_digit() {
            (Some(TokenKind::Number), until(|c| !c.is_ascii_digit()))
        } else if let Some((open, close)) = RAW_QUOTES.iter().find(|(open, _)| rest.starts_with(open)) {
            let line = &rest[open.len()..until(|c| c == '\n')];
            let expected = format!("expected `{close}` on this line");
            let unclosed = || RuleError::new("this string is never closed", span(open.len()), expected);
            (Some(TokenKind::Text), open.len() + line.find(close).ok_or_else(unclosed)? + close.len())
        } else if first.is_alphabetic() || first == '_' {
            (Some(TokenKind::Word), until(|c| !c.is_alphanumeric() && c != '_'))
        } else if first == '"' {
            let unclosed = || RuleError::new("this string is never closed", span(1), "expected `\"` on this line");
            (Some(TokenKind::Text), string_length(rest).ok_or_else(unclosed)?)
        } else if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            (Some(TokenKind::Symbol), symbol.len())
        } else {
            let message = format!("unexpected character {}", describe_character(first));
            return Err(RuleError::new(message, span(first.len_utf8()), "not part of the rule language"));
        };
        if let Some(kind) = kind {
            tokens.push(Token { kind, text: &rest[..length], span: span(length) });
        }
        rest = &rest[length..];
    }
}

fn string_length(text: &str) -> Option<usize> {
    let mut characters = text.char_indices().skip(1);
    loop {
        match characters.next()? {
            (offset, '"') => return Some(offset + 1),
            (_, '\n') => return None,
            (_, '\\') => _ = characters.next(),
            _ => {}
        }
    }
}

/// The text that a string token stands for.
pub fn unquote(quoted: &str) -> String {
    for (open, close) in RAW_QUOTES {
        if let Some(inside) = quoted.strip_prefix(open) {
            return inside[..inside.len() - close.len()].to_string();
        }
    }
    let (mut text, mut characters) = (String::new(), quoted[1..quoted.len() - 1].chars());
    while let Some(character) = characters.next() {
        text.extend(if character == '\\' { characters.next() } else { Some(character) });
    }
    text
}
