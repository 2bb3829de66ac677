//! `--facts PATH`: programs from tables, which are one of our dumps or another front end's.

mod dumped;
mod foreign;
mod formats;
mod migration;
mod sheet;

use std::path::Path;

use sheet::Sheets;

use super::Outcome;
use super::rulebook::Rulebook;
use crate::facts::Facts;
use crate::languages::Language;
use crate::output::dump::tables::META;
use crate::rules::CORE;

pub enum Folder {
    Dumped(dumped::Dump),
    Foreign(Sheets, &'static str),
}

impl Folder {
    pub fn open(path: &Path, chosen: Option<&Language>) -> Outcome<Self> {
        let sheets = Sheets::list(path)?;
        Ok(match sheets.has(META) {
            true => Self::Dumped(dumped::Dump::open(sheets, chosen)?),
            false => Self::Foreign(sheets, chosen.map_or(CORE, |language| language.name)),
        })
    }

    /// The rule sets that its programs need.
    pub fn languages(&self) -> Vec<&'static str> {
        match self {
            Self::Dumped(dump) => dump.languages(),
            Self::Foreign(_, language) => vec![language],
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let (Self::Dumped(dumped::Dump { sheets, .. }) | Self::Foreign(sheets, _)) = self;
        sheets.files()
    }

    /// `notes` gains what the user should know about the facts.
    pub fn load(self, rulebook: &Rulebook, notes: &mut Vec<String>) -> Outcome<Vec<(&'static str, Facts)>> {
        Ok(match self {
            Self::Dumped(dump) => dump.load(rulebook, notes)?,
            Self::Foreign(sheets, language) => vec![(language, foreign::load(&sheets, &rulebook.rules_for(language))?)],
        })
    }
}
