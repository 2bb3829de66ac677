//! The `///` comments that name rules and say them in English.
//!
//! ```text
//! /// [name, quiet] a sentence with {variable} and {variable:form} slots
//! /// - {variable}: a label on that variable's place
//! /// - help: advice
//! ```

use serde::{Deserialize, Serialize};

use super::lexer::Token;
use super::{Column, RuleError, Span};

/// How much of a rule a short explanation tells. A full proof shows every rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Voice {
    Told,
    /// Bookkeeping: its premises are told, and it is not.
    Quiet,
    /// It says only that an answer was asked for, so neither it nor its premises are told.
    Demand,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Piece {
    Text(String),
    /// The value of a variable or column, and the form in which to word it.
    Slot {
        index: usize,
        form: String,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Template {
    pub text: String,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Note {
    Label { variable: usize, text: Template },
    Help(Template),
}

/// A comment's paragraphs, before their slots are matched with variables.
pub struct Wording<'a> {
    pub name: Option<&'a str>,
    pub voice: Voice,
    pub column_names: Vec<&'a str>,
    sentence: String,
    notes: Vec<String>,
    pub span: Span,
}

impl<'a> Wording<'a> {
    /// `brackets` open and close the header: a rule's name, or a relation's column names.
    fn read(comments: &[Token<'a>], item: Span, brackets: [char; 2]) -> (Self, Vec<&'a str>) {
        let line = |token: &Token<'a>| token.text[3..].trim();
        // Only the last header counts, so that a comment left above a deleted rule names nothing.
        let start = comments.iter().rposition(|token| line(token).starts_with('[') && brackets[0] == '[').unwrap_or(0);
        let comments = &comments[start..];
        let span = comments.first().zip(comments.last()).map_or(item, |(first, last)| first.span.to(last.span));
        let mut lines: Vec<&str> = comments.iter().map(line).collect();
        let mut header = Vec::new();
        if let Some((words, rest)) =
            lines.first().and_then(|first| first.strip_prefix(brackets[0])?.split_once(brackets[1]))
        {
            header = words.split(',').map(str::trim).collect();
            lines[0] = rest.trim();
        }
        let mut paragraphs = lines.chunk_by(|_, next| !next.starts_with("- ")).map(|lines| lines.join(" "));
        let sentence = paragraphs.next().unwrap_or_default().trim().to_string();
        let notes = paragraphs.collect();
        (Self { name: None, voice: Voice::Told, column_names: Vec::new(), sentence, notes, span }, header)
    }

    pub fn of_relation(comments: &[Token<'a>], item: Span) -> Self {
        let (wording, column_names) = Self::read(comments, item, ['(', ')']);
        Self { column_names, ..wording }
    }

    pub fn of_rule(comments: &[Token<'a>], item: Span) -> Result<Self, RuleError> {
        let (wording, header) = Self::read(comments, item, ['[', ']']);
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
        let voice = match header[..] {
            [] => Voice::Told,
            [name] if is_name(name) => Voice::Told,
            [name, "quiet"] if is_name(name) => Voice::Quiet,
            [name, "demand"] if is_name(name) => Voice::Demand,
            _ => {
                let forms = "expected `[name]`, `[name, quiet]` or `[name, demand]`";
                return Err(RuleError::new("this is not a rule's name", wording.span, forms));
            }
        };
        Ok(Self { name: header.first().copied(), voice, ..wording })
    }

    pub fn sentence(&self, slots: &[Column]) -> Result<Template, RuleError> {
        self.template(&self.sentence, slots)
    }

    pub fn notes(&self, slots: &[Column]) -> Result<Vec<Note>, RuleError> {
        let note = |text: &String| {
            let (target, text) = text[2..].split_once(": ").unwrap_or_default();
            if target == "help" {
                return Ok(Note::Help(self.template(text, slots)?));
            }
            match self.template(target, slots)?.pieces[..] {
                [Piece::Slot { index, .. }] if slots[index].column_type.is_node() => {
                    Ok(Note::Label { variable: index, text: self.template(text, slots)? })
                }
                _ => {
                    let forms = "expected `- help: text`, or `- {variable}: text` for a variable that has a place";
                    Err(RuleError::new("this comment has a line that is not a label", self.span, forms))
                }
            }
        };
        self.notes.iter().filter(|_| self.name.is_some()).map(note).collect()
    }

    fn template(&self, text: &str, slots: &[Column]) -> Result<Template, RuleError> {
        let mut pieces = Vec::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once('{')
            && let Some((slot, after)) = after.split_once('}')
        {
            let (name, form) = slot.split_once(':').unwrap_or((slot, ""));
            pieces.extend((!before.is_empty()).then(|| Piece::Text(before.to_string())));
            pieces.push(match slots.iter().position(|slot| slot.name == name && !name.is_empty()) {
                Some(index) => Piece::Slot { index, form: form.to_string() },
                // An ordinary comment on a bare ascent rule may hold any braces.
                None if self.name.is_none() || !name.starts_with(char::is_alphabetic) => {
                    Piece::Text(format!("{{{slot}}}"))
                }
                None => {
                    let known = slots.iter().map(|slot| slot.name.as_str());
                    return Err(RuleError {
                        is_unknown_name: false,
                        ..RuleError::unknown("variable", name, self.span, known)
                    });
                }
            });
            rest = after;
        }
        pieces.extend((!rest.is_empty()).then(|| Piece::Text(rest.to_string())));
        Ok(Template { text: text.to_string(), pieces })
    }
}

/// A sentence of our own, whose slots are all among `slots`.
pub(super) fn template(text: &str, slots: &[Column]) -> Template {
    Wording::of_relation(&[], Span { file: 0, start: 0, end: 0 }).template(text, slots).unwrap_or_default()
}
