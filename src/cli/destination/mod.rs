//! Where every command's output goes. It appears whole or not at all. It never takes the place of an input,
//! and unless it is forced, it replaces only what resolve wrote and nobody has changed since.
//!
//! A [`seal`] is how that is known, and the output is made in a [`workplace`] until it is whole.

mod workplace;

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use workplace::Workplace;

use super::Stop;
use super::seal::{self, Manifest, State};
use crate::project::disk;

/// SQLite keeps a database's latest changes in these, and would apply them to any file that took its name.
const DATABASE_COMPANIONS: [&str; 3] = ["-wal", "-shm", "-journal"];

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Database,
    Folder,
    Page,
}

/// An output that lacks some of its input is worth less than whatever is there.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    Partial,
}

pub struct Destination {
    /// As the user gave it.
    path: PathBuf,
    /// Past any symbolic links.
    target: PathBuf,
    shape: Shape,
    is_forced: bool,
    workplace: Workplace,
}

enum Refusal {
    Failed(io::Error),
    WrongShape(Shape),
    Foreign(PathBuf),
    Protected(PathBuf),
    Changed(PathBuf),
    Companion(PathBuf),
    Input(PathBuf),
    Partial,
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::Failed(error)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        let reason = match self {
            Self::Failed(error) => return formatter.write_str(&disk::reason(error)),
            Self::WrongShape(Shape::Folder) => return formatter.write_str("it is not a folder"),
            Self::WrongShape(_) => return formatter.write_str("it is not a regular file"),
            Self::Input(path) => {
                return write!(formatter, "{} is an input of this command; choose another output", name(path));
            }
            Self::Foreign(path) => format!("nothing shows that resolve wrote {}", name(path)),
            Self::Protected(path) => format!("{} is write-protected", name(path)),
            Self::Changed(path) => format!("{} has been changed since resolve wrote it", name(path)),
            Self::Companion(path) => format!("{} may hold changes to it, or another program has it open", name(path)),
            Self::Partial => "some input could not be read, so what is there is left as it was".to_string(),
        };
        write!(formatter, "{reason}; --force writes there anyway")
    }
}

impl Destination {
    /// Refuses now what it can, so that no work is wasted. `inputs` are the files read so far.
    pub fn prepare(path: &Path, shape: Shape, is_forced: bool, inputs: &[PathBuf]) -> Result<Self, Stop> {
        let prepare = || {
            let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            refuse_inputs(&doomed_files(&target, shape, is_forced)?, inputs)?;
            let workplace = match target.parent().map(Workplace::create) {
                Some(Ok(beside)) if !target.is_dir() || can_be_swapped(&target) => beside,
                Some(Err(error)) if !target.is_dir() => return Err(error.into()),
                beside => {
                    drop(beside);
                    Workplace::create(&target)?
                }
            };
            if shape == Shape::Folder {
                fs::create_dir(workplace.draft())?;
            }
            Ok(Self { path: path.to_path_buf(), target, shape, is_forced, workplace })
        };
        prepare().map_err(|refusal| refuse(path, &refusal))
    }

    /// Where to write. A file must have a blank seal in it.
    pub fn draft(&self) -> PathBuf {
        self.workplace.draft()
    }

    pub fn failure(&self, error: io::Error) -> Stop {
        refuse(&self.path, &error.into())
    }

    /// Puts the draft in place. `inputs` are all the files that were read.
    pub fn commit(self, inputs: &[PathBuf], extent: Extent) -> Result<(), Stop> {
        self.put_in_place(inputs, extent).map_err(|refusal| refuse(&self.path, &refusal))
    }

    fn put_in_place(&self, inputs: &[PathBuf], extent: Extent) -> Result<(), Refusal> {
        let (draft, target) = (self.draft(), &self.target);
        let mut moves = vec![(draft.clone(), target.clone())];
        if self.shape == Shape::Folder {
            Manifest::write(&draft)?;
            // The manifest comes first, so that a reader can tell if the rest never came.
            moves = seal::names_in(&draft)?.iter().map(|name| (draft.join(name), target.join(name))).collect();
        } else {
            seal::apply(&draft)?;
        }
        // Two runs that write to one folder take turns, where it can be locked.
        let _turn = (self.shape == Shape::Folder).then(|| fs::File::open(target).inspect(|folder| _ = folder.lock()));
        // A long run gives the user time to change what is there, so it is looked at again.
        let doomed = doomed_files(target, self.shape, self.is_forced)?;
        if extent == Extent::Partial && !self.is_forced && !doomed.is_empty() {
            return Err(Refusal::Partial);
        }
        let overwritten = moves.iter().map(|(_, place)| place.clone()).filter(|place| place.exists());
        refuse_inputs(&Vec::from_iter(overwritten.chain(doomed.clone())), inputs)?;
        for (new, place) in &moves {
            if place.is_dir() {
                return Err(io::Error::other(format!("{} is a folder", place.display())).into());
            }
            let is_new_table = self.shape == Shape::Folder && !place.exists();
            inherit_access(if is_new_table { doomed.last().unwrap_or(place) } else { place }, new)?;
        }
        let _uninterrupted = self.workplace.hold();
        let holds_only_doomed = seal::names_in(target).map_or(true, |names| names.len() == doomed.len());
        if self.shape == Shape::Folder && holds_only_doomed && !draft.starts_with(target) {
            inherit_access(target, &draft)?;
            return Ok(self.workplace.swap_in(target)?);
        }
        // Tables left from an earlier dump would be read as part of this one.
        for old in doomed.iter().filter(|old| moves.iter().all(|(_, place)| place != *old)) {
            fs::remove_file(old)?;
        }
        for (new, place) in moves {
            fs::rename(new, place)?;
        }
        Ok(())
    }
}

