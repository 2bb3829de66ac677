//! Builds the flat tree straight from a grammar's tables, as long as they allow only one step at a time.
//!
//! Tree-sitter's parser is built to follow several readings at once and to reuse old trees, and most of its time goes on
//! that. This gives the same tree for a text that needs neither, and a test says so.

use super::lexer::{Lexer, MAX_EMPTY_TOKENS, Token};
use super::tables::{self, Action, START, State, Tables};
use super::{Entry, Grammar, Symbol};
use crate::source::Span;

/// The most lookups that are remembered. They then still fit in the processor's cache.
const MAX_REMEMBERED: usize = 1 << 14;

pub enum Stop {
    /// The text has a syntax error.
    Refused,
    /// It takes tree-sitter's own parser: the text may be read in two ways, or the grammar does something rare.
    Unsupported,
}

/// A token or a phrase that is not yet part of another.
#[derive(Clone, Copy)]
struct Frame {
    state: State,
    /// Whether the last of its entries is its own. A hidden phrase has only those of its parts.
    is_shown: bool,
    span: Span,
    first: u32,
    end: u32,
}

struct Builder<'a> {
    tables: Tables<'a>,
    /// A state and a symbol, and what the tables have for them. Most of their rows can be read only by a search.
    remembered: Vec<(State, tables::Symbol, Action)>,
    stack: Vec<Frame>,
    /// Each node comes after its parts.
    entries: Vec<Entry>,
    /// Those since the last token. They belong to the phrase that the next token does.
    comments: Vec<Entry>,
}

impl Grammar {
    pub(super) fn parse_directly(&self, text: &str) -> Result<Vec<Entry>, Stop> {
        let tables = Tables::of(&self.language);
        let mut builder = Builder {
            tables,
            remembered: vec![(0, 0, Action::Pass); (text.len() + 1).next_power_of_two().min(MAX_REMEMBERED)],
            stack: vec![Frame { state: START, is_shown: false, span: Span::at(0), first: 0, end: 0 }],
            entries: Vec::with_capacity(text.len() / 3),
            comments: Vec::new(),
        };
        let (mut lexer, mut offset, mut memory, mut empty_tokens) = (Lexer::new(tables), 0, 0, 0);
        loop {
            if tables.lexer(builder.state()).is_none() || empty_tokens > MAX_EMPTY_TOKENS {
                return Err(Stop::Unsupported);
            }
            let (Token { symbol, span }, after) = lexer.token(text, offset, builder.state(), memory);
            if builder.take(symbol.ok_or(Stop::Refused)?, span, self.extra)? {
                return builder.finish();
            }
            empty_tokens = if span.end == offset { empty_tokens + 1 } else { 0 };
            (offset, memory) = (span.end, after);
        }
    }
}

