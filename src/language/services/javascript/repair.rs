//! Gets valid code past the gaps in the tree-sitter grammar.
//!
//! The parser is given a copy of the text in which each form that it misreads is replaced by one that
//! it reads with the same structure. Names and keywords are still taken from the file itself.

use std::ops::Range;

use super::{Field, GRAMMAR, Syntax};
use crate::source::SourceFile;
use crate::syntax::{Damage, Grammar, Seams, Tree, Vocabulary};

const RESERVED: &str = "break case catch class const continue debugger delete do else export extends false finally for function if \
    import in instanceof new null return super switch this throw true try typeof var void while with";

/// One repair can uncover the next, since recovery may have misread the tokens after the first.
const MAX_ROUNDS: usize = 4;

/// How far from the damage that it caused a refused form may be.
const NEAR_BYTES: u32 = 100;

fn is_reserved(word: &str) -> bool {
    RESERVED.split_ascii_whitespace().any(|reserved| reserved == word)
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || "_$\\#".contains(character)
}

#[derive(Default)]
struct Repairs {
    /// Each overwrites the same number of bytes.
    overwrites: Vec<(usize, String)>,
    semicolons: Vec<usize>,
}

impl Repairs {
    /// Makes a word an ordinary identifier.
    fn mask(&mut self, word: &Range<usize>) {
        self.overwrites.push((word.start, "_".into()));
    }

    fn blank(&mut self, text: &str, range: Range<usize>) {
        self.overwrites
            .push((range.start, text[range].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()));
    }

    /// Where the semicolons are, once applied.
    fn inserted(&self) -> Vec<usize> {
        self.semicolons.iter().enumerate().map(|(earlier, offset)| offset + earlier).collect()
    }

    /// `None` if the text stays as it is.
    fn apply(&mut self, text: &str) -> Option<String> {
        if self.overwrites.is_empty() && self.semicolons.is_empty() {
            return None;
        }
        let mut bytes = text.as_bytes().to_vec();
        self.overwrites.iter().for_each(|(start, new)| bytes[*start..][..new.len()].copy_from_slice(new.as_bytes()));
        self.semicolons.sort_unstable();
        self.semicolons.dedup();
        let cuts = [&[0], &self.semicolons[..], &[bytes.len()]].concat();
        String::from_utf8(cuts.windows(2).map(|cut| &bytes[cut[0]..cut[1]]).collect::<Vec<_>>().join(&b';')).ok()
    }
}

pub fn parse(file: &SourceFile, has_spare_core: bool) -> Tree<Syntax, Field> {
    let seams =
        Seams { openers: &["function ", "class ", "export function ", "export class "], lists: &[Syntax::Block] };
    parse_with(&GRAMMAR, file, has_spare_core.then_some(seams))
}

/// With `seams`, a large file is parsed in halves.
pub fn parse_with<Kind: Vocabulary, Role: Vocabulary>(
    grammar: &Grammar<Kind, Role>,
    file: &SourceFile,
    seams: Option<Seams<Kind>>,
) -> Tree<Kind, Role> {
    let mut first = silent_misreadings(&file.text);
    let mut repaired = first.apply(&file.text).map(|text| SourceFile::new(&file.path, text));
    if let Some(seams) = seams
        && repaired.is_none()
        && let Some(tree) = grammar.parse_in_halves(&file.text, seams)
    {
        return tree;
    }
    let mut raw = grammar.parse_raw(&repaired.as_ref().unwrap_or(file).text);
    let mut insertions = vec![first.inserted()];
    while raw.root_node().has_error() && insertions.len() <= MAX_ROUNDS {
        let text = &repaired.as_ref().unwrap_or(file).text;
        let mut repairs = refused_forms(text, &tokens(&raw));
        // Some of the forms are common where they do no harm, and half-typed code should not be parsed twice for them.
        let scars = Damage::around_scars(&raw, NEAR_BYTES);
        let is_relevant = repairs
            .overwrites
            .iter()
            .map(|(start, _)| start)
            .chain(&repairs.semicolons)
            .any(|&offset| scars.covers(offset as u32));
        let Some(text) = repairs.apply(text).filter(|_| is_relevant) else { break };
        raw = grammar.parse_raw(&text);
        repaired = Some(SourceFile::new(&file.path, text));
        insertions.push(repairs.inserted());
    }
    let mut tree = grammar.finish(raw, repaired.as_ref().unwrap_or(file));
    for inserted in insertions.iter().rev().filter(|inserted| !inserted.is_empty()) {
        tree.map_offsets(|offset| offset - inserted.partition_point(|&position| position < offset as usize) as u32);
    }
    tree
}

