//! Splits a rule file into tokens.

use super::{RuleError, Span};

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
const SYMBOLS: [&str; 23] = [
    "<--", "#![", "==", "!=", "<=", ">=", "&&", "||", ":-", "(", ")", ",", ";", "!", "<", ">", "=", "*", "|", ":", "]",
    "-", ".",
];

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

/// Names a character so that one which is invisible, or looks like another, can be recognised.
pub fn describe_character(character: char) -> String {
    let code = format!("U+{:04X}", u32::from(character));
    let name = match character {
        _ if character.is_ascii_graphic() => return format!("`{character}`"),
        '\u{a0}' | '\u{202f}' => return format!("{code} (a non-breaking space)"),
        '\u{200b}' | '\u{2060}' | '\u{feff}' => return format!("{code} (a zero-width space)"),
        '\u{fffd}' => return format!("{code} (a byte that is not UTF-8)"),
        _ if character.is_control() => return format!("{code} (a control character)"),
        _ if character.is_whitespace() => return format!("{code} (a typographic space)"),
        '‘' | '’' | '“' | '”' | '„' => ", a curly quote",
        '–' | '—' | '−' => ", a typographic dash",
        _ => "",
    };
    format!("`{character}` ({code}{name})")
}
