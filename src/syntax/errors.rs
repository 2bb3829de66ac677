//! Says where a parse failed and what was expected there.

use tree_sitter::{Language, Tree};

use super::Habits;
use super::damage::{Damage, Scars};
use super::failures::failures;
use crate::source::{SourceFile, Span, describe_character, printable};

/// Errors past this many are mostly echoes of the first few.
pub(super) const MAX_SYNTAX_ERRORS: usize = 50;

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    pub label: String,
    /// The fault is in a token, and not in the order of tokens.
    pub is_lexical: bool,
}

impl SyntaxError {
    pub fn new(span: Span, message: impl Into<String>, label: impl Into<String>) -> Self {
        Self { span, message: message.into(), label: label.into(), is_lexical: false }
    }

    pub fn lexical(span: Span, message: impl Into<String>, label: impl Into<String>) -> Self {
        Self { is_lexical: true, ..Self::new(span, message, label) }
    }

    pub fn character(offset: usize, character: char) -> Self {
        let span = Span::new(offset..offset + character.len_utf8());
        Self::lexical(
            span,
            format!("unexpected character {}", describe_character(character)),
            "not part of the language",
        )
    }
}

pub(super) struct Diagnosis {
    pub errors: Vec<SyntaxError>,
    pub damage: Damage,
    /// Marks that would let the parser go on from its first error, and where they would stand.
    pub mends: Vec<(u32, &'static str)>,
}

pub(super) fn diagnose(
    language: &Language,
    tree: &Tree,
    file: &SourceFile,
    scars: &Scars,
    habits: &Habits,
) -> Diagnosis {
    let text = &*file.text;
    let lines = |span: Span| file.line(file.line_of(span.start)).to(file.line(file.line_of(span.end)));
    let mut damaged: Vec<Span> = scars.regions.iter().map(|&span| lines(span)).collect();
    damaged.extend(scars.unbalanced_from.map(|start| Span { start, ..file.whole() }));
    let mut errors: Vec<SyntaxError> =
        scars.unreadable.iter().filter_map(|span| unreadable(language, text, *span)).collect();
    let comment = habits
        .comments
        .iter()
        .filter_map(|(open, close)| Some((unclosed_comment(tree, text, open, close)?, close)))
        .min();
    let readable_end = comment.map_or(u32::MAX, |(comment, _)| comment.start);
    errors.retain(|error| error.span.start < readable_end);
    errors.dedup_by_key(|error| (file.line_of(error.span.start), error.message.clone()));
    errors.truncate(MAX_SYNTAX_ERRORS);

    let (mut last_region, mut mends) = (None, Vec::new());
    for failure in failures(language, tree, text, scars) {
        let token = token_at(tree, text, failure.offset);
        damaged.push(lines(Span { start: failure.after_token.min(token.start), end: token.start }));
        let region = scars.regions.partition_point(|region| region.end < failure.after_token);
        let line = file.line_of(token.start);
        let is_echo = last_region.replace(region) == Some(region)
            || errors
                .iter()
                .any(|error| [line, file.line_of(failure.after_token)].contains(&file.line_of(error.span.start)));
        if !is_echo && token.start < readable_end && errors.len() < MAX_SYNTAX_ERRORS {
            let expected = expected(language, failure.state, habits);
            if errors.is_empty() {
                let candidates = [";", ")", "{", "}", "(", "]", ","]
                    .into_iter()
                    .filter(|mark| expected.contains(&format!("`{mark}`")));
                mends.extend(candidates.map(|mark| (failure.after_token, mark)));
            }
            let belongs_above = expected.iter().any(|token| token == "`;`")
                && line > file.line_of(failure.after_token)
                && !habits.blames_next_token;
            errors.push(unexpected(
                text,
                token,
                if belongs_above { &["`;`"] } else { &[] },
                &expected,
                failure.after_token,
            ));
        }
    }
    if let Some((comment, close)) = comment {
        errors.push(SyntaxError::lexical(
            comment,
            "this comment is never closed",
            format!("expected `{close}` after this"),
        ));
        damaged.push(comment.to(file.whole()));
    }
    if errors.is_empty() {
        let start = scars.regions.first().map_or(0, |region| region.start);
        errors.push(unexpected(text, token_at(tree, text, start), &[], &[], start));
    }
    Diagnosis { errors, damage: Damage::new(damaged), mends }
}

fn unreadable(language: &Language, text: &str, span: Span) -> Option<SyntaxError> {
    let skipped = text.get(span.range())?;
    let offset = span.end as usize - skipped.trim_ascii_start().len();
    let character = skipped.trim_ascii_start().chars().next()?;
    if character == '"' && language.id_for_node_kind("string", true) != 0 {
        let label = "expected `\"` before the end of the line";
        return Some(SyntaxError::lexical(Span::new(offset..offset + 1), "this string is never closed", label));
    }
    // A letter is unreadable only as part of a token that is out of place, which is a syntax error.
    (!character.is_ascii_alphanumeric()).then(|| SyntaxError::character(offset, character))
}

fn unclosed_comment(tree: &Tree, text: &str, open: &str, close: &str) -> Option<Span> {
    let after_last_close = text.rfind(close).map_or(0, |offset| offset.saturating_sub(1));
    let is_outside_tokens = |&offset: &usize| {
        let token = tree.root_node().descendant_for_byte_range(offset, offset + 1);
        token.is_none_or(|token| token.is_error() || token.child_count() > 0 || !token.is_named())
    };
    let openings =
        memchr::memmem::find_iter(&text.as_bytes()[after_last_close..], open).map(|offset| after_last_close + offset);
    openings.take(MAX_SYNTAX_ERRORS).find(is_outside_tokens).map(|offset| Span::new(offset..offset + open.len()))
}

/// The next token at or after `offset`; empty at the end of the file.
pub(super) fn token_at(tree: &Tree, text: &str, offset: u32) -> Span {
    let rest = text[text.floor_char_boundary(offset as usize)..].trim_ascii_start();
    let start = text.len() - rest.len();
    let Some(first) = rest.chars().next() else { return Span::at(text.trim_ascii_end().len() as u32) };
    let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
    let leaf = tree
        .root_node()
        .descendant_for_byte_range(start, start + 1)
        .filter(|leaf| leaf.child_count() == 0 && leaf.start_byte() == start);
    Span::new(start..leaf.map_or(start + word.max(first.len_utf8()), |leaf| text.ceil_char_boundary(leaf.end_byte())))
}

fn unexpected(text: &str, token: Span, missing: &[&str], expected: &[String], after_token: u32) -> SyntaxError {
    let found = match &text[token.range()] {
        _ if text.trim_ascii().is_empty() => "an empty file".to_string(),
        "" => "the end of the file".to_string(),
        token => format!("`{}`", printable(&token[..token.floor_char_boundary(40)])),
    };
    if let [missing] = missing {
        let last = Span::new(text.floor_char_boundary(after_token.saturating_sub(1) as usize)..after_token as usize);
        return SyntaxError::new(
            last,
            format!("expected {missing} before {found}"),
            format!("expected {missing} after this"),
        );
    }
    let list = match expected {
        [] => {
            return SyntaxError::new(
                token,
                format!("unexpected {found}").replace("unexpected the", "unexpected"),
                "not expected here",
            );
        }
        [only] => only.clone(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    };
    SyntaxError::new(token, format!("expected {list}, found {found}"), format!("expected {list}"))
}

/// The tokens that a state accepts, with whole families of them put in a word.
fn expected(language: &Language, state: u16, habits: &Habits) -> Vec<String> {
    let Some(lookahead) = language.lookahead_iterator(state) else { return Vec::new() };
    let visible = lookahead.filter(|&id| language.node_kind_is_visible(id));
    let symbols: Vec<(&str, bool)> =
        visible.filter_map(|id| Some((language.node_kind_for_id(id)?, language.node_kind_is_named(id)))).collect();
    let has = |name: &str| symbols.iter().any(|(symbol, _)| symbol.eq_ignore_ascii_case(name));
    let is_word = |token: &str| token.starts_with(char::is_alphabetic);
    let is_operator = |token: &str| !is_word(token) && !matches!(token, ";" | "," | ")" | "]" | "}" | "{" | ":");
    let family = if has("if") && has("while") && has("return") && !has("*") {
        Some("a statement")
    } else if (has("integer") || has("number")) && has("(") {
        Some("an expression")
    } else if has("*") && has("+") {
        Some("an operator")
    } else {
        None
    };
    let is_among = |words: &[String], token: &str| words.iter().any(|word| word == token);
    let is_covered = |token: &str| match family {
        Some("a statement") => !is_among(&habits.closers, token),
        Some("an expression") => is_operator(token) || is_word(token),
        Some(_) => is_operator(token) || is_among(&habits.operators, token),
        None => habits.words.iter().any(|word| has(&word.node) && is_among(&word.covers, token)),
    };
    let opens_comment = |token: &str| {
        habits.comments.iter().any(|(open, _)| open == token) || habits.line_comment.as_deref() == Some(token)
    };
    let mut list: Vec<String> = symbols
        .iter()
        .filter(|(token, is_named)| !is_named && !is_covered(token) && !opens_comment(token))
        .map(|(token, _)| format!("`{token}`"))
        .collect();
    list.sort();
    list.dedup();
    for word in &habits.words {
        if family.is_none() && symbols.contains(&(&word.node, true)) {
            list.push(word.called.clone());
        }
    }
    list.extend(family.map(str::to_string));
    list.dedup();
    if list.len() > 8 { Vec::new() } else { list }
}
