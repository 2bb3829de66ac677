//! What a front end gives the rules: a program's syntax or its base relations, with the place of each node and the
//! text of each name. None of it depends on the rules in force.

mod directory;
mod faults;
mod forest;
mod ids;
mod ignores;
mod recorder;
mod redraw;

use std::sync::{Arc, OnceLock};

pub use directory::{Description, Directory, FOREIGN};
pub use faults::{LEXER, PARSER};
pub use forest::{Forest, MIN_SHARED_NODES, Part, Trees};
pub use ids::*;
pub use ignores::IGNORE_MARK;
pub use recorder::{Recorder, literal_texts, too_deep};

use crate::datalog::program::ColumnType;
use crate::datalog::{Table, Value, Values};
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
    /// The node is in no file whose text is at hand. `span.start` is a position in `Facts::elsewhere`, or else
    /// [`FOREIGN`] more than the node's id in the project.
    pub const ELSEWHERE: u32 = u32::MAX;
}

#[derive(Clone, Debug)]
pub struct ProgramFile {
    pub source: Arc<SourceFile>,
}

/// Where the nodes of a program that was read from a dump were in it.
#[derive(Debug)]
pub struct Dumped {
    pub program: i64,
    /// The path of its root file.
    pub root: Arc<str>,
    /// For each node, how far its id was from the program's.
    pub numbers: Vec<u32>,
}

#[derive(Debug)]
pub struct Facts {
    /// The root file is the first.
    pub files: Vec<ProgramFile>,
    pub values: Arc<Values>,
    pub forest: Option<Forest>,
    /// The id of the first of `sites`. Those before it are the forest's positions.
    first_site: Value,
    sites: Vec<Site>,
    elsewhere: Vec<Place>,
    /// Indexed as `relations::RELATIONS` is.
    tables: Vec<Option<Arc<Table>>>,
    /// Facts of relations that are not built in.
    pub custom: Vec<(String, Arc<Table>)>,
    pub dumped: Option<Dumped>,
    /// The nodes of the other files of its project, and the value from which on a node is one of those.
    pub foreign: OnceLock<(Arc<Directory>, Value)>,
    /// Whether a second core is free to help with this program.
    pub has_spare_core: bool,
    /// Whether many other programs are analysed under the same rules.
    pub is_one_of_many: bool,
}

impl Facts {
    pub fn table(&self, slot: usize) -> Option<&Arc<Table>> {
        self.forest.as_ref().and_then(|forest| forest.view(slot, &self.files)).or(self.tables[slot].as_ref())
    }

    /// A node as the front end describes it. The rules may say more.
    pub fn given_site(&self, node: impl Into<Node>) -> Site {
        let Node(node) = node.into();
        if let Some(forest) = self.forest.as_ref().filter(|_| node < self.first_site) {
            return forest.site(node as usize);
        }
        if let Some((directory, first)) = self.foreign.get().filter(|(_, first)| node >= *first) {
            return directory.site(node - first, &self.values);
        }
        let Some(made) = self.values.made_node(node) else { return self.sites[(node - self.first_site) as usize] };
        let anchor = self.given_site(Node(made.anchor));
        let (span, name) = (Span::at(anchor.span.start), Some(Name(made.label)));
        Site { node_type: ColumnType::Node, span, extent: span, kind: Kind(made.label), name, ..anchor }
    }

    /// Whether a node is in another file of the project.
    pub fn is_foreign(&self, node: impl Into<Node>) -> bool {
        self.foreign.get().is_some_and(|(_, first)| node.into().0 >= *first)
    }

    /// How many nodes there are, apart from those that rules make.
    pub fn node_count(&self) -> Value {
        self.first_site + self.sites.len() as Value
    }

    /// The nodes that the front end gave a part to play, as opposed to those of the syntax alone.
    pub fn recorded_nodes(&self) -> impl Iterator<Item = Node> {
        (self.first_site..self.node_count()).map(Node)
    }

    pub fn place_of(&self, site: &Site) -> Place {
        match self.files.get(site.file as usize) {
            Some(file) => file.source.place(site.span.start),
            None => match self.foreign.get().zip(site.span.start.checked_sub(FOREIGN)) {
                Some(((directory, _), node)) => directory.place(node),
                None => self.elsewhere[site.span.start as usize].clone(),
            },
        }
    }

    /// The rows that the front end gave a relation, whatever rules are in force.
    pub fn rows<Columns: Row>(&self, handle: Handle<Columns>) -> impl Iterator<Item = Columns> {
        self.table(handle.slot).into_iter().flat_map(|table| table.rows().map(Columns::read))
    }
}
