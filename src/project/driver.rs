//! Finds the programs among a run's inputs, and analyses each.

use std::collections::{BTreeMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError};
use std::time::Instant;

use super::cache::Cache;
use super::disk::Watched;
use super::inputs::{Input, Reason, Unread};
use super::link::{Early, Extras, Roster, Source};
use super::profile::Profile;
use super::{BUG, Config, Pipeline, Program, Rulebook, parallel, roots};
use crate::analysis::{Analysis, Goals, Link};
use crate::datalog::Value;
use crate::facts::{Facts, Kind};
use crate::language::{Language, LoadError, Settings, Workspace};
use crate::source::Files;

/// A check of fewer files and fewer bytes than these takes a few milliseconds with no cache.
const MIN_CACHED_FILES: usize = 4;
const MIN_CACHED_BYTES: u64 = 16 << 10;

/// From so many on, it pays to plan the joins that let the evaluator take small files.
const MANY_INPUTS: usize = 64;

/// A program whose facts were stored, with the name of its rule set.
pub type Stored = (&'static str, Arc<Facts>);

/// By the name of its rule set.
pub type Links = BTreeMap<&'static str, Arc<Link>>;

/// Lets a command do its work on each file while that is first read, and keep the result in a cache. The work is done
/// again only for a file to which the project's rules add something.
pub struct Ahead<'a, Done> {
    pub packing: Packing<'a, Done>,
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

pub struct Packing<'a, Done> {
    /// All that decides the result, apart from the file, the rules and the settings.
    pub flavour: &'a str,
    pub pack: fn(&Done) -> Option<Vec<u8>>,
    pub unpack: fn(&[u8]) -> Option<Done>,
}

pub struct Project {
    pub config: Config,
    pub pipeline: Pipeline,
    /// The rule sets that the inputs may need.
    pub languages: Vec<&'static str>,
    pub workspace: Arc<Workspace>,
    pub roster: Arc<Roster>,
    pub watched: Arc<Watched>,
    pub profile: Option<Profile>,
    /// The inputs that get results, each with the path to report it by.
    units: Vec<(Value, PathBuf)>,
    /// The inputs that get their results as parts of other programs.
    imported: Vec<Input>,
}

impl Project {
    /// `stored_languages` are those of any programs that [`Self::take_stored`] will be given.
    pub fn new(
        files: Arc<dyn Files>,
        inputs: Vec<Input>,
        stored_languages: Option<Vec<&'static str>>,
        config: Config,
    ) -> Result<Self, LoadError> {
        let watched = Arc::new(Watched::over(files));
        let settings = Settings {
            has_spare_core: inputs.len() < config.jobs,
            has_many_inputs: inputs.len() >= MANY_INPUTS,
            ..config.settings.clone()
        };
        let workspace = Arc::new(Workspace::new(watched.clone(), settings)?);
        let may_be_met = |language: &&Language| match config.chosen {
            Some(chosen) => chosen.name() == language.name(),
            None => inputs.iter().any(|input| language.claims(&input.path)),
        };
        let mut languages: Vec<&'static str> = Language::all().filter(may_be_met).map(Language::name).collect();
        // Which dialects are present matters only to users' rules, and finding out means reading the files.
        if config.chosen.is_none() && config.edits_rules() {
            keep_present(&mut languages, inputs.iter().map(|input| &input.path), &workspace);
        }
        let languages = stored_languages.unwrap_or(languages);
        let rulebook = Rulebook::new(&config, &[], &languages)?;
        for path in rulebook.paths() {
            watched.note(Path::new(&path));
        }
        let (roots, imported) = roots::choose(inputs, config.chosen, &workspace, config.jobs);
        let units = (0..).zip(roots.iter().map(|input| input.path.clone())).collect();
        let entry = |Input { path, is_named }| {
            (path.to_string_lossy().into(), Source::File { path, is_named, language: config.chosen })
        };
        let lints: Arc<[String]> = config.lints.clone().into();
        let roster = Roster::new(workspace.clone(), lints.clone(), config.jobs, roots.into_iter().map(entry).collect());
        Ok(Self {
            pipeline: Pipeline { rulebook, lints, entries: config.entries.clone(), cache: None },
            languages,
            workspace,
            roster: Arc::new(roster),
            watched,
            profile: config.profiles.then(Profile::default),
            units,
            imported,
            config,
        })
    }

