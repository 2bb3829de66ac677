//! The languages that this process has, and which one a file is in.

use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use super::{Language, embedded};
use crate::source::SourceFile;

static BUILT_IN: LazyLock<Vec<Language>> = LazyLock::new(embedded::languages);

/// A grammar is native code that is never unloaded, so these belong to the process and not to one run.
pub(super) static LOADED: OnceLock<Vec<Language>> = OnceLock::new();

/// Source that a user might expect to have been read.
const UNSUPPORTED: &[(&str, &[&str])] = &[
    ("TypeScript", &["ts", "tsx", "mts", "cts"]),
    (super::services::MIT_DECAF, &["dcf"]),
    ("Vue", &["vue"]),
    ("Svelte", &["svelte"]),
    ("Astro", &["astro"]),
    ("HTML", &["html", "htm"]),
    ("MDX", &["mdx"]),
    ("CoffeeScript", &["coffee"]),
    ("Python", &["py", "pyi", "pyw"]),
    ("Java", &["java"]),
    ("C or C++", &["c", "h", "cc", "cpp", "cxx", "hpp"]),
    ("C#", &["cs"]),
    ("Go", &["go"]),
    ("PHP", &["php"]),
    ("Ruby", &["rb"]),
    ("Rust", &["rs"]),
];

pub(super) fn has_extension(path: &Path, extensions: &[impl AsRef<str>]) -> bool {
    path.extension()
        .is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known.as_ref())))
}

impl Language {
    /// The loaded ones come first, and take the place of a built-in of the same name.
    pub fn all() -> impl Iterator<Item = &'static Language> + Clone {
        let loaded = LOADED.get().map_or(&[][..], Vec::as_slice);
        let is_replaced = |built_in: &Language| loaded.iter().any(|other| other.name() == built_in.name());
        loaded.iter().chain(BUILT_IN.iter().filter(move |built_in| !is_replaced(built_in)))
    }

    pub fn named(name: &str) -> Option<&'static Language> {
        Self::all().find(|language| language.name() == name)
    }

    /// The first language that has a path's extension.
    pub fn claiming(path: &Path) -> Option<&'static Language> {
        Self::all().find(|language| language.claims(path))
    }

    /// The name of the unsupported language that a path's extension belongs to.
    pub fn unsupported(path: &Path) -> Option<&'static str> {
        UNSUPPORTED.iter().find(|(_, extensions)| has_extension(path, extensions)).map(|(name, _)| *name)
    }

    /// The language of a file, by its extension and, among dialects, by its text.
    pub fn of(file: &SourceFile) -> Result<&'static Language, Unknown> {
        let Some(language) = Self::claiming(&file.path) else {
            return Err(Self::unsupported(&file.path).map_or(Unknown::Extension, Unknown::Unsupported));
        };
        Ok(language.service.other_dialect(&file.text)?.and_then(Self::named).unwrap_or(language))
    }

    /// The language that [`Self::of`] gives a path when its text has no sign of another, if it goes by the text at all.
    pub fn default_dialect(path: &Path) -> Option<&'static Language> {
        let first = Self::claiming(path)?;
        first.service.has_dialects().then_some(first)
    }
}

/// Why a file has no language.
#[derive(Clone, Copy, Debug)]
pub enum Unknown {
    Extension,
    Unsupported(&'static str),
}

impl std::fmt::Display for Unknown {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Unsupported(name) => write!(formatter, "{name} is not supported"),
            Self::Extension => {
                let names: Vec<&str> = Language::all().map(Language::name).collect();
                write!(
                    formatter,
                    "cannot tell the language from the extension; choose one with --lang ({}), or load one with --language",
                    names.join(", ")
                )
            }
        }
    }
}
