//! Has files share their rows, in parallel, and puts those together in the order of the files.

use std::convert::Infallible;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, PoisonError};
use std::time::Instant;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::follow::{Follower, Lead};
use super::roster::{Reading, Roster, Source};
use crate::analysis::{Analysis, Gathered, Goals, Link, Share};
use crate::datalog::program::{ColumnType, RelationId};
use crate::datalog::{Table, Value};
use crate::language::Settings;
use crate::project::inputs::Reason;
use crate::project::{BUG, parallel};
use crate::rules::RuleSet;

/// A file of an installed package that is larger than this is not read for its exports, unless it is an input.
const MAX_PACKAGE_BYTES: usize = 2 << 20;

/// Work on a file's analysis as it is on its own. That is its final one, unless the project adds to it.
pub struct Early<'a> {
    /// All that decides the result, apart from the file, the rules and the settings.
    pub flavour: &'a str,
    pub work: &'a (dyn Fn(Analysis) -> Option<Vec<u8>> + Sync),
    /// It is told how many inputs are done, and how many there are.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

/// What comes of one file, which is what a cache holds.
#[derive(Serialize, Deserialize)]
struct Contribution {
    share: Share,
    report: Option<Vec<u8>>,
}

/// One round's rows.
pub struct Gathering<'a> {
    pub(super) roster: &'a Roster,
    pub(super) rules: &'a Arc<RuleSet>,
    pub(super) relations: Vec<RelationId>,
    pub(super) cells: Vec<Vec<Value>>,
    /// The files that have given theirs.
    pub read: Vec<Value>,
    failures: Vec<(Value, String)>,
}

/// How each file of one pass is asked.
struct Request<'a> {
    roster: &'a Roster,
    rules: &'a Arc<RuleSet>,
    names: Vec<String>,
    /// What the files may read of the project.
    link: Option<&'a Arc<Link>>,
    early: Option<Early<'a>>,
    /// A hash of all that, if the answers may be cached.
    fingerprint: Option<Xxh3>,
}

impl<'a> Gathering<'a> {
    pub fn new(roster: &'a Roster, rules: &'a Arc<RuleSet>, mut relations: Vec<RelationId>) -> Self {
        relations.sort_unstable();
        relations.dedup();
        let cells = vec![Vec::new(); relations.len()];
        Self { roster, rules, relations, cells, read: Vec::new(), failures: Vec::new() }
    }

    fn request<'r>(&self, rules: &'r Arc<RuleSet>, link: Option<&'r Arc<Link>>) -> Request<'r>
    where
        'a: 'r,
    {
        let names = self.relations.iter().map(|&id| self.rules.program[id].name.clone()).collect();
        Request { roster: self.roster, rules, names, link, early: None, fingerprint: None }
    }

    /// The first round, which is over the inputs and then over the files that they lead to.
    pub fn start(&mut self, inputs: &[Value], early: Option<Early>, follows_imports: bool) {
        let mut request = Request { early, ..self.request(self.rules, None) };
        request.fingerprint = self.roster.cache.get().map(|_| request.fingerprint());
        let mut follower = Follower::new(self, follows_imports);
        let mut wave = inputs.to_vec();
        while !wave.is_empty() {
            self.pass(&wave, &request, Some(&mut follower));
            wave = follower.next_wave();
        }
        follower.finish(self, inputs);
    }

    pub fn repeat(&mut self, files: &[Value], link: &Arc<Link>) {
        self.pass(files, &self.request(self.rules, Some(link)), None);
    }

    /// Takes the rows of the same names from the inputs in another language.
    pub fn invite(&mut self, rules: &Arc<RuleSet>, link: &Arc<Link>) {
        self.pass(&self.roster.inputs_in(rules.name()), &self.request(rules, Some(link)), None);
    }

