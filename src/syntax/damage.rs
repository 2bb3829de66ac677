//! The parts of a file that syntax errors make untrustworthy.

use crate::source::Span;

/// Sorted spans that do not overlap.
#[derive(Clone, Debug, Default)]
pub struct Damage(Vec<Span>);

impl Damage {
    pub fn new(mut spans: Vec<Span>) -> Self {
        spans.sort();
        spans.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        Self(spans)
    }

    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    pub fn covers(&self, offset: u32) -> bool {
        self.0.get(self.0.partition_point(|span| span.end <= offset)).is_some_and(|span| span.contains(offset))
    }
}

/// The text that tree-sitter's recovery skipped, and the places where it made up a token.
fn regions(tree: &tree_sitter::Tree) -> Vec<Span> {
    let (mut regions, mut cursor) = (Vec::new(), tree.walk());
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        let (span, before) = (Span::new(node.byte_range()), pending.len());
        if node.is_error() {
            regions.push(span);
        } else if node.has_error() {
            pending.extend(node.children(&mut cursor).filter(|child| child.has_error() || child.is_error()));
            // A made-up token that the grammar hides shows only as an error in its parent.
            if pending.len() == before {
                regions.push(Span::at(span.end));
            }
        }
    }
    regions
}

/// What cannot be trusted of a tree that tree-sitter had to recover: all from the line of its first error on.
pub(super) fn scars(tree: &tree_sitter::Tree, text: &str) -> Vec<Span> {
    let Some(first) = regions(tree).into_iter().min() else { return Vec::new() };
    let line = memchr::memrchr(b'\n', &text.as_bytes()[..first.start as usize]).map_or(0, |newline| newline + 1);
    vec![Span::new(line..text.len())]
}
