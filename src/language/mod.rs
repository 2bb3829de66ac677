//! Languages. Each is a folder with a [`manifest`], a grammar and rule files, whether it is compiled in or loaded.
//!
//! A language turns text into syntax facts, and its rules do the rest. What is not about names is left to the few
//! [`services`] that a manifest may pick, and only they know any one language.

mod embedded;
mod generate;
mod listing;
mod load;
mod manifest;
mod modules;
mod native;
mod registry;
mod services;
mod workspace;

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use embedded::{
    CORE, Embedded, WithUsers, analyses, built_in_rule_lines, core_file_declaring, core_files, core_rules, variants,
    written_out,
};
pub use listing::{BadRules, RuleFiles, Shelf, with_includes};
pub use load::LoadError;
pub use manifest::Manifest;
pub use modules::{Located, Target, Way};
pub use native::cache_folder;
pub use registry::Unknown;
pub use services::Service;
pub use workspace::{Settings, SourceType, Workspace};

use crate::datalog::program::Vocabulary;
use crate::facts::Facts;
use crate::source::SourceFile;
use crate::syntax::Grammar;

pub struct Language {
    pub manifest: Manifest,
    home: Home,
    pub service: &'static dyn Service,
    pub parser: tree_sitter::Language,
    /// A tree-sitter query. It may be empty.
    pub highlights: Cow<'static, str>,
    grammar: OnceLock<Arc<Grammar>>,
}

enum Home {
    /// Its folder among the embedded files. Its rules are compiled in, so their files are listed only to edit them.
    BuiltIn(&'static Path),
    Loaded(RuleFiles),
}

impl std::fmt::Debug for Language {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

impl Language {
    /// Its name for `--lang`.
    pub fn name(&self) -> &str {
        &self.manifest.name
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.home, Home::BuiltIn(_))
    }

    pub fn rules(&self) -> RuleFiles {
        match &self.home {
            Home::BuiltIn(folder) => embedded::rules_in(folder, &self.manifest.listing()),
            Home::Loaded(rules) => rules.clone(),
        }
    }

    pub fn grammar(&self) -> &Arc<Grammar> {
        self.grammar.get_or_init(|| Arc::new(Grammar::new(self.parser.clone(), self.manifest.parser.clone())))
    }

    pub fn vocabulary(&self) -> Vocabulary {
        Vocabulary { kinds: self.grammar().visible_kinds(), fields: self.grammar().field_names.clone() }
    }

    pub fn claims(&self, path: &Path) -> bool {
        registry::has_extension(path, &self.manifest.extensions)
    }

    /// The facts of the program that starts from a file. It fails with the reason if that is past a limit.
    pub fn read(&'static self, file: &Arc<SourceFile>, workspace: &Workspace) -> Result<Facts, String> {
        let mut facts = self.service.read(self, file, workspace)?;
        facts.has_spare_core = workspace.settings.has_spare_core;
        facts.is_one_of_many = workspace.settings.has_many_inputs;
        Ok(facts)
    }
}
