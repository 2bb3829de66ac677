//! Finds the source files among the paths that a user named.

mod ignored;
mod unread;

use std::fs;
use std::path::{Path, PathBuf};

use ignored::Ignored;
pub use unread::{Reason, Unread};

use super::disk;
use crate::languages::Language;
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
    /// What the folders hold that looks like source, and is not among the files.
    pub unread: Vec<Unread>,
    /// Whether a folder or a source file was passed over on purpose.
    pub has_ignored: bool,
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
        let is_read =
            |path: &Path| inputs.files.binary_search_by_key(&normalise(path), |input| normalise(&input.path)).is_ok();
        inputs.unread.retain(|unread| !is_read(&unread.path));
        inputs.unread.sort_by_cached_key(|unread| normalise(&unread.path));
        inputs.unread.dedup_by_key(|unread| normalise(&unread.path));
        inputs
    }

    fn walk(&mut self, top: &Path, only: Option<&Language>) {
        let real_top = fs::canonicalize(top).unwrap_or_else(|_| top.to_path_buf());
        // Each folder is listed by the path that the user gave, and matched with ignore files by its real one.
        let mut pending = vec![(top.to_path_buf(), real_top.clone(), Ignored::above(&real_top))];
        while let Some((folder, real_folder, outer)) = pending.pop() {
            let entries = match fs::read_dir(&folder).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
                Ok(entries) => entries,
                Err(error) => {
                    self.unread.push(Unread { path: folder, reason: Reason::Failed(disk::reason(&error)) });
                    continue;
                }
            };
            let names: Vec<_> = entries.iter().map(fs::DirEntry::file_name).collect();
            let ignored = outer.inside(&real_folder, |wanted| names.iter().any(|name| name == wanted));
            for (entry, name) in entries.iter().zip(names) {
                let (path, real_path) = (folder.join(&name), real_folder.join(&name));
                let path = path.strip_prefix("./").map_or(path.clone(), Path::to_path_buf);
                let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) || (is_link && path.is_dir()) {
                    if name == "node_modules"
                        || name.as_encoded_bytes().starts_with(b".")
                        || ignored.covers(&real_path, true)
                    {
                        self.has_ignored = true;
                    } else if !is_link {
                        pending.push((path, real_path, ignored.clone()));
                    } else if !fs::canonicalize(&path).is_ok_and(|target| target.starts_with(&real_top)) {
                        self.unread.push(Unread { path, reason: Reason::Link });
                    }
                    continue;
                }
                let is_source = only.map_or(Language::claiming(&path).is_some(), |language| language.claims(&path));
                let reason = if is_source { None } else { Reason::for_name(&path) };
                if !is_source && reason.is_none() {
                    continue;
                }
                match reason {
                    _ if ignored.covers(&real_path, false) => self.has_ignored = true,
                    None => self.files.push(Input { path, is_named: false }),
                    Some(reason) => self.unread.push(Unread { path, reason }),
                }
            }
        }
    }
}
