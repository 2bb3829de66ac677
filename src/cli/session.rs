//! Turns the paths and options of a command into programs, and analyses each.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::arguments::Options;
use super::console::Console;
use super::disk::{self, Disk};
use super::inputs::{Input, Inputs};
use super::profile::Profile;
use super::rulebook::Rulebook;
use super::{Outcome, Verdict, parallel, roots};
use crate::analysis::{Analysis, Goals, counted};
use crate::facts::Facts;
use crate::languages::{LANGUAGES, Language, Settings, Unknown, Workspace};
use crate::source::{Files, Overlay};

/// A program that has been analysed.
#[derive(Clone)]
pub struct Program {
    /// The name of its rule set.
    pub language: &'static str,
    pub analysis: Analysis,
}

impl Program {
    pub fn has_imports(&self) -> bool {
        Language::named(self.language).is_some_and(|language| language.imports.is_some())
    }
}

enum Unit {
    File(Input),
    Facts(&'static str, Arc<Facts>),
}

enum Skip {
    Unsupported(&'static str),
    Failed(String),
}

pub struct Session {
    pub rulebook: Rulebook,
    /// The rule sets that the inputs may need.
    pub languages: Vec<&'static str>,
    pub workspace: Workspace,
    pub options: Options,
    pub lints: Arc<[String]>,
    units: Vec<Unit>,
    inputs: Inputs,
    profile: Option<Profile>,
}

impl Session {
    pub fn open(paths: &[PathBuf], options: &Options) -> Outcome<Self> {
        if paths.is_empty() == options.facts.is_none() {
            return Err("give either the files and folders to read, or --facts".to_string().into());
        }
        let files: Arc<dyn Files> = if paths.iter().any(|path| path == Path::new("-")) {
            let mut overlay = Overlay::over(Arc::new(Disk));
            overlay.insert(disk::read_standard_input()?);
            Arc::new(overlay)
        } else {
            Arc::new(Disk)
        };
        Self::over(files, Inputs::find(paths, options.lang.as_deref().and_then(Language::named)), options)
    }

    pub fn over(files: Arc<dyn Files>, mut inputs: Inputs, options: &Options) -> Outcome<Self> {
        let chosen = options.lang.as_deref().and_then(Language::named);
        let workspace = Workspace::new(
            files,
            Settings { has_spare_core: inputs.files.len() < options.jobs(), ..options.settings() },
        )?;
        let may_be_met = |language: &&Language| match chosen {
            Some(chosen) => chosen.name == language.name,
            None => inputs.files.iter().any(|input| language.claims(&input.path)),
        };
        let mut languages: Vec<&'static str> =
            LANGUAGES.iter().copied().filter(may_be_met).map(|language| language.name).collect();
        // Which dialects are present matters only to edited rules, and finding out means reading the files.
        if chosen.is_none() && languages.len() > 1 && options.edits_rules() {
            let has_dialects = |path: &Path| LANGUAGES.iter().filter(|language| language.claims(path)).count() > 1;
            let language = |input: &Input| match has_dialects(&input.path) {
                true => Language::of(&*workspace.files.read(&input.path).ok()?).ok(),
                false => LANGUAGES.iter().copied().find(|language| language.claims(&input.path)),
            };
            let met: HashSet<&str> = inputs.files.iter().filter_map(language).map(|language| language.name).collect();
            languages.retain(|name| met.contains(name));
        }
        let facts_folder =
            options.facts.as_deref().map(|folder| super::facts::Folder::open(folder, chosen)).transpose()?;
        if let Some(folder) = &facts_folder {
            languages = folder.languages();
        }
        let rulebook = Rulebook::new(options, &[], &languages)?;
        let units = match facts_folder {
            Some(folder) => folder
                .load(&rulebook)?
                .into_iter()
                .map(|(language, facts)| Unit::Facts(language, Arc::new(facts)))
                .collect(),
            None => {
                let files = roots::choose(std::mem::take(&mut inputs.files), chosen, &workspace, options.jobs());
                workspace.expect(files.iter().map(|input| input.path.as_path()));
                files.into_iter().map(Unit::File).collect()
            }
        };
        let profile = options.profile.then(Profile::default);
        Ok(Self {
            rulebook,
            languages,
            workspace,
            options: options.clone(),
            lints: options.warn.clone().into(),
            units,
            inputs,
            profile,
        })
    }

    fn analyse(&self, unit: &Unit, goals: &Goals) -> Result<Program, Skip> {
        let started = Instant::now();
        let (language, facts) = match unit {
            Unit::Facts(language, facts) => (*language, facts.clone()),
            Unit::File(Input { path, is_named }) => {
                let file = self.workspace.files.read(path).map_err(Skip::Failed)?;
                let chosen = self.options.lang.as_deref().and_then(Language::named);
                let language = chosen.map_or_else(|| Language::of(&file), Ok).map_err(|unknown| match unknown {
                    Unknown::Unsupported(name) if !is_named => Skip::Unsupported(name),
                    _ => Skip::Failed(unknown.to_string()),
                })?;
                (language.name, (language.lower)(&file, &self.workspace).map(Arc::new).map_err(Skip::Failed)?)
            }
        };
        let rules = self.rulebook.rules_for(language);
        let lowered = Instant::now();
        let analysis = Analysis::new(facts, rules, &self.lints, goals).map_err(Skip::Failed)?;
        if let Some(profile) = &self.profile {
            profile.add(&analysis, goals, lowered - started, lowered.elapsed()).map_err(Skip::Failed)?;
        }
        Ok(Program { language, analysis })
    }

