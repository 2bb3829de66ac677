//! Turns a text with syntax errors into the one that was most likely meant, with a message for each change.
//!
//! Tree-sitter's own recovery suits an editor's colours: it may make one error of a whole class, and does not say what
//! it wanted. So a broken text is parsed again by a [`machine`] that runs the same tables. At each token that it
//! refuses, the [`candidates`] for a change, some of which come from [`indentation`], are put in a [`race`], and
//! [`wording`] describes the winner. Tree-sitter then builds the tree of the mended text.

mod candidates;
mod indentation;
mod machine;
mod mended;
mod race;
mod wording;

use std::rc::Rc;

use super::lexer::Token;
use super::tables::Tables;
use candidates::{Candidate, Change, cost, is_word};
use indentation::{Doubt, Indentation, Visit, line_start_between};
use machine::{Machine, Parse, Step};

use super::{Habits, SyntaxError};
use crate::source::{SourceFile, Span};

/// Errors past this many are mostly echoes of the first few.
const MAX_SYNTAX_ERRORS: usize = 50;

/// How many changes are made, told or not. The rest of the text is left to tree-sitter.
const MAX_REPAIRS: usize = 100;

/// How many bytes the lexer may look at in all, and how many more for each in the text. A token that is never closed
/// sends it to the end of the text at every try.
const MAX_WORK: usize = 30_000_000;
const MAX_WORK_PER_BYTE: usize = 100;

/// How many tokens are remembered, at the least.
const HISTORY: usize = 256;

/// How many tokens a phrase may have.
const MAX_PHRASE: usize = 60;

/// It stands for a name, a type or an expression that was left out.
const PLACEHOLDER: &str = "x";
const EMPTY_STRING: &str = "\"\"";
const TERMINATOR: &str = ";";

#[derive(Clone, Debug)]
struct Edit {
    /// What is taken out; empty where something is only put in.
    span: Span,
    /// One token, or nothing.
    text: String,
}

impl Edit {
    fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    /// It goes directly after the token before.
    fn insert(before: &Visit, text: &str) -> Self {
        Self::replace(Span::at(before.parse.offset()), text)
    }
}

struct Repair {
    edits: Vec<Edit>,
    /// `None` if it is an echo of the one before.
    error: Option<SyntaxError>,
    /// The text whose reading is only a guess.
    damage: Option<Span>,
    /// Where the first token that it touches, or the refused token, is.
    start: u32,
    refused: Span,
}

struct Mender<'a> {
    file: &'a SourceFile,
    /// The file's text, up to any comment that is never closed.
    text: &'a str,
    habits: &'a Habits,
    machine: Machine<'a>,
    indentation: Indentation<'a>,
    /// The tokens that a change may put in.
    vocabulary: Rc<[String]>,
    /// The latest tokens, since the last change.
    history: Vec<Visit>,
    repairs: Vec<Repair>,
}

impl<'a> Mender<'a> {
    fn new(language: &'a tree_sitter::Language, file: &'a SourceFile, habits: &'a Habits) -> Self {
        let (tables, text) = (Tables::of(language), &*file.text);
        let mut vocabulary: Vec<String> = [PLACEHOLDER, "0", EMPTY_STRING, "[]"].map(String::from).into();
        vocabulary.extend(habits.words.iter().flat_map(|word| word.covers.iter().cloned()));
        for symbol in tables.tokens() {
            // What opens a comment, a pattern, a tag or a decorator would take in the text after it, and so seem to mend anything.
            if let Some(token) = language.node_kind_for_id(symbol)
                && language.node_kind_is_visible(symbol)
                && !language.node_kind_is_named(symbol)
                && !habits.opens_comment(token)
                && !token.starts_with(['/', '#', '@'])
                && token != "<"
                && !vocabulary.iter().any(|known| known == token)
            {
                vocabulary.push(token.to_string());
            }
        }
        let (machine, indentation) = (Machine::new(tables, habits), Indentation::new(text, habits));
        Self {
            file,
            text,
            habits,
            machine,
            indentation,
            vocabulary: vocabulary.into(),
            history: Vec::new(),
            repairs: Vec::new(),
        }
    }

