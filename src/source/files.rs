//! How a language reaches the files that a program imports, without doing any I/O itself.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::{SourceFile, normalise};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    Link,
    /// A named pipe or a device, or whatever is in a folder that may not be searched.
    Other,
}

pub trait Files: Send + Sync {
    /// Fails with the reason, in words that can follow the file's name.
    fn read(&self, path: &Path) -> Result<Arc<SourceFile>, String>;

    fn is_file(&self, path: &Path) -> bool;

    /// Whether there is anything at all at a path, readable or not.
    fn exists(&self, path: &Path) -> bool;

    /// What is at a path, if anything may be. A symbolic link at the end of the path is not followed.
    fn entry_kind(&self, path: &Path) -> Option<EntryKind>;

    /// The entries of a folder, sorted.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// The same for every path to one file.
    fn identity(&self, path: &Path) -> PathBuf;
}

/// Texts held in memory (a test case, an editor's buffers), in front of other files or of none.
#[derive(Clone, Default)]
pub struct Overlay {
    texts: BTreeMap<PathBuf, Arc<SourceFile>>,
    /// The keys of `texts` by their identities, since an import reaches a file by its real path.
    names: BTreeMap<PathBuf, PathBuf>,
    behind: Option<Arc<dyn Files>>,
}

impl Overlay {
    pub fn over(behind: Arc<dyn Files>) -> Self {
        Self { behind: Some(behind), ..Self::default() }
    }

    pub fn insert(&mut self, file: Arc<SourceFile>) {
        self.names.insert(self.identity(&file.path), normalise(&file.path));
        self.texts.insert(normalise(&file.path), file);
    }

    pub fn remove(&mut self, path: &Path) {
        let path = normalise(path);
        self.texts.remove(&path);
        self.names.retain(|_, name| *name != path);
    }

    fn text(&self, path: &Path) -> Option<&Arc<SourceFile>> {
        let path = normalise(path);
        self.texts.get(&path).or_else(|| self.texts.get(self.names.get(&path)?))
    }

    fn has_text_under(&self, folder: &Path) -> bool {
        let folder = normalise(folder);
        // Paths sort by their components, so what is in a folder comes straight after it.
        self.names.range(folder.clone()..).next().is_some_and(|(path, _)| path.starts_with(&folder))
    }
}

impl Files for Overlay {
    fn read(&self, path: &Path) -> Result<Arc<SourceFile>, String> {
        match (self.text(path), &self.behind) {
            (Some(file), _) => Ok(file.clone()),
            (None, Some(behind)) => behind.read(path),
            (None, None) => Err("there is no such file".into()),
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        self.text(path).is_some() || self.behind.as_ref().is_some_and(|behind| behind.is_file(path))
    }

    fn exists(&self, path: &Path) -> bool {
        self.text(path).is_some() || self.behind.as_ref().is_some_and(|behind| behind.exists(path))
    }

    fn entry_kind(&self, path: &Path) -> Option<EntryKind> {
        match self.behind.as_ref().and_then(|behind| behind.entry_kind(path)) {
            // A text that was opened through a link stands in for the file at its other end.
            Some(EntryKind::Link) => Some(EntryKind::Link),
            _ if self.text(path).is_some() => Some(EntryKind::File),
            None if self.has_text_under(path) => Some(EntryKind::Folder),
            kind => kind,
        }
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let folder = normalise(folder);
        let mut paths = self.behind.as_ref().map_or_else(Vec::new, |behind| behind.list(&folder));
        let below = self.texts.keys().filter_map(|path| path.strip_prefix(&folder).ok()?.components().next());
        paths.extend(below.filter(|first| matches!(first, Component::Normal(_))).map(|name| folder.join(name)));
        paths.sort();
        paths.dedup();
        paths
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.behind.as_ref().map_or_else(|| normalise(path), |behind| behind.identity(path))
    }
}
