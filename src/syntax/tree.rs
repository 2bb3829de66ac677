//! A syntax tree as one array in preorder, which is a tenth the size of tree-sitter's and cheap to read.

use super::grammar::{Grammar, Treatment, Vocabulary};
use super::{Damage, SyntaxError};
use crate::source::{SourceFile, Span};

#[derive(Clone, Copy, Debug)]
pub struct Entry<Kind, Field> {
    pub kind: Kind,
    pub field: Field,
    pub span: Span,
    /// How many entries the subtree has, this one included.
    pub size: u32,
}

pub struct Tree<Kind, Field> {
    pub entries: Vec<Entry<Kind, Field>>,
    pub errors: Vec<SyntaxError>,
    pub damage: Damage,
    /// Whether it was parsed in two halves, side by side.
    pub was_split: bool,
}

impl<Kind: Vocabulary, Field: Vocabulary> Grammar<Kind, Field> {
    pub fn parse(&self, file: &SourceFile) -> Tree<Kind, Field> {
        self.finish(self.parse_raw(&file.text), file)
    }

    pub fn finish(&self, raw: tree_sitter::Tree, file: &SourceFile) -> Tree<Kind, Field> {
        if raw.root_node().has_error() { self.recover(file) } else { Tree::intact(self.flatten(&raw)) }
    }

    pub(super) fn flatten(&self, raw: &tree_sitter::Tree) -> Vec<Entry<Kind, Field>> {
        let mut entries: Vec<Entry<Kind, Field>> = Vec::with_capacity(raw.root_node().descendant_count());
        let mut open = Vec::new();
        let mut cursor = raw.walk();
        loop {
            let node = cursor.node();
            // An error node's id is past the end of the table.
            let (kind, treatment) = self
                .kinds
                .get(usize::from(node.kind_id()))
                .copied()
                .unwrap_or_else(|| (Kind::from_name("ERROR"), Treatment::Enter));
            if treatment != Treatment::Skip {
                let span = Span::new(node.start_byte()..node.end_byte());
                // Recovery inserts empty identifiers, which must never become names.
                if span.start < span.end || entries.is_empty() {
                    let field = match self.extra {
                        Some(extra) if node.is_extra() && !node.is_error() => extra,
                        _ => self.fields[usize::from(cursor.field_id().map_or(0, u16::from))],
                    };
                    entries.push(Entry { kind, field, span, size: 1 });
                    if treatment == Treatment::Enter && cursor.goto_first_child() {
                        open.push(entries.len() - 1);
                        continue;
                    }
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

impl<Kind: Vocabulary, Field: Vocabulary> Tree<Kind, Field> {
    pub(super) fn intact(entries: Vec<Entry<Kind, Field>>) -> Self {
        Self { entries, errors: Vec::new(), damage: Damage::default(), was_split: false }
    }

    /// Moves every offset, from the text that was parsed to the text that it was made from.
    pub fn map_offsets(&mut self, original: impl Fn(u32) -> u32) {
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

    pub fn root(&self) -> SyntaxNode<'_, Kind, Field> {
        SyntaxNode(&self.entries)
    }
}

/// A node, as the slice of its subtree.
#[derive(Clone, Copy)]
pub struct SyntaxNode<'a, Kind, Field>(&'a [Entry<Kind, Field>]);

impl<'a, Kind: Vocabulary, Field: Vocabulary> SyntaxNode<'a, Kind, Field> {
    pub fn kind(self) -> Kind {
        self.0[0].kind
    }

    /// The field that it fills in its parent.
    pub fn field(self) -> Field {
        self.0[0].field
    }

    pub fn span(self) -> Span {
        self.0[0].span
    }

    /// How many nodes its subtree has, itself included.
    pub fn size(self) -> usize {
        self.0.len()
    }

    pub fn is_leaf(self) -> bool {
        self.0.len() == 1
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone + use<'a, Kind, Field> {
        let mut rest = &self.0[1..];
        std::iter::from_fn(move || rest.split_off(..rest.first()?.size as usize).map(SyntaxNode))
    }

    /// The node itself and all inside it, in the order of the text.
    pub fn descendants(self) -> impl Iterator<Item = Self> + use<'a, Kind, Field> {
        (0..self.0.len()).map(move |index| SyntaxNode(&self.0[index..][..self.0[index].size as usize]))
    }

    pub fn child(self, field: Field) -> Option<Self> {
        self.children().find(|child| child.field() == field)
    }

    pub fn child_of_kind(self, kind: Kind) -> Option<Self> {
        self.children().find(|child| child.kind() == kind)
    }
}
