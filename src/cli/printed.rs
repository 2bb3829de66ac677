//! Prints once what several programs say about a file that they share.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

use super::Outcome;
use super::console::Console;

/// Text to print. Of the pieces that have one key, only the first is.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Piece {
    pub key: Option<String>,
    pub text: String,
}

/// Holds hashes, since there may be a key for each of millions of rows.
#[derive(Default)]
pub struct Printed(FxHashSet<u128>);

impl Printed {
    pub fn is_new(&mut self, key: Option<&str>) -> bool {
        key.is_none_or(|key| self.0.insert(xxh3_128(key.as_bytes())))
    }

    pub fn print(&mut self, pieces: Vec<Piece>, console: &mut Console) -> Outcome<()> {
        for Piece { key, text } in pieces {
            if self.is_new(key.as_deref()) {
                console.print(&text)?;
            }
        }
        Ok(())
    }
}
