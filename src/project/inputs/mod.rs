//! Finds the source files among the paths that a user named.

mod ignored;
mod patterns;
mod tracked;
mod unread;

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use ignored::Ignored;
pub use patterns::Patterns;
pub use unread::{Reason, Unread};

use super::disk;
use super::location::PROJECT_FILE;
use crate::analysis::counted;
use crate::language::Language;
use crate::source::normalise;

#[derive(Clone, Debug)]
pub struct Input {
    pub path: PathBuf,
    /// It was named itself, and not found in a folder.
    pub is_named: bool,
}

/// What to leave out, beside what is never read.
#[derive(Clone, Default)]
pub struct Selection {
    pub exclusions: Patterns,
    /// A folder below a named one is refused if it has a `resolve.toml`, since that one is not in force.
    pub stops_at_projects: bool,
}

#[derive(Default)]
pub struct Inputs {
    /// In order of path, each once.
    pub files: Vec<Input>,
    /// What the folders hold that looks like source, and is not among the files.
    pub unread: Vec<Unread>,
    /// Whether a folder or a source file was passed over on purpose.
    pub has_ignored: bool,
    /// The paths that were named, and are excluded all the same.
    pub named_in_vain: Vec<PathBuf>,
    /// Whether anything in a folder was excluded.
    has_excluded: bool,
}

impl Inputs {
    /// In folders, `only` picks the files of one language.
    pub fn find(paths: &[PathBuf], only: Option<&Language>) -> Self {
        Self::select(paths, only, &Selection::default())
    }

    pub fn select(paths: &[PathBuf], only: Option<&Language>, selection: &Selection) -> Self {
        let mut inputs = Self::default();
        for path in paths {
            if path == Path::new("-") {
                inputs.files.push(Input { path: disk::STANDARD_INPUT.into(), is_named: true });
            } else if selection.exclusions.covers(path) {
                inputs.named_in_vain.push(path.clone());
            } else if path.is_dir() {
                inputs.walk(path, only, selection);
            } else {
                inputs.files.push(Input { path: path.clone(), is_named: true });
            }
        }
        inputs
            .files
            .sort_by_cached_key(|input| (normalise(&input.path), !input.is_named, input.path.as_os_str().len()));
        inputs.files.dedup_by_key(|input| normalise(&input.path));
        let is_read =
            |path: &Path| inputs.files.binary_search_by_key(&normalise(path), |input| normalise(&input.path)).is_ok();
        inputs.unread.retain(|unread| !is_read(&unread.path));
        inputs.unread.sort_by_cached_key(|unread| normalise(&unread.path));
        inputs.unread.dedup_by_key(|unread| normalise(&unread.path));
        inputs
    }

    /// What a user may not expect of their exclusions.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        match &self.named_in_vain[..] {
            [] => {}
            [path] => notes.push(format!("note: {} is excluded, so it was not read", path.display())),
            [path, others @ ..] => {
                let others = counted(others.len(), "other path");
                notes.push(format!("note: {} and {others} are excluded, so they were not read", path.display()));
            }
        }
        if self.has_excluded && self.files.is_empty() {
            notes.push("note: what `exclude` lists was passed over".into());
        }
        notes
    }

    fn walk(&mut self, top: &Path, only: Option<&Language>, selection: &Selection) {
        let real_top = fs::canonicalize(top).unwrap_or_else(|_| top.to_path_buf());
        // Each folder is listed by the path that the user gave, and matched with ignore files by its real one.
        let mut pending = vec![(top.to_path_buf(), real_top.clone(), Ignored::above(&real_top))];
        let (mut walked, mut links) = (HashSet::new(), Vec::new());
        while let Some((folder, real_folder, outer)) = pending.pop() {
            let entries = match fs::read_dir(&folder).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
                Ok(entries) => entries,
                Err(error) => {
                    self.unread.push(Unread { path: folder, reason: Reason::Failed(disk::reason(&error)) });
                    continue;
                }
            };
            let names: Vec<_> = entries.iter().map(fs::DirEntry::file_name).collect();
            if selection.stops_at_projects
                && real_folder != real_top
                && names.iter().any(|name| name == PROJECT_FILE)
                && folder.join(PROJECT_FILE).is_file()
            {
                let advice = "check it on its own and exclude it here, or give --no-config";
                let reason = Reason::Failed(format!("it has a {PROJECT_FILE} of its own; {advice}"));
                self.unread.push(Unread { path: folder, reason });
                continue;
            }
            let ignored = outer.inside(&real_folder, |wanted| names.iter().any(|name| name == wanted));
            for (entry, name) in entries.iter().zip(names) {
                let (path, real_path) = (folder.join(&name), real_folder.join(&name));
                let path = path.strip_prefix("./").map_or(path.clone(), Path::to_path_buf);
                let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
                let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
                // A link that leads nowhere may have been to a folder, unless it is named like a file.
                let is_link_to_folder = is_link && (path.is_dir() || (!path.exists() && path.extension().is_none()));
                if selection.exclusions.covers_entry(&path, &real_path, is_folder || is_link_to_folder) {
                    self.has_excluded = true;
                } else if !is_folder && !is_link_to_folder {
                    self.consider(path, only, || ignored.covers(&real_path, false));
                } else if is_never_entered(&name) || ignored.covers(&real_path, true) {
                    self.has_ignored = true;
                } else if is_folder {
                    pending.push((path, real_path, ignored.clone()));
                } else {
                    links.push(path);
                }
            }
            walked.insert(real_folder);
        }
        links.retain(|link| !fs::canonicalize(link).is_ok_and(|target| walked.contains(&target)));
        self.unread.extend(links.into_iter().map(|path| Unread { path, reason: Reason::Link }));
    }

    fn consider(&mut self, path: PathBuf, only: Option<&Language>, is_ignored: impl FnOnce() -> bool) {
        // macOS keeps a file's attributes in one of the same name after `._`, on other disks and in archives.
        if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._")) {
            return;
        }
        let is_source = only.map_or(Language::claiming(&path).is_some(), |language| language.claims(&path));
        let unread = if is_source { None } else { Reason::for_name(&path) };
        if !is_source && unread.is_none() {
            return;
        }
        if is_ignored() {
            self.has_ignored = true;
        } else if let Some(reason) = unread {
            self.unread.push(Unread { path, reason });
        } else {
            self.files.push(Input { path, is_named: false });
        }
    }
}

fn is_never_entered(folder: &OsStr) -> bool {
    folder == "node_modules" || folder.as_encoded_bytes().starts_with(b".")
}