/// Finds what is parsed wrongly with no error, such as `let` before a line break. A match inside a string or a
/// comment does no harm.
fn silent_misreadings(text: &str) -> Repairs {
    let mut repairs = Repairs::default();
    // The scanner does not count these as line breaks, which end a `break`.
    let separators =
        ["\u{2028}", "\u{2029}", "\r"].into_iter().flat_map(|mark| memchr::memmem::find_iter(text.as_bytes(), mark));
    for start in separators.filter(|&start| !text[start..].starts_with("\r\n")) {
        let before = text[..start].trim_end_matches([' ', '\t', '/', '*']);
        let word = before.rsplit(|c| !is_word_character(c) && c != '.').next().unwrap_or_default();
        repairs.semicolons.extend(matches!(word, "break" | "continue" | "return").then_some(before.len()));
    }
    for start in memchr::memmem::find_iter(text.as_bytes(), "let") {
        let after = &text[start + 3..];
        if !after.trim_start_matches([' ', '\t']).starts_with(['\r', '\n', '/']) {
            continue;
        }
        let before = text[..start].trim_end_matches([' ', '\t']);
        let starts_statement = before.is_empty()
            || before.ends_with([';', '{', '}', '(', ':', '\n', '\r', '/'])
            || before.ends_with("export");
        let mut next = after[..after.floor_char_boundary(4096)].trim_start();
        while let Some((_, rest)) = next
            .strip_prefix("//")
            .and_then(|rest| rest.split_once('\n'))
            .or_else(|| next.strip_prefix("/*")?.split_once("*/"))
        {
            next = rest.trim_start();
        }
        let word = next.split(|c| !is_word_character(c)).next().unwrap_or_default();
        if starts_statement
            && (next.starts_with(['{', '[']) || (word.starts_with(|c: char| !c.is_ascii_digit()) && !is_reserved(word)))
        {
            repairs.overwrites.push((start, "var".into()));
        }
    }
    repairs
}

/// A tree's tokens, without comments, and with each string as one.
fn tokens(tree: &tree_sitter::Tree) -> Vec<Range<usize>> {
    let mut tokens = Vec::new();
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        if node.kind() != "string" && node.kind() != "regex" && cursor.goto_first_child() {
            continue;
        }
        if !node.kind().ends_with("comment") && !node.byte_range().is_empty() {
            tokens.push(node.byte_range());
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return tokens;
            }
        }
    }
}

/// A tagged template may hold any escape. One that the lexer refuses derails it, so this goes by the text.
fn template_escapes(text: &str) -> Repairs {
    let (mut repairs, mut is_in_template, mut escaped) = (Repairs::default(), false, None);
    for offset in memchr::memchr2_iter(b'`', b'\\', text.as_bytes()) {
        let are_hexadecimal = |digits: &[u8], count: usize| {
            digits.get(..count).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit))
        };
        let is_valid = match &text.as_bytes()[offset..] {
            _ if escaped == Some(offset) => continue,
            [b'`', ..] => {
                is_in_template = !is_in_template;
                continue;
            }
            [_, b'u', b'{', digits @ ..] => digits
                .iter()
                .take_while(|digit| digit.is_ascii_hexdigit())
                .count()
                .checked_sub(1)
                .is_some_and(|last| digits.get(last + 1) == Some(&b'}')),
            [_, b'u', digits @ ..] => are_hexadecimal(digits, 4),
            [_, b'x', digits @ ..] => are_hexadecimal(digits, 2),
            _ => true,
        };
        escaped = Some(offset + 1);
        if is_in_template && !is_valid {
            repairs.mask(&(offset..offset + 1));
        }
    }
    repairs
}

