//! Tells the dialects of Decaf apart by their tokens, so that a file with errors is still recognised.

use std::collections::{BTreeMap, HashSet};

use super::Service;
use crate::language::Unknown;

pub const MIT_DECAF: &str = "MIT's dialect of Decaf";

pub struct Dialects;

impl Service for Dialects {
    fn has_dialects(&self) -> bool {
        true
    }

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
                [b'/', b'/', ..] => rest.find(['\n', '\r']).unwrap_or(rest.len()),
                // What follows a comment that is never closed was not meant to be in it.
                [b'/', b'*', ..] if !rest[2..].contains("*/") => 2,
                [b'/', b'*', ..] => through(2, "*/"),
                [b'"', ..] => rest[1..].find(['"', '\n', '\r']).map_or(rest.len(), |offset| offset + 2),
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

/// How much a sign says for Stanford's dialect, or against it. What Java has too says little, since beginners bring it to both.
const DECISIVE: i32 = 8;
const STRONG: i32 = 6;
const FAIR: i32 = 4;
const AS_IN_JAVA: i32 = 2;

/// Where a walk through the tokens has got to. Braces may be missing, so it goes by the margin as well.
#[derive(Default)]
struct Nesting<'a> {
    depth: i32,
    /// The class that the outermost braces are, or are about to be, the body of.
    class: Option<&'a str>,
    /// Whether the members of that class are indented, so that a declaration at the margin is not one of them.
    are_members_indented: bool,
}

impl<'a> Nesting<'a> {
    fn pass(&mut self, token: &'a str, next: &'a str, is_at_margin: bool) {
        let starts_item = is_at_margin && is_name(token) && (is_name(next) || next == "[");
        match token {
            "class" | "interface" if is_name(next) => *self = Self { class: Some(next), ..Self::default() },
            "{" => self.depth += 1,
            "}" if self.depth <= 1 && (is_at_margin || !self.are_members_indented) => *self = Self::default(),
            "}" => self.depth = (self.depth - 1).max(1),
            _ if starts_item && self.are_members_indented => *self = Self::default(),
            _ => {}
        }
    }
}

/// Whether the signs of Stanford's dialect outweigh those of CPTR 415's; `None` for MIT's.
fn is_stanford(text: &str) -> Option<bool> {
    let text = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let tokens: Vec<&str> = [";"].into_iter().chain(tokens(text)).chain([";"; 2]).collect();
    // One dialect's keywords are names in the other, and prove nothing in a file that declares them.
    let declared: HashSet<&str> =
        tokens.windows(2).filter(|pair| is_name(pair[0]) || pair[0] == "]").map(|pair| pair[1]).collect();
    let (mut signs, mut nesting) = (BTreeMap::<(&str, i32), i32>::new(), Nesting::default());
    for (position, window) in tokens.windows(4).enumerate() {
        let &[before, token, next, after] = window else { continue };
        let margin = margin_before(text, token);
        nesting.are_members_indented |=
            nesting.class.is_some() && is_name(token) && margin.is_some_and(|width| width > 0);
        nesting.pass(token, next, margin == Some(0));
        let (is_global, is_member) = (nesting.class.is_none(), nesting.class.is_some() && nesting.depth <= 1);
        let is_keyword = !declared.contains(token) && before != ".";
        let is_declared_here = is_name(token) && (is_name(before) || before == "]") && before != "class";
        let is_static = position > 0 && tokens[position - 1] == "static";
        let (sign, weight) = match (token, next) {
            ("import" | "callout", _) if is_global && matches!(before, ";" | "}") && is_name(next) && after == ";" => {
                return None;
            }
            ("callout", "(") if after.starts_with('"') => return None,
            ("main", "(") if is_global && (is_declared_here || margin == Some(0)) => ("main", DECISIVE),
            ("main", "(") if is_member => ("main", if is_static { -AS_IN_JAVA } else { -STRONG }),
            ("read", "(") if is_keyword => (token, -STRONG),
            ("print", "(") if is_keyword => (token, -FAIR),
            ("Print" | "ReadInteger" | "ReadLine" | "NewArray" | "New", "(") if is_keyword => (token, STRONG),
            ("new", _) if is_name(next) && matches!(after, "(" | "[") => (token, -AS_IN_JAVA),
            ("new", _) if is_name(next) && next != "int" => (token, AS_IN_JAVA),
            ("length", _) if before == "." && !declared.contains(token) => {
                (token, if next == "(" { AS_IN_JAVA } else { -AS_IN_JAVA })
            }
            ("bool" | "string", _) if is_keyword && (is_name(next) || next == "[") => (token, FAIR),
            ("double" | "interface", _) | ("for" | "switch", "(") | ("break", ";") if is_keyword => (token, AS_IN_JAVA),
            ("extends" | "implements", _) if is_name(next) && is_name(before) => (token, AS_IN_JAVA),
            (_, "(") if is_member && Some(token) == nesting.class && matches!(before, ";" | "{" | "}") => {
                ("constructor", -AS_IN_JAVA)
            }
            (_, "(" | ";") if is_global && nesting.depth == 0 && is_declared_here && before != "import" => {
                ("global", FAIR)
            }
            _ if token.starts_with('"') => ("\"", AS_IN_JAVA),
            _ => continue,
        };
        *signs.entry((sign, weight)).or_default() += 1;
    }
    let (mut own, mut borrowed) = (0, 0);
    for ((_, weight), count) in signs {
        if weight.abs() == AS_IN_JAVA {
            borrowed += weight;
        } else {
            // A sign that comes again is less likely to be a slip.
            own += weight * (count.min(3) + 1) / 2;
        }
    }
    // No number of habits from Java outweighs a `main` that is where only one dialect has it.
    Some(own + borrowed.clamp(-FAIR, FAIR + 1) > 0)
}

/// How many blanks stand before a token, if it is the first on its line.
fn margin_before(text: &str, token: &str) -> Option<usize> {
    let before = text.get(..(token.as_ptr() as usize).checked_sub(text.as_ptr() as usize)?)?;
    let code = before.trim_end_matches([' ', '\t', '\x0c']);
    (code.is_empty() || code.ends_with(['\n', '\r'])).then_some(before.len() - code.len())
}
