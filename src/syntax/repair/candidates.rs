//! The changes that might get a parser past a token that it refuses, and how unlikely each is.

use super::indentation::{Doubt, Suspect, Visit, line_start_between};
use super::machine::{Parse, Step};
use super::{EMPTY_STRING, Edit, Mender, PLACEHOLDER, TERMINATOR};
use crate::source::Span;

/// How many tokens before the refused one a mistake is looked for, apart from those that indentation points to.
const MAX_BACK: usize = 32;

/// How many of those may be put right by a word or an operator. Further back, only brackets, `;` and a word that starts
/// a line are tried.
const MAX_BACK_FOR_ANY: usize = 6;

/// How many tokens after it may be passed over, or put in brackets.
const MAX_AHEAD: usize = 60;

/// How many tokens may be passed over as one block.
const MAX_BLOCK: usize = 5000;

/// What each change costs. Only their order matters, and that several `;` cost less than anything else.
pub mod cost {
    pub const SLIP: u32 = 1;
    pub const TERMINATOR_AT_LINE_END: u32 = 5;
    pub const RESPELLING: u32 = 20;
    pub const INDENTED: u32 = 30;
    pub const CLOSING_MARK: u32 = 50;
    pub const TERMINATOR: u32 = 60;
    pub const OTHER_MARK: u32 = 61;
    pub const WORD: u32 = 65;
    pub const DELETED_MARK: u32 = 66;
    pub const SWAP: u32 = 80;
    pub const DELETED_WORD: u32 = 95;
    /// For deleting, or putting a word before, a keyword that starts a line and that the next token fits.
    pub const UNDONE_HEADING: u32 = 40;
    pub const PAIR_AFTER_KEYWORD: u32 = 48;
    pub const PAIR: u32 = 90;
    pub const REPLACEMENT: u32 = 100;
    pub const SKIP: u32 = 150;
    /// For a block that a keyword heads where no such block can be, as a class inside a class is.
    pub const MISPLACED_BLOCK: u32 = 190;
    pub const BLOCK: u32 = 400;
    /// For a further mistake on the way. It is more than any one small change, so one mistake is preferred to two.
    pub const ANOTHER_MISTAKE: u32 = 140;
    /// For the same wrong mark again, as in `for (a, b, c)`.
    pub const SAME_MISTAKE: u32 = 10;
    /// For each form that the grammar accepts only to report it.
    pub const FOREIGN: u32 = 70;
    /// For each token between the change and the refused token.
    pub const DISTANCE: u32 = 3;
    pub const MAX_DISTANCE: u32 = 24;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Insert,
    Delete,
    Replace,
    Swap,
    /// A keyword takes the place of a word that is nearly it.
    Respell,
    /// One of the language's slips, by its position among them, is put right.
    Slip(usize),
    /// Both of a pair of brackets are put in.
    Enclose,
    Skip,
    Indented(Doubt),
    /// The file ends too soon, and all that is open is closed.
    Complete,
}

#[derive(Clone)]
pub struct Candidate {
    pub change: Change,
    /// The first token that it touches or comes before.
    pub from: Visit,
    pub edits: Vec<Edit>,
    pub cost: u32,
    /// The parse after the last edit.
    pub parse: Parse,
    /// Other tokens that would do as well as the one that it puts in.
    pub others: Vec<String>,
}

impl Candidate {
    pub fn new(change: Change, from: &Visit, edits: Vec<Edit>, cost: u32, parse: Parse) -> Self {
        Self { change, from: from.clone(), edits, cost, parse, others: Vec::new() }
    }
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphanumeric() || first == '_') || token == EMPTY_STRING
}

pub fn is_quote(token: &str) -> bool {
    ["\"", "'", "`"].contains(&token)
}

fn is_misspelling(written: &str, keyword: &str) -> bool {
    let (written, keyword) = (written.to_lowercase(), keyword.to_lowercase());
    written == keyword
        || (written.len() > 3 && (keyword.starts_with(&written) || strsim::osa_distance(&written, &keyword) == 1))
}