    fn pass(&mut self, files: &[Value], request: &Request, mut follower: Option<&mut Follower>) {
        let (roster, program) = (self.roster, &self.rules.program);
        let types = |&id: &RelationId| program[id].columns.iter().map(|column| column.column_type).collect();
        let columns: Vec<Vec<ColumnType>> = self.relations.iter().map(types).collect();
        let finder = follower.as_ref().map(|follower| follower.finder);
        let work = |&file: &Value| {
            let attempt = || {
                let Some(contribution) = request.ask(file)? else { return Ok(None) };
                let leads: Vec<Lead> = finder.map_or_else(Vec::new, |finder| finder.leads(file, &contribution.share));
                Ok(Some((contribution, leads)))
            };
            (file, catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|_| Err(BUG.to_string())))
        };
        let mut done = 0;
        let Ok(()) = parallel::map_in_order::<_, _, Infallible>(files, roster.jobs, work, |(file, outcome)| {
            let taken = outcome.and_then(|outcome| {
                let Some((Contribution { share, report }, leads)) = outcome else { return Ok(()) };
                let first = share.unpack(&roster.directory, file, &columns, &mut self.cells)?;
                if share.has_syntax_errors && !roster.is_input(file) {
                    self.doubt(file, "it has a syntax error");
                }
                if let Some(follower) = &mut follower {
                    follower.take(file, first, leads);
                }
                roster.set_report(file, report);
                self.read.push(file);
                Ok(())
            });
            match taken {
                Err(reason) if roster.is_input(file) => self.failures.push((file, reason)),
                Err(reason) => self.doubt(file, &reason),
                Ok(()) => {}
            }
            done += 1;
            if let Some(early) = request.early.as_ref().filter(|_| roster.is_input(file)) {
                (early.progress)(done, files.len());
            }
            Ok(())
        });
    }

    /// An input is reported in its own turn. An installed package is not the user's to mend.
    fn doubt(&self, file: Value, reason: &str) {
        let path = self.roster.directory.path(file);
        if !is_installed(path) {
            self.roster.workspace.doubt(format!("imports from {path} were not checked: {reason}"));
        }
    }

    /// The files were given the rows that `earlier` derived, and those are left for the project to derive again.
    pub fn add_to(self, gathered: &mut Gathered, earlier: Option<&Arc<Link>>) {
        let program = &self.rules.program;
        gathered.failures.extend(self.failures);
        for (relation, mut cells) in self.relations.into_iter().zip(self.cells) {
            let arity = program[relation].columns.len();
            if let Some(link) = earlier.filter(|_| !program[relation].is_project && program.is_linked(relation)) {
                cells = cells
                    .chunks_exact(arity)
                    .filter(|row| !link.has_derived(relation, row))
                    .flatten()
                    .copied()
                    .collect();
            }
            if !cells.is_empty() {
                gathered.tables.push((relation, Arc::new(Table::without_repeats(arity, cells))));
            }
        }
    }
}

fn is_installed(path: &str) -> bool {
    path.split(['/', '\\']).any(|part| part == "node_modules")
}

impl Request<'_> {
    fn fingerprint(&self) -> Xxh3 {
        let settings = Settings { has_spare_core: false, ..self.roster.workspace.settings.clone() };
        let flavour = self.early.as_ref().map(|early| early.flavour);
        let mut hasher = Xxh3::new();
        let (rules, lints) = (self.rules, &self.roster.lints);
        hasher.update(format!("{:?}", (rules.name(), rules.budget, &self.names, settings, lints, flavour)).as_bytes());
        for file in &rules.program.files {
            hasher.update(format!("{:?}", (&file.name, file.origin, file.text.len())).as_bytes());
            hasher.update(file.text.as_bytes());
        }
        hasher
    }

    /// A hash of everything that a file's contribution depends on. A loaded grammar can change with no sign of it.
    fn key(&self, file: Value, reading: &Reading) -> Option<u128> {
        let Reading::Text(language, text, hash) = reading else { return None };
        let mut hasher = self.fingerprint.clone().filter(|_| language.is_built_in())?;
        let circumstances = language.service.circumstances(&text.path, &self.roster.workspace)?;
        hasher.update(&hash.to_le_bytes());
        hasher.update(&[self.roster.is_input(file).into()]);
        for part in [text.path.as_os_str().as_encoded_bytes(), b"\0", circumstances.as_bytes()] {
            hasher.update(part);
        }
        Some(hasher.digest128())
    }

    /// `None` if the file is not one for these rules.
    fn ask(&self, file: Value) -> Result<Option<Contribution>, String> {
        let (roster, is_input, started) = (self.roster, self.roster.is_input(file), Instant::now());
        let reading = match roster.read(file) {
            Ok(reading) if reading.language() == self.rules.name() => reading,
            Err(Reason::Failed(reason)) if !matches!(roster.entry(file).source, Source::None) => return Err(reason),
            _ => return Ok(None),
        };
        if let Reading::Text(_, text, _) = &reading
            && !is_input
            && text.text.len() > MAX_PACKAGE_BYTES
            && is_installed(&text.name)
        {
            return Ok(None);
        }
        let cache = roster.cache.get().zip(self.key(file, &reading));
        if let Some(known) = cache.and_then(|(cache, key)| cache.get(key)) {
            return Ok(Some(known));
        }
        let mut analysis = roster.analyse(file, reading, self.rules)?;
        let parsed = Instant::now();
        if let Some(link) = self.link {
            analysis = link.seated(analysis, file, &Goals::of(&[]))?;
        }
        let share = analysis.share(&self.names, is_input)?;
        let report = match &self.early {
            Some(early) => {
                if is_input && roster.input_count == 1 {
                    roster.keep(file, analysis.clone());
                }
                is_input.then(|| (early.work)(analysis)).flatten()
            }
            None => {
                if is_input || roster.keeps_all() {
                    roster.keep(
                        file,
                        if self.link.is_some() { analysis.alone_under(self.rules.clone()) } else { analysis },
                    );
                }
                None
            }
        };
        roster.phases.lock().unwrap_or_else(PoisonError::into_inner).add(parsed - started, parsed.elapsed());
        let contribution = Contribution { share, report };
        if let Some((cache, key)) = cache {
            cache.put(key, &contribution);
        }
        Ok(Some(contribution))
    }
}