    /// In order of place.
    fn repairs(mut self) -> Vec<Repair> {
        let mut parse = self.machine.start();
        for _ in 0..MAX_REPAIRS {
            let Some(refused) = self.read_on(parse) else { break };
            let chosen = if refused.is_end() { self.choose_at_end() } else { self.choose() };
            let Some(candidate) = chosen.filter(|_| !self.is_spent()) else {
                self.give_up();
                break;
            };
            self.record(&candidate);
            let Some(after) = self.apply(&candidate) else { break };
            parse = after;
        }
        self.repairs.sort_by_key(|repair| repair.start);
        self.repairs
    }

    /// Parses up to a token that is refused, and makes it the last of the history.
    fn read_on(&mut self, mut parse: Parse) -> Option<Token> {
        self.history.clear();
        loop {
            let (token, after) = match self.machine.step(self.text, &parse) {
                Step::Accepted => return None,
                Step::Read(token, after) => (token, Some(after)),
                Step::Refused(token) => (Token { span: self.whole_mark(token.span), ..token }, None),
                Step::Unclosed(opener) => {
                    self.cut_at_comment(opener);
                    continue;
                }
            };
            let visit = Visit { parse, token, nesting: self.indentation.nesting };
            if !token.is_end() {
                self.indentation.look_at(&visit, self.mark(token));
            }
            if self.history.len() == 2 * HISTORY {
                self.history.drain(..HISTORY);
            }
            self.history.push(visit);
            let Some(after) = after else { return Some(token) };
            self.indentation.read(self.mark(token), token.span);
            parse = after;
        }
    }

    fn cut_at_comment(&mut self, opener: Span) {
        let (rest, error) = (opener.to(self.file.whole()), Some(self.unclosed_comment(opener)));
        let edits = vec![Edit::replace(rest, "")];
        self.repairs.push(Repair { edits, error, damage: Some(rest), start: opener.start, refused: opener });
        self.text = &self.text[..opener.start as usize];
    }

    fn is_spent(&self) -> bool {
        self.machine.lexer.work.get() > MAX_WORK + MAX_WORK_PER_BYTE * self.text.len()
    }

    fn is_cut(&self) -> bool {
        self.text.len() < self.file.text.len()
    }

    fn choose(&mut self) -> Option<Candidate> {
        let candidates = self.candidates();
        let (best, rounds) = self.race(candidates)?;
        if rounds >= race::OPENING_ROUNDS {
            return Some(best);
        }
        let mut candidates = self.block_skips(cost::BLOCK);
        candidates.push(best);
        self.race(candidates).map(|(best, _)| best)
    }

    fn choose_at_end(&mut self) -> Option<Candidate> {
        if self.is_cut() {
            return self.completion();
        }
        // An empty file has nothing to be mended.
        if self.refused().parse.offset() == 0 {
            return None;
        }
        let mut candidates = self.candidates();
        // Nothing follows that could count against a word such as `public`, which is a foreign form all by itself.
        candidates
            .retain(|candidate| !is_word(&candidate.edits[0].text) || !self.machine.ends_foreign(&candidate.parse));
        if let Some((best, _)) = self.race(candidates) {
            return Some(best);
        }
        // More than one block may be open, and closing the first of them is then a step on the way.
        let end = self.refused().parse.offset();
        for suspect in self.indentation.suspects.clone() {
            if suspect.doubt == Doubt::Unclosed
                && let Some(candidate) = self.by_indentation(&suspect, 0)
                && self.read_up_to(candidate.parse.clone(), end).is_some()
            {
                return Some(candidate);
            }
        }
        self.completion()
    }

