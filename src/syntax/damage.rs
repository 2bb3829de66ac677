//! The parts of a file that syntax errors make untrustworthy.

use tree_sitter::Node;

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

    /// What recovery skipped or made up, and a margin round it.
    pub fn around_scars(tree: &tree_sitter::Tree, margin: u32) -> Self {
        let widen = |span: Span| Span { start: span.start.saturating_sub(margin), end: span.end + margin };
        Self::new(Scars::of(tree.root_node()).regions.into_iter().map(widen).collect())
    }

    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    pub fn covers(&self, offset: u32) -> bool {
        self.0.get(self.0.partition_point(|span| span.end <= offset)).is_some_and(|span| span.contains(offset))
    }
}

/// What recovery left in a tree.
#[derive(Default)]
pub(super) struct Scars {
    /// Text that was skipped, and the places where a token was made up.
    pub regions: Vec<Span>,
    /// Characters that start no token.
    pub unreadable: Vec<Span>,
    /// The start of the first top-level item in which a brace was skipped or made up.
    pub unbalanced_from: Option<u32>,
    /// How many more `{` than `}` were skipped.
    pub open_braces: usize,
}

impl Scars {
    pub fn of(root: Node) -> Self {
        let mut scars = Self::default();
        let (mut cursor, mut skipped) = (root.walk(), 0);
        let mut pending = vec![(root, None, false)];
        while let Some((node, item_start, is_inside_error)) = pending.pop() {
            let span = Span::new(node.byte_range());
            let before = pending.len();
            let mut balance = i32::from(node.is_missing() && node.kind() == "}");
            let mut previous = 0;
            for child in node.children(&mut cursor) {
                let own_start = child.start_byte() as u32;
                let previous_start = if child.is_extra() && !child.is_error() {
                    previous
                } else {
                    std::mem::replace(&mut previous, own_start)
                };
                if child.has_error() || child.is_error() {
                    // What is left over after an item may be the end of it, if the item lacks a `{`.
                    let start = if child.is_error() { previous_start } else { own_start };
                    pending.push((child, item_start.or(Some(start)), is_inside_error || node.is_error()));
                } else if node.is_error() {
                    balance += i32::from(child.kind() == "{") - i32::from(child.kind() == "}");
                }
            }
            skipped += if node.is_error() { balance } else { 0 };
            if balance != 0 {
                scars.unbalanced_from = scars.unbalanced_from.into_iter().chain([item_start.unwrap_or(0)]).min();
            }
            if node.is_error() && node.child_count() == 0 && span.start < span.end {
                scars.unreadable.push(span);
            }
            if node.is_error() && !is_inside_error {
                scars.regions.push(span);
            } else if pending.len() == before && !is_inside_error {
                // A made-up token that the grammar hides shows only as an error in its parent.
                scars.regions.push(Span::at(span.end));
            }
        }
        scars.open_braces = skipped.max(0) as usize;
        scars.regions.sort();
        scars.unreadable.sort();
        scars
    }
}
