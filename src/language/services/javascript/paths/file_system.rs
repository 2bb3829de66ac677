//! The run's [`Files`], as oxc_resolver wants to see them.
//!
//! It needs absolute paths, but texts in memory may have relative ones and no disk behind them. Those are shown under a
//! made-up root. Every path in the modules beside this one is of that kind, until [`outer`] turns it back.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use oxc_resolver::{FileMetadata, FileSystem, ResolveError};

use super::manifest::{Manifest, Unreadable, check_depth};
use crate::language::workspace::{Memo, lock};
use crate::source::{EntryKind, Files, Overlay, SourceFile, normalise};

const VIRTUAL_FOLDER: &str = "/<memory>";

/// The made-up root is this many folders deep, which leaves room for texts whose paths start with `..`.
const VIRTUAL_DEPTH: usize = 8;

fn inner(path: PathBuf) -> PathBuf {
    if path.has_root() { path } else { normalise(&Path::new(&VIRTUAL_FOLDER.repeat(VIRTUAL_DEPTH)).join(path)) }
}

/// A path as the run's files know it.
pub fn outer(path: &Path) -> Cow<'_, Path> {
    if !path.as_os_str().as_encoded_bytes().starts_with(VIRTUAL_FOLDER.as_bytes()) {
        return path.into();
    }
    let below_root = || path.iter().skip(1);
    let depth = below_root().take(VIRTUAL_DEPTH).take_while(|name| *name == &VIRTUAL_FOLDER[1..]).count();
    std::iter::repeat_n("..".as_ref(), VIRTUAL_DEPTH - depth)
        .chain(below_root().skip(depth))
        .collect::<PathBuf>()
        .into()
}

#[derive(Clone)]
pub struct Adapter {
    files: Arc<dyn Files>,
    /// By folder.
    manifests: Arc<Memo<OsString, Option<Arc<Manifest>>>>,
    /// The resolver passes over a tsconfig that it cannot read, and does not say so.
    unread: Arc<Mutex<Vec<(PathBuf, Unreadable)>>>,
}

impl Adapter {
    pub fn over(files: Arc<dyn Files>) -> Self {
        Self { files, manifests: Arc::default(), unread: Arc::default() }
    }

    pub fn take_unread_tsconfigs(&self) -> Vec<(PathBuf, Unreadable)> {
        std::mem::take(&mut *lock(&self.unread))
    }

    /// Takes a folder as the user named it.
    pub fn real_folder(&self, named: &Path) -> PathBuf {
        inner(self.files.identity(if named.as_os_str().is_empty() { Path::new(".") } else { named }))
    }

    fn real(&self, path: &Path) -> PathBuf {
        inner(self.files.identity(&outer(path)))
    }

    pub fn entry_kind(&self, path: &Path) -> Option<EntryKind> {
        self.files.entry_kind(&outer(path))
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.files.is_file(&outer(path))
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(FileMetadata::is_dir)
    }

    pub fn names_in(&self, folder: &Path) -> Vec<OsString> {
        self.files.list(&outer(folder)).iter().filter_map(|path| path.file_name()).map(OsString::from).collect()
    }

    /// Gives nothing if there is no regular file.
    pub fn text(&self, path: &Path) -> Option<Result<Arc<SourceFile>, Unreadable>> {
        if !self.is_file(path) {
            return None;
        }
        Some(self.files.read(&outer(path)).map_err(Unreadable::File))
    }

    pub fn manifest_in(&self, folder: &Path) -> Option<Arc<Manifest>> {
        self.manifests.get(folder.into(), || {
            let parsed = self.text(&folder.join("package.json"))?.and_then(|file| Manifest::parse(&file.text));
            Some(Arc::new(parsed.unwrap_or_else(Manifest::unreadable)))
        })
    }

    /// The nearest first, each with its folder.
    pub fn manifests_above<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = (&'a Path, Arc<Manifest>)> {
        project_folders(folder).filter_map(|above| Some((above, self.manifest_in(above)?)))
    }
}

/// A folder and those above it. An installed package is no part of the project that installed it.
pub fn project_folders(folder: &Path) -> impl Iterator<Item = &Path> {
    folder.ancestors().take_while(|above| !above.ends_with("node_modules"))
}

impl FileSystem for Adapter {
    fn new() -> Self {
        Self::over(Arc::new(Overlay::default()))
    }

    /// The resolver reads nothing but manifests in this way.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let manifest = path.parent().and_then(|folder| self.manifest_in(folder)).ok_or(io::ErrorKind::NotFound)?;
        Ok(manifest.for_resolver.clone().into_bytes())
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        let file = self.text(path).ok_or(io::ErrorKind::NotFound)?;
        file.and_then(|file| check_depth(&file.text).map(|()| file.text.to_string())).map_err(|problem| {
            let error = io::Error::other(problem.to_string());
            lock(&self.unread).push((path.to_path_buf(), problem));
            error
        })
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        match self.symlink_metadata(path)? {
            metadata if metadata.is_symlink() => self.symlink_metadata(&self.canonicalize(path)?),
            metadata => Ok(metadata),
        }
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        let kind = self.entry_kind(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(FileMetadata::new(kind == EntryKind::File, kind == EntryKind::Folder, kind == EntryKind::Link))
    }

    /// Goes to the end of the chain, since the resolver would take a `..` in a link's text by its spelling alone.
    fn read_link(&self, path: &Path) -> Result<PathBuf, ResolveError> {
        Ok(self.canonicalize(path)?)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        let real = self.real(path);
        match self.entry_kind(&real) {
            Some(EntryKind::File | EntryKind::Folder) => Ok(real),
            // What is still a link is a loop, or dangles.
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}
