//! What a log says of each code: from `rules/codes.toml`, or for a user's own code from the rules that report it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::message;
use crate::analysis::Diagnostic;
use crate::datalog::program::{Piece, Template};
use crate::facts::IGNORE_MARK;

/// GitHub takes no longer description.
const MAX_CHARACTERS: usize = 1000;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Description {
    short: String,
    full: String,
    help: String,
}

static BUILT_IN: LazyLock<BTreeMap<String, Description>> =
    LazyLock::new(|| toml::from_str(include_str!("../../../rules/codes.toml")).expect("the tests read this table"));

/// A rule's sentence, for no program in particular.
pub fn outline(sentence: &Template) -> String {
    let words = sentence.pieces.iter().map(|piece| if let Piece::Text(text) = piece { text } else { "…" });
    words.collect()
}

/// `sentences` has the [`outline`] of each rule that reported the code, by the rule's name.
pub fn descriptor(code: &str, sentences: &BTreeMap<String, String>) -> Json {
    let Description { short, full, mut help } =
        BUILT_IN.get(code).cloned().unwrap_or_else(|| from_rules(code, sentences));
    if code != Diagnostic::SYNTAX {
        help += &format!(
            " To silence one, put `{IGNORE_MARK} {code}` in a comment on its line, or alone on the one above."
        );
    }
    let clipped = |text: &str| message(&text.chars().take(MAX_CHARACTERS).collect::<String>());
    json!({ "id": code, "shortDescription": clipped(&short), "fullDescription": clipped(&full), "help": message(&help) })
}

fn from_rules(code: &str, sentences: &BTreeMap<String, String>) -> Description {
    let describe = |(rule, sentence): (&String, &String)| match sentence.as_str() {
        "" => format!("It is reported by `{rule}`."),
        _ => format!("The rule `{rule}` reports: {sentence}."),
    };
    let full = sentences.iter().map(describe).collect::<Vec<_>>().join(" ");
    let help = format!("`{code}` is not one of resolve's own codes. {full}");
    Description { short: code.replace('-', " "), full, help }
}
