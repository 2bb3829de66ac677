//! Finds where specifiers lead, and which files beyond the inputs must be read.
//!
//! This only fetches. Which export an import means is for the rules to say, and so is which specifiers matter: an
//! input's `fetches` all count, and those of another file once something asks for the name that they pass on.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::gather::Gathering;
use super::roster::{Roster, Source};
use crate::analysis::Share;
use crate::datalog::Value;
use crate::datalog::program::RelationId;
use crate::facts::Kind;
use crate::facts::relations::*;
use crate::language::{Language, Located, Target, Way};
use crate::source::relative;

/// In `fetches`, what stands for every name.
const EVERY_NAME: &str = "*";

/// One specifier of a file.
pub struct Lead {
    /// In the file's own values.
    node: Value,
    written: Box<str>,
    way: Way,
    /// Each name that the file passes on from it, and the name that it asks for in order to.
    fetches: Vec<(Box<str>, Box<str>)>,
    /// An input's are all located at once.
    located: Option<Located>,
}

/// The part of the work that is done in parallel.
#[derive(Clone, Copy)]
pub struct Finder<'a> {
    roster: &'a Roster,
    /// With the positions of `specifies` and `fetches` in a share; `None` if no import is followed.
    language: Option<(&'static Language, usize, usize)>,
}

impl Finder<'_> {
    pub fn leads(self, file: Value, share: &Share) -> Vec<Lead> {
        let Some((_, specifies, fetches)) = self.language else { return Vec::new() };
        // Stored facts say where their imports led.
        if !matches!(self.roster.entry(file).source, Source::File { .. }) {
            return Vec::new();
        }
        let mut leads = Vec::new();
        for &[node, written, way] in share.cells(specifies).as_chunks().0 {
            let (written, way) =
                (share.text(written), if share.text(way) == "require" { Way::Require } else { Way::Import });
            let located = self.roster.is_input(file).then(|| self.locate(file, written, way));
            leads.push(Lead { node, written: written.into(), way, fetches: Vec::new(), located });
        }
        leads.sort_by_key(|lead| lead.node);
        for &[node, passed_on, asked] in share.cells(fetches).as_chunks().0 {
            if let Ok(position) = leads.binary_search_by_key(&node, |lead| lead.node) {
                leads[position].fetches.push((share.text(passed_on).into(), share.text(asked).into()));
            }
        }
        leads
    }

    fn locate(self, file: Value, written: &str, way: Way) -> Located {
        match (self.language, &self.roster.entry(file).source) {
            (Some((language, ..)), Source::File { path, .. }) => {
                language.service.locate(language, path, written, way, &self.roster.workspace)
            }
            _ => Located { target: Target::Unknown, package: None },
        }
    }
}

pub struct Follower<'a> {
    pub finder: Finder<'a>,
    /// Each with its file, and its id in the project.
    leads: Vec<(Value, Value, Lead)>,
    asked: FxHashSet<Box<str>>,
    /// By the name that each waits for: a position in `leads`, and the name that it then asks for.
    waiting: FxHashMap<Box<str>, Vec<(usize, Box<str>)>>,
    /// By real path, the number of each file that a specifier has led to.
    numbers: FxHashMap<Arc<Path>, Value>,
    /// The files beyond the inputs that have been, or are about to be, read.
    fetched: FxHashSet<Value>,
    wave: Vec<Value>,
}

impl<'a> Follower<'a> {
    pub fn new(gathering: &Gathering<'a>, follows_imports: bool) -> Self {
        let (roster, rules) = (gathering.roster, gathering.rules);
        let language = || {
            let positions = [rules.relation(SPECIFIES), rules.relation(FETCHES)].map(|id| gathering.position(id));
            Some((rules.language.filter(|_| follows_imports)?, positions[0]?, positions[1]?))
        };
        let is_stored = |&file: &Value| matches!(roster.entry(file).source, Source::Stored(..));
        let stored = roster.files().skip(roster.input_count).filter(is_stored).filter(|_| follows_imports);
        Self {
            finder: Finder { roster, language: language() },
            leads: Vec::new(),
            asked: FxHashSet::from_iter([EVERY_NAME.into()]),
            waiting: FxHashMap::default(),
            numbers: FxHashMap::default(),
            fetched: FxHashSet::default(),
            wave: stored.collect(),
        }
    }