    fn read_up_to(&mut self, mut parse: Parse, end: u32) -> Option<Parse> {
        while parse.offset() < end {
            let Step::Read(_, after) = self.machine.step(self.text, &parse) else { return None };
            parse = after;
        }
        Some(parse)
    }

    fn give_up(&mut self) {
        let refused = self.refused().token.span;
        let error = (!self.is_cut()).then(|| self.unexpected());
        // What has worn out the lexer here would take tree-sitter quadratic time.
        let rest = self.is_spent().then(|| refused.to(self.file.whole()));
        let edits = Vec::from_iter(rest.map(|rest| Edit::replace(rest, "")));
        self.repairs.push(Repair { edits, error, damage: rest, start: refused.start, refused });
    }

    fn record(&mut self, candidate: &Candidate) {
        let (start, refused) = (candidate.edits[0].span.start, self.refused().token.span);
        // Those that came after it were made in a wrong reading, and will be made again if they are still needed.
        let is_cut = self.is_cut();
        self.repairs.retain(|repair| repair.start < start || repair.edits.is_empty() || is_cut);
        let is_sure = self.is_sure(candidate);
        let is_echo = (is_cut && self.refused().token.is_end())
            || self.repairs.last().is_some_and(|last| {
                let is_same_line = line_start_between(self.text, last.refused.start, start).is_none();
                last.damage.is_some_and(|damage| start <= damage.end || (is_same_line && !is_sure))
                    && !matches!(candidate.change, Change::Indented(_))
            });
        let is_told =
            !is_echo && self.repairs.iter().filter(|repair| repair.error.is_some()).count() < MAX_SYNTAX_ERRORS;
        let error = is_told.then(|| self.describe(candidate));
        let damage = (!is_sure).then(|| self.phrases_of(candidate));
        self.repairs.push(Repair { edits: candidate.edits.clone(), error, damage, start, refused });
    }

    /// Whether the text around a change means just what it seems to, so that other errors in it are worth telling.
    fn is_sure(&self, Candidate { change, edits, from, .. }: &Candidate) -> bool {
        match change {
            Change::Indented(_) => true,
            // The tree has no token that was put in, and a declaration without its type would pass for another.
            Change::Respell | Change::Slip(_) => {
                !edits.iter().any(|edit| self.habits.words.iter().any(|word| word.covers.contains(&edit.text)))
            }
            Change::Swap => self.habits.is_closer(self.slice(from.token.span)),
            Change::Insert if edits[0].text == TERMINATOR => {
                self.starts_line(from) || self.habits.is_closer(self.slice(from.token.span))
            }
            Change::Insert | Change::Complete => edits.iter().all(|edit| self.habits.is_closer(&edit.text)),
            Change::Delete => self.slice(from.token.span) == TERMINATOR && self.follows_bracket(from),
            Change::Replace | Change::Enclose | Change::Skip => false,
        }
    }

    /// From the start of the phrase in which a change starts, to the end of that in which it or the trouble ends.
    fn phrases_of(&mut self, candidate: &Candidate) -> Span {
        let start = candidate.from.token.span.start;
        let index = self.history.partition_point(|visit| visit.token.span.start < start);
        let is_added_to_phrase = self.starts_line(&candidate.from) && self.belongs_to_line_above(candidate);
        let first = self.phrase_start(index.saturating_sub(is_added_to_phrase.into()).min(self.history.len() - 1));
        let last_edit = candidate.edits[candidate.edits.len() - 1].span.end;
        let mut end = last_edit;
        if !is_added_to_phrase || candidate.edits[0].text != TERMINATOR {
            end = end.max(self.phrase_end(self.refused().token).span.end);
        }
        // A token that ends a phrase only as it is written does not end this one.
        if candidate.change == Change::Replace && !self.is_separator(&candidate.edits[0].text) {
            let next = self.machine.lexer.loose_token(self.text, last_edit);
            if line_start_between(self.text, last_edit, next.span.start).is_none() {
                end = end.max(self.phrase_end(next).span.end);
            }
        }
        Span { start: self.history[first].token.span.start.min(candidate.edits[0].span.start), end }
    }

