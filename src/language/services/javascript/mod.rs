//! JavaScript, with JSX. A file is parsed and told of its [`setting`], and then given the facts of the exports that its
//! imports lead to ([`link`]).

mod link;
mod paths;
mod renaming;
mod setting;
mod summary;

use std::path::Path;
use std::sync::Arc;

use super::Service;
use crate::facts::{Decl, Facts, Kind};
use crate::language::{Language, Settings, Workspace};
use crate::source::{SourceFile, Span};

pub struct JavaScript;

impl Service for JavaScript {
    fn read(
        &self,
        language: &'static Language,
        root: &Arc<SourceFile>,
        workspace: &Workspace,
    ) -> Result<Facts, String> {
        link::read_and_link(language, root, workspace)
    }

    fn may_link(&self, text: &str) -> bool {
        text.contains("import") || text.contains("export")
    }

    fn check_settings(&self, settings: &Settings) -> Result<(), String> {
        setting::check_environments(&settings.environments)
    }

    fn carry_over(&self, from: &Workspace, to: &Workspace, edited: &Path) {
        link::keep_summaries(from, to, edited);
    }

    fn respell(&self, also_names: Kind, old: &str, new: &str) -> (String, usize) {
        renaming::respell(also_names, old, new)
    }

    fn keep_interface(&self, facts: &Facts, exported: &[Decl], renamed: &[Decl], new: &str) -> Vec<(Span, String)> {
        renaming::keep_exports(facts, exported, renamed, new)
    }
}
