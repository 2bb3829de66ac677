//! A syntax tree as one array in preorder, which is a tenth the size of tree-sitter's and cheap to read.

use super::{Damage, Grammar, Symbol, SyntaxError};
use crate::source::Span;

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub kind: Symbol,
    pub field: Symbol,
    pub span: Span,
    /// How many entries the subtree has, this one included.
    pub size: u32,
}

pub struct Tree {
    pub entries: Vec<Entry>,
    pub errors: Vec<SyntaxError>,
    pub damage: Damage,
}

impl Grammar {
    pub(super) fn flatten(&self, raw: &tree_sitter::Tree) -> Vec<Entry> {
        let mut entries: Vec<Entry> = Vec::with_capacity(raw.root_node().descendant_count());
        let mut open = Vec::new();
        let mut cursor = raw.walk();
        loop {
            let node = cursor.node();
            let span = Span::new(node.start_byte()..node.end_byte());
            // Recovery inserts empty identifiers, which must never become names.
            if span.start < span.end || entries.is_empty() {
                let kind = if node.is_error() { Symbol::RESERVED } else { Symbol(node.kind_id()) };
                let is_extra = node.is_extra() && !node.is_error();
                let field = if is_extra { self.extra } else { Symbol(cursor.field_id().map_or(0, u16::from)) };
                entries.push(Entry { kind, field, span, size: 1 });
                if cursor.goto_first_child() {
                    open.push(entries.len() - 1);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else { return entries };
                entries[parent].size = (entries.len() - parent) as u32;
                cursor.goto_parent();
            }
        }
    }
}

impl Tree {
    pub(super) fn intact(entries: Vec<Entry>) -> Self {
        Self { entries, errors: Vec::new(), damage: Damage::default() }
    }

    /// Moves every offset, from the text that was parsed to the text that it was made from.
    pub(super) fn map_offsets(&mut self, original: impl Fn(u32) -> u32) {
        let map = |span: Span| Span { start: original(span.start), end: original(span.end) };
        self.entries.iter_mut().for_each(|entry| entry.span = map(entry.span));
        for error in &mut self.errors {
            error.span = map(error.span);
            for (span, _) in &mut error.notes {
                *span = map(*span);
            }
        }
        self.damage = Damage::new(self.damage.spans().iter().copied().map(map).collect());
    }
}
