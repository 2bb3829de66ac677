//! The fingerprints by which GitHub's code scanning follows a result from one commit to the next.
//!
//! It reads only `primaryLocationLineHash`. Its upload action works that out too, and warns of each result that has
//! another value, so this is the same function: a polynomial hash of the text from the start of the line, without
//! spaces and tabs, and then a count that tells equal hashes apart.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::source::{Place, SourceFile};

/// How many UTF-16 units are hashed.
const WINDOW: usize = 100;
const BASE: u64 = 37;
const END_OF_FILE: u16 = 0xffff;

/// The part that depends on one place alone.
#[derive(Serialize, Deserialize)]
pub struct Fingerprint {
    hash: u64,
    line: u32,
    /// From the end of the line's indentation.
    column: u32,
}

impl Fingerprint {
    pub fn of(source: &SourceFile, place: &Place) -> Self {
        let line = source.line(place.line);
        let has_mark = place.line == 1 && source.place(0).byte > 0;
        let mut units: Vec<u16> = if has_mark { vec![0xfeff] } else { Vec::new() };
        let mut characters = source.text[line.start as usize..].chars().peekable();
        while units.len() < WINDOW
            && let Some(character) = characters.next()
        {
            match character {
                ' ' | '\t' => {}
                '\r' => {
                    characters.next_if_eq(&'\n');
                    units.push(b'\n'.into());
                }
                _ => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            }
        }
        units.push(END_OF_FILE);
        units.resize(WINDOW, 0);
        let hash = units.into_iter().fold(0, |hash: u64, unit| hash.wrapping_mul(BASE).wrapping_add(unit.into()));
        let indentation = source.slice(line).bytes().take_while(|byte| b" \t".contains(byte)).count() as u32;
        Self { hash, line: place.line, column: (place.column - 1).saturating_sub(indentation) }
    }
}

/// For each file and hash, the number of each line that has had a result.
#[derive(Default)]
pub struct Occurrences(HashMap<(String, u64), HashMap<u32, usize>>);

impl Occurrences {
    /// The value of `partialFingerprints`.
    pub fn number(&mut self, file: &str, Fingerprint { hash, line, column }: Fingerprint) -> Json {
        let lines = self.0.entry((file.into(), hash)).or_default();
        let next = lines.len() + 1;
        let number = lines.entry(line).or_insert(next);
        json!({
            "primaryLocationLineHash": format!("{hash:x}:{number}"),
            "primaryLocationStartColumnFingerprint": column.to_string(),
        })
    }
}
