//! The texts and nodes of one program: those that its facts have, and those that rules make.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Texts, Value};

/// It only grows, and every analysis of the program shares it, so a value means the same under any rules.
#[derive(Debug)]
pub struct Values {
    pub given: Arc<Texts>,
    texts: boxcar::Vec<Box<str>>,
    text_positions: Mutex<HashTable<u32>>,
    first_node: Value,
    nodes: boxcar::Vec<MadeNode>,
    node_ids: Mutex<FxHashMap<(Value, Value), Value>>,
    /// In a project: in order, the first node of each file and the node that stands for that file.
    files: RwLock<Vec<(Value, Value)>>,
}

/// A node that no text has, such as the declaration of a predefined name.
#[derive(Clone, Copy, Debug)]
pub struct MadeNode {
    /// The node of the facts at whose start it is said to be.
    pub anchor: Value,
    /// The node that it was made from, which may be a made one too.
    pub at: Value,
    pub label: Value,
}

impl Values {
    /// `node_count` is how many nodes the facts have.
    pub fn new(given: Arc<Texts>, node_count: Value) -> Self {
        Self {
            given,
            texts: boxcar::Vec::new(),
            text_positions: Mutex::default(),
            first_node: node_count,
            nodes: boxcar::Vec::new(),
            node_ids: Mutex::default(),
            files: RwLock::default(),
        }
    }

    pub fn text(&self, value: Value) -> &str {
        match value.checked_sub(self.given.end()) {
            Some(position) => &self.texts[position as usize],
            None => self.given.text(value),
        }
    }

    pub fn intern(&self, text: &str) -> Value {
        if let Some(value) = self.given.find(text) {
            return value;
        }
        let mut positions = self.text_positions.lock().unwrap_or_else(PoisonError::into_inner);
        let made = |&position: &u32| &*self.texts[position as usize];
        let entry = positions.entry(
            FxBuildHasher.hash_one(text),
            |position| made(position) == text,
            |position| FxBuildHasher.hash_one(made(position)),
        );
        self.given.end() + *entry.or_insert_with(|| self.texts.push(text.into()) as u32).get()
    }

    /// The same node for the same two values; `None` if `at` is no node.
    pub fn new_node(&self, at: Value, label: Value) -> Option<Value> {
        let anchor = if at < self.first_node { at } else { self.made_node(at)?.anchor };
        let mut ids = self.node_ids.lock().unwrap_or_else(PoisonError::into_inner);
        let make = || self.first_node + self.nodes.push(MadeNode { anchor, at, label }) as Value;
        Some(*ids.entry((at, label)).or_insert_with(make))
    }

    /// Says that the nodes from `first` on, which is past those of every earlier file, are in `file`.
    pub fn add_file(&self, first: Value, file: Value) {
        self.files.write().unwrap_or_else(PoisonError::into_inner).push((first, file));
    }

    /// The nodes that stand for files come before all others, and each is its own file. `None` for what is no node.
    pub fn file_of(&self, node: Value) -> Option<Value> {
        let node = if node < self.first_node { node } else { self.made_node(node)?.anchor };
        let files = self.files.read().unwrap_or_else(PoisonError::into_inner);
        let later = files.partition_point(|&(first, _)| first <= node);
        Some(later.checked_sub(1).map_or(node, |position| files[position].1))
    }

    pub fn made_node(&self, node: Value) -> Option<MadeNode> {
        self.nodes.get(node.checked_sub(self.first_node)? as usize).copied()
    }
}
