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
use crate::project::inputs::Reason;
use crate::rules::RuleSet;
use crate::source::{SourceFile, normalise};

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
    pub entry_files: OnceLock<Vec<Value>>,
    /// By their numbers in the directory.
    entries: boxcar::Vec<Entry>,
    /// By sort and normal path.
    numbers: Mutex<FxHashMap<(Kind, PathBuf), Value>>,
    /// By real path, the name that each input goes by.
    pub(super) input_names: OnceLock<FxHashMap<PathBuf, Arc<str>>>,
    room: AtomicUsize,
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
            room: AtomicUsize::new(KEPT_BYTES),
        };
        for (path, source) in inputs {
            roster.add(&mut lock(&roster.numbers), Kind::FILE, path, source);
        }
        roster
    }

    fn add(
        &self,
        numbers: &mut FxHashMap<(Kind, PathBuf), Value>,
        sort: Kind,
        path: Arc<str>,
        source: Source,
    ) -> Value {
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
        let numbers = lock(&self.numbers);
        [Kind::FILE, self.unknown_sort(), Kind::ABSENT].iter().find_map(|&sort| numbers.get(&key(sort, path)).copied())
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
        let in_hand = || lock(&entry.kept).as_ref().map(|kept| kept.facts.files[0].source.clone());
        let (text, hash) =
            match entry.first_read.get().and_then(|(hash, text)| Some((text.clone().or_else(in_hand)?, *hash))) {
                Some(known) => known,
                None => {
                    let text = self.workspace.files.read(path).map_err(Reason::Failed)?;
                    let hash = xxh3_128_with_seed(text.text.as_bytes(), text.mark_length().into());
                    if entry.first_read.get_or_init(|| (hash, is_named.then(|| text.clone()))).0 != hash {
                        return Err(Reason::Failed("it changed while it was being read".into()));
                    }
                    (text, hash)
                }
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

fn key(sort: Kind, path: &str) -> (Kind, PathBuf) {
    // Only a file's name is a path. As paths, the specifiers `./a` and `./a/` would be equal.
    (sort, if sort == Kind::FILE { normalise(Path::new(path)) } else { path.replace('/', "\0").into() })
}
