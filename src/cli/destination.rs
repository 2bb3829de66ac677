//! Output that appears whole or not at all, and that replaces only what is ours.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::disk;
use crate::output::dump::SQLITE_APPLICATION_ID;

/// Lists the files of a dump in a folder, which is how an earlier dump is known to be ours.
const MARKER: &str = ".resolve-dump";

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Database,
    Folder,
    Page,
}

/// Work goes on in a hidden folder beside the target, so that it can be moved into place in one step.
pub struct Destination {
    target: PathBuf,
    shape: Shape,
    workplace: TempDir,
    /// The target is a folder with other things in it, or with nothing, so files are moved into it one by one.
    merges: bool,
}

fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
        .collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

fn is_ours(target: &Path, shape: Shape) -> io::Result<bool> {
    if shape == Shape::Folder {
        let listed = fs::read_to_string(target.join(MARKER)).unwrap_or_default();
        return Ok(!listed.is_empty()
            && names_in(target)?.iter().all(|name| name == MARKER || listed.lines().any(|line| line == name)));
    }
    let mut start = Vec::new();
    fs::File::open(target)?.take(72).read_to_end(&mut start)?;
    Ok(start.is_empty()
        || if shape == Shape::Page {
            start.to_ascii_lowercase().starts_with(b"<!doctype html")
        } else {
            start.get(68..72) == Some(&SQLITE_APPLICATION_ID)
        })
}

impl Destination {
    pub fn prepare(path: &Path, shape: Shape, is_forced: bool) -> Result<Self, String> {
        Self::try_prepare(path, shape, is_forced).map_err(|error| Self::failure(path, &error))
    }

    pub fn failure(path: &Path, error: &io::Error) -> String {
        format!("cannot write {}: {}", path.display(), disk::reason(error))
    }

    fn try_prepare(path: &Path, shape: Shape, is_forced: bool) -> io::Result<Self> {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let mut merges = false;
        if let Ok(metadata) = fs::metadata(&target) {
            if if shape == Shape::Folder { !metadata.is_dir() } else { !metadata.is_file() } {
                return Err(io::Error::other(if shape == Shape::Folder {
                    "it is not a folder"
                } else {
                    "it is not a regular file"
                }));
            }
            let is_ours = is_ours(&target, shape)?;
            merges = shape == Shape::Folder && (!is_ours || std::env::current_dir().is_ok_and(|here| here == target));
            let is_empty = merges && names_in(&target)?.is_empty();
            if !(is_ours || is_empty || is_forced) {
                return Err(io::Error::other(
                    "it holds something that resolve did not write; --force writes there anyway",
                ));
            }
        }
        let beside = if merges { &target } else { target.parent().unwrap_or(&target) };
        let workplace = tempfile::Builder::new()
            .prefix(".resolve-")
            .tempdir_in(beside)
            .map_err(|error| io::Error::from(error.kind()))?;
        let litter = workplace.path().to_path_buf();
        // Without the handler, an interrupt would only leave the hidden folder behind.
        let _ = ctrlc::set_handler(move || {
            let _ = fs::remove_dir_all(litter.join("new"))
                .or_else(|_| fs::remove_file(litter.join("new")))
                .and_then(|()| fs::remove_dir(&litter));
            std::process::exit(130);
        });
        let destination = Self { target, shape, workplace, merges };
        if shape == Shape::Folder {
            fs::create_dir(destination.path())?;
        }
        Ok(destination)
    }

    /// Where to write.
    pub fn path(&self) -> PathBuf {
        self.workplace.path().join("new")
    }

    pub fn commit(self) -> io::Result<()> {
        let (new, old) = (self.path(), self.workplace.path().join("old"));
        if self.shape != Shape::Folder {
            return fs::rename(new, &self.target);
        }
        fs::write(new.join(MARKER), names_in(&new)?.join("\n") + "\n")?;
        if self.merges {
            // Tables left from an earlier dump would be read as part of this one.
            let earlier = fs::read_to_string(self.target.join(MARKER)).unwrap_or_default();
            names_in(&self.target)?
                .iter()
                .filter(|name| earlier.lines().any(|line| line == *name))
                .try_for_each(|name| fs::remove_file(self.target.join(name)))?;
            return names_in(&new)?.iter().try_for_each(|name| fs::rename(new.join(name), self.target.join(name)));
        }
        if self.target.exists() {
            fs::rename(&self.target, &old)?;
        }
        fs::rename(new, &self.target).inspect_err(|_| _ = fs::rename(&old, &self.target))
    }
}
