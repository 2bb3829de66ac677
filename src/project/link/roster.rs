//! The files of a project: its inputs, and then whatever their imports have led to. Any of them can be read again.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::analysis::Analysis;
use crate::datalog::Value;
use crate::facts::{Directory, Facts, Kind};
use crate::language::{Language, Unknown, Workspace};
use crate::project::cache::Cache;
use crate::project::inputs::{Patterns, Reason};
use crate::project::profile::Phases;
use crate::rules::RuleSet;
use crate::source::{EntryKind, SourceFile, normalise};

/// How much text may have its analysis kept between one pass and the next. Any more is parsed again.
const KEPT_BYTES: usize = 4 << 20;

pub enum Source {
    /// With no language, that is for its extension and its text to say.
    File { path: PathBuf, is_named: bool, language: Option<&'static Language> },
    /// With the name of its rule set.
    Stored(&'static str, Arc<Facts>),
    /// It is known only by its name.
    None,
}

pub struct Entry {
    pub source: Source,
    /// The hash of its text when it was first read. A named input keeps its text too, since it may be a pipe.
    first_read: OnceLock<(u128, Option<Arc<SourceFile>>)>,
    kept: Mutex<Option<Analysis>>,
    /// What [`super::Early`] gave.
    report: Mutex<Option<Vec<u8>>>,
}

impl Entry {
    /// With its hash.
    fn text_in_hand(&self) -> Option<(Arc<SourceFile>, u128)> {
        let (hash, text) = self.first_read.get()?;
        let analysed = || Some(lock(&self.kept).as_ref()?.facts.files[0].source.clone());
        Some((text.clone().or_else(analysed)?, *hash))
    }

    fn check_unchanged(&self, text: Arc<SourceFile>, is_named: bool) -> Result<(Arc<SourceFile>, u128), Reason> {
        let hash = xxh3_128_with_seed(text.text.as_bytes(), text.mark_length().into());
        if self.first_read.get_or_init(|| (hash, is_named.then(|| text.clone()))).0 != hash {
            return Err(Reason::Failed("it changed while it was being read".into()));
        }
        Ok((text, hash))
    }
}

/// A file that is ready to be analysed.
pub enum Reading {
    Text(&'static Language, Arc<SourceFile>, u128),
    Stored(&'static str, Arc<Facts>),
}

impl Reading {
    pub fn language(&self) -> &'static str {
        match *self {
            Self::Text(language, ..) => language.name(),
            Self::Stored(language, _) => language,
        }
    }
}

pub struct Roster {
    pub workspace: Arc<Workspace>,
    pub directory: Arc<Directory>,
    pub lints: Arc<[String]>,
    pub jobs: usize,
    pub cache: OnceLock<Arc<Cache>>,
    /// The inputs are the first entries.
    pub input_count: usize,
    /// The inputs that the project is run from.
    pub(super) entry_files: OnceLock<Vec<Value>>,
    /// By their numbers in the directory.
    entries: boxcar::Vec<Entry>,
    numbers: Mutex<FxHashMap<Key, Value>>,
    /// By real path, the name that each input goes by.
    input_names: OnceLock<FxHashMap<PathBuf, Arc<str>>>,
    /// The same for the inputs that are symbolic links.
    link_names: OnceLock<FxHashMap<PathBuf, Arc<str>>>,
    room: AtomicUsize,
    /// What the files have cost while they shared their rows.
    pub phases: Mutex<Phases>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Roster {
    pub fn new(workspace: Arc<Workspace>, lints: Arc<[String]>, jobs: usize, inputs: Vec<(Arc<str>, Source)>) -> Self {
        let roster = Self {
            workspace,
            directory: Arc::default(),
            lints,
            jobs,
            cache: OnceLock::new(),
            input_count: inputs.len(),
            entry_files: OnceLock::new(),
            entries: boxcar::Vec::new(),
            numbers: Mutex::default(),
            input_names: OnceLock::new(),
            link_names: OnceLock::new(),
            room: AtomicUsize::new(KEPT_BYTES),
            phases: Mutex::default(),
        };
        for (path, source) in inputs {
            roster.add(&mut lock(&roster.numbers), Kind::FILE, path, source);
        }
        roster
    }

    fn add(&self, numbers: &mut FxHashMap<Key, Value>, sort: Kind, path: Arc<str>, source: Source) -> Value {
        let entry = Entry { source, first_read: OnceLock::new(), kept: Mutex::default(), report: Mutex::default() };
        let number = self.entries.push(entry) as Value;
        numbers.entry(key(sort, &path)).or_insert(number);
        self.directory.add_file(path)
    }

    /// The number of a module, which is entered if it is new.
    pub fn enter(&self, sort: Kind, path: &str, source: impl FnOnce() -> Source) -> Value {
        let mut numbers = lock(&self.numbers);
        let known = numbers.get(&key(sort, path)).copied();
        known.unwrap_or_else(|| self.add(&mut numbers, sort, path.into(), source()))
    }

    pub fn entry(&self, file: Value) -> &Entry {
        &self.entries[file as usize]
    }

    pub fn files(&self) -> std::ops::Range<Value> {
        0..self.entries.count() as Value
    }

    pub fn is_input(&self, file: Value) -> bool {
        (file as usize) < self.input_count
    }

    /// The sort of a module that is not on the disk. No rule quotes it, so it has no constant.
    pub(super) fn unknown_sort(&self) -> Kind {
        Kind(self.directory.values.intern("unknown"))
    }

    pub(super) fn named(&self, path: &str) -> Option<Value> {
        let find = |sort: Kind, path: &str| lock(&self.numbers).get(&key(sort, path)).copied();
        let by_real_path = || find(Kind::FILE, &self.input_name(&self.workspace.files.identity(Path::new(path)))?);
        [Kind::FILE, self.unknown_sort(), Kind::ABSENT]
            .into_iter()
            .find_map(|sort| find(sort, path))
            .or_else(by_real_path)
    }

    /// The name of the input that is at a real path, or else of one that is a link to it.
    pub(super) fn input_name(&self, real: &Path) -> Option<Arc<str>> {
        let files = &self.workspace.files;
        let inputs = || {
            (0..self.input_count as Value).filter_map(|file| match &self.entry(file).source {
                Source::File { path, .. } => Some((path, self.directory.path(file).clone())),
                _ => None,
            })
        };
        // Asking for each file's real path would cost more than a second check does.
        let in_real_folders = || {
            let (mut names, mut folders) = (FxHashMap::default(), FxHashMap::<&Path, PathBuf>::default());
            for (path, name) in inputs() {
                let folder = path.parent().unwrap_or(Path::new(""));
                let real = folders.entry(folder).or_insert_with(|| files.identity(&Path::new(".").join(folder)));
                names.entry(real.join(path.file_name().unwrap_or_default())).or_insert(name);
            }
            names
        };
        let links = || {
            let links = inputs().filter(|(path, _)| files.entry_kind(path) == Some(EntryKind::Link));
            links.map(|(path, name)| (files.identity(path), name)).collect()
        };
        let found = self.input_names.get_or_init(in_real_folders).get(real);
        found.or_else(|| self.link_names.get_or_init(links).get(real)).cloned()
    }

    /// Says which inputs the project is run from, and whether any is. If none is, all count as such, so that a part of a
    /// project is not taken to be unused.
    pub fn choose_entries(&self, patterns: &Patterns) -> bool {
        if patterns.is_empty() {
            return true;
        }
        let inputs = || 0..self.input_count as Value;
        let chosen = Vec::from_iter(inputs().filter(|&file| patterns.covers(Path::new(&**self.directory.path(file)))));
        let has_any = !chosen.is_empty();
        self.entry_files.get_or_init(|| if has_any { chosen } else { inputs().collect() });
        has_any
    }

    /// The inputs that may be in a language, as far as can be told without reading them.
    pub fn inputs_in(&self, name: &str) -> Vec<Value> {
        let named = Language::named(name);
        let may_be = |&file: &Value| match &self.entry(file).source {
            Source::File { language: Some(language), .. } => language.name() == name,
            Source::File { path, .. } => named.is_some_and(|language| language.claims(path)),
            Source::Stored(language, _) => *language == name,
            Source::None => false,
        };
        (0..self.input_count as Value).filter(may_be).collect()
    }

    /// For a command that will go through the files many times.
    pub fn keep_all(&self) {
        self.room.store(usize::MAX, Ordering::Relaxed);
    }

    pub fn keeps_all(&self) -> bool {
        self.room.load(Ordering::Relaxed) > usize::MAX / 2
    }

    pub fn read(&self, file: Value) -> Result<Reading, Reason> {
        let entry = self.entry(file);
        let (path, is_named, language) = match &entry.source {
            Source::File { path, is_named, language } => (path, *is_named, *language),
            Source::Stored(language, facts) => return Ok(Reading::Stored(language, facts.clone())),
            Source::None => return Err(Reason::Failed("it is not a source file".into())),
        };
        let (text, hash) = match entry.text_in_hand() {
            Some(known) => known,
            None => entry.check_unchanged(self.workspace.files.read(path).map_err(Reason::Failed)?, is_named)?,
        };
        match language.map_or_else(|| Language::of(&text), Ok) {
            Ok(language) => Ok(Reading::Text(language, text, hash)),
            Err(Unknown::Unsupported(name)) if !is_named => Err(Reason::Unsupported(name)),
            Err(unknown) => Err(Reason::Failed(unknown.to_string())),
        }
    }

    /// A file on its own, with whatever has been derived for it and kept.
    pub fn analyse(&self, file: Value, reading: Reading, rules: &Arc<RuleSet>) -> Result<Analysis, String> {
        let kept = lock(&self.entry(file).kept).clone();
        if let Some(kept) = kept {
            return Ok(kept.alone_under(rules.clone()));
        }
        let facts = match reading {
            Reading::Text(language, text, _) => Arc::new(language.read(&text, &self.workspace)?),
            Reading::Stored(_, facts) => facts,
        };
        Ok(Analysis::alone(facts, rules.clone(), &self.lints))
    }

    /// Keeps an analysis for the next pass, if there is room. It must have no seat, since that would hold this roster.
    pub fn keep(&self, file: Value, analysis: Analysis) {
        let mut kept = lock(&self.entry(file).kept);
        // The tables of a small file take far more than their share.
        let size = analysis.facts.node_count() as usize * 4 + 2048;
        let take = |room: usize| (room > 0).then(|| room.saturating_sub(size));
        if kept.is_some() || self.room.try_update(Ordering::Relaxed, Ordering::Relaxed, take).is_ok() {
            *kept = Some(analysis);
        }
    }

    pub(super) fn set_report(&self, file: Value, report: Option<Vec<u8>>) {
        *lock(&self.entry(file).report) = report;
    }

    pub fn take_report(&self, file: Value) -> Option<Vec<u8>> {
        lock(&self.entry(file).report).take()
    }
}

/// What tells one module from another.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    File(PathBuf),
    Named(Kind, Box<str>),
}

fn key(sort: Kind, path: &str) -> Key {
    if sort == Kind::FILE { Key::File(normalise(Path::new(path))) } else { Key::Named(sort, path.into()) }
}
