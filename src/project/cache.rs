//! What earlier runs worked out for each file, by a hash of everything that went into it.
//!
//! A key has the file's text, and not its date, so a result is never stale. Nothing about other files is kept: imports
//! are located and linked afresh in every run. The results of one command in one place are one pack, which is read
//! whole, trusted only if its checksum holds and nobody else could have written it, and replaced in one step. So
//! whatever goes wrong with it costs only time.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{Xxh3, xxh3_128, xxh3_128_with_seed};

/// The packs that were used longest ago are removed to keep within this.
const MAX_BYTES: u64 = 256 << 20;

/// What a pack counts for at least, which bounds their number.
const MIN_PACK_BYTES: u64 = 64 << 10;

/// A run that writes a pack has finished or died by then.
const DRAFT_LIFE: Duration = Duration::from_secs(600);

const PACK: &str = "pack";
const DRAFT: &str = "draft";

#[derive(Default)]
pub struct Cache {
    /// The pack's path, and a hash of this binary, which seeds its checksum. `None` for a cache that is only in memory.
    home: Option<(PathBuf, u64)>,
    /// Each entry is a key, a length and a result. A checksum follows.
    pack: Vec<u8>,
    /// Where each result is, and whether this run has used it.
    stored: FxHashMap<u128, (Range<usize>, AtomicBool)>,
    added: Mutex<FxHashMap<u128, Vec<u8>>>,
}

impl Cache {
    /// `occasion` tells this command and its inputs from others. `None` if there is nowhere to keep a cache.
    pub fn open(occasion: &str) -> Option<Self> {
        let name = format!("{:032x}.{PACK}", xxh3_128(occasion.as_bytes()));
        let (path, seed) = (crate::language::cache_folder().ok()?.join("checks").join(name), binary_identity().ok()?);
        let pack = read_private(&path).unwrap_or_default();
        let stored = index(&pack, seed).unwrap_or_default();
        Some(Self { home: Some((path, seed)), pack, stored, added: Mutex::default() })
    }

    pub fn get<Result: DeserializeOwned>(&self, key: u128) -> Option<Result> {
        if let Some((range, is_used)) = self.stored.get(&key) {
            is_used.store(true, Ordering::Relaxed);
            return postcard::from_bytes(&self.pack[range.clone()]).ok();
        }
        postcard::from_bytes(self.added.lock().unwrap_or_else(PoisonError::into_inner).get(&key)?).ok()
    }

    pub fn put(&self, key: u128, result: &impl Serialize) {
        if let Ok(bytes) = postcard::to_vec(result) {
            self.added.lock().unwrap_or_else(PoisonError::into_inner).insert(key, bytes);
        }
    }

    /// How many bytes of results this process has added.
    pub fn added_bytes(&self) -> usize {
        self.added.lock().unwrap_or_else(PoisonError::into_inner).values().map(Vec::len).sum()
    }

    /// Keeps what this run used or added, and nothing else. A failure costs the next run only time.
    pub fn save(&self) -> io::Result<()> {
        let Some((path, seed)) = &self.home else { return Ok(()) };
        let added = self.added.lock().unwrap_or_else(PoisonError::into_inner);
        if added.is_empty() {
            return open_plainly(path)?.set_modified(SystemTime::now());
        }
        let used = self.stored.iter().filter(|(_, (_, is_used))| is_used.load(Ordering::Relaxed));
        let used = used.map(|(key, (range, _))| (key, &self.pack[range.clone()]));
        let mut pack = Vec::with_capacity(self.pack.len() + 1024);
        for (key, result) in used.chain(added.iter().map(|(key, result)| (key, &result[..]))) {
            if (pack.len() + result.len()) as u64 + 64 <= MAX_BYTES {
                pack.extend(key.to_le_bytes().into_iter().chain((result.len() as u32).to_le_bytes()));
                pack.extend_from_slice(result);
            }
        }
        pack.extend(xxh3_128_with_seed(&pack, *seed).to_le_bytes());
        let folder = path.parent().unwrap_or(path);
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        // Only its owner can read a temporary file.
        let mut draft = tempfile::Builder::new().suffix(&format!(".{DRAFT}")).tempfile_in(folder)?;
        draft.write_all(&pack)?;
        draft.persist(path)?;
        evict(folder)
    }
}

fn index(pack: &[u8], seed: u64) -> Option<FxHashMap<u128, (Range<usize>, AtomicBool)>> {
    let (entries, checksum) = pack.split_last_chunk()?;
    if xxh3_128_with_seed(entries, seed) != u128::from_le_bytes(*checksum) {
        return None;
    }
    let (mut stored, mut rest) = (FxHashMap::default(), entries);
    while let Some((key, tail)) = rest.split_first_chunk() {
        let (length, tail) = tail.split_first_chunk()?;
        let (start, length) = (entries.len() - tail.len(), u32::from_le_bytes(*length) as usize);
        rest = tail.get(length..)?;
        stored.insert(u128::from_le_bytes(*key), (start..start + length, AtomicBool::new(false)));
    }
    Some(stored)
}

/// Hashing the binary would take longer than a small check. Nothing can replace it and keep its time of change.
fn binary_identity() -> io::Result<u64> {
    // On Linux this is the binary that is running, even if another has taken its place.
    let metadata = fs::metadata("/proc/self/exe").or_else(|_| fs::metadata(std::env::current_exe()?))?;
    let mut hasher = Xxh3::new();
    hasher.update(format!("{:?}", (env!("CARGO_PKG_VERSION"), metadata.len(), metadata.modified()?)).as_bytes());
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        hasher.update(format!("{:?}", (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())).as_bytes());
    }
    Ok(hasher.digest())
}

/// It neither follows a link nor waits for a pipe's writer.
fn open_plainly(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK | libc::O_NOFOLLOW);
    options.read(true).open(path)
}

/// A pack that someone else could have written might hide an error.
fn read_private(path: &Path) -> Option<Vec<u8>> {
    let mut file = open_plainly(path).ok()?;
    let metadata = file.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() <= MAX_BYTES)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        // SAFETY: the call has no arguments, and cannot fail.
        if metadata.uid() != unsafe { libc::geteuid() } || metadata.mode() & 0o022 != 0 {
            return None;
        }
    }
    let mut pack = Vec::with_capacity(metadata.len() as usize + 1);
    file.read_to_end(&mut pack).ok().map(|_| pack)
}

fn evict(folder: &Path) -> io::Result<()> {
    let mut packs = Vec::new();
    for entry in fs::read_dir(folder)?.flatten() {
        let (path, Ok(metadata)) = (entry.path(), entry.metadata()) else { continue };
        let age = metadata.modified()?.elapsed().unwrap_or_default();
        if path.extension().is_some_and(|extension| extension == PACK) {
            packs.push((age, metadata.len().max(MIN_PACK_BYTES), path));
        } else if path.extension().is_some_and(|extension| extension == DRAFT) && age > DRAFT_LIFE {
            // Another run may have removed it first, and so with the packs.
            let _ = fs::remove_file(path);
        }
    }
    packs.sort();
    let mut total = 0;
    for (_, size, path) in packs {
        total += size;
        if total > MAX_BYTES {
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}
