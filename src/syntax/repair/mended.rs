//! The tree of a text with its repairs made, at the offsets of the text as it is.

use super::{Edit, Mender};
use crate::source::{SourceFile, Span};
use crate::syntax::damage::scars;
use crate::syntax::{Damage, Entry, Grammar, Symbol, SyntaxError, Tree};

/// What is taken out becomes spaces, so only what is put in moves the text after it.
#[derive(Default)]
struct Mended {
    text: String,
    /// Where each token that was put in is, with its spaces, and the offset in the original at which it stands.
    added: Vec<(Span, u32)>,
}

impl Mended {
    fn new<'a>(original: &str, edits: impl Iterator<Item = &'a Edit>) -> Self {
        let (mut mended, mut copied) = (Self::default(), 0);
        for Edit { span, text } in edits {
            let start = (span.start as usize).max(copied);
            mended.text += &original[copied..start];
            if !text.is_empty() {
                let from = mended.text.len();
                mended.text.extend([" ", text, " "]);
                mended.added.push((Span::new(from..mended.text.len()), start as u32));
            }
            copied = (span.end as usize).max(start);
            mended.text.extend(original[start..copied].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        }
        mended.text += &original[copied..];
        mended
    }

    fn original(&self, offset: u32) -> u32 {
        match self.added[..self.added.partition_point(|(added, _)| added.start <= offset)].last() {
            Some(&(added, at)) => at + offset.saturating_sub(added.end),
            None => offset,
        }
    }
}

impl Grammar {
    pub(in crate::syntax) fn recover(&self, file: &SourceFile) -> Tree {
        let repairs = Mender::new(&self.language, file, &self.habits).repairs();
        let mended = Mended::new(&file.text, repairs.iter().flat_map(|repair| &repair.edits));
        let mut tree = self.parse_directly(&mended.text).map(Tree::intact).unwrap_or_else(|_| {
            let raw = self.parse_raw(&mended.text);
            Tree { damage: Damage::new(scars(&raw, &mended.text)), ..Tree::intact(self.flatten(&raw)) }
        });
        tree.map_offsets(|offset| mended.original(offset));
        self.drop_made_up_tokens(&mut tree.entries);
        let scars = tree.damage.spans();
        // A name that was put in at the end of the damage must be inside it.
        let widen = |span: Span| Span {
            end: file.text.ceil_char_boundary((span.end + 1).min(file.whole().end) as usize) as u32,
            ..span
        };
        let damage = Damage::new(
            repairs.iter().filter_map(|repair| repair.damage).map(widen).chain(scars.iter().copied()).collect(),
        );
        tree.errors = repairs.into_iter().filter_map(|repair| repair.error).collect();
        if tree.errors.is_empty() {
            // Tree-sitter follows fewer readings of an ambiguous text, and has lost the one that would have done.
            let start = scars.first().map_or(0, |scar| scar.start);
            tree.errors.push(SyntaxError::new(Span::at(start), "this cannot be parsed", "from here"));
        }
        tree.damage = damage;
        tree
    }

    /// A made-up name is kept, as a node that could not be parsed, so that what it heads is still a scope.
    fn drop_made_up_tokens(&self, entries: &mut Vec<Entry>) {
        let name_field = self.language.field_id_for_name("name").map(|id| Symbol(id.into()));
        let mut kept: Vec<Entry> = Vec::with_capacity(entries.len());
        // The nodes that are around this one: where each is among those kept, and where it ends among all.
        let mut open: Vec<(usize, usize)> = Vec::new();
        let mut position = 0;
        while let Some(&(mut entry)) = entries.get(position) {
            let end = position + entry.size as usize;
            let is_made_up = position > 0 && entry.span.range().is_empty();
            let is_kept = !is_made_up || entries[position..end].iter().any(|part| Some(part.field) == name_field);
            let is_name = is_made_up && Some(entry.field) == name_field;
            position = if is_kept && !is_name { position + 1 } else { end };
            if is_name {
                entry.kind = Symbol::RESERVED;
            }
            if is_kept {
                open.push((kept.len(), end));
                kept.push(entry);
            }
            while let Some((start, _)) = open.pop_if(|&mut (_, end)| end <= position) {
                kept[start].size = (kept.len() - start) as u32;
            }
        }
        *entries = kept;
    }
}
