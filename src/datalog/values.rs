//! The texts and nodes of one program: those that its facts have, and those that rules make.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, PoisonError};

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
}

/// A node that no text has, such as the declaration of a predefined name.
#[derive(Clone, Copy, Debug)]
pub struct MadeNode {
    /// The node of the facts at whose start it is said to be.
    pub anchor: Value,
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
        let make = || self.first_node + self.nodes.push(MadeNode { anchor, label }) as Value;
        Some(*ids.entry((at, label)).or_insert_with(make))
    }

    /// The given texts and those that rules have made, with the same values, as a layer that more can be added to.
    pub fn all_texts(&self) -> Texts {
        let mut all = Texts::over(self.given.clone());
        for (_, text) in &self.texts {
            all.intern(text);
        }
        all
    }

    pub fn has_made_nodes(&self) -> bool {
        !self.nodes.is_empty()
    }

    pub fn made_node(&self, node: Value) -> Option<MadeNode> {
        self.nodes.get(node.checked_sub(self.first_node)? as usize).copied()
    }
}
