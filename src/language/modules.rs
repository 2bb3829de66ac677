//! Where the name of a module, as an import writes it, leads.

use std::path::Path;
use std::sync::Arc;

/// How a module is asked for. A package may give a different file for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Way {
    Import,
    Require,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Located {
    pub target: Target,
    /// The name of the package that is meant, whether or not it is installed.
    pub package: Option<Arc<str>>,
}

/// Each path is the file's [identity](crate::source::Files::identity).
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// A file of the importer's language, whose exports may be read and relied on.
    Source(Arc<Path>),
    /// A file whose exports are not to be relied on: it is in another language, a `?query` may change it, or Node and
    /// bundlers do not agree that it is the one.
    Opaque(Arc<Path>),
    /// Certainly no file. This becomes an error, so it must never be a false alarm.
    Absent,
    /// A built-in module, a URL, a package that is not installed, or an alias that cannot be known.
    Unknown,
}
