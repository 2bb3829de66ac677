//! One sequence of ids for the nodes of all the files in a project, and what is known of those that files share.
//!
//! A file's number is also the id of the node that stands for it. Its own nodes follow in one range, in their order.
//! It only grows, so an id means the same under any rules.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use serde::{Deserialize, Serialize};

use super::*;
use crate::datalog::Value;

/// In one file's tables, a node of another is this much more than its id in the project.
pub const FOREIGN: Value = 1 << 31;

/// The ids below this are those of files.
const FIRST_NODE: Value = 1 << 22;

/// The ids from this on are of nodes that rules make.
const FIRST_MADE: Value = 1 << 30;

/// What other files can know of a node. Its texts are values of whatever holds it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Description {
    pub node: Value,
    pub node_type: ColumnType,
    pub kind: Value,
    pub name: Option<Value>,
    /// Only if it is not the file that its program starts from.
    pub path: Option<Value>,
    pub line: u32,
    pub column: u32,
    pub byte: u32,
    pub length: u16,
}

#[derive(Debug)]
struct File {
    path: Arc<str>,
    nodes: OnceLock<Range<Value>>,
    /// In order of node.
    described: RwLock<Vec<Description>>,
}

#[derive(Debug)]
pub struct Directory {
    pub values: Arc<Values>,
    files: boxcar::Vec<File>,
    next_node: Mutex<Value>,
}

impl Default for Directory {
    fn default() -> Self {
        let values = Arc::new(Values::new(literal_texts(), FIRST_MADE));
        Self { values, files: boxcar::Vec::new(), next_node: Mutex::new(FIRST_NODE) }
    }
}

impl Directory {
    /// The facts of the project as a whole, in which every node is some file's.
    pub fn facts(self: &Arc<Self>) -> Facts {
        Facts { values: self.values.clone(), foreign: (self.clone(), 0).into(), ..Recorder::default().finish() }
    }

    pub fn add_file(&self, path: Arc<str>) -> Value {
        self.files.push(File { path, nodes: OnceLock::new(), described: RwLock::default() }) as Value
    }

    pub fn path(&self, file: Value) -> &Arc<str> {
        &self.files[file as usize].path
    }

    /// The ids of a file's nodes, once it has shared any.
    pub fn nodes(&self, file: Value) -> Option<Range<Value>> {
        self.files[file as usize].nodes.get().cloned()
    }

    /// Gives a file's nodes their ids, unless they have them, and returns the first.
    pub fn allot(&self, file: Value, count: Value) -> Result<Value, String> {
        let mut next = self.next_node.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(nodes) = self.nodes(file) {
            let is_same = nodes.len() == count as usize;
            return if is_same { Ok(nodes.start) } else { Err("it changed while it was being read".into()) };
        }
        if file >= FIRST_NODE || count > FIRST_MADE - *next {
            return Err(format!("the project is past the limit of {FIRST_NODE} files or {FIRST_MADE} nodes"));
        }
        let first = *next;
        *next += count;
        self.values.add_file(first, file);
        Ok(self.files[file as usize].nodes.get_or_init(|| first..first + count).start)
    }

    pub fn file_of(&self, node: Value) -> Option<Value> {
        self.values.file_of(node).filter(|&file| (file as usize) < self.files.count())
    }

    /// Whether a node stands for a file.
    pub fn is_file(node: Value) -> bool {
        node < FIRST_NODE
    }

    /// What was said first of a node stands.
    pub fn describe(&self, file: Value, descriptions: impl Iterator<Item = Description>) {
        let mut described = self.files[file as usize].described.write().unwrap_or_else(PoisonError::into_inner);
        described.extend(descriptions);
        described.sort_by_key(|description| description.node);
        described.dedup_by_key(|description| description.node);
    }

    pub fn described(&self, file: Value) -> Vec<Value> {
        let described = self.files[file as usize].described.read().unwrap_or_else(PoisonError::into_inner);
        described.iter().map(|description| description.node).collect()
    }

    pub fn description(&self, node: Value) -> Option<Description> {
        let file = &self.files[self.file_of(node)? as usize];
        let described = file.described.read().unwrap_or_else(PoisonError::into_inner);
        Some(described[described.binary_search_by_key(&node, |description| description.node).ok()?])
    }

    /// With its texts among `values`.
    pub(super) fn site(&self, node: Value, values: &Values) -> Site {
        let text = |value: Value| values.intern(self.values.text(value));
        let (node_type, kind, name, length) = match (self.description(node), self.values.made_node(node)) {
            (Some(found), _) => (found.node_type, text(found.kind), found.name.map(text), found.length),
            (None, Some(made)) => (ColumnType::Node, text(made.label), Some(text(made.label)), 0),
            (None, None) => (ColumnType::Node, Kind::FILE.0, Some(values.intern(&self.place(node).file)), 0),
        };
        let span = Span { start: FOREIGN + node, end: FOREIGN + node + Value::from(length) };
        Site { node_type, file: Site::ELSEWHERE, span, extent: span, kind: Kind(kind), name: name.map(Name) }
    }

    /// A file has no line.
    pub fn place(&self, node: Value) -> Place {
        let own = || self.file_of(node).map_or_else(Arc::default, |file| self.path(file).clone());
        match self.description(node).or_else(|| self.description(self.values.made_node(node)?.anchor)) {
            Some(Description { path, line, column, byte, .. }) => {
                Place { file: path.map_or_else(own, |path| self.values.text(path).into()), line, column, byte }
            }
            None => Place { file: own(), line: 0, column: 0, byte: 0 },
        }
    }
}
