//! Gets as good a tree as it can from a file with syntax errors.

use super::damage::Scars;
use super::errors::{Diagnosis, diagnose};
use super::grammar::{Grammar, Vocabulary};
use super::tree::Tree;
use crate::source::SourceFile;

/// Each mend that is tried costs a parse, so only a file up to this size gets any.
const MAX_MENDED_BYTES: usize = 64 << 10;

impl<Kind: Vocabulary, Field: Vocabulary> Grammar<Kind, Field> {
    pub(super) fn recover(&self, raw: &tree_sitter::Tree, file: &SourceFile) -> Tree<Kind, Field> {
        let scars = Scars::of(raw.root_node());
        let Diagnosis { mut errors, damage, mends } = diagnose(&self.language, raw, file, &scars, &self.habits);
        // One missing mark can make tree-sitter's recovery tear up a whole class. If supplying it leaves no error,
        // that is the tree that was meant, and any later errors were its echoes.
        let mend = |(offset, mark): (u32, &str)| {
            let (before, after) = file.text.split_at(offset as usize);
            Some((offset, self.parse_raw(&[before, mark, after].concat())))
                .filter(|(_, tree)| !tree.root_node().has_error())
        };
        let mut tree = match mends.into_iter().filter(|_| file.text.len() <= MAX_MENDED_BYTES).find_map(mend) {
            Some((inserted, mended)) => {
                errors.truncate(1);
                let mut tree = Tree::intact(self.flatten(&mended));
                tree.map_offsets(|offset| offset - u32::from(offset > inserted));
                tree
            }
            None => {
                let mut tree = Tree::intact(
                    self.flatten(self.with_braces_closed(&file.text, scars.open_braces).as_ref().unwrap_or(raw)),
                );
                tree.map_offsets(|offset| offset.min(file.whole().end));
                tree
            }
        };
        (tree.errors, tree.damage) = (errors, damage);
        tree
    }

    /// Recovery makes one error of everything that is still open at the end of a file, as it is while a program is
    /// being typed. With the braces closed, the scopes keep their shape.
    fn with_braces_closed(&self, text: &str, open: usize) -> Option<tree_sitter::Tree> {
        let closed = (open > 0).then(|| self.parse_raw(&[text, "\n", &"}".repeat(open)].concat()))?;
        (Scars::of(closed.root_node()).open_braces < open).then_some(closed)
    }
}
