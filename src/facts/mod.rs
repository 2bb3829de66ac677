//! What lowering produces: a program's base relations, with the place of each node and the text of each name.

mod faults;
mod ids;
mod recorder;
mod texts;

use std::sync::Arc;

pub use faults::{LEXER, PARSER};
pub use ids::*;
pub use recorder::Recorder;
pub use texts::Texts;

use crate::datalog::Table;
use crate::datalog::program::ColumnType;
use crate::source::{Place, SourceFile, Span};

/// A handle for each relation in `rules/`, and a constant on [`Kind`] for each word that they quote.
#[allow(dead_code, reason = "Rust reads and writes only some of them")]
pub mod relations {
    use super::ids::*;
    use crate::datalog::program::ColumnType;
    include!(concat!(env!("OUT_DIR"), "/schema.rs"));
}

/// How deep scopes may nest, and classes inherit. A lookup costs as much as its depth.
pub const MAX_DEPTH: usize = 1000;

/// What is known of a node outside the relations.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub node_type: ColumnType,
    /// For a scope, how deeply it is nested.
    depth: u16,
    /// A position in [`Facts::files`], or [`Site::ELSEWHERE`].
    pub file: u32,
    /// Its name or operator, which is where it is said to be.
    pub span: Span,
    /// All of it.
    pub extent: Span,
    pub kind: Kind,
    pub name: Option<Name>,
}

impl Site {
    /// The node is in no file whose text is at hand, and `span.start` is a position in `Facts::elsewhere`.
    pub const ELSEWHERE: u32 = u32::MAX;
}

#[derive(Debug)]
pub struct ProgramFile {
    pub source: Arc<SourceFile>,
    /// Whether it was parsed in two halves, side by side.
    pub was_split: bool,
}

#[derive(Debug)]
pub struct Facts {
    /// The root file is the first.
    pub files: Vec<ProgramFile>,
    pub texts: Arc<Texts>,
    sites: Vec<Site>,
    elsewhere: Vec<Place>,
    /// Indexed as `relations::RELATIONS` is.
    tables: Vec<Option<Arc<Table>>>,
    /// Facts of relations that are not built in.
    pub custom: Vec<(String, Arc<Table>)>,
    /// The program's id in the dump that it was read from.
    pub dump_id: Option<i64>,
}

impl Facts {
    pub fn table(&self, slot: usize) -> Option<&Arc<Table>> {
        self.tables[slot].as_ref()
    }

    pub fn site(&self, node: impl Into<Node>) -> &Site {
        &self.sites[node.into().0 as usize]
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = (Node, &Site)> {
        self.sites.iter().enumerate().map(|(index, site)| (Node(index as u32), site))
    }

    pub fn file_of(&self, node: impl Into<Node>) -> Option<&ProgramFile> {
        self.files.get(self.site(node).file as usize)
    }

    pub fn place(&self, node: impl Into<Node>) -> Place {
        let site = self.site(node);
        match self.files.get(site.file as usize) {
            Some(file) => file.source.place(site.span.start),
            None => self.elsewhere[site.span.start as usize].clone(),
        }
    }

    /// The node's name; empty if it has none.
    pub fn name(&self, node: impl Into<Node>) -> &str {
        self.site(node).name.map_or("", |name| self.texts.text(name.0))
    }

    /// Whether some text declares it, as opposed to the language itself.
    pub fn is_written(&self, decl: Decl) -> bool {
        let site = self.site(decl);
        site.span.start < site.span.end
    }

    /// The rows that the front end gave a relation, whatever rules are in force.
    pub fn rows<Columns: Row>(&self, handle: Handle<Columns>) -> impl Iterator<Item = Columns> {
        self.table(handle.slot).into_iter().flat_map(|table| table.rows().map(Columns::read))
    }

    /// The use or written declaration whose name covers an offset in the root file.
    pub fn name_at(&self, offset: u32) -> Option<Node> {
        let is_name = |site: &Site| matches!(site.node_type, ColumnType::Use | ColumnType::Decl);
        self.nodes()
            .find(|(_, site)| site.file == 0 && site.span.contains(offset) && is_name(site))
            .map(|(node, _)| node)
    }

    /// The first node of a type at a line and column, in the root file for choice.
    pub fn node_at(&self, line: u32, column: u32, column_type: ColumnType) -> Option<Node> {
        let offset = self.files.first().map(|file| file.source.offset(line, column));
        let is_there = |&(node, site): &(Node, &Site)| {
            column_type.includes(site.node_type) && (site.file != 0 || Some(site.span.start) == offset) && {
                let place = self.place(node);
                (place.line, place.column) == (line, column)
            }
        };
        self.nodes()
            .filter(is_there)
            .min_by_key(|(_, site)| (site.file, site.span.start == site.span.end))
            .map(|(node, _)| node)
    }
}
