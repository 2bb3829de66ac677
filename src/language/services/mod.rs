//! What a language may need that is not about names: finding its other files, or telling its dialects apart.
//! A manifest picks one by name. Nothing outside this module knows any one language.

mod decaf_dialects;
mod javascript;
mod textual_import;
mod units;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub use decaf_dialects::MIT_DECAF;

use super::workspace::Parsed;
use super::{Language, Located, Manifest, Settings, Target, Unknown, Way, Workspace};
use crate::datalog::program::{self, RuleError};
use crate::facts::{Decl, Facts, Kind, Part, Recorder, Trees};
use crate::source::{SourceFile, Span};

/// Each method's default is what a language with no service gets.
pub trait Service: Send + Sync {
    /// The facts of the program that starts from `root`.
    fn read(
        &self,
        language: &'static Language,
        root: &Arc<SourceFile>,
        workspace: &Workspace,
    ) -> Result<Facts, String> {
        Ok(record_file(language, root, workspace).finish())
    }

    /// Whether a program takes in the files that it imports.
    fn spans_files(&self) -> bool {
        false
    }

    /// The files that one file brings into its program.
    fn imports(&self, _: &'static Language, _: &Arc<SourceFile>, _: &Workspace) -> Vec<Arc<SourceFile>> {
        Vec::new()
    }

    /// Whether a file that is a program of its own may refer to what another declares.
    fn may_link(&self, _text: &str) -> bool {
        false
    }

    fn has_dialects(&self) -> bool {
        false
    }

    /// The name of the language that a text is really in, if it is another.
    fn other_dialect(&self, _text: &str) -> Result<Option<&'static str>, Unknown> {
        Ok(None)
    }

    /// Says what is wrong with a manifest's use of this service.
    fn check(&self, _: &Language) -> Result<(), RuleError> {
        Ok(())
    }

    fn check_settings(&self, _: &Settings) -> Result<(), String> {
        Ok(())
    }

    /// All that [`Self::read`] learns of a file apart from its path, its text and the settings. `None` if that cannot be
    /// said without reading it, and then its results are never cached.
    fn circumstances(&self, _: &Path, _: &Workspace) -> Option<String> {
        None
    }

    /// Where a module's specifier leads.
    fn locate(&self, _: &Language, _importer: &Path, _specifier: &str, _: Way, _: &Workspace) -> Located {
        Located { target: Target::Unknown, package: None }
    }

    /// How to write a new name where the old one also names something of this kind, and where in that the name starts.
    fn respell(&self, _also_names: Kind, _old: &str, new: &str) -> (String, usize) {
        (new.to_string(), 0)
    }

    /// Further edits to the root file, so that other programs need no change when some of what it exports is renamed.
    fn keep_interface(&self, _: &Facts, _exported: &[Decl], _renamed: &[Decl], _new: &str) -> Vec<(Span, String)> {
        Vec::new()
    }
}

fn record_file(language: &'static Language, file: &Arc<SourceFile>, workspace: &Workspace) -> Recorder {
    let (tree, mut facts) = (language.grammar().parse(file), Recorder::default());
    facts.enter_file(file, &tree);
    facts.plant(language.grammar(), Trees::one(tree.entries), workspace.settings.has_spare_core);
    facts
}

/// The facts of a program of several files, and for each file the id of the node at each position. `grafts` has, for
/// each file, the positions from which other files hang, and `tops` the files that hang from none, in order.
fn record_files(
    language: &'static Language,
    files: &[Arc<Parsed>],
    grafts: Vec<Vec<(usize, usize)>>,
    tops: &[usize],
) -> (Recorder, Vec<Vec<u32>>) {
    let mut facts = Recorder::default();
    let mut parts = Vec::new();
    for (parsed, grafts) in files.iter().zip(grafts) {
        facts.enter_file(&parsed.source, &parsed.tree);
        parts.push(Part { tree: &parsed.tree, grafts });
    }
    let (trees, ids) = Trees::join(&parts, tops);
    facts.plant(language.grammar(), trees, false);
    (facts, ids)
}

struct Plain;

impl Service for Plain {}

pub(super) static ALL: [(&str, &dyn Service); 4] = [
    ("decaf-dialects", &decaf_dialects::Dialects),
    ("javascript", &javascript::JavaScript),
    ("textual-import", &textual_import::TextualImport),
    ("units", &units::Units),
];

fn in_manifest(Range { start, end }: Range<usize>) -> program::Span {
    program::Span { file: 0, start, end }
}

pub(super) fn of(manifest: &Manifest) -> Result<&'static dyn Service, RuleError> {
    let Some(name) = &manifest.service else { return Ok(&Plain) };
    let found = ALL.iter().find(|(known, _)| known == name.as_ref());
    found.map(|&(_, service)| service).ok_or_else(|| {
        let names = ALL.map(|(name, _)| name);
        let mut error = RuleError::unknown("service", name.as_ref(), in_manifest(name.span()), names.into_iter());
        error.help.get_or_insert(format!("there are {}", names.join(", ")));
        error
    })
}