    /// Takes the programs that were stored at a path, and the files beyond them that they import, as the project.
    pub fn take_stored(&mut self, path: &Path, programs: Vec<Stored>, outside: Vec<Stored>) {
        let name = |facts: &Facts| facts.root_path().unwrap_or_else(|| path.to_string_lossy().into());
        self.units = (0..programs.len() as Value).map(|file| (file, path.to_path_buf())).collect();
        let inputs = programs.into_iter().map(|(language, facts)| (name(&facts), Source::Stored(language, facts)));
        let roster =
            Roster::new(self.workspace.clone(), self.pipeline.lints.clone(), self.config.jobs, inputs.collect());
        for (language, facts) in outside {
            roster.enter(Kind::FILE, &name(&facts), || Source::Stored(language, facts.clone()));
        }
        self.roster = Arc::new(roster);
    }

    /// Gives results only for the stored programs that `is_wanted` accepts.
    pub fn retain_stored(&mut self, is_wanted: impl Fn(&Facts) -> bool) {
        let source = |file: Value| &self.roster.entry(file).source;
        self.units
            .retain(|&(file, _)| if let Source::Stored(_, facts) = source(file) { is_wanted(facts) } else { true });
    }

    /// Opens the cache of the checks that were given these paths, unless the inputs are too few to gain by it.
    pub fn open_cache(&self, paths: &[PathBuf], flavour: &str) -> Option<Arc<Cache>> {
        let Config { settings, lints, rules, only_rules, without, .. } = &self.config;
        let is_linked =
            |name: &&'static str| !Goals::diagnostics().linked(&self.pipeline.rulebook.rules_for(name)).is_empty();
        let files: Vec<Value> =
            self.languages.iter().copied().filter(is_linked).flat_map(|name| self.roster.inputs_in(name)).collect();
        let size = |&file: &Value| match &self.roster.entry(file).source {
            Source::File { path, .. } => path.metadata().map_or(0, |metadata| metadata.len()),
            _ => 0,
        };
        let pays = files.len() >= MIN_CACHED_FILES || files.iter().map(size).sum::<u64>() >= MIN_CACHED_BYTES;
        if !self.config.uses_cache || self.config.profiles || !self.config.uses_ascent || !pays {
            return None;
        }
        let settings = Settings { has_spare_core: false, ..settings.clone() };
        let occasion = format!(
            "{:?}",
            (std::env::current_dir().ok()?, paths, flavour, settings, lints, rules, only_rules, without)
        );
        let cache = Arc::new(Cache::open(&occasion)?);
        Some(self.roster.cache.get_or_init(|| cache).clone())
    }

    pub fn program_count(&self) -> usize {
        self.units.len()
    }

