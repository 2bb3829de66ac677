//! Tells the dialects of Decaf apart by their tokens, so that a file with errors is still recognised.

use std::collections::{BTreeSet, HashSet};

use super::Service;
use crate::language::Unknown;

pub const MIT_DECAF: &str = "MIT's dialect of Decaf";

pub struct Dialects;

impl Service for Dialects {
    fn other_dialect(&self, text: &str) -> Result<Option<&'static str>, Unknown> {
        Ok(is_stanford(text).ok_or(Unknown::Unsupported(MIT_DECAF))?.then_some("decaf-stanford"))
    }
}

/// A longer file is judged by its start.
const SAMPLE_BYTES: usize = 64 << 10;

fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            let through = |from: usize, stop: &str| {
                rest[from..].find(stop).map_or(rest.len(), |offset| from + offset + stop.len())
            };
            let length = match rest.as_bytes() {
                [] => return None,
                [b'/', b'/', ..] => through(2, "\n"),
                [b'/', b'*', ..] => through(2, "*/"),
                [b'"', ..] => rest[1..].find(['"', '\n']).map_or(rest.len(), |offset| offset + 2),
                _ => rest.ceil_char_boundary(
                    rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len()).max(1),
                ),
            };
            let token;
            (token, rest) = rest.split_at(length);
            if !token.starts_with("//") && !token.starts_with("/*") {
                return Some(token);
            }
        }
    })
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && !matches!(token, "return" | "else" | "new" | "extends" | "implements")
}

/// Whether there are more signs of Stanford's dialect than of CPTR 415's, each counted once; `None` for MIT's.
fn is_stanford(text: &str) -> Option<bool> {
    let tokens: Vec<&str> =
        [";"].into_iter().chain(tokens(&text[..text.floor_char_boundary(SAMPLE_BYTES)])).chain([";"; 2]).collect();
    // One dialect's keywords are names in the other, and prove nothing in a file that declares them.
    let declared: HashSet<&str> =
        tokens.windows(2).filter(|pair| is_name(pair[0]) || pair[0] == "]").map(|pair| pair[1]).collect();
    let (mut cptr, mut stanford) = (BTreeSet::new(), BTreeSet::new());
    let (mut depth, mut class, mut is_missing_brace) = (0, "", false);
    for window in tokens.windows(4) {
        let &[before, token, next, after] = window else { continue };
        depth += i32::from(token == "{") - i32::from(token == "}");
        is_missing_brace |= depth < 0;
        let is_keyword = || !declared.contains(token) && before != ".";
        match (token, next) {
            ("import" | "callout", _) if depth == 0 && matches!(before, ";" | "}") && is_name(next) && after == ";" => {
                return None;
            }
            ("callout", "(") if after.starts_with('"') => return None,
            ("class", _) => class = next,
            ("main", "(") if depth == 0 => stanford.extend([token, "global"]),
            ("main", "(") if depth == 1 && is_name(before) => cptr.extend([token, "method"]),
            ("print" | "read", "(") if is_keyword() => _ = cptr.insert(token),
            ("new", _) if is_name(next) && matches!(after, "(" | "[") => _ = cptr.insert(token),
            ("new", _) if is_name(next) && next != "int" => _ = stanford.insert(token),
            ("length", _) if before == "." && !declared.contains(token) => {
                _ = if next == "(" { &mut stanford } else { &mut cptr }.insert(token)
            }
            ("Print" | "ReadInteger" | "ReadLine" | "NewArray" | "New" | "for" | "switch", "(") | ("break", ";")
                if is_keyword() =>
            {
                stanford.insert(token);
            }
            ("bool" | "string" | "double" | "interface", _) if is_keyword() && (is_name(next) || next == "[") => {
                _ = stanford.insert(token)
            }
            ("extends" | "implements", _) if is_name(next) && is_name(before) => _ = stanford.insert(token),
            (_, "(") if depth == 1 && is_name(token) && matches!(before, ";" | "{" | "}") && token == class => {
                _ = cptr.insert("constructor")
            }
            (_, "(" | ";")
                if depth == 0 && is_name(token) && (is_name(before) || before == "]") && before != "class" =>
            {
                _ = stanford.insert("global")
            }
            _ if token.starts_with('"') => _ = stanford.insert("\""),
            _ => {}
        }
    }
    // Without its opening brace, the members of a class look like globals.
    if is_missing_brace {
        stanford.retain(|&sign| !matches!(sign, "main" | "global"));
    }
    Some(stanford.len() > cptr.len())
}
