//! A grammar's parse tables and lexers, read directly.
//!
//! Tree-sitter's interface runs them only as a whole parse into a tree of its own. That is several times too slow for a
//! valid text, and a thousand times for trying out repairs.
//!
//! The structures here are those of the `parser.h` that every generated parser is compiled against. They are its binary
//! interface, so they cannot change within an ABI version.

use std::ffi::{c_char, c_uint, c_void};

use tree_sitter::Language;

use super::cursor::RawLexer;

pub type Symbol = u16;
pub type State = u16;

pub const END: Symbol = 0;
pub const START: State = 1;

/// The state whose lexer knows every token.
pub const ANYWHERE: State = 0;

/// The versions whose layout is known.
const VERSIONS: std::ops::RangeInclusive<usize> = 13..=15;
const FIRST_WITH_RESERVED_WORDS: usize = 15;
const _: () = assert!(tree_sitter::LANGUAGE_VERSION == *VERSIONS.end(), "check `RawLanguage` against `parser.h`");

pub type LexFunction = unsafe extern "C" fn(*mut RawLexer, State) -> bool;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct RawScanner {
    states: *const bool,
    symbol_map: *const Symbol,
    pub create: Option<unsafe extern "C" fn() -> *mut c_void>,
    pub destroy: Option<unsafe extern "C" fn(*mut c_void)>,
    pub scan: Option<unsafe extern "C" fn(*mut c_void, *mut RawLexer, *const bool) -> bool>,
    pub serialize: Option<unsafe extern "C" fn(*mut c_void, *mut c_char) -> c_uint>,
    pub deserialize: Option<unsafe extern "C" fn(*mut c_void, *const c_char, c_uint)>,
}

/// The part that all the versions have.
#[repr(C)]
struct RawLanguage {
    _abi_version: u32,
    symbol_count: u32,
    _alias_count: u32,
    token_count: u32,
    external_token_count: u32,
    state_count: u32,
    large_state_count: u32,
    _production_and_field_counts: [u32; 2],
    longest_production: u16,
    parse_table: *const u16,
    small_parse_table: *const u16,
    small_parse_table_map: *const u32,
    parse_actions: *const RawAction,
    _names: [*const c_void; 2],
    /// For each production, where its fields start and how many they are.
    field_slices: *const [u16; 2],
    fields: *const Field,
    /// Whether each symbol is visible, and two more flags.
    metadata: *const [bool; 3],
    public_symbols: *const Symbol,
    _alias_map: *const c_void,
    aliases: *const Symbol,
    lex_modes: *const u16,
    lex: LexFunction,
    lex_keyword: Option<LexFunction>,
    word: Symbol,
    scanner: RawScanner,
}

#[repr(C)]
struct RawLanguageWithReservedWords {
    _common: RawLanguage,
    _primary_states_and_name: [*const c_void; 2],
    reserved_words: *const Symbol,
    max_reserved_words: u16,
}

/// A union in C. The first of a run has the number of those that follow as its `tag`.
#[repr(C)]
#[derive(Clone, Copy)]
struct RawAction {
    tag: u8,
    child_count: u8,
    state_or_symbol: u16,
    is_extra: u8,
    is_repetition: u8,
    production: u16,
}

#[repr(C)]
pub struct Field {
    pub id: u16,
    pub child: u8,
    /// It only says that the child has such a field within it.
    pub is_inherited: bool,
}

#[derive(Clone, Copy)]
pub enum Action {
    Shift(State),
    /// The token may stand anywhere, as a comment may.
    Pass,
    /// What is made, of how many parts, and by which production.
    Reduce(Symbol, u8, u16),
    Accept,
}

#[derive(Clone, Copy)]
pub struct Tables<'a> {
    pub language: &'a Language,
    raw: &'a RawLanguage,
    /// The reserved words of all states, and how many there may be in one set.
    reserved: Option<(*const Symbol, usize)>,
}

// Every method must be given states and symbols that came from these same tables, which makes each read in bounds.
impl<'a> Tables<'a> {
    pub fn of(language: &'a Language) -> Self {
        assert!(VERSIONS.contains(&language.abi_version()), "tree-sitter has parsed with this grammar");
        let pointer = language.clone().into_raw();
        // SAFETY: a native grammar is static data with this layout, and `language` keeps its library loaded.
        let raw = unsafe { &*pointer.cast::<RawLanguage>() };
        let mut reserved = None;
        if language.abi_version() >= FIRST_WITH_RESERVED_WORDS {
            // SAFETY: as above, for this version.
            let later = unsafe { &*pointer.cast::<RawLanguageWithReservedWords>() };
            reserved = Some((later.reserved_words, usize::from(later.max_reserved_words)));
        }
        Self { language, raw, reserved }
    }

    pub fn tokens(&self) -> std::ops::Range<Symbol> {
        1..self.raw.token_count as Symbol
    }

    pub fn symbol_count(&self) -> Symbol {
        self.raw.symbol_count as Symbol
    }

