//! Says what a change put right, as the author of the text would see it.

use super::candidates::{Candidate, Change, is_quote, is_word};
use super::indentation::{Block, Doubt, line_start_between};
use super::{EMPTY_STRING, Mender, PLACEHOLDER, TERMINATOR};
use crate::source::{Span, plain_twin, printable};
use crate::syntax::SyntaxError;

/// How many bytes of the text a message quotes.
const QUOTE_BYTES: usize = 40;

/// A longer list of what might have stood somewhere is no help.
const MAX_EXPECTED: usize = 4;

/// Where it can come next, so can the other binary operators.
const ANY_OPERATOR: &str = "/";

fn quote(text: &str) -> String {
    let end = text.floor_char_boundary(QUOTE_BYTES);
    let words: Vec<&str> = text[..end].split_ascii_whitespace().collect();
    format!("`{}{}`", printable(&words.join(" ")), if end < text.len() { "…" } else { "" })
}

fn either(choices: &[String]) -> String {
    match choices {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => choices.concat(),
    }
}

impl Mender<'_> {
    pub(super) fn describe(&mut self, candidate: &Candidate) -> SyntaxError {
        if !matches!(candidate.change, Change::Slip(_))
            && let Some(error) = self.unreadable(candidate)
        {
            return error;
        }
        let (edit, span) = (&candidate.edits[0], candidate.from.token.span);
        let (written, block) = (self.slice(span), self.indentation.block(candidate.from.nesting));
        let closed = block.filter(|block| candidate.edits.iter().any(|edit| edit.text == block.closer));
        match (candidate.change, closed) {
            (Change::Indented(Doubt::Unclosed) | Change::Insert | Change::Complete, Some(block)) => {
                self.unclosed_block(block, candidate.edits[candidate.edits.len() - 1].span.start)
            }
            (Change::Indented(Doubt::Unopened { closer }), _) => self.unopened_block(candidate, closer),
            (Change::Indented(_) | Change::Delete, _) => self.surplus(span),
            (Change::Insert, _) => self.left_out(candidate),
            (Change::Respell, _) => {
                let keyword = quote(&edit.text);
                let message = format!("{} is not a keyword; did you mean {keyword}?", quote(written));
                SyntaxError::new(span, message, format!("expected {keyword}"))
            }
            (Change::Slip(position), _) => {
                let (slip, written) = (&self.habits.slips[position], quote(self.slice(edit.span)));
                let cure =
                    if slip.meant.is_empty() { "remove it".into() } else { format!("write {}", quote(&slip.meant)) };
                let fault = slip.message.clone().unwrap_or_else(|| format!("this language has no {written}"));
                SyntaxError::new(edit.span, format!("{fault}; {cure}"), cure)
            }
            (Change::Replace, _) => {
                let expected = self.choices(candidate);
                let is_keyword = edit.text == PLACEHOLDER && self.is_keyword(candidate.from.token);
                let found = format!("{}{}", if is_keyword { "the keyword " } else { "" }, quote(written));
                SyntaxError::new(span, format!("expected {expected}, found {found}"), format!("expected {expected}"))
            }
            (Change::Swap, _) => {
                let (mark, written) = (quote(&edit.text), quote(written));
                let message = format!("expected {mark} before {written}, and not after it");
                SyntaxError::new(span.to(candidate.edits[1].span), message, "these are the wrong way round")
            }
            (Change::Enclose, _) => {
                let inside = Span { end: candidate.edits[1].span.start, ..span };
                let pair = format!("{} and {}", quote(&edit.text), quote(&candidate.edits[1].text));
                if self.slice(inside) == TERMINATOR {
                    return SyntaxError::new(
                        span,
                        format!("expected a body between {pair}, found `;`"),
                        "expected a body",
                    );
                }
                let message = format!("expected {pair} around {}", quote(self.slice(inside)));
                SyntaxError::new(inside, message, format!("put {pair} around this"))
            }
            (Change::Skip | Change::Complete, _) => self.unexpected(),
        }
    }

    fn left_out(&self, candidate: &Candidate) -> SyntaxError {
        let (visit, edit) = (&candidate.from, &candidate.edits[0]);
        if is_quote(&edit.text)
            && let Some(opener) =
                self.history.iter().rev().skip(1).find(|each| self.slice(each.token.span) == edit.text)
        {
            return unclosed_string(opener.token.span);
        }
        let is_at_line_end = self.starts_line(visit) && self.belongs_to_line_above(candidate) && edit.span.start > 0;
        let expected =
            if is_at_line_end && edit.text == TERMINATOR { quote(TERMINATOR) } else { self.choices(candidate) };
        let next = self.found(visit.token.span);
        if !is_at_line_end {
            let span = if visit.token.is_end() { self.refused_span() } else { visit.token.span };
            return SyntaxError::new(
                span,
                format!("expected {expected} before {next}"),
                format!("expected {expected} before this"),
            );
        }
        let last = self.last_character(edit.span.start);
        let label = format!("expected {expected} after this");
        if !self.habits.blames_next_token || edit.text != TERMINATOR || visit.token.is_end() {
            return SyntaxError::new(last, format!("expected {expected} before {next}"), label);
        }
        let message =
            format!("expected {expected} at the end of line {}, before {next}", self.file.line_of(last.start));
        SyntaxError {
            notes: vec![(last, label)],
            ..SyntaxError::new(visit.token.span, message, "the parser stops here")
        }
    }

    /// Whether what a change puts between two lines is the end of the first, and not the start of the second.
    pub(super) fn belongs_to_line_above(&self, Candidate { change, edits, from, .. }: &Candidate) -> bool {
        let follows_operator =
            self.text[..from.parse.offset() as usize].ends_with(|last: char| "=+-*/%<>&|,(.[".contains(last));
        let precedes_block = from.token.is_end() || self.is_separator(self.slice(from.token.span));
        let is_end = !is_word(&edits[0].text) || self.habits.is_closer(&edits[0].text);
        *change == Change::Insert && (is_end || follows_operator || precedes_block)
    }

    fn surplus(&self, span: Span) -> SyntaxError {
        let written = self.slice(span);
        if is_quote(written) {
            return unclosed_string(span);
        }
        let opener = match written {
            ")" => Some("("),
            "]" => Some("["),
            _ => self.habits.opener_of(written),
        };
        match opener.map(quote) {
            Some(opener) => {
                let message = format!("this {} has no {opener} to match it", quote(written));
                SyntaxError::new(span, message, format!("remove this, or add its {opener}"))
            }
            None if written == TERMINATOR && self.refused_span() != span => {
                let (refused, found) = (self.refused_span(), self.found(self.refused().token.span));
                let line = self.file.line_of(refused.start);
                let message =
                    format!("this `;` ends the statement too soon, so {found} on line {line} is out of place");
                SyntaxError {
                    notes: vec![(refused, "the parser stops here".into())],
                    ..SyntaxError::new(span, message, "remove this")
                }
            }
            None => {
                let error = SyntaxError::new(span, format!("unexpected {}", quote(written)), "not expected here");
                SyntaxError { help: Some("try removing it".into()), ..error }
            }
        }
    }

    fn unclosed_block(&self, block: Block, end: u32) -> SyntaxError {
        let (opener, closer) = (quote(self.slice(block.opener)), quote(block.closer));
        let last = self.last_character(end);
        let line = self.file.line_of(block.opener.start);
        let which = match self.heading(block.opener.start) {
            Some(heading) => format!("the {opener} of {heading}, on line {line},"),
            None => format!("the {opener} on line {line}"),
        };
        let message = format!("{which} is never closed; expected {closer}");
        let mut error = SyntaxError::new(last, message, format!("expected {closer} after this"));
        // A block of several lines has its closer on a line of its own, so a blank one is just the place for it.
        let below = self.file.line_of(last.start) + 1;
        if below > line + 1 && below < self.file.line_count() && self.slice(self.file.line(below)).trim().is_empty() {
            (error.span, error.label) =
                (Span::at(self.file.line(below).start), format!("expected {closer} on this line"));
        }
        if block.opener != last && !block.opener.range().is_empty() {
            error.notes.push((block.opener, format!("this {opener} is left open")));
        }
        error
    }

    fn unopened_block(&self, candidate: &Candidate, closer: Span) -> SyntaxError {
        let (opener, line) = (quote(&candidate.edits[0].text), self.file.line_of(closer.start));
        let message = format!("expected {opener} here, to match the {} on line {line}", quote(self.slice(closer)));
        let last = self.last_character(candidate.edits[0].span.start);
        let mut error = SyntaxError::new(last, message, format!("expected {opener} after this"));
        error.notes.push((closer, format!("this has no {opener} in line with it")));
        error
    }

    /// What stands before a `{`, on its line or else on the line above.
    fn heading(&self, opener: u32) -> Option<String> {
        let before = self.text[..opener as usize].trim_end();
        let start = line_start_between(self.text, 0, before.len() as u32).unwrap_or(0) as usize;
        let line = &before[start..];
        let heading = line.rsplit(['{', '}']).next()?.trim();
        let is_mark = !is_word(&self.text[opener as usize..]);
        let has_comment = heading.contains("//") || self.habits.comments.iter().any(|(open, _)| heading.contains(open));
        (is_mark && is_word(heading) && !heading.ends_with(TERMINATOR) && !has_comment).then(|| quote(heading))
    }

    pub(super) fn unclosed_comment(&self, opener: Span) -> SyntaxError {
        let pair = self.habits.comments.iter().find(|(open, _)| open == self.slice(opener));
        let label = format!("expected `{}` after this", pair.map_or("", |(_, close)| close));
        SyntaxError::lexical(opener, "this comment is never closed", label)
    }

    /// The error for a character that starts no token, if that is what stopped the parser.
    fn unreadable(&self, candidate: &Candidate) -> Option<SyntaxError> {
        let token = self.refused().token;
        let character = self.slice(token.span).chars().next().filter(|_| token.symbol.is_none())?;
        let (tables, edit) = (&self.machine.lexer.tables, &candidate.edits[0]);
        let is_string = |symbol| tables.language.node_kind_for_id(symbol).is_some_and(|kind| kind.contains("string"));
        let rest_of_line = self.text[token.span.end as usize..].split(['\n', '\r']).next().unwrap_or_default();
        let empty = self.machine.lexer.loose_token(&character.to_string().repeat(2), 0).symbol;
        let is_quote_mark = (character == '"' && tables.tokens().any(is_string))
            || empty.is_some_and(|symbol| is_string(symbol) && !self.machine.is_foreign(symbol));
        if is_quote_mark && !rest_of_line.contains(character) {
            return Some(unclosed_string(token.span));
        }
        // A letter is unreadable only as a part of a token that is out of place, and a quote may be missing before it.
        if character.is_ascii_alphanumeric() || is_quote(&edit.text) {
            return None;
        }
        let mut error = SyntaxError::character(token.span.start as usize, character);
        let doubled = character.to_string().repeat(2);
        let has_strings = tables.tokens().any(|symbol| is_string(symbol) && !self.machine.is_foreign(symbol));
        if let Some(twin) = plain_twin(character).filter(|&twin| has_strings || !"\"'".contains(twin)) {
            error.help = Some(format!("write `{twin}` in its place"));
        } else if candidate.others.contains(&doubled) || edit.text == doubled {
            error.help = Some(format!("did you mean `{doubled}`?"));
        }
        Some(error)
    }

    /// The error for the refused token, when no small change gets past it.
    pub(super) fn unexpected(&mut self) -> SyntaxError {
        let (span, parse) = (self.refused_span(), self.refused().parse.clone());
        let found = self.found(self.refused().token.span);
        let symbols = self.machine.expected(&parse);
        let (language, habits) = (self.machine.lexer.tables.language, self.habits);
        let mut tokens = Vec::new();
        for symbol in symbols.into_iter().filter(|&symbol| language.node_kind_is_visible(symbol)) {
            let name = language.node_kind_for_id(symbol).unwrap_or_default();
            if language.node_kind_is_named(symbol) {
                tokens.extend(habits.sample_of(name));
            } else if is_word(name) {
                // A word that is not reserved may be there only to start a foreign form, and so may an operator.
                tokens.extend((!self.may_be_name(name)).then_some(name));
            } else if name == ")" || name == "]" || name == ANY_OPERATOR || self.is_separator(name) {
                tokens.push(name);
            }
        }
        if self.refused().nesting.is_none() && self.phrase_start(self.history.len() - 1) == self.history.len() - 1 {
            tokens.retain(|token| !self.starts_foreign_item(&parse, token));
        }
        match &self.families(&tokens)[..] {
            list if (1..=MAX_EXPECTED).contains(&list.len()) => {
                let expected = either(list);
                SyntaxError::new(span, format!("expected {expected}, found {found}"), format!("expected {expected}"))
            }
            _ => {
                SyntaxError::new(span, format!("unexpected {}", found.trim_start_matches("the ")), "not expected here")
            }
        }
    }

    /// What a change puts in, and whatever else would do as well.
    fn choices(&self, candidate: &Candidate) -> String {
        let mut tokens = vec![candidate.edits[0].text.as_str()];
        tokens.extend(candidate.others.iter().map(String::as_str));
        let mut list = self.families(&tokens);
        list.truncate(if list.len() > MAX_EXPECTED { 1 } else { MAX_EXPECTED });
        either(&list)
    }

    /// Tokens, in order, with each whole family of them put in a word.
    fn families(&self, tokens: &[&str]) -> Vec<String> {
        let has = |token: &str| tokens.iter().any(|other| other.eq_ignore_ascii_case(token));
        let is_operator = |token: &str| {
            self.habits.operators.iter().any(|word| word == token)
                || !(is_word(token) || self.is_separator(token) || ")],:".contains(token))
        };
        // Where even an operator's word would do for a name, so would those that start statements.
        let takes_any_word = self.habits.operators.iter().any(|word| has(word)) && !has("0");
        let is_statement = !takes_any_word && has("if") && has("while") && has("return") && has(PLACEHOLDER);
        let is_expression = has("0") && has(PLACEHOLDER);
        let is_operation = has(ANY_OPERATOR) || (has("*") && has("+") && !has(PLACEHOLDER));
        let kind = self.habits.words.iter().find(|word| word.covers.iter().any(|token| has(token)));
        let mut list: Vec<String> = Vec::new();
        for &token in tokens {
            let called = match kind {
                _ if is_statement && !self.habits.is_closer(token) => "a statement".into(),
                _ if is_expression && (is_word(token) || is_operator(token)) => "an expression".into(),
                _ if is_operation && is_operator(token) => "an operator".into(),
                Some(kind) if token == PLACEHOLDER || kind.covers.iter().any(|word| word == token) => {
                    kind.called.clone()
                }
                _ if token == PLACEHOLDER => self.habits.called("identifier").unwrap_or("a name").into(),
                _ if has(PLACEHOLDER) && is_word(token) && token != "0" && self.may_be_name(token) => continue,
                _ if token == "0" => "a number".into(),
                _ if token == EMPTY_STRING => "a string".into(),
                _ => quote(token),
            };
            if !list.contains(&called) {
                list.push(called);
            }
        }
        list
    }

    fn may_be_name(&self, keyword: &str) -> bool {
        let tables = &self.machine.lexer.tables;
        let is_it = |&symbol: &u16| tables.language.node_kind_for_id(symbol) == Some(keyword);
        let Some(state) = tables.reserving_state() else { return false };
        !tables.tokens().filter(is_it).any(|symbol| tables.is_reserved(state, symbol))
    }

    fn found(&self, span: Span) -> String {
        match self.slice(self.whole_mark(span)) {
            "" => "the end of the file".into(),
            written => quote(written),
        }
    }

    /// At the end of the file, it is just after the last token.
    fn refused_span(&self) -> Span {
        let refused = self.refused();
        if refused.token.is_end() { Span::at(refused.parse.offset()) } else { refused.token.span }
    }

    fn last_character(&self, end: u32) -> Span {
        Span::new(self.text.floor_char_boundary(end.saturating_sub(1) as usize)..end as usize)
    }
}

fn unclosed_string(opener: Span) -> SyntaxError {
    SyntaxError::lexical(opener, "this string is never closed", "no other quote matches this")
}
