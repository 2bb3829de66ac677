//! The packages of a monorepo, as `workspaces` in `package.json` or `pnpm-workspace.yaml` lists them.
//!
//! Once they are installed, links in `node_modules` lead to them. This finds them in a fresh checkout.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::file_system::{Adapter, outer, project_folders};
use super::manifest::Unreadable;
use crate::language::Workspace;
use crate::language::workspace::Memo;
use crate::source::{EntryKind, normalise};

/// The folder of each package by its name. A name that two packages have leads to neither.
type Folders = FxHashMap<String, Option<PathBuf>>;

/// By the folder that lists them.
#[derive(Default)]
pub struct Members(Memo<OsString, Arc<Folders>>);

impl Members {
    /// The folder of a package, in the nearest project around `folder` that has one of this name.
    pub fn find(&self, name: &str, folder: &Path, files: &Adapter, workspace: &Workspace) -> Option<PathBuf> {
        project_folders(folder).find_map(|root| {
            self.0.get(root.into(), || Arc::new(listed_in(root, files, workspace))).get(name).cloned()
        })?
    }
}

fn listed_in(root: &Path, files: &Adapter, workspace: &Workspace) -> Folders {
    let patterns = patterns_in(root, files, workspace);
    let exclusions = patterns.iter().filter_map(|pattern| pattern.strip_prefix('!'));
    let exclusions: Vec<_> =
        exclusions.filter_map(|pattern| matcher(pattern.trim_start_matches("./").trim_end_matches('/'))).collect();
    let inclusions = patterns.iter().filter(|pattern| !pattern.starts_with('!'));
    let mut folders = Folders::default();
    for folder in inclusions.flat_map(|pattern| expand(root, pattern, files)).collect::<BTreeSet<_>>() {
        let below = folder.strip_prefix(root).unwrap_or(&folder);
        // Package managers match the manifest's path, so `!**/test/**` leaves out `test` itself.
        if exclusions
            .iter()
            .any(|exclusion| exclusion.is_match(below) || exclusion.is_match(below.join("package.json")))
        {
            continue;
        }
        if let Some(name) = files.manifest_in(&folder).and_then(|manifest| manifest.name.clone()) {
            folders.entry(name).and_modify(|taken| *taken = None).or_insert(Some(folder));
        }
    }
    folders
}

#[derive(Deserialize)]
struct PnpmWorkspace {
    packages: Option<Vec<String>>,
}

fn patterns_in(root: &Path, files: &Adapter, workspace: &Workspace) -> Vec<String> {
    let mut patterns = files.manifest_in(root).map(|manifest| manifest.workspaces.clone()).unwrap_or_default();
    let path = root.join("pnpm-workspace.yaml");
    let Some(file) = files.text(&path) else { return patterns };
    let parsed = file.and_then(|file| {
        serde_saphyr::from_str::<Option<PnpmWorkspace>>(&file.text).map_err(|error| Unreadable::Yaml(error.into()))
    });
    match parsed {
        Ok(settings) => patterns.extend(settings.and_then(|settings| settings.packages).unwrap_or_default()),
        Err(problem) => workspace.doubt(format!("the packages in {} were not read: {problem}", outer(&path).display())),
    }
    patterns
}

fn matcher(pattern: &str) -> Option<GlobMatcher> {
    Some(GlobBuilder::new(pattern).literal_separator(true).build().ok()?.compile_matcher())
}

/// The paths that fit a pattern. It goes a step at a time, so as to list only the folders that the pattern reaches.
fn expand(root: &Path, pattern: &str, files: &Adapter) -> BTreeSet<PathBuf> {
    let mut reached = BTreeSet::from([root.to_path_buf()]);
    for step in pattern.split('/') {
        reached = if step == "**" {
            with_descendants(reached, files)
        } else if step.contains(['*', '?', '[', '{']) {
            let Some(matcher) = matcher(step) else { return BTreeSet::new() };
            let entries = reached.iter().flat_map(|folder| entries(folder, files));
            entries.filter(|path| path.file_name().is_some_and(|name| matcher.is_match(name))).collect()
        } else {
            reached.iter().map(|folder| normalise(&folder.join(step))).collect()
        };
    }
    reached
}

/// Links are not followed, since they may loop.
fn with_descendants(mut folders: BTreeSet<PathBuf>, files: &Adapter) -> BTreeSet<PathBuf> {
    let mut pending: Vec<PathBuf> = folders.iter().cloned().collect();
    while let Some(folder) = pending.pop() {
        for path in entries(&folder, files) {
            if files.entry_kind(&path) == Some(EntryKind::Folder) && folders.insert(path.clone()) {
                pending.push(path);
            }
        }
    }
    folders
}

/// What a wildcard may stand for.
fn entries(folder: &Path, files: &Adapter) -> Vec<PathBuf> {
    let is_skipped = |name: &OsStr| name == "node_modules" || name.as_encoded_bytes().starts_with(b".");
    files.names_in(folder).iter().filter(|name| !is_skipped(name)).map(|name| folder.join(name)).collect()
}
