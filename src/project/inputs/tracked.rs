//! The paths in a git repository's index. Git itself is not run, since a repository's settings can make it run anything.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// An entry starts with its times, owner, mode and size, a SHA-1 hash, and two bytes of flags.
const ENTRY_HEAD: usize = 62;
const HAS_MORE_FLAGS: u8 = 0x40;

pub struct Tracked {
    root: PathBuf,
    /// Read only when something matches an ignore file.
    paths: OnceCell<BTreeSet<PathBuf>>,
}

impl Tracked {
    pub fn in_repository(root: &Path) -> Self {
        Self { root: root.to_path_buf(), paths: OnceCell::new() }
    }

    /// Whether a file is tracked, or a folder has one that is.
    pub fn has(&self, path: &Path) -> bool {
        let paths = self.paths.get_or_init(|| self.index().and_then(|index| paths_in(&index)).unwrap_or_default());
        let Ok(inside) = path.strip_prefix(&self.root) else { return false };
        paths.range(inside.to_path_buf()..).next().is_some_and(|next| next.starts_with(inside))
    }

    fn index(&self) -> Option<Vec<u8>> {
        let mut folder = self.root.join(".git");
        // In a submodule or a second work tree, `.git` is a file that says where the folder is.
        if folder.is_file() {
            folder = self.root.join(fs::read_to_string(folder).ok()?.strip_prefix("gitdir:")?.trim());
        }
        let index = folder.join("index");
        if index.is_file() { fs::read(index).ok() } else { None }
    }
}

/// Reads versions 2 to 4 of the format (gitformat-index). `None` if the bytes are anything else.
fn paths_in(index: &[u8]) -> Option<BTreeSet<PathBuf>> {
    let (version, rest) = index.strip_prefix(b"DIRC")?.split_first_chunk()?;
    let (count, mut rest) = rest.split_first_chunk()?;
    let is_compressed = u32::from_be_bytes(*version) == 4;
    let (mut paths, mut path) = (BTreeSet::new(), Vec::new());
    for _ in 0..u32::from_be_bytes(*count) {
        let head = if rest.get(ENTRY_HEAD - 2)? & HAS_MORE_FLAGS == 0 { ENTRY_HEAD } else { ENTRY_HEAD + 2 };
        rest = rest.get(head..)?;
        let dropped = if is_compressed { take_number(&mut rest)? } else { path.len() };
        path.truncate(path.len().checked_sub(dropped)?);
        let length = memchr::memchr(0, rest)?;
        path.extend(&rest[..length]);
        // Uncompressed entries are padded with zeros to a multiple of eight bytes.
        rest = rest.get(if is_compressed { length + 1 } else { (head + length + 8) / 8 * 8 - head }..)?;
        paths.insert(PathBuf::from(&*String::from_utf8_lossy(&path)));
    }
    Some(paths)
}

/// How much of the last path the next one does not share, in git's encoding of seven bits to a byte.
fn take_number(rest: &mut &[u8]) -> Option<usize> {
    let mut number: usize = 0;
    loop {
        let byte = *rest.split_off_first()?;
        number = number.checked_add(usize::from(byte & 0x7f))?;
        if byte & 0x80 == 0 {
            return Some(number);
        }
        number = number.checked_add(1)?.checked_mul(0x80)?;
    }
}