impl Mender<'_> {
    /// `self.history` ends with the refused token.
    pub(super) fn candidates(&mut self) -> Vec<Candidate> {
        let mut found = Vec::new();
        for (order, suspect) in self.indentation.suspects.clone().iter().enumerate() {
            found.extend(self.by_indentation(suspect, order as u32));
        }
        // Where the indentation agrees with the blocks, one that cannot stand here was meant to.
        if found.is_empty() && self.is_keyword(self.refused().token) && self.starts_line(self.refused()) {
            found.extend(self.block_skips(cost::MISPLACED_BLOCK));
        }
        let recent = self.history[self.history.len().saturating_sub(MAX_BACK)..].to_vec();
        let mut is_same_phrase = true;
        for (back, visit) in recent.iter().rev().enumerate() {
            let start = found.len();
            self.single_changes(visit, back, &mut found);
            if is_same_phrase {
                let before = recent.len().checked_sub(back + 2).map(|index| recent[index].token);
                let follows_keyword = before.is_some_and(|before| self.is_keyword(before));
                self.enclosures(visit, if follows_keyword { cost::PAIR_AFTER_KEYWORD } else { cost::PAIR }, &mut found);
                self.skips(visit, &mut found);
                is_same_phrase = before.is_some_and(|before| !self.is_separator(self.slice(before.span)));
            }
            for candidate in &mut found[start..] {
                candidate.cost += (back as u32 * cost::DISTANCE).min(cost::MAX_DISTANCE);
            }
            for position in 0..self.habits.slips.len() {
                found.extend(self.without_slip(visit, position));
            }
        }
        // A change that still needs that `;` could win only by hiding a later mistake.
        if self.lacks_terminator() {
            let end = self.refused().token.span.end;
            found.retain(|candidate| self.read_up_to(candidate.parse.clone(), end).is_some());
        }
        found
    }

    /// Whether a `;` at the end of the line above lets the refused token be read.
    fn lacks_terminator(&mut self) -> bool {
        let refused = self.refused().clone();
        self.starts_line(&refused) && self.after_terminator(&refused.parse, refused.token).is_some()
    }

    fn without_slip(&mut self, visit: &Visit, position: usize) -> Option<Candidate> {
        let (slip, start) = (&self.habits.slips[position], visit.token.span.start);
        let span = Span { start, end: start + slip.written.len() as u32 };
        if !self.text.get(span.range())?.eq_ignore_ascii_case(&slip.written) || visit.token.span.end > span.end {
            return None;
        }
        let next = self.slice(self.machine.lexer.loose_token(self.text, span.end).span);
        if !slip.before.is_empty() && !slip.before.iter().any(|token| token.eq_ignore_ascii_case(next)) {
            return None;
        }
        if self.habits.opens_comment(&slip.meant) {
            return self.without_comment(visit, position);
        }
        let (mut parse, mut edits) = (visit.parse.clone(), vec![Edit::replace(span, "")]);
        for token in slip.meant.split_whitespace() {
            parse = self.machine.given(&parse, token)?;
            edits.push(Edit::replace(Span::at(span.end), token));
        }
        Some(Candidate::new(Change::Slip(position), visit, edits, cost::SLIP, parse.moved_to(span.end)))
    }

    /// Passes over the rest of a line, where that starts as another language's comments do.
    fn without_comment(&mut self, visit: &Visit, position: usize) -> Option<Candidate> {
        let (start, before) = (visit.token.span.start as usize, &self.text[..visit.parse.offset() as usize]);
        if !(before.is_empty() || self.starts_line(visit) || before.ends_with([';', '{', '}', ')'])) {
            return None;
        }
        let length = self.text[start..].find(['\n', '\r']).unwrap_or(self.text.len() - start);
        self.edited(Change::Slip(position), visit, Edit::replace(Span::new(start..start + length), ""), cost::SLIP)
    }

    pub(super) fn by_indentation(&mut self, Suspect { visit, doubt }: &Suspect, order: u32) -> Option<Candidate> {
        let (edit, cost) = match *doubt {
            Doubt::Unclosed => (Edit::insert(visit, self.indentation.block(visit.nesting)?.closer), cost::INDENTED),
            Doubt::Unopened { closer } => {
                (Edit::insert(visit, self.habits.opener_of(self.slice(closer))?), cost::INDENTED)
            }
            Doubt::Stray => (Edit::replace(visit.token.span, ""), cost::INDENTED + 10),
        };
        self.edited(Change::Indented(*doubt), visit, edit, cost + order)
    }

    fn edited(&mut self, change: Change, from: &Visit, edit: Edit, cost: u32) -> Option<Candidate> {
        let parse =
            if edit.text.is_empty() { from.parse.clone() } else { self.machine.given(&from.parse, &edit.text)? };
        let parse = parse.moved_to(edit.span.end);
        Some(Candidate::new(change, from, vec![edit], cost, parse))
    }

    fn single_changes(&mut self, visit: &Visit, back: usize, found: &mut Vec<Candidate>) {
        let written = self.slice(visit.token.span);
        let (is_near, starts_line) = (back < MAX_BACK_FOR_ANY, self.starts_line(visit));
        let is_heading = back > 1 && (starts_line || visit.parse.offset() == 0) && self.is_keyword(visit.token);
        if !visit.token.is_end() && (is_near || !is_word(written)) {
            let is_meant = is_word(written) || (written == TERMINATOR && !self.follows_bracket(visit));
            let mut cost = if is_meant { cost::DELETED_WORD } else { cost::DELETED_MARK };
            cost += if is_heading { cost::UNDONE_HEADING } else { 0 };
            found.extend(self.edited(Change::Delete, visit, Edit::replace(visit.token.span, ""), cost));
        }
        if back <= 1 {
            found.extend(self.swap(visit));
        }
        // A line that was read without trouble is unlikely to have the wrong word.
        let refused = self.refused().token.span.start;
        let may_be_replaced =
            back <= 1 || (is_near && line_start_between(self.text, visit.token.span.end, refused).is_none());
        let is_keyword = self.is_keyword(visit.token);
        for token in self.vocabulary.clone().iter() {
            let is_respelling = !is_keyword && is_word(token) && token != PLACEHOLDER && is_misspelling(written, token);
            let is_bracket = self.is_separator(token) || ["(", ")", "[", "]"].contains(&token.as_str());
            if !(is_near || is_bracket || is_respelling || (starts_line && is_word(token)))
                || (is_quote(token) && (back > 0 || !self.is_open(token)))
            {
                continue;
            }
            let undoes = is_heading && is_word(token) && token != PLACEHOLDER && !self.is_separator(token);
            let cost = self.cost_of_inserting(token, visit) + if undoes { cost::UNDONE_HEADING } else { 0 };
            let Some(inserted) = self.edited(Change::Insert, visit, Edit::insert(visit, token), cost) else { continue };
            if (may_be_replaced || is_respelling) && !is_quote(token) && !visit.token.is_end() && token != written {
                let (change, cost) = if is_respelling {
                    (Change::Respell, cost::RESPELLING)
                } else {
                    // A word is more likely to stand for a word, and a mark for one that it has a part of.
                    let is_alike = (is_word(written) && token == PLACEHOLDER) || written.contains(token.as_str());
                    (Change::Replace, cost::REPLACEMENT + cost / 5 - if is_alike { 10 } else { 0 })
                };
                let parse = inserted.parse.moved_to(visit.token.span.end);
                found.push(Candidate::new(change, visit, vec![Edit::replace(visit.token.span, token)], cost, parse));
            }
            found.push(inserted);
        }
    }

    /// A quote that closes nothing would take in the text after it, and so seem to mend anything.
    fn is_open(&self, quote: &str) -> bool {
        self.history.iter().rev().skip(1).filter(|visit| self.slice(visit.token.span) == quote).count() % 2 == 1
    }

    fn cost_of_inserting(&self, token: &str, visit: &Visit) -> u32 {
        match token {
            TERMINATOR if self.starts_line(visit) => cost::TERMINATOR_AT_LINE_END,
            TERMINATOR => cost::TERMINATOR,
            ")" | "]" | "," => cost::CLOSING_MARK,
            PLACEHOLDER => cost::WORD - 1,
            _ if is_word(token) && self.habits.closer_of(token).is_none() && !self.habits.is_closer(token) => {
                cost::WORD
            }
            _ if is_quote(token) => cost::REPLACEMENT,
            // An assignment says less about its two sides than any other operator does.
            "=" | "<-" => cost::OTHER_MARK - 2,
            _ => cost::OTHER_MARK,
        }
    }

    /// Puts one closing mark before another, as in `return 0 };`.
    fn swap(&mut self, visit: &Visit) -> Option<Candidate> {
        let (first, second) = (visit.token.span, self.machine.lexer.loose_token(self.text, visit.token.span.end).span);
        let mark = self.slice(second);
        let is_ending = |token: &str| [TERMINATOR, ")", "]"].contains(&token) || self.habits.is_closer(token);
        if !is_ending(self.slice(first))
            || !is_ending(mark)
            || line_start_between(self.text, first.end, second.start).is_some()
        {
            return None;
        }
        let before = self.machine.given(&visit.parse, mark)?;
        let parse = self.read_up_to(before, first.end)?.moved_to(second.end);
        let edits = vec![Edit::insert(visit, mark), Edit::replace(second, "")];
        Some(Candidate::new(Change::Swap, visit, edits, cost::SWAP, parse))
    }

    /// A pair of brackets that opens before a token, and closes at each place where it can.
    fn enclosures(&mut self, visit: &Visit, cost: u32, found: &mut Vec<Candidate>) {
        let blocks = self.habits.blocks.iter().map(|(opener, closer)| (opener.as_str(), closer.as_str()));
        for (opener, closer) in blocks.chain([("(", ")")]) {
            let Some(mut parse) = self.machine.given(&visit.parse, opener) else { continue };
            let cost = if opener == "(" { cost } else { cost::PAIR };
            let mut inner = 0;
            for length in 0..MAX_AHEAD as u32 {
                let Step::Read(token, after) = self.machine.step(self.text, &parse) else { break };
                let written = self.slice(token.span);
                parse = after;
                inner +=
                    i32::from(written.eq_ignore_ascii_case(opener)) - i32::from(written.eq_ignore_ascii_case(closer));
                if inner == 0
                    && let Some(closed) = self.machine.given(&parse, closer)
                {
                    let edits = vec![Edit::insert(visit, opener), Edit::replace(Span::at(token.span.end), closer)];
                    found.push(Candidate::new(Change::Enclose, visit, edits, cost + length / 8, closed));
                    if opener != "(" {
                        break;
                    }
                }
            }
        }
    }

    /// Passes over some of a statement or a heading, from a token up to the refused one or further along its line.
    fn skips(&mut self, visit: &Visit, found: &mut Vec<Candidate>) {
        let refused = self.refused().token.span;
        let (mut token, mut brackets, mut blocks) = (visit.token, 0, 0);
        for length in 0..MAX_AHEAD as u32 {
            let written = self.slice(token.span);
            // A block is passed over only where it cannot stand, as a list of an array's elements cannot.
            let opens_block = self.habits.closer_of(written).is_some();
            blocks += i32::from(opens_block) - i32::from(self.habits.is_closer(written));
            if token.is_end() || blocks < 0 || (opens_block && blocks == 1 && token.span.start != refused.start) {
                return;
            }
            brackets += i32::from(written == "(") - i32::from(written == ")");
            let next = self.machine.lexer.loose_token(self.text, token.span.end);
            if length > 0 && blocks == 0 && next.span.start >= refused.start {
                let span = visit.token.span.to(token.span);
                let fillers = if written == TERMINATOR { ["", TERMINATOR] } else { ["", PLACEHOLDER] };
                for filler in fillers {
                    found.extend(self.edited(
                        Change::Skip,
                        visit,
                        Edit::replace(span, filler),
                        cost::SKIP + 4 * length,
                    ));
                }
            }
            let ends_line = token.span.start >= refused.start
                && line_start_between(self.text, token.span.end, next.span.start).is_some();
            if ends_line || (written == TERMINATOR && brackets <= 0 && blocks == 0) {
                return;
            }
            token = next;
        }
    }

    /// Passes over all of the refused token's phrase, and the block that it heads.
    pub(super) fn block_skips(&mut self, cost: u32) -> Vec<Candidate> {
        let first = self.phrase_start(self.history.len() - 1);
        let (mut token, mut blocks) = (self.refused().token, 0);
        for _ in 0..MAX_BLOCK {
            let written = self.slice(token.span);
            blocks += i32::from(self.habits.closer_of(written).is_some()) - i32::from(self.habits.is_closer(written));
            if token.is_end() || blocks < 0 {
                break;
            }
            if blocks == 0 && self.is_separator(written) {
                let mut found = Vec::new();
                for visit in [self.history[first].clone(), self.refused().clone()] {
                    for filler in ["", TERMINATOR, PLACEHOLDER] {
                        let edit = Edit::replace(visit.token.span.to(token.span), filler);
                        found.extend(self.edited(Change::Skip, &visit, edit, cost));
                    }
                }
                return found;
            }
            token = self.machine.lexer.loose_token(self.text, token.span.end);
        }
        Vec::new()
    }

    /// Closes all that is open at the end of the text, after dropping as few of its last tokens as it must.
    pub(super) fn completion(&mut self) -> Option<Candidate> {
        let end = self.refused().parse.offset();
        for visit in self.history[self.history.len().saturating_sub(MAX_BACK)..].to_vec().iter().rev() {
            if let Some(tokens) = self.closing_tokens(&visit.parse, &[]) {
                let mut edits = Vec::new();
                if visit.token.span.start < end {
                    edits.push(Edit::replace(Span { start: visit.token.span.start, end }, ""));
                }
                edits.extend(tokens.into_iter().map(|token| Edit::replace(Span::at(end), token)));
                return Some(Candidate::new(Change::Complete, visit, edits, 0, visit.parse.clone()));
            }
        }
        None
    }

    /// Whether the shortest item that starts with this token is a foreign form, as a field outside a class is.
    pub(super) fn starts_foreign_item(&mut self, before: &Parse, token: &str) -> bool {
        let Some(mut parse) = self.machine.given(before, token) else { return false };
        for token in self.closing_tokens(&parse, &["(", "{"]).unwrap_or_default() {
            parse = self.machine.given(&parse, &token).unwrap_or(parse);
        }
        self.machine.ends_foreign(&parse)
    }

    /// A short run of tokens after which the text may end. The search always goes on from the least that is open.
    fn closing_tokens(&mut self, start: &Parse, openers: &[&'static str]) -> Option<Vec<String>> {
        let mut closers: Vec<&str> = self.habits.blocks.iter().map(|(_, closer)| closer.as_str()).collect();
        closers.extend(["end", ")", "]", TERMINATOR, PLACEHOLDER]);
        closers.extend(openers);
        // Each parse that has been reached, the one that it came from, and by which token.
        let mut reached = vec![(start.clone(), 0, "")];
        let mut waiting = std::collections::BTreeSet::from([(0, 0)]);
        let mut seen = rustc_hash::FxHashSet::default();
        for _ in 0..100 + 4 * self.machine.depth(start) {
            let (_, mut index) = waiting.pop_first()?;
            let parse = reached[index].0.clone();
            if self.machine.may_end(&parse) {
                let mut tokens = Vec::new();
                while index > 0 {
                    tokens.push(reached[index].2.to_string());
                    index = reached[index].1;
                }
                tokens.reverse();
                return Some(tokens);
            }
            for &closer in &closers {
                if let Some(next) = self.machine.given(&parse, closer)
                    && seen.insert(next.future())
                {
                    waiting.insert((self.machine.depth(&next), reached.len()));
                    reached.push((next, index, closer));
                }
            }
        }
        None
    }
}
