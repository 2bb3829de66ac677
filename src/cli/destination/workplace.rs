//! A hidden folder beside the output, in which it is made. It goes however the run ends.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

const PREFIX: &str = ".resolve-draft-";
const RANDOM_LETTERS: usize = 12;

/// The exit status of a shell's command that was interrupted.
const INTERRUPTED: i32 = 130;

/// The workplace that an interrupt must remove. Whoever holds this lock cannot be interrupted.
static CURRENT: Mutex<Option<PathBuf>> = Mutex::new(None);

pub struct Workplace {
    folder: PathBuf,
    /// The folder is locked while its run lives, so one that is not was left by a run that was killed.
    _lock: Option<File>,
}

fn current() -> MutexGuard<'static, Option<PathBuf>> {
    CURRENT.lock().unwrap_or_else(PoisonError::into_inner)
}

fn catch_interrupts() {
    // SAFETY: to ignore a signal installs no code.
    #[cfg(unix)]
    let ignore_hangups = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    #[cfg(unix)]
    let is_under_nohup = ignore_hangups() == libc::SIG_IGN;
    // Without a handler, an interrupt leaves the folder for the next run to remove.
    let _ = ctrlc::set_handler(on_interrupt);
    #[cfg(unix)]
    if is_under_nohup {
        ignore_hangups();
    }
}

fn on_interrupt() {
    // The lock is never given back, so no other thread can go on to put a half-removed draft in place.
    let held = current();
    if let Some(folder) = &*held {
        // Under another name, no writer can add to it while it is being emptied.
        let gone = folder.with_added_extension("gone");
        let _ = fs::remove_dir_all(if fs::rename(folder, &gone).is_ok() { &gone } else { folder });
    }
    std::process::exit(INTERRUPTED);
}

impl Workplace {
    pub fn is_one(name: &OsStr) -> bool {
        let rest = name.as_encoded_bytes().strip_prefix(PREFIX.as_bytes());
        rest.is_some_and(|rest| rest.len() == RANDOM_LETTERS)
    }

    pub fn create(parent: &Path) -> io::Result<Self> {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(catch_interrupts);
        remove_abandoned(parent);
        let mut held = current();
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).tempdir_in(parent)?.keep();
        let lock = locked(&folder);
        *held = Some(folder.clone());
        Ok(Self { folder, _lock: lock })
    }

    pub fn draft(&self) -> PathBuf {
        self.folder.join("new")
    }

    /// An interrupt waits for as long as the result is held.
    pub fn hold(&self) -> impl Sized {
        current()
    }

    /// Puts the draft, which is a folder, in the place of `target`.
    pub fn swap_in(&self, target: &Path) -> io::Result<()> {
        if !target.exists() {
            return fs::rename(self.draft(), target);
        }
        // This is one step, so that not even a run that is killed leaves neither. Some file systems cannot do it.
        #[cfg(any(target_os = "linux", target_vendor = "apple"))]
        {
            use rustix::fs::{CWD, RenameFlags, renameat_with};
            if renameat_with(CWD, self.draft(), CWD, target, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
        }
        let old = self.folder.join("old");
        fs::rename(target, &old)?;
        fs::rename(self.draft(), target).inspect_err(|_| _ = fs::rename(&old, target))
    }
}

impl Drop for Workplace {
    fn drop(&mut self) {
        let mut held = current();
        // A draft that took on the permissions of a write-protected folder could not be emptied.
        if let Ok(own) = self.folder.metadata() {
            let _ = fs::set_permissions(self.draft(), own.permissions());
        }
        let _ = fs::remove_dir_all(&self.folder);
        *held = None;
    }
}

fn remove_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let folder = entry.path();
        // A folder with an `old` in it may hold the only copy of an earlier dump.
        if Workplace::is_one(&entry.file_name())
            && folder.is_dir()
            && !folder.join("old").exists()
            && is_abandoned(&folder)
        {
            let _ = fs::remove_dir_all(folder);
        }
    }
}

/// `None` if another run has the lock, or if folders cannot be locked here. Then no run takes any for abandoned.
fn locked(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.try_lock().is_ok())
}

/// An empty one may be so new that its run has yet to lock it.
fn is_abandoned(folder: &Path) -> bool {
    let is_old = || {
        folder
            .metadata()
            .and_then(|metadata| metadata.modified())
            .is_ok_and(|made| made.elapsed().is_ok_and(|age| age.as_secs() > 60))
    };
    (fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) || is_old()) && locked(folder).is_some()
}
