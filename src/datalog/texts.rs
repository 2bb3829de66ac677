//! Interns the texts of names, kinds and types.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Value;

/// One layer of texts, numbered on from the layer below. The lowest holds the strings of the
/// built-in rules, so those have the same values in every program and can be compiled in.
#[derive(Debug, Default)]
pub struct Texts {
    below: Option<Arc<Texts>>,
    first: Value,
    buffer: String,
    /// The start and end in `buffer` of each text.
    bounds: Vec<(u32, u32)>,
    positions: HashTable<u32>,
}

impl Texts {
    pub fn over(below: Arc<Texts>) -> Self {
        Self { first: below.end(), below: Some(below), ..Self::default() }
    }

    /// One more than the largest value.
    pub fn end(&self) -> Value {
        self.first + self.bounds.len() as Value
    }

    pub fn text(&self, value: Value) -> &str {
        let mut layer = self;
        while let Some(below) = layer.below.as_deref().filter(|_| value < layer.first) {
            layer = below;
        }
        let (start, end) = layer.bounds[(value - layer.first) as usize];
        &layer.buffer[start as usize..end as usize]
    }

    pub fn find(&self, text: &str) -> Option<Value> {
        let hash = FxBuildHasher.hash_one(text.as_bytes());
        std::iter::successors(Some(self), |layer| layer.below.as_deref()).find_map(|layer| {
            let is_text = |&position: &u32| bytes(&layer.buffer, &layer.bounds, position) == text.as_bytes();
            Some(layer.first + layer.positions.find(hash, is_text)?)
        })
    }

    pub fn intern(&mut self, text: &str) -> Value {
        self.find(text).unwrap_or_else(|| {
            let position = self.bounds.len() as u32;
            self.bounds.push((self.buffer.len() as u32, (self.buffer.len() + text.len()) as u32));
            self.buffer.push_str(text);
            let hash = |&position: &u32| FxBuildHasher.hash_one(bytes(&self.buffer, &self.bounds, position));
            self.positions.insert_unique(hash(&position), position, hash);
            self.first + position
        })
    }
}

fn bytes<'a>(buffer: &'a str, bounds: &[(u32, u32)], position: u32) -> &'a [u8] {
    let (start, end) = bounds[position as usize];
    &buffer.as_bytes()[start as usize..end as usize]
}