    /// The parse after a change. There is none if it ends the text.
    fn apply(&mut self, candidate: &Candidate) -> Option<Parse> {
        if candidate.change == Change::Complete {
            return None;
        }
        self.indentation.return_to(&candidate.from);
        let mut parse = candidate.from.parse.clone();
        for (index, edit) in candidate.edits.iter().enumerate() {
            while index > 0
                && parse.offset() < edit.span.start
                && let Step::Read(token, after) = self.machine.step(self.text, &parse)
            {
                self.indentation.read(self.mark(token), token.span);
                parse = after;
            }
            if !edit.text.is_empty() {
                parse = self.machine.given(&parse, &edit.text)?;
                self.indentation.read(&edit.text, edit.span);
            }
            parse = parse.moved_to(edit.span.end);
        }
        Some(parse)
    }

    fn refused(&self) -> &Visit {
        &self.history[self.history.len() - 1]
    }

    fn slice(&self, span: Span) -> &'a str {
        &self.file.text[span.range()]
    }

    /// How a keyword or a mark is written. Any other token, such as a piece of a string, has none.
    fn mark(&self, token: Token) -> &'a str {
        let language = self.machine.lexer.tables.language;
        if token.symbol.is_some_and(|symbol| language.node_kind_is_named(symbol) && !self.machine.is_foreign(symbol)) {
            return "";
        }
        self.slice(token.span)
    }

    /// A lexer that expects no `<-` reads only the `<` of one.
    fn whole_mark(&self, span: Span) -> Span {
        let rest = &self.text[(span.start as usize).min(self.text.len())..];
        let marks = self.vocabulary.iter().filter(|token| !is_word(token) && rest.starts_with(token.as_str()));
        Span { end: marks.map(|mark| span.start + mark.len() as u32).fold(span.end, u32::max), ..span }
    }

    fn starts_line(&self, visit: &Visit) -> bool {
        visit.token.is_end() || line_start_between(self.text, visit.parse.offset(), visit.token.span.start).is_some()
    }

    /// A `;` that is one too many is nearly always after a heading or a block.
    fn follows_bracket(&self, visit: &Visit) -> bool {
        self.text[..visit.parse.offset() as usize].ends_with([')', '}', ';'])
    }

    fn is_keyword(&self, token: Token) -> bool {
        let Some((symbol, (word, _))) = token.symbol.zip(self.machine.lexer.tables.word()) else { return false };
        symbol != word && self.slice(token.span).starts_with(char::is_alphabetic)
    }

    fn is_separator(&self, token: &str) -> bool {
        token == TERMINATOR || self.habits.is_closer(token) || self.habits.closer_of(token).is_some()
    }

    /// A phrase is a statement or a heading, as far as its tokens alone can show.
    fn ends_phrase(&self, token: Span, next: Span) -> bool {
        let written = self.slice(token);
        let may_be_last = is_word(written) || written.ends_with([')', ']', '"', '\'']);
        self.is_separator(written) || (may_be_last && line_start_between(self.text, token.end, next.start).is_some())
    }

    /// The position in the history at which the phrase starts that has the token at `index`.
    fn phrase_start(&self, mut index: usize) -> usize {
        let earliest = index.saturating_sub(MAX_PHRASE);
        while index > earliest && !self.ends_phrase(self.history[index - 1].token.span, self.history[index].token.span)
        {
            index -= 1;
        }
        index
    }

    fn phrase_end(&self, mut token: Token) -> Token {
        for _ in 0..MAX_PHRASE {
            let next = self.machine.lexer.loose_token(self.text, token.span.end);
            if token.is_end() || next.is_end() || self.ends_phrase(token.span, next.span) {
                break;
            }
            token = next;
        }
        token
    }
}
