//! Reports which nodes start on a line that a `resolve-ignore` comment is about. `rules/core/silence.dl` says what
//! follows from that.

use std::collections::BTreeMap;

use super::relations::SYNTAX_IGNORE;
use super::{Forest, Kind, Node, Recorder};
use crate::datalog::Value;
use crate::source::{SourceFile, Span};

/// What comes before the codes.
pub const IGNORE_MARK: &str = "resolve-ignore:";

/// For each line, the codes to ignore there, each with the first comment that says so.
type Requests<'a> = BTreeMap<u32, BTreeMap<&'a str, Node>>;

impl Recorder {
    /// `file` is the position of `source` among the forest's files.
    pub(super) fn record_ignores(&mut self, forest: &Forest, file: usize, source: &SourceFile) {
        // Nearly every file has no such comment, and this search is all that it pays.
        if memchr::memmem::find(source.text.as_bytes(), IGNORE_MARK.as_bytes()).is_none() {
            return;
        }
        let nodes = || {
            let positions = forest.trees.runs().filter(|&(_, owner)| owner == file).flat_map(|(run, _)| run);
            positions.map(|position| (Node(position as Value), forest.entries()[position]))
        };
        let mut comments: Vec<(Node, Span)> = Vec::new();
        for (node, entry) in nodes().filter(|(_, entry)| forest.grammar.is_extra(entry.field)) {
            // A grammar may take the line break into a comment, or have one comment inside another.
            let text = source.text.get(entry.span.range()).unwrap_or_default().trim_end();
            let is_nested = comments.last().is_some_and(|(_, last)| entry.span.start < last.end);
            if !text.is_empty() && !is_nested {
                comments.push((node, Span { end: entry.span.start + text.len() as u32, ..entry.span }));
            }
        }
        let requests = requests(source, &comments);
        for (node, entry) in nodes() {
            for (code, &comment) in requests.get(&source.line_of(entry.span.start)).into_iter().flatten() {
                let code = Kind(self.name(code).0);
                self.add(SYNTAX_IGNORE, (comment, code, node));
            }
        }
    }
}

fn requests<'a>(source: &'a SourceFile, comments: &[(Node, Span)]) -> Requests<'a> {
    let are_side_by_side = |(_, one): &(Node, Span), (_, next): &(Node, Span)| {
        source.slice(Span { start: one.end, end: next.start }).bytes().all(|byte| byte == b' ' || byte == b'\t')
    };
    let mut requests = Requests::new();
    for group in comments.chunk_by(are_side_by_side) {
        let whole = group[0].1.to(group[group.len() - 1].1);
        for &(comment, span) in group {
            for code in source.slice(span).lines().flat_map(codes) {
                for line in lines_meant(source, whole) {
                    requests.entry(line).or_default().entry(code).or_insert(comment);
                }
            }
        }
    }
    requests
}

/// The lines that some comments share with the program, or else the one after them. Their own counts then too, since
/// what is said of a whole file is printed at its first line, whatever that holds.
fn lines_meant(source: &SourceFile, comments: Span) -> Vec<u32> {
    let (first, last) = (source.line_of(comments.start), source.line_of(comments.end));
    let before = Span { start: source.line(first).start, end: comments.start };
    let after = Span { start: comments.end, end: source.line(last).end };
    let mut lines = Vec::new();
    for (line, beside) in [(first, before), (last, after)] {
        if !source.slice(beside).trim().is_empty() {
            lines.push(line);
        }
    }
    if lines.is_empty() { vec![first, last + 1] } else { lines }
}

/// The list ends at the first code that no comma follows, so it needs no knowledge of how comments close.
fn codes(line: &str) -> Vec<&str> {
    let Some((_, rest)) = line.split_once(IGNORE_MARK) else { return Vec::new() };
    let list = rest.split_once("--").map_or(rest, |(list, _reason)| list);
    let mut codes = Vec::new();
    for item in list.split(',').map(str::trim) {
        let end = item.find(|c: char| !c.is_alphanumeric() && !"-_./:".contains(c)).unwrap_or(item.len());
        let code = item[..end].trim_end_matches(['-', '.', '/', ':']);
        if !code.is_empty() {
            codes.push(code);
        }
        if code != item {
            break;
        }
    }
    codes
}
