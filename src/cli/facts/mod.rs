//! `--facts PATH`: programs from tables, which are one of our dumps or another front end's.

mod dumped;
mod foreign;
mod formats;
mod migration;
mod sheet;

use std::path::{Path, PathBuf};

use sheet::Sheets;

use crate::facts::Facts;
use crate::language::Language;
use crate::output::dump::tables::{META, SITES};
use crate::project::rulebook::Rulebook;
use crate::rules::CORE;

pub enum Tables {
    Dumped(dumped::Dump),
    Foreign(Sheets, &'static str),
}

/// The programs, each with its language, and what the user should know about them.
#[derive(Default)]
pub struct Loaded {
    pub programs: Vec<(&'static str, Facts)>,
    /// The files that those import, and that were no inputs.
    pub outside: Vec<(&'static str, Facts)>,
    pub notes: Vec<String>,
    /// The dump was made although some of its input could not be read.
    pub is_partial: bool,
    /// The dump has no table for some of the facts.
    pub lacks_facts: bool,
}

impl Tables {
    pub fn open(path: &Path, chosen: Option<&'static Language>) -> Result<Self, String> {
        let sheets = Sheets::list(path)?;
        if sheets.has(META) {
            return Ok(Self::Dumped(dumped::Dump::open(sheets, chosen)?));
        }
        if SITES.iter().all(|(table, _)| sheets.has(table)) {
            return Err(format!("{}: this dump has lost the table `{META}`", path.display()));
        }
        Ok(Self::Foreign(sheets, chosen.map_or(CORE, |language| language.name())))
    }

    /// The rule sets that its programs need.
    pub fn languages(&self) -> Vec<&'static str> {
        match self {
            Self::Dumped(dump) => dump.languages(),
            Self::Foreign(_, language) => vec![language],
        }
    }

    pub fn files(&self) -> Vec<PathBuf> {
        let (Self::Dumped(dumped::Dump { sheets, .. }) | Self::Foreign(sheets, _)) = self;
        sheets.files().map(Path::to_path_buf).collect()
    }

    pub fn load(self, rulebook: &Rulebook) -> Result<Loaded, String> {
        match self {
            Self::Dumped(dump) => dump.load(rulebook),
            Self::Foreign(sheets, language) => {
                let facts = foreign::load(&sheets, &rulebook.rules_for(language))?;
                Ok(Loaded { programs: vec![(language, facts)], ..Loaded::default() })
            }
        }
    }
}
