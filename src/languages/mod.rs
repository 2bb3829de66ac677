//! The languages: each turns source text into facts. Lowering records what is written and where. It
//! never looks a name up, compares types or finds a duplicate, and it knows no output format.

mod decaf;
mod inger;
mod javascript;
mod otil;
mod workspace;

use std::path::Path;
use std::sync::Arc;

pub use workspace::{Settings, SourceType, Workspace};

use crate::facts::Facts;
use crate::source::SourceFile;

type Imports = fn(&Arc<SourceFile>, &Workspace) -> Vec<Arc<SourceFile>>;

pub struct Language {
    /// Its name for `--lang`, and in `rules/sets.txt`.
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// Fails with the reason if the program is past a limit.
    pub lower: fn(&Arc<SourceFile>, &Workspace) -> Result<Facts, String>,
    /// The files that one file brings into its program, for a language whose programs span several.
    pub imports: Option<Imports>,
    /// Whether one missing name is usually one mistake however often it is used, as an unknown global is.
    pub groups_missing_names: bool,
    /// The parser, and its highlights query.
    pub highlighting: fn() -> (tree_sitter::Language, &'static str),
}

pub static LANGUAGES: &[&Language] =
    &[&decaf::CPTR, &decaf::STANFORD, &javascript::JAVASCRIPT, &inger::INGER, &otil::OTIL];

/// Source that a user might expect to have been read.
const UNSUPPORTED: &[(&str, &[&str])] = &[
    ("TypeScript", &["ts", "tsx", "mts", "cts"]),
    (decaf::MIT, &["dcf"]),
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

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

impl Language {
    pub fn named(name: &str) -> Option<&'static Language> {
        LANGUAGES.iter().copied().find(|language| language.name == name)
    }

    pub fn claims(&self, path: &Path) -> bool {
        has_extension(path, self.extensions)
    }

    /// The first language that has a path's extension.
    pub fn claiming(path: &Path) -> Option<&'static Language> {
        LANGUAGES.iter().copied().find(|language| language.claims(path))
    }

    /// The name of the unsupported language that a path's extension belongs to.
    pub fn unsupported(path: &Path) -> Option<&'static str> {
        UNSUPPORTED.iter().find(|(_, extensions)| has_extension(path, extensions)).map(|(name, _)| *name)
    }

    /// The language of a file, by its extension and, among dialects, by its text.
    pub fn of(file: &SourceFile) -> Result<&'static Language, Unknown> {
        match Self::claiming(&file.path) {
            Some(language) if language.name == decaf::CPTR.name => {
                decaf::dialect_of(&file.text).ok_or(Unknown::Unsupported(decaf::MIT))
            }
            Some(language) => Ok(language),
            None => Err(Self::unsupported(&file.path).map_or(Unknown::Extension, Unknown::Unsupported)),
        }
    }

    /// Whether [`Self::of`] chooses it only on the evidence of the text, so that users should be told.
    pub fn is_guessed(&self) -> bool {
        self.name == decaf::STANFORD.name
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
                let names: Vec<&str> = LANGUAGES.iter().map(|language| language.name).collect();
                write!(
                    formatter,
                    "cannot tell the language from the extension; choose one with --lang ({})",
                    names.join(", ")
                )
            }
        }
    }
}
