//! JavaScript, with JSX. A file is parsed and told of its [`setting`], and its imports are looked for along [`paths`].

mod paths;
mod renaming;
mod setting;

use std::path::Path;
use std::sync::Arc;

use super::Service;
use crate::facts::{Decl, Facts, Kind};
use crate::language::{Language, Located, Settings, Way, Workspace};
use crate::source::{SourceFile, Span};

pub struct JavaScript;

impl Service for JavaScript {
    fn read(
        &self,
        language: &'static Language,
        root: &Arc<SourceFile>,
        workspace: &Workspace,
    ) -> Result<Facts, String> {
        Ok(setting::read(language, root, workspace))
    }

    fn may_link(&self, text: &str) -> bool {
        ["import", "export", "require"].iter().any(|word| text.contains(word))
    }

    fn check_settings(&self, settings: &Settings) -> Result<(), String> {
        setting::check_environments(&settings.environments)?;
        setting::check_globals(&settings.globals)
    }

    fn circumstances(&self, path: &Path, workspace: &Workspace) -> Option<String> {
        let package = paths::package_of(path, workspace);
        Some(format!("{:?} {}", package.source_type, package.folder))
    }

    fn locate(
        &self,
        language: &Language,
        importer: &Path,
        specifier: &str,
        way: Way,
        workspace: &Workspace,
    ) -> Located {
        paths::locate(language, importer, specifier, way, workspace)
    }

    fn respell(&self, also_names: Kind, old: &str, new: &str) -> (String, usize) {
        renaming::respell(also_names, old, new)
    }

    fn keep_interface(&self, facts: &Facts, exported: &[Decl], renamed: &[Decl], new: &str) -> Vec<(Span, String)> {
        renaming::keep_exports(facts, exported, renamed, new)
    }
}
