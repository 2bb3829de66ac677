//! Source files on disk and on standard input.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::source::{EntryKind, Files, MAX_FILE_BYTES, SourceFile, normalise};

/// The name that places give to standard input.
pub const STANDARD_INPUT: &str = "<stdin>";

pub struct Disk;

/// An I/O error in words that can follow a file's name.
pub fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    let text = text.split(" (os error").next().unwrap_or_default();
    text.chars().take(1).flat_map(char::to_lowercase).chain(text.chars().skip(1)).collect()
}

fn read_from(reader: impl Read, path: &Path, expected: u64) -> Result<Arc<SourceFile>, String> {
    if expected > MAX_FILE_BYTES {
        return Err(SourceFile::too_large());
    }
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| reason(&error))?;
    SourceFile::decode(path, &bytes).map(Arc::new)
}

pub fn read_standard_input() -> Result<Arc<SourceFile>, String> {
    read_from(io::stdin(), Path::new(STANDARD_INPUT), 0).map_err(|reason| format!("{STANDARD_INPUT}: {reason}"))
}

/// Reads a file that the user named, which may be a pipe, as `<(command)` is.
pub fn read_named(path: &Path) -> Result<Arc<SourceFile>, String> {
    let file = fs::File::open(path).map_err(|error| reason(&error))?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    read_from(file, path, size)
}

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<Arc<SourceFile>, String> {
        // Opening a named pipe would wait for a writer.
        let is_substitution =
            path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd") || path == Path::new("/dev/stdin");
        if !fs::metadata(path).map_err(|error| reason(&error))?.is_file() && !is_substitution {
            return Err("this is not a regular file".into());
        }
        read_named(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn exists(&self, path: &Path) -> bool {
        path.symlink_metadata().is_ok()
    }

    fn entry_kind(&self, path: &Path) -> Option<EntryKind> {
        match path.symlink_metadata() {
            Ok(metadata) if metadata.is_file() => Some(EntryKind::File),
            Ok(metadata) if metadata.is_dir() => Some(EntryKind::Folder),
            Ok(metadata) if metadata.is_symlink() => Some(EntryKind::Link),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => None,
            _ => Some(EntryKind::Other),
        }
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = entries.map(|entry| folder.join(entry.file_name())).collect();
        paths.sort();
        paths
    }

    fn identity(&self, path: &Path) -> PathBuf {
        let Ok(whole) = std::path::absolute(path) else { return path.to_path_buf() };
        // A file that an editor has yet to save may still be in a folder that is behind a link.
        for above in whole.ancestors() {
            if let (Ok(real), Ok(rest)) = (fs::canonicalize(above), whole.strip_prefix(above)) {
                return normalise(&real.join(rest));
            }
        }
        normalise(&whole)
    }
}

/// Remembers which files are read, so that no output takes the place of one.
pub struct Watched {
    files: Arc<dyn Files>,
    read: Mutex<Vec<PathBuf>>,
}

impl Watched {
    pub fn over(files: Arc<dyn Files>) -> Self {
        Self { files, read: Mutex::default() }
    }

    /// Records a file that was read in some other way.
    pub fn note(&self, path: &Path) {
        // Standard input may have been redirected from a file, and this path then leads to that.
        let path = if path == Path::new(STANDARD_INPUT) { Path::new("/dev/stdin") } else { path };
        self.read.lock().unwrap_or_else(PoisonError::into_inner).push(path.to_path_buf());
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Files for Watched {
    fn read(&self, path: &Path) -> Result<Arc<SourceFile>, String> {
        self.note(path);
        self.files.read(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.files.is_file(path)
    }

    fn exists(&self, path: &Path) -> bool {
        self.files.exists(path)
    }

    fn entry_kind(&self, path: &Path) -> Option<EntryKind> {
        self.files.entry_kind(path)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.files.list(folder)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.files.identity(path)
    }
}
