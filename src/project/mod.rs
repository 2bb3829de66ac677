//! From paths to analysed programs. The command line, the server and the library's interface all come through here.
//!
//! [`Project`] finds the programs among many [`inputs`], has the project's rules [`link`] them, and analyses each in
//! parallel. [`Pipeline`] does the same for a few files that are in hand.

pub mod cache;
pub mod disk;
mod driver;
pub mod inputs;
pub mod link;
pub mod location;
pub mod parallel;
mod profile;
pub mod roots;
pub mod rulebook;

use std::path::PathBuf;
use std::sync::Arc;

use cache::Cache;
pub use driver::{Ahead, Packing, Project};
use link::{Roster, Source};
pub use rulebook::Rulebook;

use crate::analysis::{Analysis, Files, Goals, Link};
use crate::language::{Language, Settings, Unknown, Workspace};
use crate::source::SourceFile;

const BUG: &str = "resolve failed on this file; this is a bug";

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
    pub entries: inputs::Patterns,
    pub uses_cache: bool,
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
    pub entries: inputs::Patterns,
    /// For one who analyses the same files again and again.
    pub cache: Option<Arc<Cache>>,
}

impl Pipeline {
    /// Links some files of one language as a project. Each is known to the link by its position.
    pub fn link(
        &self,
        language: &'static Language,
        paths: &[PathBuf],
        workspace: &Arc<Workspace>,
        goals: &Goals,
    ) -> Result<Arc<Link>, String> {
        let source = |path: &PathBuf| Source::File { path: path.clone(), is_named: true, language: Some(language) };
        let inputs = paths.iter().map(|path| (path.to_string_lossy().into(), source(path))).collect();
        let roster = Arc::new(Roster::new(workspace.clone(), self.lints.clone(), 1, inputs));
        roster.choose_entries(&self.entries);
        if let Some(cache) = &self.cache {
            roster.cache.get_or_init(|| cache.clone());
        }
        let rules = self.rulebook.rules_for(language.name());
        roster.link(&rules, &goals.linked(&rules))
    }
}
