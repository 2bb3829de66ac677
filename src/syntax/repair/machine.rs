//! A parser that builds no tree, and can be copied and resumed at any token for next to nothing.

use rustc_hash::FxHashMap;

use crate::source::Span;
use crate::syntax::Habits;
use crate::syntax::lexer::{Lexer, MAX_EMPTY_TOKENS, Memory, Token};
use crate::syntax::tables::{Action, END, START, State, Symbol, Tables};

/// How many readings of an ambiguous text are followed at once.
const MAX_HEADS: usize = 32;

/// A position among the frames. Equal stacks have one position.
type Stack = u32;

#[derive(Clone, Copy)]
struct Frame {
    state: State,
    below: Stack,
    depth: u32,
}

/// One reading of the text so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Head {
    offset: u32,
    stack: Stack,
    memory: Memory,
    /// How many forms it has read that the grammar accepts only so that a rule can report them.
    foreign: u32,
}

impl Head {
    fn future(&self) -> (u32, Stack, Memory) {
        (self.offset, self.stack, self.memory)
    }
}

/// Every reading of the text so far, in order of offset. There is at least one.
#[derive(Clone, Debug)]
pub struct Parse(Vec<Head>);

impl Parse {
    /// The end of the last token.
    pub fn offset(&self) -> u32 {
        self.0[0].offset
    }

    pub fn foreign(&self) -> u32 {
        self.0.iter().map(|head| head.foreign).min().unwrap_or(0)
    }

    /// Two parses for which this is equal make the same of the rest of the text.
    pub fn future(&self) -> Vec<(u32, u32, u32)> {
        self.0.iter().map(Head::future).collect()
    }

    /// The same parse, to go on at another place.
    pub fn moved_to(&self, offset: u32) -> Self {
        let here = self.0.iter().take_while(|head| head.offset == self.offset());
        Self(here.map(|&head| Head { offset, ..head }).collect())
    }
}

pub enum Step {
    Read(Token, Parse),
    Accepted,
    Refused(Token),
    /// A comment starts here, and runs to the end of the text.
    Unclosed(Span),
}

pub struct Machine<'a> {
    pub lexer: Lexer<'a>,
    habits: &'a Habits,
    frames: Vec<Frame>,
    stacks: FxHashMap<(Stack, State), Stack>,
    /// For each symbol.
    is_foreign: Vec<bool>,
}

/// What comes of giving a reading one more token.
#[derive(Default)]
struct Shifted {
    heads: Vec<Head>,
    is_comment: bool,
    /// The reading that has the whole text.
    accepted: Option<Head>,
}

impl<'a> Machine<'a> {
    pub fn new(tables: Tables<'a>, habits: &'a Habits) -> Self {
        let name = |symbol: Symbol| tables.language.node_kind_for_id(symbol).unwrap_or_default();
        let is_foreign = (0..tables.symbol_count()).map(|symbol| name(symbol).starts_with(Habits::FOREIGN)).collect();
        let frames = vec![Frame { state: START, below: 0, depth: 0 }];
        Self { lexer: Lexer::new(tables), habits, frames, stacks: FxHashMap::default(), is_foreign }
    }

    pub fn start(&self) -> Parse {
        Parse(vec![Head { offset: 0, stack: 0, memory: 0, foreign: 0 }])
    }

    pub fn is_foreign(&self, symbol: Symbol) -> bool {
        self.is_foreign[usize::from(symbol)]
    }

    pub fn depth(&self, parse: &Parse) -> u32 {
        self.frames[parse.0[0].stack as usize].depth
    }

    /// Reads up to the end of the next token that is neither empty nor a comment.
    pub fn step(&mut self, text: &str, parse: &Parse) -> Step {
        let (mut waiting, mut next): (Vec<Head>, Vec<Head>) =
            parse.0.iter().partition(|head| head.offset == parse.offset());
        let (mut read, mut refused, mut empty_tokens) = (None, None::<Token>, 0);
        while let Some(head) = waiting.pop() {
            let (token, memory) = self.lexer.token(text, head.offset, self.state(head), head.memory);
            let mut shifted = Shifted::default();
            if let Some(symbol) = token.symbol {
                shifted = self.shift(Head { offset: token.span.end, memory, ..head }, symbol);
            }
            if shifted.accepted.is_some() {
                return Step::Accepted;
            }
            if !shifted.is_comment
                && let Some(opener) = self.comment_opener(text, token)
            {
                match self.pass_comment(text, head, token, &shifted) {
                    Some(after) => waiting.push(after),
                    None => return Step::Unclosed(opener),
                }
                continue;
            }
            empty_tokens += usize::from(token.span.end == head.offset);
            if shifted.heads.is_empty() || empty_tokens > MAX_EMPTY_TOKENS {
                if refused.is_none_or(|other| other.span.start < token.span.start) {
                    refused = Some(token);
                }
            } else if shifted.is_comment || token.span.range().is_empty() {
                waiting.extend(shifted.heads);
            } else {
                next.extend(shifted.heads);
                read = Some(token);
            }
        }
        next.sort_unstable();
        next.dedup_by_key(|head| head.future());
        next.truncate(MAX_HEADS);
        match (read.or(refused), next.is_empty()) {
            (Some(token), false) => Step::Read(token, Parse(next)),
            (token, _) => Step::Refused(token.unwrap_or_else(|| self.lexer.loose_token(text, parse.offset()))),
        }
    }