/// Finds the valid forms that the grammar refuses.
fn refused_forms(text: &str, tokens: &[Range<usize>]) -> Repairs {
    let word = |index: usize| tokens.get(index).and_then(|token| text.get(token.clone())).unwrap_or_default();
    let starts_line = |index: usize| {
        index == 0
            || tokens
                .get(index)
                .is_some_and(|token| text.get(tokens[index - 1].end..token.start).is_some_and(|gap| gap.contains('\n')))
    };
    let is_name = |index: usize| word(index).starts_with(is_word_character);
    let is_string = |index: usize| word(index).starts_with(['"', '\'']);
    let mut repairs = template_escapes(text);
    let mut open: Vec<Bracket> = Vec::new();
    // The depth at which the next `{` is a class's body, or the body of an anonymous default export.
    let (mut classes, mut default_export) = (Vec::new(), None);
    for (index, token) in tokens.iter().enumerate() {
        let before = |distance: usize| index.checked_sub(distance).map_or("", word);
        let (previous, current, next) = (before(1), word(index), word(index + 1));
        let inside = open.last().map(|bracket| bracket.holds);
        match current {
            _ if previous == "." => {}
            "(" | "[" | "${" | "{" => {
                let holds = match previous {
                    _ if current != "{" => Holds::Code,
                    _ if classes.pop_if(|depth| *depth == open.len()).is_some() => Holds::Members,
                    "with" | "assert"
                        if index > 2 && is_string(index - 2) && matches!(before(3), "from" | "import") =>
                    {
                        Holds::Attributes
                    }
                    "export" | "import" => Holds::ModuleNames,
                    "," if before(3) == "import" => Holds::ModuleNames,
                    _ => Holds::Code,
                };
                let ends_export = current == "{" && default_export.take_if(|depth| *depth == open.len()).is_some();
                open.push(Bracket { holds, index, ends_export });
            }
            ")" | "]" | "}" => match open.pop() {
                Some(bracket) if bracket.holds == Holds::Attributes => {
                    repairs.blank(text, tokens[bracket.index - 1].start..token.end)
                }
                Some(bracket) if bracket.ends_export && next != ";" => repairs.semicolons.push(token.end),
                // A parenthesised target in a pattern: `[(a)] = b`.
                Some(Bracket { index: start, .. }) if current == ")" && index - start < 8 && start > 0 => {
                    let is_target = (start + 1..index)
                        .all(|inner| if (inner - start) % 2 == 1 { is_name(inner) } else { word(inner) == "." });
                    if is_target
                        && index > start + 1
                        && matches!(word(start - 1), "[" | "," | ":" | "...")
                        && matches!(next, "]" | "," | "}" | "=")
                    {
                        repairs.blank(text, tokens[start].clone());
                        repairs.blank(text, token.clone());
                    }
                }
                _ => {}
            },
            _ if is_reserved(current)
                && (inside == Some(Holds::ModuleNames)
                    || (previous, before(2), before(3)) == ("as", "*", "export")) =>
            {
                repairs.mask(token)
            }
            "class" if !matches!(next, ":" | "(" | "=") => classes.push(open.len()),
            "default"
                if previous == "export"
                    && (matches!(next, "function" | "class") || (next, word(index + 2)) == ("async", "function")) =>
            {
                default_export = Some(open.len())
            }
            "using"
                if (previous == "(" || (previous, before(2)) == ("await", "("))
                    && is_name(index + 1)
                    && word(index + 2) == "=" =>
            {
                repairs.overwrites.push((token.start, "const".into()));
                if previous == "await" {
                    repairs.blank(text, tokens[index - 1].clone());
                }
            }
            "using" if !is_name(index + 1) || starts_line(index + 1) || matches!(next, "in" | "instanceof") => {
                repairs.mask(token)
            }
            "yield"
                if next.starts_with(['=', ':', '.', '?', '&', '|', '%', '^', '>'])
                    || next.ends_with('=')
                    || matches!(next, "++" | "--" | "in") && !is_name(index + 2) =>
            {
                repairs.mask(token)
            }
            "undefined" if next.starts_with(['=', ':']) || next.ends_with('=') => repairs.mask(token),
            "defer" | "source"
                if previous == "import" && (next == "*" || (is_name(index + 1) && word(index + 2) == "from")) =>
            {
                repairs.blank(text, token.clone())
            }
            "accessor"
                if inside == Some(Holds::Members)
                    && !starts_line(index + 1)
                    && (is_name(index + 1) || next == "[" || is_string(index + 1)) =>
            {
                repairs.blank(text, token.clone())
            }
            // The scanner takes the start of `in_b` for the operator `in`.
            _ if starts_line(index)
                && ["instanceof", "in"].iter().any(|operator| {
                    current
                        .strip_prefix(operator)
                        .is_some_and(|rest| rest.starts_with(|c: char| !c.is_ascii_alphabetic()))
                }) =>
            {
                repairs.mask(token)
            }
            _ => {}
        }
        // A field with no initialiser ends at a line break, even before `[` or `*`.
        let ends_field = match (current, next) {
            ("static", _) | ("get" | "set", "[") => false,
            (_, "[" | "*") => (is_name(index) || is_string(index)) && starts_line(index + 1),
            _ => false,
        };
        let starts_member = matches!(previous, "{" | ";" | "}" | "static")
            || (starts_line(index)
                && previous.ends_with(|c| is_word_character(c) || ")]\"'`".contains(c))
                && !is_reserved_operator(previous));
        if inside == Some(Holds::Members) && ends_field && starts_member {
            repairs.semicolons.push(token.end);
        }
    }
    repairs
}

fn is_reserved_operator(word: &str) -> bool {
    matches!(word, "new" | "typeof" | "void" | "delete" | "in" | "instanceof")
}

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Code,
    Members,
    ModuleNames,
    Attributes,
}

struct Bracket {
    holds: Holds,
    /// Its position among the tokens.
    index: usize,
    ends_export: bool,
}
