//! A set of ids that says how many of its members come before each.
//!
//! A relation holds few of a tree's nodes, so an array with a slot for every id would be mostly empty, and far
//! too large for the cache. This takes a quarter of a byte for each id.

use super::Value;

#[derive(Clone, Debug, Default)]
pub struct Ranks {
    /// For each 32 ids: which are members, and how many members come before them.
    words: Vec<(u32, u32)>,
    pub members: usize,
}

impl Ranks {
    /// No value may be above `largest`.
    pub fn of(values: impl Iterator<Item = Value>, largest: Value) -> Self {
        let mut words = vec![(0u32, 0); largest as usize / 32 + 1];
        for value in values {
            words[value as usize / 32].0 |= 1 << (value % 32);
        }
        let mut members = 0;
        for (bits, before) in &mut words {
            *before = members;
            members += bits.count_ones();
        }
        Self { words, members: members as usize }
    }

    /// `None` if the value is not a member.
    #[inline(always)]
    pub fn rank(&self, value: Value) -> Option<usize> {
        let (&(bits, before), bit) = (self.words.get(value as usize / 32)?, 1 << (value % 32));
        if bits & bit == 0 { None } else { Some((before + (bits & (bit - 1)).count_ones()) as usize) }
    }
}