    /// `first` is the id of the file's first node.
    pub fn take(&mut self, file: Value, first: Value, leads: Vec<Lead>) {
        let mut due = Vec::new();
        for mut lead in leads {
            for (passed_on, asked) in std::mem::take(&mut lead.fetches) {
                if self.finder.roster.is_input(file) || self.asked.contains(&passed_on) {
                    due.push((self.leads.len(), asked));
                } else if !passed_on.is_empty() {
                    self.waiting.entry(passed_on).or_default().push((self.leads.len(), asked));
                }
            }
            self.leads.push((file, first + lead.node, lead));
        }
        while let Some((position, asked)) = due.pop() {
            let (importer, _, lead) = &mut self.leads[position];
            let located = lead.located.get_or_insert_with(|| self.finder.locate(*importer, &lead.written, lead.way));
            if let (Target::Source(path), importer) = (located.target.clone(), *importer) {
                let target = self.number(importer, path);
                if !self.finder.roster.is_input(target) && self.fetched.insert(target) {
                    self.wave.push(target);
                }
            }
            if !self.asked.contains(&asked) {
                due.extend(self.waiting.remove(&asked).unwrap_or_default());
                self.asked.insert(asked);
            }
        }
    }

    pub fn next_wave(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.wave)
    }

    /// A file that is no input is named from the current folder, unless its importer has an absolute path.
    fn number(&mut self, importer: Value, real: Arc<Path>) -> Value {
        let roster = self.finder.roster;
        let language = self.finder.language.map(|(language, ..)| language);
        *self.numbers.entry(real).or_insert_with_key(|real| {
            if let Some(name) = roster.input_name(real) {
                return roster.enter(Kind::FILE, &name, || Source::None);
            }
            let path = match Path::new(&**roster.directory.path(importer)).is_relative() && real.is_absolute() {
                true => relative(real, &roster.workspace.files.identity(Path::new("."))),
                false => real.to_path_buf(),
            };
            roster.enter(Kind::FILE, &path.to_string_lossy(), || Source::File {
                path: path.clone(),
                is_named: false,
                language,
            })
        })
    }

    /// Gives the facts that say where each specifier leads, and which modules there are.
    pub fn finish(mut self, gathering: &mut Gathering, inputs: &[Value]) {
        let (roster, rules) = (self.finder.roster, gathering.rules);
        let values = &roster.directory.values;
        let (mut located, mut packages) = (Vec::new(), Vec::new());
        for (importer, node, lead) in std::mem::take(&mut self.leads) {
            let Located { target, package } =
                lead.located.unwrap_or(Located { target: Target::Unknown, package: None });
            let mut name_of = |path| values.intern(roster.directory.path(self.number(importer, path)));
            let (sort, path) = match target {
                Target::Source(path) => (Kind::FILE, name_of(path)),
                Target::Opaque(path) => (Kind::OPAQUE, name_of(path)),
                Target::Absent => (Kind::ABSENT, values.intern(&lead.written)),
                Target::Unknown => (roster.unknown_sort(), values.intern(&lead.written)),
            };
            located.extend([node, sort.0, path]);
            packages.extend(package.into_iter().flat_map(|package| [node, values.intern(&package)]));
        }
        gathering.add(rules.relation(LOCATED), located);
        gathering.add(rules.relation(FROM_PACKAGE), packages);

        let mut modules = Vec::new();
        for &input in inputs {
            modules.extend([input, Kind::FILE.0, values.intern(roster.directory.path(input))]);
        }
        let mut met: FxHashSet<[Value; 2]> =
            modules.as_chunks().0.iter().map(|&[_, sort, path]| [sort, path]).collect();
        let rows = gathering.position(rules.relation(LOCATED)).map_or(&[][..], |position| &gathering.cells[position]);
        for &[_, sort, path] in rows.as_chunks().0 {
            // An opaque module is a file too, which other imports may take at its word.
            for sort in [sort].into_iter().chain((sort == Kind::OPAQUE.0).then_some(Kind::FILE.0)) {
                if met.insert([sort, path]) {
                    modules.extend([roster.enter(Kind(sort), values.text(path), || Source::None), sort, path]);
                }
            }
        }
        gathering.add(rules.relation(KNOWN_MODULE), modules);
        gathering.add(rules.relation(INPUT_FILE), inputs.to_vec());
        gathering.add(rules.relation(ENTRY_FILE), roster.entry_files.get().cloned().unwrap_or_default());
    }
}

impl Gathering<'_> {
    fn position(&self, relation: Option<RelationId>) -> Option<usize> {
        self.relations.iter().position(|&id| Some(id) == relation)
    }

    fn add(&mut self, relation: Option<RelationId>, cells: Vec<Value>) {
        if let Some(position) = self.position(relation) {
            self.cells[position].extend(cells);
        }
    }
}