    /// The parse after one more token that the text does not have.
    pub fn given(&mut self, parse: &Parse, token: &str) -> Option<Parse> {
        match self.step(token, &parse.moved_to(0)) {
            Step::Read(_, after) if after.offset() as usize == token.len() => Some(after.moved_to(parse.offset())),
            _ => None,
        }
    }

    pub fn may_end(&mut self, parse: &Parse) -> bool {
        matches!(self.step("", &parse.moved_to(0)), Step::Accepted)
    }

    /// The tokens that can come next, apart from those that plainly make a foreign form.
    pub fn expected(&mut self, parse: &Parse) -> Vec<Symbol> {
        let mut expected = Vec::new();
        for symbol in self.lexer.tables.tokens() {
            for &head in &parse.0 {
                let shifted = self.shift(Head { foreign: 0, ..head }, symbol);
                if !shifted.is_comment && shifted.heads.into_iter().any(|after| self.can_go_on_plainly(after)) {
                    expected.push(symbol);
                    break;
                }
            }
        }
        expected
    }

    /// Whether the text can end here only with a foreign form.
    pub fn ends_foreign(&mut self, parse: &Parse) -> bool {
        let head = Head { foreign: 0, ..parse.0[0] };
        self.shift(head, END).accepted.is_some_and(|whole| whole.foreign > 0)
    }

    fn can_go_on_plainly(&mut self, head: Head) -> bool {
        (END..self.lexer.tables.tokens().end).any(|symbol| {
            let shifted = self.shift(head, symbol);
            !shifted.is_comment && shifted.heads.iter().chain(&shifted.accepted).any(|after| after.foreign == 0)
        })
    }

    /// The mark that opens a block comment, if this token is that mark or a part of it.
    fn comment_opener(&self, text: &str, token: Token) -> Option<Span> {
        let rest = &text[token.span.start as usize..];
        let (opener, _) = self.habits.comments.iter().find(|(opener, _)| rest.starts_with(opener))?;
        let is_mark = (1..=opener.len()).contains(&token.span.range().len());
        is_mark.then(|| Span { end: token.span.start + opener.len() as u32, ..token.span })
    }

    /// Reads a comment that the grammar makes of several tokens, as it must one that can nest.
    fn pass_comment(&mut self, text: &str, before: Head, opener: Token, shifted: &Shifted) -> Option<Head> {
        let mut head = *shifted.heads.first()?;
        if self.lexer.tables.entry(START, opener.symbol?) == 0 {
            return None;
        }
        while head.stack != before.stack {
            let (token, memory) = self.lexer.token(text, head.offset, self.state(head), head.memory);
            if token.span.end == head.offset {
                return None;
            }
            head = *self.shift(Head { offset: token.span.end, memory, ..head }, token.symbol?).heads.first()?;
        }
        Some(head)
    }

    fn shift(&mut self, head: Head, symbol: Symbol) -> Shifted {
        let (mut shifted, mut waiting) = (Shifted::default(), vec![head]);
        while let Some(head) = waiting.pop() {
            for action in self.lexer.tables.actions(self.state(head), symbol) {
                match action {
                    Action::Accept => shifted.accepted = Some(head),
                    Action::Pass => {
                        shifted.is_comment = true;
                        shifted.heads.push(head);
                    }
                    Action::Shift(state) => {
                        let after = self.push(head, state, symbol);
                        shifted.heads.push(self.end_comment(after).unwrap_or(after));
                    }
                    Action::Reduce(whole, parts, _) => {
                        let below = self.pop(head, parts);
                        let after = self.push(below, self.lexer.tables.entry(self.state(below), whole), whole);
                        if waiting.len() + shifted.heads.len() < MAX_HEADS && !waiting.contains(&after) {
                            waiting.push(after);
                        }
                    }
                }
            }
        }
        shifted
    }

    /// The reading from before a comment of several tokens, if this is the end of one.
    fn end_comment(&self, head: Head) -> Option<Head> {
        let (tables, state) = (&self.lexer.tables, self.state(head));
        match tables.lexer(state) {
            None => match tables.actions(state, END).next()? {
                Action::Reduce(_, parts, _) => Some(self.pop(head, parts)),
                _ => None,
            },
            Some(_) => None,
        }
    }

    fn state(&self, head: Head) -> State {
        self.frames[head.stack as usize].state
    }

    fn push(&mut self, head: Head, state: State, symbol: Symbol) -> Head {
        let stack = *self.stacks.entry((head.stack, state)).or_insert_with(|| {
            self.frames.push(Frame { state, below: head.stack, depth: self.frames[head.stack as usize].depth + 1 });
            self.frames.len() as Stack - 1
        });
        Head { stack, foreign: head.foreign + u32::from(self.is_foreign(symbol)), ..head }
    }

    fn pop(&self, mut head: Head, count: u8) -> Head {
        for _ in 0..count {
            head.stack = self.frames[head.stack as usize].below;
        }
        head
    }
}
