//! Finds the source files among the paths that a user named.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::disk;
use crate::languages::{LANGUAGES, Language};
use crate::source::normalise;

#[derive(Clone, Debug)]
pub struct Input {
    pub path: PathBuf,
    /// It was named itself, and not found in a folder.
    pub is_named: bool,
}

#[derive(Default)]
pub struct Inputs {
    /// In order of path, each once.
    pub files: Vec<Input>,
    /// How many files of each unsupported language the folders hold.
    pub unsupported: BTreeMap<&'static str, usize>,
    /// What could not be listed.
    pub failures: Vec<String>,
}

impl Inputs {
    /// In folders, `only` picks the files of one language.
    pub fn find(paths: &[PathBuf], only: Option<&Language>) -> Self {
        let mut inputs = Self::default();
        for path in paths {
            if path == Path::new("-") {
                inputs.files.push(Input { path: disk::STANDARD_INPUT.into(), is_named: true });
            } else if path.is_dir() {
                inputs.walk(path, only);
            } else {
                inputs.files.push(Input { path: path.clone(), is_named: true });
            }
        }
        inputs
            .files
            .sort_by_cached_key(|input| (normalise(&input.path), !input.is_named, input.path.as_os_str().len()));
        inputs.files.dedup_by_key(|input| normalise(&input.path));
        inputs.failures.sort();
        inputs
    }

    fn walk(&mut self, folder: &Path, only: Option<&Language>) {
        // Dependencies are usually ignored, so the rules of the folders above them do not apply when they are named.
        let is_dependency = folder.components().any(|component| component.as_os_str() == "node_modules");
        let mut walk = WalkBuilder::new(folder);
        walk.hidden(false).require_git(false).git_global(false).ignore(false).parents(!is_dependency);
        walk.filter_entry(|entry| {
            let name = entry.file_name().as_encoded_bytes();
            !(entry.file_type().is_some_and(|kind| kind.is_dir())
                && (name == b"node_modules" || name.starts_with(b".")))
        });
        for entry in walk.build() {
            match entry {
                Err(error) => self.failures.push(error.to_string()),
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {}
                Ok(entry) => {
                    let path = entry.path().strip_prefix("./").unwrap_or(entry.path());
                    if only.map_or_else(
                        || LANGUAGES.iter().any(|language| language.claims(path)),
                        |language| language.claims(path),
                    ) {
                        self.files.push(Input { path: path.to_path_buf(), is_named: false });
                    } else if let Some(name) = Language::unsupported(path).filter(|_| only.is_none()) {
                        *self.unsupported.entry(name).or_default() += 1;
                    }
                }
            }
        }
    }
}
