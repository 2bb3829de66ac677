//! From paths to analysed programs. The command line, the server and the library's interface all come through here.
//!
//! [`Pipeline`] takes one file to its analysis. [`Project`] finds the programs among many [`inputs`], and runs them
//! through it in parallel.

pub mod disk;
mod driver;
pub mod inputs;
pub mod parallel;
mod profile;
pub mod roots;
pub mod rulebook;

use std::sync::Arc;

pub use driver::Project;
pub use rulebook::Rulebook;

use crate::analysis::{Analysis, Goals};
use crate::facts::Facts;
use crate::language::{Language, Settings, Unknown, Workspace};
use crate::source::SourceFile;

/// How a user wants programs analysed.
#[derive(Clone)]
pub struct Config {
    /// The language of every file, whatever its extension.
    pub chosen: Option<&'static Language>,
    pub settings: Settings,
    pub lints: Vec<String>,
    /// The names of rule files and variants.
    pub rules: Vec<String>,
    pub only_rules: Option<String>,
    pub without: Vec<String>,
    pub budget: u64,
    pub uses_ascent: bool,
    pub jobs: usize,
    pub profiles: bool,
}

impl Config {
    pub fn edits_rules(&self) -> bool {
        !self.rules.is_empty() || !self.without.is_empty() || self.only_rules.is_some()
    }

    pub fn language_of(&self, file: &SourceFile) -> Result<&'static Language, Unknown> {
        self.chosen.map_or_else(|| Language::of(file), Ok)
    }
}

/// A program that has been analysed.
#[derive(Clone)]
pub struct Program {
    /// The name of its rule set.
    pub language: &'static str,
    pub analysis: Analysis,
}

impl Program {
    pub fn has_imports(&self) -> bool {
        self.analysis.rules.language.is_some_and(|language| language.service.spans_files())
    }
}

/// All that decides what a program's text comes to.
pub struct Pipeline {
    pub rulebook: Rulebook,
    pub lints: Arc<[String]>,
}

impl Pipeline {
    /// Fails with the reason if the program is past a limit.
    pub fn analyse(
        &self,
        language: &'static Language,
        file: &Arc<SourceFile>,
        workspace: &Workspace,
        goals: &Goals,
    ) -> Result<Program, String> {
        self.derive(language.name(), Arc::new(language.read(file, workspace)?), goals)
    }

    /// The second half of [`Self::analyse`], for facts that have been read already.
    pub fn derive(&self, language: &'static str, facts: Arc<Facts>, goals: &Goals) -> Result<Program, String> {
        Ok(Program { language, analysis: Analysis::new(facts, self.rulebook.rules_for(language), &self.lints, goals)? })
    }
}
