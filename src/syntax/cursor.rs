//! The view of a text that a generated lexer, or a grammar's own scanner, is given.

use std::cell::Cell;
use std::ffi::c_char;

use super::tables::Symbol;
use crate::source::Span;

#[repr(C)]
pub struct RawLexer {
    lookahead: i32,
    symbol: Symbol,
    advance: unsafe extern "C" fn(*mut RawLexer, bool),
    mark_end: unsafe extern "C" fn(*mut RawLexer),
    column: unsafe extern "C" fn(*mut RawLexer) -> u32,
    is_at_range_start: unsafe extern "C" fn(*mut RawLexer) -> bool,
    is_at_end: unsafe extern "C" fn(*mut RawLexer) -> bool,
    /// In C it takes any number of further arguments, which it may leave unread.
    log: unsafe extern "C" fn(*mut RawLexer, *const c_char),
}

/// The callbacks get back to the whole from its first field.
#[repr(C)]
struct Cursor<'a> {
    raw: RawLexer,
    text: &'a str,
    position: usize,
    start: usize,
    end: Option<usize>,
}

impl Cursor<'_> {
    /// # Safety
    /// `raw` must be the pointer that [`read`] handed out.
    unsafe fn of<'a>(raw: *mut RawLexer) -> &'a mut Cursor<'a> {
        unsafe { &mut *raw.cast() }
    }

    #[inline(always)]
    fn look(&mut self) {
        self.raw.lookahead = match self.text.as_bytes().get(self.position) {
            Some(&byte) if byte.is_ascii() => byte.into(),
            _ => self.look_beyond_ascii(),
        };
    }

    #[cold]
    fn look_beyond_ascii(&mut self) -> i32 {
        self.position = self.text.ceil_char_boundary(self.position);
        self.text[self.position..].chars().next().map_or(0, |next| next as i32)
    }
}

unsafe extern "C" fn advance(raw: *mut RawLexer, skips: bool) {
    let cursor = unsafe { Cursor::of(raw) };
    cursor.position += 1;
    cursor.look();
    if skips {
        cursor.start = cursor.position;
    }
}

/// A generated lexer that skips one space skips them all, and a grammar's own scanner may be counting them.
unsafe extern "C" fn advance_past_spaces(raw: *mut RawLexer, skips: bool) {
    let cursor = unsafe { Cursor::of(raw) };
    if skips && cursor.raw.lookahead == i32::from(b' ') {
        cursor.position +=
            cursor.text.as_bytes()[cursor.position + 1..].iter().take_while(|&&byte| byte == b' ').count();
    }
    unsafe { advance(raw, skips) }
}

unsafe extern "C" fn mark_end(raw: *mut RawLexer) {
    let cursor = unsafe { Cursor::of(raw) };
    cursor.end = Some(cursor.position);
}

unsafe extern "C" fn column(raw: *mut RawLexer) -> u32 {
    let cursor = unsafe { Cursor::of(raw) };
    cursor.text[..cursor.position].chars().rev().take_while(|&character| character != '\n').count() as u32
}

unsafe extern "C" fn is_at_range_start(raw: *mut RawLexer) -> bool {
    unsafe { Cursor::of(raw) }.position == 0
}

unsafe extern "C" fn is_at_end(raw: *mut RawLexer) -> bool {
    let cursor = unsafe { Cursor::of(raw) };
    cursor.position == cursor.text.len()
}

unsafe extern "C" fn log(_: *mut RawLexer, _: *const c_char) {}

/// Runs a lexer from an offset. If it finds no token, the error is the offset at which the spaces end.
/// `work` is increased by the bytes that it looks at.
#[inline(always)]
pub fn read(
    text: &str,
    offset: u32,
    work: &Cell<usize>,
    is_generated: bool,
    lex: impl FnOnce(*mut RawLexer) -> bool,
) -> Result<(Symbol, Span), u32> {
    let advance = if is_generated { advance_past_spaces } else { advance };
    let raw = RawLexer { lookahead: 0, symbol: 0, advance, mark_end, column, is_at_range_start, is_at_end, log };
    let mut cursor = Cursor { raw, text, position: offset as usize, start: offset as usize, end: None };
    cursor.look();
    let is_token = lex((&raw mut cursor).cast());
    work.set(work.get() + cursor.position - offset as usize);
    if !is_token {
        return Err(cursor.start as u32);
    }
    // A scanner may mark an empty token, and then skip on to see what follows.
    let end = cursor.end.unwrap_or(cursor.position);
    Ok((cursor.raw.symbol, Span::new(cursor.start.min(end)..end)))
}
