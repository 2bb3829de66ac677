//! Parses a large file on two cores, with the same result as on one.
//!
//! A run of declarations is cut out of the text, and it and the rest are parsed side by side. Where to cut is
//! only a guess, from lines that start alike. The guess is right if both parts parse cleanly and the cut falls
//! between two items of one list: the text before the cut is unchanged, so the parser is in the same state
//! there, and any sequence of whole items may stand in a list. If it is wrong, the file is parsed whole.

use super::grammar::{Grammar, Vocabulary};
use super::tree::{Entry, Tree};
use crate::source::Span;

/// A smaller file is parsed in less time than it takes to make this worthwhile.
const MIN_BYTES: usize = 128 << 10;

/// How much text, at each of a few places, is looked at to learn how the outermost declarations are indented.
const SAMPLE_BYTES: usize = 64 << 10;

/// Where a language may be cut.
#[derive(Clone, Copy)]
pub struct Seams<'a, Kind> {
    /// Words that can start a line only as the start of an item.
    pub openers: &'a [&'a str],
    /// The nodes, besides the root, whose children are the same items as the root's.
    pub lists: &'a [Kind],
}

fn middle_run(text: &str, openers: &[&str]) -> Option<Span> {
    let declarations = |from: usize, to: usize| {
        let line_starts = memchr::memchr_iter(b'\n', &text.as_bytes()[from.min(text.len())..to.min(text.len())])
            .map(move |offset| from + offset + 1);
        line_starts.filter_map(|start| {
            let line = text[start..].trim_start_matches([' ', '\t']);
            openers
                .iter()
                .any(|opener| line.starts_with(opener))
                .then(|| (text.len() - line.len(), text.len() - line.len() - start))
        })
    };
    let eighth = text.len() / 8;
    let indent = (1..7)
        .flat_map(|part| declarations(part * eighth, part * eighth + SAMPLE_BYTES))
        .map(|(_, indent)| indent)
        .min()?;
    let first_from =
        |from: usize| declarations(from, text.len()).find(|(_, own)| *own == indent).map(|(start, _)| start);
    let start = first_from(eighth)?;
    let end = first_from(start + 4 * eighth).filter(|&end| end < start + 6 * eighth)?;
    (!leaves_its_list(&text[start..end], indent)).then(|| Span::new(start..end))
}

/// Whether a brace closes after an item has already ended, as in a bundle that does not indent its wrappers.
/// That costs far less to see than a parse that fails.
fn leaves_its_list(run: &str, indent: usize) -> bool {
    let mut has_item_ended = false;
    run.lines().filter(|line| line.bytes().take(indent + 1).any(|byte| !byte.is_ascii_whitespace())).any(|line| {
        let line = line.trim();
        !line.starts_with(['/', '*'])
            && std::mem::replace(&mut has_item_ended, line.ends_with([';', '}']))
            && line.starts_with('}')
    })
}

impl<Kind: Vocabulary, Field: Vocabulary> Grammar<Kind, Field> {
    /// `None` if the text is small, has an error, or has no place to cut.
    pub fn parse_in_halves(&self, text: &str, seams: Seams<Kind>) -> Option<Tree<Kind, Field>> {
        let run = (text.len() >= MIN_BYTES).then(|| middle_run(text, seams.openers))??;
        let (mut outer, inner) = std::thread::scope(|threads| {
            let inner =
                std::thread::Builder::new().spawn_scoped(threads, || self.flatten_if_clean(&text[run.range()])).ok()?;
            let outer = self.flatten_if_clean(&[&text[..run.start as usize], &text[run.end as usize..]].concat());
            outer.zip(inner.join().ok()?)
        })?;
        let at = (1..outer.len())
            .find(|&index| outer[index].span.start >= run.start)
            .filter(|&at| outer[at].span.start == run.start)?;
        let ancestors: Vec<usize> = (0..at).filter(|&index| index + outer[index].size as usize > at).collect();
        if ancestors.last().is_none_or(|&parent| parent != 0 && !seams.lists.contains(&outer[parent].kind)) {
            return None;
        }
        let shift = |entry: &Entry<Kind, Field>, by: u32| Entry {
            span: Span { start: entry.span.start + by, end: entry.span.end + by },
            ..*entry
        };
        let length = run.end - run.start;
        outer[at..].iter_mut().for_each(|entry| *entry = shift(entry, length));
        for index in ancestors {
            outer[index].size += inner.len() as u32 - 1;
            outer[index].span.end += length;
        }
        outer.splice(at..at, inner[1..].iter().map(|entry| shift(entry, run.start)));
        let mut tree = Tree::intact(outer);
        tree.was_split = true;
        Some(tree)
    }

    /// Gives up at the first sign of an error, since the whole file must then be parsed anyway.
    fn flatten_if_clean(&self, text: &str) -> Option<Vec<Entry<Kind, Field>>> {
        let raw = self.parse_while(text, |state| !state.has_error())?;
        (!raw.root_node().has_error()).then(|| self.flatten(&raw))
    }
}
