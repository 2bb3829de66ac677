//! Source text, and places in it.

mod characters;
mod files;
mod lines;
mod paths;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use characters::{describe_character, plain_twin};
pub use files::{EntryKind, Files, Overlay};
use lines::Lines;
pub use paths::{is_same_path, normalise, relative};

pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// Where something starts. Lines and columns count from 1, and columns are in characters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Place {
    /// The path as it was given.
    pub file: Arc<str>,
    /// The line, from 1; 0 for a node that was loaded from facts without a place.
    pub line: u32,
    /// The column, in characters from 1.
    pub column: u32,
    /// The offset in UTF-8 bytes, from 0.
    pub byte: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            0 => write!(formatter, "{}", self.file),
            _ => write!(formatter, "{}:{}:{}", self.file, self.line, self.column),
        }
    }
}

/// A range of bytes in a file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn at(offset: u32) -> Self {
        Self { start: offset, end: offset }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub fn contains(self, offset: u32) -> bool {
        self.start <= offset && offset < self.end
    }
}

#[derive(Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    /// The path, as places show it.
    pub name: Arc<str>,
    /// Without any byte order mark.
    pub text: String,
    /// A UTF-8 byte order mark counts in a place's `byte`, which is then an offset into the file.
    mark_length: u32,
    /// Whether it was given as text that starts with a mark. An editor that gives one counts it as a character.
    pub keeps_mark: bool,
    lines: OnceLock<Lines>,
}

impl SourceFile {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        let (path, mut text) = (path.into(), text.into());
        let mark_length = if text.starts_with('\u{feff}') { text.remove(0).len_utf8() as u32 } else { 0 };
        Self {
            name: path.to_string_lossy().into(),
            path,
            text,
            mark_length,
            keeps_mark: mark_length > 0,
            lines: OnceLock::new(),
        }
    }

    /// Fails with the reason if the bytes are not source text.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self, String> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(Self::too_large());
        }
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let sample = || text.chars().take(4096);
        let is_odd = |c: &char| *c == char::REPLACEMENT_CHARACTER || (c.is_control() && !c.is_whitespace());
        if text.as_bytes()[..text.len().min(4096)].contains(&0)
            && sample().filter(is_odd).count() * 32 > sample().count()
        {
            return Err("this is a binary file, not source text".into());
        }
        let mark_length = if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        Ok(Self { mark_length, ..Self::new(path, text) })
    }

    pub fn too_large() -> String {
        format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)
    }

    /// How many bytes come before the text.
    pub fn mark_length(&self) -> u32 {
        self.mark_length
    }

    fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(&self.text))
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    pub fn whole(&self) -> Span {
        Span::new(0..self.text.len())
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        self.lines().line_of(offset)
    }

    pub fn line_count(&self) -> u32 {
        self.line_of(self.text.len().saturating_sub(1) as u32)
    }

    /// A line without its line break. Past the last line it is empty.
    pub fn line(&self, line: u32) -> Span {
        let start_of = |line: u32| self.lines().start_of(line).unwrap_or(self.text.len() as u32);
        let whole = Span { start: start_of(line), end: start_of(line.saturating_add(1)) };
        Span { end: whole.start + self.slice(whole).trim_end_matches(['\r', '\n']).len() as u32, ..whole }
    }

    pub fn place(&self, offset: u32) -> Place {
        let (line, column) = self.lines().position(&self.text, offset);
        Place { file: self.name.clone(), line, column, byte: offset + self.mark_length }
    }

    /// The offset of a column, or of the end of the line if it is shorter.
    pub fn offset(&self, line: u32, column: u32) -> u32 {
        let line = self.line(line);
        let character = self.slice(line).char_indices().nth(column.saturating_sub(1) as usize);
        character.map_or(line.end, |(offset, _)| line.start + offset as u32)
    }
}

/// Escapes the characters that a terminal would obey and not show.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hazard) {
        return text.into();
    }
    text.chars().map(|c| if is_hazard(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }).collect()
}

pub fn is_hazard(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
