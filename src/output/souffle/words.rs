//! Names, strings and comments as Soufflé and its preprocessor can take them.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::output::dump::souffle::RESERVED;
use crate::source::{is_hazard, printable};

/// Hands out identifiers, each unlike the rest and unlike Soufflé's own words.
#[derive(Clone)]
pub struct Identifiers(HashSet<String>);

impl Identifiers {
    pub fn apart_from(taken: &[&str]) -> Self {
        let words = RESERVED.split_whitespace().chain(["RAM_DOMAIN_SIZE"]).chain(taken.iter().copied());
        Self(words.map(str::to_string).collect())
    }

    pub fn fresh(&mut self, wanted: &str) -> String {
        let plain = wanted.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
        // Soufflé takes a variable that starts with `_` to be unused, and the preprocessor has many such macros.
        let mut stem = plain.trim_start_matches('_').to_string();
        if !stem.starts_with(|character: char| character.is_ascii_alphabetic()) {
            stem.insert_str(0, "value");
        }
        let (mut identifier, mut count) = (stem.clone(), 1);
        while !self.0.insert(identifier.clone()) {
            count += 1;
            identifier = format!("{stem}_{count}");
        }
        identifier
    }
}

/// Soufflé has no escape for most control characters, and they are never printed as they are.
pub fn can_quote(text: &str) -> bool {
    !text.contains(|character| is_hazard(character) && !matches!(character, '\t' | '\n' | '\r'))
}

pub fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\t', r"\t").replace('\n', r"\n").replace('\r', r"\r"))
}

pub fn comment(text: &str) -> String {
    let line = printable(text.trim_end());
    // A backslash at the end, or its trigraph, would take the next line into the comment.
    let stop = if line.ends_with('\\') || line.ends_with("??/") { " ." } else { "" };
    format!("// {line}{stop}")
}

/// Puts `_` before each variable that a clause has only once, of which Soufflé would warn. Our rules have many that
/// only their sentences use.
pub fn mark_lone_variables(clause: &str) -> String {
    // Strings, numbers, calls and aggregates are matched only so that they are passed over.
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""(?:[^"\\]|\\.)*"|[0-9A-Z_a-z]+(?:\(| :)|[0-9_][0-9A-Z_a-z]*|([0-9A-Z_a-z]+)"#)
            .expect("it is valid")
    });
    let mut mentions: HashMap<&str, usize> = HashMap::new();
    for variable in TOKEN.captures_iter(clause).filter_map(|token| token.get(1)) {
        *mentions.entry(variable.as_str()).or_default() += 1;
    }
    let mark = |token: &Captures| match token.get(1) {
        Some(variable) if mentions[variable.as_str()] == 1 => format!("_{}", variable.as_str()),
        _ => token[0].to_string(),
    };
    TOKEN.replace_all(clause, mark).into_owned()
}

pub fn call(name: &str, arguments: &[String]) -> String {
    format!("{name}({})", arguments.join(", "))
}
