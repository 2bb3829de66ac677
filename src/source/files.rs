//! How a language reaches the files that a program imports, without doing any I/O itself.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{SourceFile, normalise};

pub trait Files: Send + Sync {
    /// Fails with the reason, in words that can follow the file's name.
    fn read(&self, path: &Path) -> Result<Arc<SourceFile>, String>;

    fn is_file(&self, path: &Path) -> bool;

    /// Whether there is anything at all at a path, readable or not.
    fn exists(&self, path: &Path) -> bool;

    /// The entries of a folder, sorted.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// The same for every path to one file.
    fn identity(&self, path: &Path) -> PathBuf;
}

/// Texts held in memory (a test case, an editor's buffers), in front of other files or of none.
#[derive(Clone, Default)]
pub struct Overlay {
    texts: BTreeMap<PathBuf, Arc<SourceFile>>,
    behind: Option<Arc<dyn Files>>,
}

impl Overlay {
    pub fn over(behind: Arc<dyn Files>) -> Self {
        Self { texts: BTreeMap::new(), behind: Some(behind) }
    }

    pub fn insert(&mut self, file: Arc<SourceFile>) {
        self.texts.insert(normalise(&file.path), file);
    }

    pub fn remove(&mut self, path: &Path) {
        self.texts.remove(&normalise(path));
    }
}

impl Files for Overlay {
    fn read(&self, path: &Path) -> Result<Arc<SourceFile>, String> {
        match (self.texts.get(&normalise(path)), &self.behind) {
            (Some(file), _) => Ok(file.clone()),
            (None, Some(behind)) => behind.read(path),
            (None, None) => Err("there is no such file".into()),
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        self.texts.contains_key(&normalise(path)) || self.behind.as_ref().is_some_and(|behind| behind.is_file(path))
    }

    fn exists(&self, path: &Path) -> bool {
        self.texts.contains_key(&normalise(path)) || self.behind.as_ref().is_some_and(|behind| behind.exists(path))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let folder = normalise(folder);
        let mut paths = self.behind.as_ref().map_or_else(Vec::new, |behind| behind.list(&folder));
        paths.extend(self.texts.keys().filter(|path| path.parent() == Some(&folder)).cloned());
        paths.sort();
        paths.dedup();
        paths
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.behind.as_ref().map_or_else(|| normalise(path), |behind| behind.identity(path))
    }
}
