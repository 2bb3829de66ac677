//! The protocol's URIs and UTF-16 positions.

use std::path::{Path, PathBuf};

use percent_encoding::{percent_decode_str, utf8_percent_encode};
use serde_json::{Value as Json, json};

use crate::output::sarif::NOT_IN_PATH;
use crate::source::{SourceFile, Span, normalise};

/// A URI that is not a file's, as an unsaved new buffer has, serves as its own path.
pub fn path_of(uri: &str) -> PathBuf {
    let path = percent_decode_str(uri.strip_prefix("file://").unwrap_or(uri)).decode_utf8_lossy();
    normalise(Path::new(if cfg!(windows) { path.trim_start_matches('/') } else { &path }))
}

pub fn uri_of(path: &Path) -> String {
    let path = std::path::absolute(path)
        .unwrap_or_else(|_| path.into())
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), NOT_IN_PATH))
}

pub fn offset(source: &SourceFile, position: &Json) -> Option<u32> {
    let line = source.line(u32::try_from(position["line"].as_u64()?).ok()?.saturating_add(1));
    let mut units = position["character"].as_u64()?.saturating_sub((source.keeps_mark && position["line"] == 0).into());
    let is_reached = |(_, character): &(usize, char)| {
        units.checked_sub(character.len_utf16() as u64).map(|left| units = left).is_none()
    };
    Some(source.slice(line).char_indices().find(is_reached).map_or(line.end, |(offset, _)| line.start + offset as u32))
}

pub fn range(source: &SourceFile, span: Span) -> Json {
    let position = |offset: u32| {
        let line = source.line_of(offset);
        let before = source.text.get(source.line(line).start as usize..offset as usize).unwrap_or_default();
        let units = if before.is_ascii() { before.len() } else { before.encode_utf16().count() };
        json!({ "line": line - 1, "character": units + usize::from(source.keeps_mark && line == 1) })
    };
    json!({ "start": position(span.start), "end": position(span.end) })
}

/// The editor's text after one of its changes, which may also add or remove a byte order mark.
pub fn edited(source: &SourceFile, change: &Json) -> String {
    let mark = if source.keeps_mark { "\u{feff}" } else { "" };
    let mut text = format!("{mark}{}", source.text);
    let bound = |end: &str| {
        let position = &change["range"][end];
        let is_first = position["line"] == 0 && position["character"] == 0;
        offset(source, position).map(|offset| if is_first { 0 } else { mark.len() + offset as usize })
    };
    let range = bound("start").zip(bound("end")).map_or(0..text.len(), |(start, end)| start..end.max(start));
    text.replace_range(range, change["text"].as_str().unwrap_or_default());
    text
}
