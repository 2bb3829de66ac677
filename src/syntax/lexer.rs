//! Reads the token that tree-sitter would, at any offset and in any state.

use std::cell::Cell;
use std::ffi::c_void;

use super::cursor;
use super::tables::{ANYWHERE, Action, END, START, State, Symbol, Tables};
use crate::source::Span;

/// How much a scanner may write down about its state.
const MAX_MEMORY_BYTES: usize = 1024;

/// How many empty tokens may come in a row. A scanner could go on making them for ever.
pub const MAX_EMPTY_TOKENS: usize = 10_000;

/// What a grammar's own scanner remembers, as a position among all that it has.
pub type Memory = u32;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// `None` for a character that starts no token.
    pub symbol: Option<Symbol>,
    pub span: Span,
}

impl Token {
    pub fn is_end(self) -> bool {
        self.symbol == Some(END)
    }
}

pub struct Lexer<'a> {
    pub tables: Tables<'a>,
    scanner: *mut c_void,
    memories: Vec<Vec<u8>>,
    buffer: [u8; MAX_MEMORY_BYTES],
    /// How many bytes it has looked at.
    pub work: Cell<usize>,
}

impl<'a> Lexer<'a> {
    pub fn new(tables: Tables<'a>) -> Self {
        // SAFETY: the grammar's own constructor, which takes nothing.
        let scanner = tables.scanner().create.map_or(std::ptr::null_mut(), |create| unsafe { create() });
        Self { tables, scanner, memories: vec![Vec::new()], buffer: [0; MAX_MEMORY_BYTES], work: Cell::new(0) }
    }

    /// The token after `offset`, and what the scanner then remembers.
    #[inline]
    pub fn token(&mut self, text: &str, offset: u32, state: State, memory: Memory) -> (Token, Memory) {
        if let Some(scanned) = self.scan(text, offset, state, memory) {
            return scanned;
        }
        let mut token = self.lex(text, offset, state);
        if token.symbol.is_none() {
            token = self.lex(text, offset, ANYWHERE);
        }
        (self.as_keyword(text, token, state), memory)
    }

    /// The next token that is not a comment, as well as can be told with no parse to go by.
    pub fn loose_token(&self, text: &str, mut offset: u32) -> Token {
        loop {
            let mut token = self.lex(text, offset, START);
            let is_comment = |symbol| self.tables.actions(START, symbol).any(|action| matches!(action, Action::Pass));
            if !token.span.range().is_empty() && token.symbol.is_some_and(is_comment) {
                offset = token.span.end;
                continue;
            }
            let other = self.lex(text, offset, ANYWHERE);
            if token.symbol.is_none() || (other.span.start == token.span.start && other.span.end > token.span.end) {
                token = other;
            }
            return if token.span.range().is_empty() { unreadable(text, token.span.start) } else { token };
        }
    }

    #[inline(always)]
    fn lex(&self, text: &str, offset: u32, state: State) -> Token {
        let Some((lex, start)) = self.tables.lexer(state) else { return unreadable(text, offset) };
        // SAFETY: a generated lexer, with one of its own states.
        match cursor::read(text, offset, &self.work, true, |lexer| unsafe { lex(lexer, start) }) {
            Ok((symbol, span)) => Token { symbol: Some(symbol), span },
            Err(start) => unreadable(text, start),
        }
    }

    fn as_keyword(&self, text: &str, token: Token, state: State) -> Token {
        if let Some((word, lex)) = self.tables.word()
            && token.symbol == Some(word)
            // SAFETY: a generated lexer, which starts in the state 0.
            && let Ok((keyword, span)) = cursor::read(text, token.span.start, &self.work, true, |lexer| unsafe { lex(lexer, 0) })
            && span.end == token.span.end
            && (self.tables.entry(state, keyword) != 0 || self.tables.is_reserved(state, keyword))
        {
            return Token { symbol: Some(keyword), span };
        }
        token
    }

    fn scan(&mut self, text: &str, offset: u32, state: State, memory: Memory) -> Option<(Token, Memory)> {
        let (valid, functions) = (self.tables.scanned_in(state)?, self.tables.scanner());
        let (before, after) = (&self.memories[memory as usize], &mut self.buffer);
        let scan = functions.scan?;
        // SAFETY: the scanner gets its own instance, what it wrote down itself, and a buffer of the agreed size.
        let (token, span, length) = unsafe {
            functions.deserialize?(self.scanner, before.as_ptr().cast(), before.len() as u32);
            let (token, span) =
                cursor::read(text, offset, &self.work, false, |lexer| scan(self.scanner, lexer, valid)).ok()?;
            (token, span, functions.serialize?(self.scanner, after.as_mut_ptr().cast()))
        };
        let (symbol, after) = (self.tables.scanned_symbol(token)?, self.buffer.get(..length as usize)?);
        let token = Token { symbol: Some(symbol), span };
        if after == before {
            let is_comment = || self.tables.actions(state, symbol).any(|action| matches!(action, Action::Pass));
            return if span.end <= offset && is_comment() { None } else { Some((token, memory)) };
        }
        // Two tries that agree are seen to only if their memories have one position, and they run close together.
        if let Some(back) = self.memories.iter().rev().take(64).position(|known| known == after) {
            return Some((token, (self.memories.len() - 1 - back) as Memory));
        }
        self.memories.push(after.to_vec());
        Some((token, self.memories.len() as Memory - 1))
    }
}

impl Drop for Lexer<'_> {
    fn drop(&mut self) {
        if let Some(destroy) = self.tables.scanner().destroy {
            // SAFETY: the instance that `create` made, which nothing uses after this.
            unsafe { destroy(self.scanner) }
        }
    }
}

/// The character at an offset, or the end of the text.
fn unreadable(text: &str, offset: u32) -> Token {
    match text[offset as usize..].chars().next() {
        Some(character) => {
            Token { symbol: None, span: Span { start: offset, end: offset + character.len_utf8() as u32 } }
        }
        None => Token { symbol: Some(END), span: Span::at(offset) },
    }
}