impl Builder<'_> {
    #[inline(always)]
    fn state(&self) -> State {
        self.stack[self.stack.len() - 1].state
    }

    /// For a phrase, it is a shift to the state that follows it.
    #[inline(always)]
    fn action(&mut self, state: State, symbol: tables::Symbol) -> Result<Action, Stop> {
        let slot = (usize::from(state) * 613 + usize::from(symbol)) & (self.remembered.len() - 1);
        match self.remembered[slot] {
            (known_state, known_symbol, action) if (known_state, known_symbol) == (state, symbol) => Ok(action),
            _ => self.look_up(state, symbol).inspect(|&action| self.remembered[slot] = (state, symbol, action)),
        }
    }

    #[cold]
    fn look_up(&self, state: State, symbol: tables::Symbol) -> Result<Action, Stop> {
        if symbol >= self.tables.tokens().end {
            return Ok(Action::Shift(self.tables.entry(state, symbol)));
        }
        let mut actions = self.tables.actions(state, symbol);
        match (actions.next(), actions.next()) {
            (Some(only), None) => Ok(only),
            (Some(_), Some(_)) => Err(Stop::Unsupported),
            // Tree-sitter may yet take a keyword for a name.
            (None, _) if self.may_be_name(state, symbol) => Err(Stop::Unsupported),
            (None, _) => Err(Stop::Refused),
        }
    }

    fn may_be_name(&self, state: State, symbol: tables::Symbol) -> bool {
        let is_word =
            self.tables.language.node_kind_for_id(symbol).is_some_and(|kind| kind.starts_with(char::is_alphabetic));
        is_word
            && !self.tables.is_reserved(state, symbol)
            && self.tables.word().is_some_and(|(name, _)| self.tables.entry(state, name) != 0)
    }

    /// Says whether the text is complete.
    #[inline(always)]
    fn take(&mut self, token: tables::Symbol, span: Span, comment_field: Symbol) -> Result<bool, Stop> {
        loop {
            match self.action(self.state(), token)? {
                Action::Accept => return Ok(true),
                Action::Reduce(phrase, parts, production) => self.reduce(phrase, parts.into(), production)?,
                Action::Pass => {
                    let comment = self.entry(token, span, 1).map(|entry| Entry { field: comment_field, ..entry });
                    self.comments.extend(comment);
                    return Ok(false);
                }
                Action::Shift(state) => {
                    if !self.comments.is_empty() {
                        self.entries.append(&mut self.comments);
                    }
                    self.push(state, token, span, self.entries.len() as u32);
                    return Ok(false);
                }
            }
        }
    }

    #[inline(always)]
    fn entry(&self, symbol: tables::Symbol, span: Span, size: u32) -> Option<Entry> {
        let kind = Symbol(self.tables.shown_as(symbol).filter(|_| span.start < span.end)?);
        Some(Entry { kind, field: Symbol::RESERVED, span, size })
    }

    #[inline(always)]
    fn push(&mut self, state: State, symbol: tables::Symbol, span: Span, first: u32) {
        let entry = self.entry(symbol, span, self.entries.len() as u32 - first + 1);
        if let Some(entry) = entry {
            self.entries.push(entry);
        }
        self.stack.push(Frame { state, is_shown: entry.is_some(), span, first, end: self.entries.len() as u32 });
    }

    #[inline(always)]
    fn reduce(&mut self, phrase: tables::Symbol, count: usize, production: u16) -> Result<(), Stop> {
        let below = self.stack.len() - count;
        let parts = &self.stack[below..];
        let (Some(&first), Some(&last)) = (parts.first(), parts.last()) else { return Err(Stop::Unsupported) };
        for (part, &alias) in parts.iter().zip(self.tables.aliases(production)) {
            if alias != 0 {
                let kind = self.tables.shown_as(alias).filter(|_| part.is_shown).ok_or(Stop::Unsupported)?;
                self.entries[part.end as usize - 1].kind = Symbol(kind);
            }
        }
        for field in self.tables.fields(production).iter().filter(|field| !field.is_inherited) {
            let Frame { first, mut end, .. } = parts[usize::from(field.child)];
            while end > first {
                let entry = &mut self.entries[end as usize - 1];
                if entry.field == Symbol::RESERVED {
                    entry.field = Symbol(field.id);
                }
                end -= entry.size;
            }
        }
        self.stack.truncate(below);
        let Action::Shift(state) = self.action(self.state(), phrase)? else { return Err(Stop::Unsupported) };
        self.push(state, phrase, Span { start: first.span.start, end: last.span.end }, first.first);
        Ok(())
    }

    /// Puts each node before its parts. The root takes in the comments around it.
    fn finish(mut self) -> Result<Vec<Entry>, Stop> {
        let is_shown = self.stack.last().is_some_and(|root| root.is_shown);
        let root = self.entries.pop().filter(|_| is_shown).ok_or(Stop::Unsupported)?;
        self.entries.append(&mut self.comments);
        let mut entries = self.entries;
        entries.push(root);
        // The nodes around this one, each with where its parts start. None is written until those have all been read.
        let mut around = vec![(0, Entry { size: entries.len() as u32, ..root })];
        for position in (0..entries.len() - 1).rev() {
            let entry = entries[position];
            around.push((position + 1 - entry.size as usize, entry));
            while let Some((_, whole)) = around.pop_if(|(start, _)| *start == position) {
                entries[position + around.len()] = whole;
            }
        }
        Ok(entries)
    }
}
