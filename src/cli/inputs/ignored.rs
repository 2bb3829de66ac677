//! The ignore files that apply in a folder: those that git would read, and none from above its repository.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::cli::disk::Disk;
use crate::source::Files;

/// The outermost file first. All paths here are real ones.
#[derive(Clone, Default)]
pub struct Ignored(Vec<Rc<Gitignore>>);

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
            if ignored.covers(inner, true) || inner.ends_with("node_modules") {
                ignored = Self::default();
            }
        }
        ignored
    }

    /// What applies to the entries of `folder`. `has` says whether one of them has a name.
    pub fn inside(&self, folder: &Path, has: impl Fn(&str) -> bool) -> Self {
        let mut ignored = self.clone();
        if has(".git") {
            ignored.0.clear();
            ignored.read(folder, folder.join(".git/info/exclude"));
        }
        if has(".gitignore") {
            ignored.read(folder, folder.join(".gitignore"));
        }
        ignored
    }

    /// As in git, a file that cannot be read, or a line that is no pattern, ignores nothing.
    fn read(&mut self, folder: &Path, path: PathBuf) {
        let Ok(file) = Disk.read(&path) else { return };
        let mut builder = GitignoreBuilder::new(folder);
        for line in file.text.lines() {
            let _ = builder.add_line(None, line);
        }
        self.0.extend(builder.build().map(Rc::new));
    }

    pub fn covers(&self, path: &Path, is_folder: bool) -> bool {
        for file in self.0.iter().rev() {
            match file.matched(path, is_folder) {
                Match::None => {}
                Match::Ignore(_) => return true,
                Match::Whitelist(_) => return false,
            }
        }
        false
    }
}
