//! The files that a user picks, to be left out or as entries, by patterns in the syntax of `.gitignore`.

use std::fmt;
use std::path::{Path, PathBuf};

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::project::location::{absolute, path_from, real};

#[derive(Clone, Default)]
pub struct Patterns {
    /// Each list, with the real path of the folder that its patterns start from. A later one overrules an earlier.
    lists: Vec<(PathBuf, Gitignore)>,
}

#[derive(Debug)]
pub struct BadPattern {
    pub pattern: String,
    reason: String,
}

impl fmt::Display for BadPattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "`{}` is not a pattern: {}", self.pattern, self.reason)
    }
}

impl BadPattern {
    fn new(pattern: &str, error: ignore::Error) -> Self {
        let reason = match error {
            ignore::Error::Glob { err, .. } => err,
            other => other.to_string(),
        };
        Self { pattern: pattern.into(), reason }
    }
}

impl Patterns {
    pub fn add(&mut self, folder: &Path, patterns: &[String]) -> Result<(), BadPattern> {
        let Some(last) = patterns.last() else { return Ok(()) };
        let start = real(folder);
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for pattern in patterns {
            // A shell completes a path to `./name` or to an absolute one, which in a `.gitignore` would match nothing.
            let (sign, rest) = pattern.split_at(usize::from(pattern.starts_with('!')));
            let below = Path::new(rest).strip_prefix(&start).ok().and_then(Path::to_str);
            let line =
                rest.strip_prefix("./").or(below).map_or_else(|| pattern.clone(), |rest| format!("{sign}/{rest}"));
            builder.add_line(None, &line).map_err(|error| BadPattern::new(pattern, error))?;
        }
        self.lists.push((start, builder.build().map_err(|error| BadPattern::new(last, error))?));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.lists.is_empty()
    }

    /// Whether a path is picked itself, or lies in a folder that is.
    pub fn covers(&self, path: &Path) -> bool {
        if self.lists.is_empty() {
            return false;
        }
        let is_folder = path.is_dir();
        [absolute(path), real(path)].iter().any(|path| {
            self.decide(path, is_folder) || path.ancestors().skip(1).any(|folder| self.decide(folder, true))
        })
    }

    /// The same, for an entry of a folder that is not picked. Behind a link, either of its paths may be meant.
    pub(super) fn covers_entry(&self, path: &Path, real_path: &Path, is_folder: bool) -> bool {
        if self.lists.is_empty() {
            return false;
        }
        let path = absolute(path);
        self.decide(real_path, is_folder) || (path != real_path && self.decide(&path, is_folder))
    }

    fn decide(&self, path: &Path, is_folder: bool) -> bool {
        // No pattern is about the folder that it starts from, or one above that.
        for (folder, patterns) in self.lists.iter().rev().filter(|(folder, _)| !folder.starts_with(path)) {
            match patterns.matched(path_from(folder, path), is_folder) {
                Match::None => {}
                Match::Ignore(_) => return true,
                Match::Whitelist(_) => return false,
            }
        }
        false
    }
}