    /// The rule sets that the inputs do need, without the dialects that were only a possibility.
    pub fn languages_present(&self) -> Vec<&'static str> {
        let mut languages = self.languages.clone();
        // Under edited rules, they have been found already.
        if self.config.chosen.is_none() && !self.config.edits_rules() {
            let is_text =
                |&&(file, _): &&(Value, PathBuf)| matches!(self.roster.entry(file).source, Source::File { .. });
            let inputs = self.units.iter().filter(is_text).map(|(_, path)| path);
            keep_present(&mut languages, inputs, &self.workspace);
        }
        languages
    }

    /// Runs the project's stage for each language, as far as `goals` need it.
    pub fn link(&self, goals: &Goals) -> Result<Links, String> {
        self.link_ahead::<()>(goals, None, &|_| Ok(()))
    }

    fn link_ahead<Done>(
        &self,
        goals: &Goals,
        ahead: Option<&Ahead<Done>>,
        work: &(dyn Fn(Program) -> Result<Done, String> + Sync),
    ) -> Result<Links, String> {
        let mut links = Links::new();
        for &language in &self.languages {
            let rules = self.pipeline.rulebook.rules_for(language);
            // Whatever fails here is met again, and reported, in the file's own turn.
            let report = |mut analysis: Analysis| {
                analysis.derive(goals).ok()?;
                (ahead?.packing.pack)(&work(Program { language, analysis }).ok()?)
            };
            let early =
                ahead.map(|ahead| Early { flavour: ahead.packing.flavour, work: &report, progress: ahead.progress });
            let started = Instant::now();
            let link = self.roster.link_with(&rules, &goals.linked(&rules), Extras { early, ..Extras::default() })?;
            if let Some(profile) = &self.profile {
                let files = std::mem::take(&mut *self.roster.phases.lock().unwrap_or_else(PoisonError::into_inner));
                profile.add_link(language, &link, started.elapsed(), files)?;
            }
            links.insert(language, link);
        }
        Ok(links)
    }

    fn analyse(&self, file: Value, links: &Links, goals: &Goals) -> Result<Program, Reason> {
        let started = Instant::now();
        let text = self.roster.read(file)?;
        let language = text.language();
        let rules = self.pipeline.rulebook.rules_for(language);
        let analysis = self.roster.analyse(file, text, &rules).map_err(Reason::Failed)?;
        let reading = started.elapsed();
        // A dialect may have turned up that no extension foretold.
        let unforeseen = || self.roster.link_with(&rules, &[], Extras::default()).map_err(Reason::Failed);
        let link = links.get(language).cloned().map_or_else(unforeseen, Ok)?;
        let program = Program { language, analysis: link.seated(analysis, file, goals).map_err(Reason::Failed)? };
        if self.roster.keeps_all() {
            self.roster.keep(file, program.analysis.alone_under(rules));
        }
        if let Some(profile) = &self.profile {
            profile.add(&program, goals, reading, started.elapsed() - reading).map_err(Reason::Failed)?;
        }
        Ok(program)
    }

    /// Runs `work` on each program in parallel, and `consume` on each one's path and outcome, in order of path. A file
    /// that cannot be analysed costs the others nothing. Returns the inputs that were left to a program that failed.
    pub fn each_program<Done: Send, Error: Send + From<String>>(
        &self,
        goals: &Goals,
        ahead: Option<Ahead<Done>>,
        work: impl Fn(Program) -> Result<Done, String> + Sync,
        mut consume: impl FnMut(&Path, Result<Done, Reason>) -> Result<(), Error> + Send,
    ) -> Result<Vec<Unread>, Error> {
        // The other files of a program are not among what is done ahead.
        let spans_files = |name: &&str| Language::named(name).is_some_and(|language| language.service.spans_files());
        let is_linked = |name: &&&'static str| !goals.linked(&self.pipeline.rulebook.rules_for(name)).is_empty();
        let ahead =
            ahead.filter(|_| self.profile.is_none() && !self.languages.iter().filter(is_linked).any(spans_files));
        let links = self.link_ahead(goals, ahead.as_ref(), &work)?;
        let attempt = |&(file, _): &(Value, PathBuf)| {
            let run = || {
                let report = self.roster.take_report(file).filter(|_| !links.values().any(|link| link.adds_to(file)));
                if let Some(done) =
                    ahead.as_ref().zip(report).and_then(|(ahead, report)| (ahead.packing.unpack)(&report))
                {
                    return Ok((Vec::new(), done));
                }
                let program = self.analyse(file, &links, goals)?;
                let others = program.analysis.facts.files.iter().skip(1);
                let files: Vec<PathBuf> = others.map(|file| file.source.path.clone()).collect();
                Ok((files, work(program).map_err(Reason::Failed)?))
            };
            catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Err(Reason::Failed(BUG.into())))
        };
        let (mut imports, mut position) = (HashSet::new(), 0);
        parallel::map_in_order(&self.units, self.config.jobs, attempt, |outcome| {
            position += 1;
            let outcome = outcome.map(|(files, done)| {
                imports.extend(files);
                done
            });
            consume(&self.units[position - 1].1, outcome)
        })?;
        let imports: HashSet<PathBuf> = imports.iter().map(|path| self.workspace.files.identity(path)).collect();
        let mut unread = Vec::new();
        for Input { path, .. } in &self.imported {
            if !imports.contains(&self.workspace.files.identity(path)) {
                let reason = Reason::Failed("it was not checked, since no file that imports it was".into());
                unread.push(Unread { path: path.clone(), reason });
            }
        }
        Ok(unread)
    }

    /// Each program in turn.
    pub fn programs(&self, goals: &Goals) -> Result<Vec<Program>, String> {
        let links = self.link(goals)?;
        self.units
            .iter()
            .map(|&(file, _)| self.analyse(file, &links, goals).map_err(|reason| reason.to_string()))
            .collect()
    }
}

fn keep_present<'a>(
    languages: &mut Vec<&'static str>,
    paths: impl Iterator<Item = &'a PathBuf>,
    workspace: &Workspace,
) {
    let mut met = HashSet::new();
    for path in paths {
        let mut possible = Language::all().filter(|language| language.claims(path)).map(Language::name);
        if possible.clone().count() == 1 {
            met.extend(possible);
        } else if possible.any(|name| !met.contains(name))
            && let Ok(file) = workspace.files.read(path)
        {
            met.extend(Language::of(&file).map(Language::name));
        }
    }
    if !met.is_empty() {
        languages.retain(|name| met.contains(name));
    }
}