    /// For a token, where its actions are; for any other symbol, the next state. It is 0 if there is none.
    pub fn entry(&self, state: State, symbol: Symbol) -> u16 {
        let (raw, state) = (self.raw, usize::from(state));
        let Some(small) = state.checked_sub(raw.large_state_count as usize) else {
            // SAFETY: a large state has a row with a cell for each symbol.
            return unsafe { *raw.parse_table.add(state * raw.symbol_count as usize + usize::from(symbol)) };
        };
        // SAFETY: a small state is a count of groups, each a value, a count of symbols, and those symbols.
        unsafe {
            let start = raw.small_parse_table.add(*raw.small_parse_table_map.add(small) as usize);
            let mut group = start.add(1);
            for _ in 0..*start {
                let symbols = std::slice::from_raw_parts(group.add(2), usize::from(*group.add(1)));
                if symbols.contains(&symbol) {
                    return *group;
                }
                group = group.add(2 + symbols.len());
            }
        }
        0
    }

    pub fn actions(&self, state: State, token: Symbol) -> impl Iterator<Item = Action> + use<'a> {
        // SAFETY: an entry is the position of a count, which that many actions follow.
        let actions: &'a [RawAction] = unsafe {
            let first = self.raw.parse_actions.add(usize::from(self.entry(state, token)));
            std::slice::from_raw_parts(first.add(1), usize::from((*first).tag))
        };
        actions.iter().filter_map(|action| match action.tag {
            0 if action.is_repetition != 0 => None,
            0 if action.is_extra != 0 => Some(Action::Pass),
            0 => Some(Action::Shift(action.state_or_symbol)),
            1 => Some(Action::Reduce(action.state_or_symbol, action.child_count, action.production)),
            2 => Some(Action::Accept),
            _ => None,
        })
    }

    /// The kind of node that a symbol or an alias gives; `None` if it is hidden.
    pub fn shown_as(&self, symbol: Symbol) -> Option<Symbol> {
        // SAFETY: both arrays have a cell for each symbol and alias.
        unsafe { (*self.raw.metadata.add(symbol.into()))[0].then(|| *self.raw.public_symbols.add(symbol.into())) }
    }

    /// For each part of a production its alias, or 0. It may be empty.
    pub fn aliases(&self, production: u16) -> &'a [Symbol] {
        if production == 0 {
            return &[];
        }
        let length = usize::from(self.raw.longest_production);
        // SAFETY: each production but the first has a row of that length.
        unsafe { std::slice::from_raw_parts(self.raw.aliases.add(usize::from(production) * length), length) }
    }

    pub fn fields(&self, production: u16) -> &'a [Field] {
        if self.raw.fields.is_null() {
            return &[];
        }
        // SAFETY: a grammar that has fields has a slice of them for each production.
        unsafe {
            let [start, length] = *self.raw.field_slices.add(production.into());
            std::slice::from_raw_parts(self.raw.fields.add(start.into()), length.into())
        }
    }

    fn lex_mode(&self, state: State, field: usize) -> u16 {
        let fields = if self.reserved.is_some() { 3 } else { 2 };
        // SAFETY: each state has its lexer's state, its scanner's state and, in later versions, its reserved words.
        unsafe { *self.raw.lex_modes.add(usize::from(state) * fields + field) }
    }

    /// The lexer and the state to start it in. There is none at the end of a comment that is made of several tokens.
    pub fn lexer(&self, state: State) -> Option<(LexFunction, State)> {
        let start = self.lex_mode(state, 0);
        (start != u16::MAX).then_some((self.raw.lex, start))
    }

    /// The token that keywords are first read as, and the lexer that then tells them apart.
    pub fn word(&self) -> Option<(Symbol, LexFunction)> {
        Some((self.raw.word, self.raw.lex_keyword?))
    }

    /// The first state in which some words are reserved. They are only where a name could stand.
    pub fn reserving_state(&self) -> Option<State> {
        let (_, most) = self.reserved?;
        (START..self.raw.state_count as State).find(|&state| most > 0 && self.lex_mode(state, 2) > 0)
    }

    pub fn is_reserved(&self, state: State, keyword: Symbol) -> bool {
        let Some((sets, most)) = self.reserved else { return false };
        let set = usize::from(self.lex_mode(state, 2));
        // SAFETY: every set has room for the most.
        set > 0 && unsafe { std::slice::from_raw_parts(sets.add(set * most), most) }.contains(&keyword)
    }

    pub fn scanner(&self) -> RawScanner {
        self.raw.scanner
    }

    /// For each of the scanner's tokens, whether it may come in this state; `None` if none may.
    pub fn scanned_in(&self, state: State) -> Option<*const bool> {
        let row = usize::from(self.lex_mode(state, 1));
        // SAFETY: the scanner has a row for each of its states.
        (row > 0).then(|| unsafe { self.raw.scanner.states.add(row * self.raw.external_token_count as usize) })
    }

    /// The symbol of what the scanner calls `token`, if it has such a one.
    pub fn scanned_symbol(&self, token: Symbol) -> Option<Symbol> {
        // SAFETY: the map has a symbol for each of the scanner's tokens.
        (u32::from(token) < self.raw.external_token_count)
            .then(|| unsafe { *self.raw.scanner.symbol_map.add(usize::from(token)) })
    }
}