    /// Runs `work` on each program in parallel, and `consume` on the results in order of path. A file
    /// that cannot be analysed is reported, and costs the others nothing.
    pub fn each_program<Done: Send>(
        &self,
        goals: &Goals,
        console: &mut Console,
        work: impl Fn(Program) -> Result<Done, String> + Sync,
        mut consume: impl FnMut(Done, &mut Console) -> Outcome<()> + Send,
    ) -> Outcome {
        self.rulebook.notes.iter().for_each(|note| console.note(&format!("note: {note}")));
        for failure in &self.inputs.failures {
            console.note(&format!("error: {failure}"));
            console.record(Verdict::Incomplete);
        }
        let mut unsupported = self.inputs.unsupported.clone();
        let (mut guessed, mut seen, mut read) = (Vec::new(), 0, 0);
        let attempt = |unit: &Unit| {
            let run = || {
                self.analyse(unit, goals)
                    .and_then(|program| Ok((program.language, work(program).map_err(Skip::Failed)?)))
            };
            catch_unwind(AssertUnwindSafe(run))
                .unwrap_or_else(|_| Err(Skip::Failed("resolve failed on this file; this is a bug".into())))
        };
        parallel::map_in_order(&self.units, self.options.jobs(), attempt, |outcome| {
            let name = match &self.units[seen] {
                Unit::File(input) => input.path.display(),
                Unit::Facts(..) => self.options.facts.as_deref().unwrap_or(Path::new("")).display(),
            };
            seen += 1;
            console.show_progress(seen, self.units.len());
            match outcome {
                Err(Skip::Unsupported(language)) => *unsupported.entry(language).or_default() += 1,
                Err(Skip::Failed(reason)) => {
                    read += 1;
                    console.note(&format!("error: {name}: {reason}"));
                    console.record(Verdict::Incomplete);
                }
                Ok((language, done)) => {
                    read += 1;
                    if self.options.lang.is_none()
                        && self.options.facts.is_none()
                        && Language::named(language).is_some_and(Language::is_guessed)
                    {
                        guessed.push(name.to_string());
                    }
                    return consume(done, console);
                }
            }
            Ok(())
        })?;
        if !guessed.is_empty() {
            console.note(&format!("note: read as Stanford Decaf (--lang chooses the dialect): {}", guessed.join(", ")));
        }
        if !unsupported.is_empty() {
            let counts: Vec<String> =
                unsupported.iter().map(|(name, &count)| format!("{} in {name}", counted(count, "file"))).collect();
            console.note(&format!("note: not supported, so not read: {}", counts.join(", ")));
        }
        self.profile.iter().for_each(|profile| console.note(profile.table().trim_end()));
        if read == 0 {
            return Err("found no source file to read".to_string().into());
        }
        Ok(console.verdict)
    }

    /// Each program in turn, with nothing printed.
    pub fn programs(&self, goals: &Goals) -> Vec<Result<Program, String>> {
        let reason = |skip| match skip {
            Skip::Unsupported(name) => Unknown::Unsupported(name).to_string(),
            Skip::Failed(reason) => reason,
        };
        self.units.iter().map(|unit| self.analyse(unit, goals).map_err(reason)).collect()
    }

    /// Frees a program, unless it is the only one: then the process is about to end, which is quicker.
    pub fn release(&self, program: Program) {
        if self.units.len() == 1 {
            std::mem::forget(program);
        }
    }

    /// The one program of a command that takes a single file; `None` if it was reported as unreadable.
    pub fn only_program(&self, goals: &Goals, console: &mut Console) -> Outcome<Option<Program>> {
        if self.units.len() > 1 {
            return Err(format!("this command takes one program, and there are {}", self.units.len()).into());
        }
        let mut only = None;
        self.each_program(goals, console, Ok, |program, _| {
            only = Some(program);
            Ok(())
        })?;
        Ok(only)
    }
}

/// Text to print, which for a file that several programs import is printed only the first time.
pub struct Piece {
    pub key: Option<String>,
    pub text: String,
}

#[derive(Default)]
pub struct Printed(HashSet<String>);

impl Printed {
    pub fn is_new(&mut self, key: Option<String>) -> bool {
        key.is_none_or(|key| self.0.insert(key))
    }

    pub fn print(&mut self, pieces: Vec<Piece>, console: &mut Console) -> Outcome<()> {
        pieces
            .into_iter()
            .filter_map(|piece| self.is_new(piece.key).then_some(piece.text))
            .try_for_each(|text| Ok(console.print(&text)?))
    }
}
