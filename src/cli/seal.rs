//! Tells output that is as resolve wrote it from anything else.
//!
//! A page or a database carries a hash of itself near its start. A folder has a manifest, with a hash of each file.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

use crate::output::BLANK_SEAL;

const MANIFEST: &str = ".resolve-dump";

/// A seal stands within this many bytes of the start of its file.
const HEAD_BYTES: u64 = 64 << 10;
const DIGITS: usize = 32;

#[derive(Clone, Copy)]
pub enum State {
    Intact,
    Changed,
    Unsealed,
}

fn hash(mut input: impl Read) -> io::Result<String> {
    let (mut hasher, mut buffer) = (Xxh3::new(), vec![0; 1 << 16]);
    loop {
        match input.read(&mut buffer)? {
            0 => return Ok(format!("{:0DIGITS$x}", hasher.digest128())),
            length => hasher.update(&buffer[..length]),
        }
    }
}

/// The seal that a file has, and the one that it should have.
struct Reading {
    place: Range<usize>,
    written: Vec<u8>,
    due: String,
}

fn read(mut file: &File) -> io::Result<Option<Reading>> {
    let mut head = Vec::new();
    (&mut file).take(HEAD_BYTES).read_to_end(&mut head)?;
    let label = &BLANK_SEAL[..BLANK_SEAL.len() - DIGITS];
    let Some(start) = memchr::memmem::find(&head, label.as_bytes()) else { return Ok(None) };
    let place = start + label.len()..start + BLANK_SEAL.len();
    let Some(digits) = head.get_mut(place.clone()) else { return Ok(None) };
    let written = digits.to_vec();
    digits.fill(b'0');
    Ok(Some(Reading { place, written, due: hash(head.chain(file))? }))
}

/// Fills in the blank seal of a finished file.
pub fn apply(path: &Path) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).open(path)?;
    let reading = read(&file)?.ok_or_else(|| io::Error::other("the output has no place for its seal"))?;
    file.seek(SeekFrom::Start(reading.place.start as u64))?;
    file.write_all(reading.due.as_bytes())
}

pub fn state_of(path: &Path) -> io::Result<State> {
    Ok(match read(&File::open(path)?)? {
        None => State::Unsealed,
        Some(Reading { written, due, .. }) if written == due.as_bytes() => State::Intact,
        Some(_) => State::Changed,
    })
}

pub fn names_in(folder: &Path) -> io::Result<Vec<OsString>> {
    let mut names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

/// The files of a dump in a folder, each with its hash if it has one.
#[derive(Default)]
pub struct Manifest(BTreeMap<OsString, Option<String>>);

impl Manifest {
    pub fn write(folder: &Path) -> io::Result<()> {
        let mut text = String::new();
        for name in names_in(folder)? {
            text += &format!("{}\t{}\n", name.display(), hash(File::open(folder.join(&name))?)?);
        }
        fs::write(folder.join(MANIFEST), text)
    }

    /// It is empty if the folder has none.
    pub fn read(folder: &Path) -> Self {
        let (path, mut manifest) = (folder.join(MANIFEST), Self::default());
        let text = if path.is_file() { fs::read_to_string(path).unwrap_or_default() } else { String::new() };
        for line in text.lines() {
            let (name, hash) = line.split_once('\t').map_or((line, None), |(name, hash)| (name, Some(hash.into())));
            manifest.0.insert(name.into(), hash);
        }
        manifest
    }

    pub fn lists(&self, name: &OsStr) -> bool {
        self.0.contains_key(name) || (name == MANIFEST && !self.0.is_empty())
    }

    pub fn state_of(&self, folder: &Path, name: &OsStr) -> State {
        let path = folder.join(name);
        match self.0.get(name) {
            None if self.lists(name) => State::Intact,
            None | Some(None) => State::Unsealed,
            Some(Some(due)) => {
                let is_regular = fs::symlink_metadata(&path).is_ok_and(|metadata| metadata.is_file());
                let is_intact = is_regular && File::open(&path).and_then(hash).is_ok_and(|found| found == *due);
                if is_intact { State::Intact } else { State::Changed }
            }
        }
    }
}
