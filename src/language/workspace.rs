//! What a service may know beyond the file in hand.

use std::any::{Any, TypeId};
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::{Language, services};
use crate::source::{Files, SourceFile};
use crate::syntax::Tree;

/// How a file is run, in a language that has several ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum SourceType {
    /// A classic script, whose top level is the global scope
    Script,
    /// An ECMAScript module
    Module,
    /// A CommonJS module, whose top level is a function's body
    Commonjs,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub source_type: Option<SourceType>,
    pub environments: Vec<String>,
    pub globals: Vec<String>,
    pub include_folders: Vec<PathBuf>,
    /// Whether a second core is free to help with one large file.
    pub has_spare_core: bool,
    pub has_many_inputs: bool,
}

impl Settings {
    /// Fails with the reason if some service has no meaning for one of them.
    pub fn check(&self) -> Result<(), String> {
        services::ALL.iter().try_for_each(|(_, service)| service.check_settings(self))
    }
}

/// The files and settings of one run, with whatever its programs work out about files that they share.
pub struct Workspace {
    pub files: Arc<dyn Files>,
    pub settings: Settings,
    states: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
    doubts: Mutex<BTreeSet<String>>,
}

/// A panic while one file is analysed must not cost the others their results.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Workspace {
    pub fn new(files: Arc<dyn Files>, settings: Settings) -> Result<Self, String> {
        settings.check()?;
        Ok(Self { files, settings, states: Mutex::default(), doubts: Mutex::default() })
    }

    /// The same settings over other files.
    pub fn over(&self, files: Arc<dyn Files>) -> Self {
        Self { files, settings: self.settings.clone(), states: Mutex::default(), doubts: Mutex::default() }
    }

    /// Records what is wrong with a file that bears on the inputs, but has no results of its own to show it.
    pub fn doubt(&self, sentence: String) {
        lock(&self.doubts).insert(sentence);
    }

    pub fn doubts(&self) -> Vec<String> {
        lock(&self.doubts).iter().cloned().collect()
    }

    pub(super) fn parse(&self, language: &Language, source: Arc<SourceFile>) -> Arc<Parsed> {
        let tree = language.grammar().parse(&source);
        Arc::new(Parsed { identity: self.files.identity(&source.path), tree, source })
    }

    /// Where to look for what a file imports: beside it, and then in the include folders.
    pub(super) fn folders_for<'a>(&'a self, importer: &'a Path) -> impl Iterator<Item = &'a Path> {
        importer.parent().into_iter().chain(self.settings.include_folders.iter().map(PathBuf::as_path))
    }

    /// A service's own state for this run, made on first use.
    pub(super) fn state<State: Any + Default + Send + Sync>(&self) -> Arc<State> {
        let state =
            lock(&self.states).entry(TypeId::of::<State>()).or_insert_with(|| Arc::new(State::default())).clone();
        state.downcast().unwrap_or_else(|_| unreachable!("states are keyed by their types"))
    }
}

/// A file that several programs may import.
pub(super) struct Parsed {
    pub source: Arc<SourceFile>,
    pub identity: PathBuf,
    pub tree: Tree,
}

/// Computes each value once, even when several threads ask for it at the same time.
pub(super) struct Memo<Key, Value>(Mutex<FxHashMap<Key, Arc<OnceLock<Value>>>>);

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: Eq + Hash, Value: Clone> Memo<Key, Value> {
    pub fn get(&self, key: Key, compute: impl FnOnce() -> Value) -> Value {
        let cell = lock(&self.0).entry(key).or_default().clone();
        cell.get_or_init(compute).clone()
    }
}