/// The files at the target that go when the output comes, whether or not it has one of the same name.
fn doomed_files(target: &Path, shape: Shape, is_forced: bool) -> Result<Vec<PathBuf>, Refusal> {
    let (mut doomed, mut objections) = (Vec::new(), Vec::new());
    match fs::symlink_metadata(target) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error.into()),
        Ok(metadata) if shape == Shape::Folder && metadata.is_dir() => {
            let manifest = Manifest::read(target);
            for name in seal::names_in(target)?.iter().filter(|name| !Workplace::is_one(name)) {
                let path = target.join(name);
                // To know a table's state means hashing it, and a forced run would not heed the answer.
                if !is_forced {
                    objections.extend(objection(&path, manifest.state_of(target, name)));
                }
                if manifest.lists(name) && !path.is_dir() {
                    doomed.push(path);
                }
            }
        }
        // An empty file is what `mktemp` leaves, and there is nothing in it to lose.
        Ok(metadata) if shape != Shape::Folder && metadata.is_file() => {
            if metadata.len() > 0 {
                objections.extend(objection(target, seal::state_of(target)?));
                doomed.push(target.to_path_buf());
            }
        }
        Ok(_) => return Err(Refusal::WrongShape(shape)),
    }
    for path in doomed.iter().map(PathBuf::as_path).chain([target]) {
        if fs::metadata(path).is_ok_and(|metadata| metadata.permissions().readonly()) {
            objections.push(Refusal::Protected(path.to_path_buf()));
        }
    }
    let companions = if shape == Shape::Database { &DATABASE_COMPANIONS[..] } else { &[] };
    for suffix in companions {
        let mut companion = target.as_os_str().to_owned();
        companion.push(suffix);
        if fs::symlink_metadata(&companion).is_ok() {
            objections.push(Refusal::Companion(companion.clone().into()));
            doomed.push(companion.into());
        }
    }
    match objections.into_iter().next() {
        Some(objection) if !is_forced => Err(objection),
        _ => Ok(doomed),
    }
}

fn objection(path: &Path, state: State) -> Option<Refusal> {
    match state {
        State::Intact => None,
        State::Changed => Some(Refusal::Changed(path.to_path_buf())),
        State::Unsealed => Some(Refusal::Foreign(path.to_path_buf())),
    }
}

/// Whether another folder can take this one's place. If not, files are moved into it one by one.
fn can_be_swapped(folder: &Path) -> bool {
    #[cfg(unix)]
    {
        let device =
            |path: &Path| fs::metadata(path).map(|metadata| std::os::unix::fs::MetadataExt::dev(&metadata)).ok();
        if device(folder) != folder.parent().and_then(device) {
            return false;
        }
    }
    !std::env::current_dir().is_ok_and(|here| here == folder)
}

fn refuse(path: &Path, refusal: &Refusal) -> Stop {
    format!("cannot write {}: {refusal}", path.display()).into()
}

fn refuse_inputs(doomed: &[PathBuf], inputs: &[PathBuf]) -> Result<(), Refusal> {
    if doomed.is_empty() {
        return Ok(());
    }
    let mut real_inputs = inputs.iter().filter_map(|input| fs::canonicalize(input).ok());
    real_inputs.find(|input| doomed.contains(input)).map_or(Ok(()), |input| Err(Refusal::Input(input)))
}

/// Output that the user has made private stays private.
fn inherit_access(old: &Path, new: &Path) -> io::Result<()> {
    let Ok(metadata) = fs::metadata(old) else { return Ok(()) };
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, chown};
        // Only a privileged user may give a file away, and only a member may give it to a group.
        let _ = chown(new, None, Some(metadata.gid())).and_then(|()| chown(new, Some(metadata.uid()), None));
    }
    fs::set_permissions(new, metadata.permissions())
}
