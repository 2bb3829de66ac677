//! Where the indentation of a text disagrees with its blocks.
//!
//! A missing `}` stops the parser far from its place, and often only at the end of the file. So each disagreement is
//! kept as a suspect until a block around it closes in line with its opener, which shows that all was well inside.

use super::machine::Parse;
use crate::source::Span;
use crate::syntax::Habits;
use crate::syntax::lexer::Token;

const TAB_WIDTH: u32 = 8;

/// How many suspects are kept, of the latest.
const MAX_SUSPECTS: usize = 24;

/// The innermost open block, as a position among all the blocks so far.
pub type Nesting = Option<usize>;

/// A token, and how things stood just before it.
#[derive(Clone)]
pub struct Visit {
    pub parse: Parse,
    pub token: Token,
    pub nesting: Nesting,
}

#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub opener: Span,
    pub closer: &'a str,
    indent: u32,
    line: u32,
    outer: Nesting,
    is_suspected: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// The text has moved back out, and the block is still open.
    Unclosed,
    /// The text moved in here, and this closer has ended that, but nothing opened it.
    Unopened { closer: Span },
    /// This closer is not in line with its opener.
    Stray,
}

#[derive(Clone)]
pub struct Suspect {
    pub visit: Visit,
    pub doubt: Doubt,
}

pub struct Indentation<'a> {
    text: &'a str,
    habits: &'a Habits,
    blocks: Vec<Block<'a>>,
    pub nesting: Nesting,
    pub suspects: Vec<Suspect>,
    /// Each line that moved in with no opener before it, and the indentation that it moved from.
    moves_in: Vec<(u32, Visit)>,
    /// The indentation of this line, and where it starts.
    indent: u32,
    line: u32,
    follows_opener: bool,
}

/// Where the line starts that `end` is on, if that is after `start`.
pub fn line_start_between(text: &str, start: u32, end: u32) -> Option<u32> {
    let gap = text.as_bytes().get(start as usize..end as usize)?;
    memchr::memrchr2(b'\n', b'\r', gap).map(|newline| start + newline as u32 + 1)
}

fn indent_at(text: &str, line: u32) -> u32 {
    let mut indent = 0;
    for byte in text[line as usize..].bytes() {
        match byte {
            b' ' => indent += 1,
            b'\t' => indent += TAB_WIDTH - indent % TAB_WIDTH,
            b'\x0c' => {}
            _ => break,
        }
    }
    indent
}

impl<'a> Indentation<'a> {
    pub fn new(text: &'a str, habits: &'a Habits) -> Self {
        let (blocks, suspects, moves_in) = (Vec::new(), Vec::new(), Vec::new());
        let indent = indent_at(text, 0);
        Self { text, habits, blocks, nesting: None, suspects, moves_in, indent, line: 0, follows_opener: false }
    }

    pub fn block(&self, nesting: Nesting) -> Option<Block<'a>> {
        Some(self.blocks[nesting?])
    }

    /// Looks at where a token stands, before it is known whether the parser takes it.
    pub fn look_at(&mut self, visit: &Visit, token: &str) {
        let (span, block) = (visit.token.span, self.block(self.nesting));
        let is_closer = self.habits.is_closer(token);
        let Some(line) = line_start_between(self.text, visit.parse.offset(), span.start) else {
            if is_closer && block.is_some_and(|block| block.line != self.line) {
                self.suspect(visit.clone(), Doubt::Stray);
            }
            return;
        };
        let before = std::mem::replace(&mut self.indent, indent_at(self.text, line));
        self.line = line;
        let mut moved_in = None;
        while let Some((from, start)) = self.moves_in.pop_if(|(from, _)| *from >= self.indent) {
            moved_in = (from == self.indent).then_some(start);
        }
        if self.indent > before && !self.follows_opener {
            self.moves_in.push((before, visit.clone()));
        }
        let opener_indent = block.map(|block| block.indent);
        if is_closer && opener_indent < Some(self.indent) {
            if let Some(start) = moved_in {
                self.suspect(start, Doubt::Unopened { closer: span });
            }
            self.suspect(visit.clone(), Doubt::Stray);
        } else if let Some(open) = self.nesting
            && self.indent + u32::from(is_closer) <= self.blocks[open].indent
            && !std::mem::replace(&mut self.blocks[open].is_suspected, true)
        {
            self.suspect(visit.clone(), Doubt::Unclosed);
        }
    }

    /// Takes a token that the parser has read at `span`, whether or not the text has it.
    pub fn read(&mut self, token: &str, span: Span) {
        let closer = self.habits.closer_of(token);
        self.follows_opener = closer.is_some();
        if let Some(closer) = closer {
            let (indent, line, outer) = (self.indent, self.line, self.nesting);
            self.blocks.push(Block { opener: span, closer, indent, line, outer, is_suspected: false });
            self.nesting = Some(self.blocks.len() - 1);
        } else if let Some(block) = self.block(self.nesting)
            && block.closer.eq_ignore_ascii_case(token)
        {
            self.nesting = block.outer;
            if block.indent == self.indent {
                self.forget_from(block.opener.start);
            }
        }
    }

    /// Goes back to how things stood before a token.
    pub fn return_to(&mut self, visit: &Visit) {
        let offset = visit.parse.offset();
        self.nesting = visit.nesting;
        self.line = line_start_between(self.text, 0, offset).unwrap_or(0);
        self.indent = indent_at(self.text, self.line);
        self.moves_in.retain(|(_, start)| start.parse.offset() < offset);
        self.forget_from(offset);
    }

    fn forget_from(&mut self, offset: u32) {
        self.suspects.retain(|suspect| suspect.visit.parse.offset() < offset);
    }

    fn suspect(&mut self, visit: Visit, doubt: Doubt) {
        if self.suspects.len() == MAX_SUSPECTS {
            self.suspects.remove(0);
        }
        self.suspects.push(Suspect { visit, doubt });
    }
}
