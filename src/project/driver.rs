//! Finds the programs among a run's inputs, and analyses each.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::disk::Watched;
use super::inputs::{Input, Reason, Unread};
use super::profile::Profile;
use super::{Config, Pipeline, Program, Rulebook, parallel, roots};
use crate::analysis::{Goals, lower};
use crate::facts::Facts;
use crate::language::{Language, LoadError, Settings, Unknown, Workspace};
use crate::source::Files;

/// A program whose facts were stored, with the name of its rule set.
pub type Stored = (&'static str, Arc<Facts>);

enum Unit {
    File(Input),
    Stored(PathBuf, Stored),
}

pub struct Project {
    pub config: Config,
    pub pipeline: Pipeline,
    /// The rule sets that the inputs may need.
    pub languages: Vec<&'static str>,
    pub workspace: Workspace,
    pub watched: Arc<Watched>,
    pub profile: Option<Profile>,
    units: Vec<Unit>,
    /// The inputs that get their results as parts of other programs.
    imported: Vec<Input>,
}

impl Project {
    /// `stored_languages` are those of any programs that [`Self::add_stored`] will add.
    pub fn new(
        files: Arc<dyn Files>,
        inputs: Vec<Input>,
        stored_languages: Option<Vec<&'static str>>,
        config: Config,
    ) -> Result<Self, LoadError> {
        let watched = Arc::new(Watched::over(files));
        let settings = Settings { has_spare_core: inputs.len() < config.jobs, ..config.settings.clone() };
        let workspace = Workspace::new(watched.clone(), settings, lower)?;
        let may_be_met = |language: &&Language| match config.chosen {
            Some(chosen) => chosen.name() == language.name(),
            None => inputs.iter().any(|input| language.claims(&input.path)),
        };
        let mut languages: Vec<&'static str> = Language::all().filter(may_be_met).map(Language::name).collect();
        // Which dialects are present matters only to users' rules, and finding out means reading the files.
        if config.chosen.is_none() && config.edits_rules() {
            keep_present(&mut languages, inputs.iter(), &workspace);
        }
        let languages = stored_languages.unwrap_or(languages);
        let rulebook = Rulebook::new(&config, &[], &languages)?;
        for path in rulebook.paths() {
            watched.note(Path::new(&path));
        }
        let (roots, imported) = roots::choose(inputs, config.chosen, &workspace, config.jobs);
        workspace.expect(roots.iter().map(|input| input.path.as_path()));
        Ok(Self {
            pipeline: Pipeline { rulebook, lints: config.lints.clone().into() },
            languages,
            workspace,
            watched,
            profile: config.profiles.then(Profile::default),
            units: roots.into_iter().map(Unit::File).collect(),
            imported,
            config,
        })
    }

    pub fn add_stored(&mut self, path: &Path, programs: impl Iterator<Item = Stored>) {
        self.units.extend(programs.map(|program| Unit::Stored(path.to_path_buf(), program)));
    }

    /// Keeps only the stored programs that `is_wanted` accepts.
    pub fn retain_stored(&mut self, is_wanted: impl Fn(&Facts) -> bool) {
        self.units.retain(|unit| if let Unit::Stored(_, (_, facts)) = unit { is_wanted(facts) } else { true });
    }

    pub fn program_count(&self) -> usize {
        self.units.len()
    }

    /// The rule sets that the inputs do need, without the dialects that were only a possibility.
    pub fn languages_present(&self) -> Vec<&'static str> {
        let mut languages = self.languages.clone();
        // Under edited rules, they have been found already.
        if self.config.chosen.is_none() && !self.config.edits_rules() {
            let inputs =
                self.units.iter().filter_map(|unit| if let Unit::File(input) = unit { Some(input) } else { None });
            keep_present(&mut languages, inputs, &self.workspace);
        }
        languages
    }

    fn analyse(&self, unit: &Unit, goals: &Goals) -> Result<Program, Reason> {
        let started = Instant::now();
        let (language, facts) = match unit {
            Unit::Stored(_, program) => program.clone(),
            Unit::File(Input { path, is_named }) => {
                let file = self.workspace.files.read(path).map_err(Reason::Failed)?;
                let language = self.config.language_of(&file).map_err(|unknown| match unknown {
                    Unknown::Unsupported(name) if !is_named => Reason::Unsupported(name),
                    _ => Reason::Failed(unknown.to_string()),
                })?;
                (language.name(), Arc::new(language.read(&file, &self.workspace).map_err(Reason::Failed)?))
            }
        };
        let reading = started.elapsed();
        let program = self.pipeline.derive(language, facts, goals).map_err(Reason::Failed)?;
        if let Some(profile) = &self.profile {
            profile.add(&program, goals, reading, started.elapsed() - reading).map_err(Reason::Failed)?;
        }
        Ok(program)
    }

    /// Runs `work` on each program in parallel, and `consume` on each one's path and outcome, in order of path. A file
    /// that cannot be analysed costs the others nothing. Returns the inputs that were left to a program that failed.
    pub fn each_program<Done: Send, Error: Send>(
        &self,
        goals: &Goals,
        work: impl Fn(Program) -> Result<Done, String> + Sync,
        mut consume: impl FnMut(&Path, Result<Done, Reason>) -> Result<(), Error> + Send,
    ) -> Result<Vec<Unread>, Error> {
        let attempt = |unit: &Unit| {
            let run = || {
                let program = self.analyse(unit, goals)?;
                let others = program.analysis.facts.files.iter().skip(1);
                let files: Vec<PathBuf> = others.map(|file| file.source.path.clone()).collect();
                Ok((files, work(program).map_err(Reason::Failed)?))
            };
            let bug = |_| Err(Reason::Failed("resolve failed on this file; this is a bug".into()));
            catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(bug)
        };
        let (mut imports, mut position) = (HashSet::new(), 0);
        parallel::map_in_order(&self.units, self.config.jobs, attempt, |outcome| {
            let (Unit::File(Input { path, .. }) | Unit::Stored(path, _)) = &self.units[position];
            position += 1;
            let outcome = outcome.map(|(files, done)| {
                imports.extend(files);
                done
            });
            consume(path, outcome)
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
        self.units.iter().map(|unit| self.analyse(unit, goals).map_err(|reason| reason.to_string())).collect()
    }
}

fn keep_present<'a>(languages: &mut Vec<&'static str>, inputs: impl Iterator<Item = &'a Input>, workspace: &Workspace) {
    let mut met = HashSet::new();
    for Input { path, .. } in inputs {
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
