//! What git would ignore in a folder: by the ignore files of its own repository, and never a file that it tracks.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::tracked::Tracked;

/// All paths here are real ones.
#[derive(Clone, Default)]
pub struct Ignored {
    /// The outermost first.
    files: Vec<Rc<Gitignore>>,
    tracked: Option<Rc<Tracked>>,
    /// The folder is itself ignored, and was entered only for the files in it that are tracked.
    is_inside_ignored: bool,
}

impl Ignored {
    /// What the folders above `folder` say, up to the root of its repository. Outside one they say nothing.
    pub fn above(folder: &Path) -> Self {
        let mut ignored = Self::default();
        let Some(depth) = folder.ancestors().position(|outer| outer.join(".git").exists()) else { return ignored };
        let path: Vec<&Path> = folder.ancestors().take(depth + 1).collect();
        for pair in path.windows(2).rev() {
            let (inner, outer) = (pair[0], pair[1]);
            ignored = ignored.inside(outer, |name| outer.join(name).exists());
            // A user who names an ignored folder, such as a dependency, means to have it read.
            if ignored.matches(inner, true) || inner.ends_with("node_modules") {
                ignored.files.clear();
            }
        }
        ignored
    }

    /// What applies to the entries of `folder`. `has` says whether one of them has a name.
    pub fn inside(&self, folder: &Path, has: impl Fn(&str) -> bool) -> Self {
        let mut ignored = self.clone();
        ignored.is_inside_ignored = self.matches(folder, true);
        if has(".git") {
            ignored = Self { tracked: Some(Rc::new(Tracked::in_repository(folder))), ..Self::default() };
            ignored.read(folder, folder.join(".git/info/exclude"));
        }
        if has(".gitignore") {
            ignored.read(folder, folder.join(".gitignore"));
        }
        ignored
    }

    /// As in git, only a regular file counts, it is taken as bytes, and a line that is no pattern ignores nothing.
    fn read(&mut self, folder: &Path, path: PathBuf) {
        if !fs::symlink_metadata(&path).is_ok_and(|metadata| metadata.is_file()) {
            return;
        }
        let bytes = fs::read(path).unwrap_or_default();
        let mut builder = GitignoreBuilder::new(folder);
        builder.allow_unclosed_class(false);
        for line in encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0.lines() {
            // The library would take braces for alternatives, which git does not have.
            let literal = line.replace("\\{", "{").replace("\\}", "}").replace('{', "\\{").replace('}', "\\}");
            let _ = builder.add_line(None, &literal);
        }
        self.files.extend(builder.build().map(Rc::new));
    }

    pub fn covers(&self, path: &Path, is_folder: bool) -> bool {
        self.matches(path, is_folder) && !self.tracked.as_ref().is_some_and(|tracked| tracked.has(path))
    }

    fn matches(&self, path: &Path, is_folder: bool) -> bool {
        if self.is_inside_ignored {
            return true;
        }
        for file in self.files.iter().rev() {
            match file.matched(path, is_folder) {
                Match::None => {}
                Match::Ignore(_) => return true,
                Match::Whitelist(_) => return false,
            }
        }
        false
    }
}
