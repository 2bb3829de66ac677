//! Results as text, JSON and files. Everything here writes to a buffer or writer that it is given.

pub mod answers;
pub mod bindings;
pub mod changes;
pub mod diagnostics;
pub mod dump;
pub mod explanation;
pub mod json;
pub mod listing;
pub mod proof;
pub mod report;
pub mod rule_error;
pub mod rules;
pub mod sarif;
mod snippet;
pub mod souffle;
pub mod summary;
pub mod symbols;
pub mod syntax;
pub mod trace;

pub use snippet::Style;

/// Stands near the start of a page or a database. When the file is saved, its digits become a hash of the whole.
pub const BLANK_SEAL: &str = "resolve-seal:00000000000000000000000000000000";

/// Appends formatted text and a line break to a `String`, which cannot fail.
macro_rules! say {
    ($text:expr) => { $text.push('\n') };
    ($text:expr, $($format:tt)*) => {{
        use std::fmt::Write as _;
        let _ = writeln!($text, $($format)*);
    }};
}
pub(crate) use say;

/// Keeps a tab-separated field on its line and in its column.
pub fn tab_separated_field(text: &str) -> std::borrow::Cow<'_, str> {
    if !text.bytes().any(|byte| matches!(byte, b'\t' | b'\n' | b'\r')) {
        return text.into();
    }
    text.replace('\t', "\\t").replace('\n', "\\n").replace('\r', "\\r").into()
}
