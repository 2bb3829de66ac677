//! Turns the paths and options of a command into programs, and analyses each.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::arguments::Options;
use super::console::Console;
use super::disk::{self, Disk, Watched};
use super::facts::{Loaded, Tables};
use super::inputs::{Input, Inputs, Reason, Unread};
use super::profile::Profile;
use super::remarks::{self, Remarks};
use super::rulebook::Rulebook;
use super::{Outcome, parallel, roots};
use crate::analysis::{Analysis, Goals};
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

pub struct Session {
    pub rulebook: Rulebook,
    /// The rule sets that the inputs may need.
    pub languages: Vec<&'static str>,
    pub workspace: Workspace,
    pub options: Options,
    pub lints: Arc<[String]>,
    /// The input is a dump that has no table for some of the facts.
    pub lacks_facts: bool,
    units: Vec<Unit>,
    /// The inputs that get their results as parts of other programs.
    imported: Vec<Input>,
    has_ignored: bool,
    /// What the user should be told before any results.
    notes: Vec<String>,
    unread: Mutex<Vec<Unread>>,
    watched: Arc<Watched>,
    /// Whether the command prints diagnostics, so that syntax errors need no note.
    shows_diagnostics: bool,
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
        let watched = Arc::new(Watched::over(files));
        let workspace = Workspace::new(
            watched.clone(),
            Settings { has_spare_core: inputs.files.len() < options.jobs(), ..options.settings() },
        )?;
        let may_be_met = |language: &&Language| match chosen {
            Some(chosen) => chosen.name == language.name,
            None => inputs.files.iter().any(|input| language.claims(&input.path)),
        };
        let mut languages: Vec<&'static str> =
            LANGUAGES.iter().copied().filter(may_be_met).map(|language| language.name).collect();
        // Which dialects are present matters only to users' rules, and finding out means reading the files.
        if chosen.is_none() && options.edits_rules() {
            keep_present(&mut languages, inputs.files.iter(), &workspace);
        }
        let tables = options.facts.as_deref().map(|path| Tables::open(path, chosen)).transpose()?;
        if let Some(tables) = &tables {
            languages = tables.languages();
        }
        let rulebook = Rulebook::new(options, &[], &languages)?;
        let rule_files = options.rules.iter().chain(&options.only_rules).map(PathBuf::from);
        for path in rule_files.chain(tables.iter().flat_map(Tables::files)) {
            watched.note(&path);
        }
        let loaded = tables.map(|tables| tables.load(&rulebook)).transpose()?;
        let Loaded { programs, notes, is_partial, lacks_facts } = loaded.unwrap_or_default();
        if is_partial {
            let path = options.facts.clone().unwrap_or_default();
            let reason = Reason::Failed("this is a partial dump: some of its input could not be read".into());
            inputs.unread.push(Unread { path, reason });
        }
        let notes = [rulebook.notes.clone(), notes].concat();
        let (roots, imported) = roots::choose(inputs.files, chosen, &workspace, options.jobs());
        workspace.expect(roots.iter().map(|input| input.path.as_path()));
        let mut units: Vec<Unit> = roots.into_iter().map(Unit::File).collect();
        units.extend(programs.into_iter().map(|(language, facts)| Unit::Facts(language, Arc::new(facts))));
        let profile = options.profile.then(Profile::default);
        Ok(Self {
            rulebook,
            languages,
            workspace,
            options: options.clone(),
            lints: options.warn.clone().into(),
            lacks_facts,
            units,
            imported,
            has_ignored: inputs.has_ignored,
            notes,
            unread: Mutex::new(inputs.unread),
            watched,
            shows_diagnostics: false,
            profile,
        })
    }

    /// The rule sets that the inputs do need, without the dialects that were only a possibility.
    pub fn languages_present(&self) -> Vec<&'static str> {
        let mut languages = self.languages.clone();
        // Under edited rules, the session has found them already.
        if self.options.lang.is_none() && self.options.facts.is_none() && !self.options.edits_rules() {
            let inputs =
                self.units.iter().filter_map(|unit| if let Unit::File(input) = unit { Some(input) } else { None });
            keep_present(&mut languages, inputs, &self.workspace);
        }
        languages
    }

    /// For a command that prints the programs' diagnostics itself.
    pub fn showing_diagnostics(self) -> Self {
        Self { shows_diagnostics: true, ..self }
    }

    /// Every file that has been read so far: sources, imports, rules and facts.
    pub fn files_read(&self) -> Vec<PathBuf> {
        self.watched.paths()
    }

    /// What looks like source and has had no results so far.
    pub fn unread(&self) -> Vec<Unread> {
        self.unread.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn analyse(&self, unit: &Unit, goals: &Goals) -> Result<Program, Reason> {
        let started = Instant::now();
        let (language, facts) = match unit {
            Unit::Facts(language, facts) => (*language, facts.clone()),
            Unit::File(Input { path, is_named }) => {
                let file = self.workspace.files.read(path).map_err(Reason::Failed)?;
                let chosen = self.options.lang.as_deref().and_then(Language::named);
                let language = chosen.map_or_else(|| Language::of(&file), Ok).map_err(|unknown| match unknown {
                    Unknown::Unsupported(name) if !is_named => Reason::Unsupported(name),
                    _ => Reason::Failed(unknown.to_string()),
                })?;
                (language.name, (language.lower)(&file, &self.workspace).map(Arc::new).map_err(Reason::Failed)?)
            }
        };
        let rules = self.rulebook.rules_for(language);
        let lowered = Instant::now();
        let analysis = Analysis::new(facts, rules, &self.lints, goals).map_err(Reason::Failed)?;
        if let Some(profile) = &self.profile {
            profile.add(&analysis, goals, lowered - started, lowered.elapsed()).map_err(Reason::Failed)?;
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
        let mut remarks = Remarks::default();
        console.notes(&self.notes);
        for unread in self.unread() {
            remarks.add_unread(unread, console);
        }
        let attempt = |&position: &usize| {
            let run = || {
                let program = self.analyse(&self.units[position], goals)?;
                let notes =
                    if self.shows_diagnostics { Vec::new() } else { remarks::on_syntax_errors(&program.analysis) };
                let files: Vec<PathBuf> =
                    program.analysis.facts.files.iter().skip(1).map(|file| file.source.path.clone()).collect();
                Ok((program.language, notes, files, work(program).map_err(Reason::Failed)?))
            };
            let bug = |_| Err(Reason::Failed("resolve failed on this file; this is a bug".into()));
            (position, catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(bug))
        };
        let is_language_given = self.options.lang.is_some() || self.options.facts.is_some();
        let (mut imports, mut has_tried) = (HashSet::new(), false);
        let positions = Vec::from_iter(0..self.units.len());
        parallel::map_in_order(&positions, self.options.jobs(), attempt, |(position, outcome)| {
            let path = match &self.units[position] {
                Unit::File(input) => &input.path,
                Unit::Facts(..) => self.options.facts.as_deref().unwrap_or(Path::new("")),
            };
            console.show_progress(position + 1, self.units.len());
            has_tried |= !matches!(outcome, Err(Reason::Unsupported(_)));
            let (language, notes, files, done) = match outcome {
                Ok(result) => result,
                Err(reason) => {
                    remarks.add_unread(Unread { path: path.to_path_buf(), reason }, console);
                    return Ok(());
                }
            };
            if !is_language_given && Language::named(language).is_some_and(Language::is_guessed) {
                remarks.add_guess(path);
            }
            remarks.tell_once(&notes, console);
            imports.extend(files);
            consume(done, console)
        })?;
        let imports: HashSet<PathBuf> = imports.iter().map(|path| self.workspace.files.identity(path)).collect();
        for Input { path, .. } in &self.imported {
            if !imports.contains(&self.workspace.files.identity(path)) {
                let reason = Reason::Failed("it was not checked, since no file that imports it was".into());
                remarks.add_unread(Unread { path: path.clone(), reason }, console);
            }
        }
        for doubt in self.workspace.doubts() {
            console.note(&format!("note: {doubt}"));
        }
        remarks.conclude(console);
        *self.unread.lock().unwrap_or_else(PoisonError::into_inner) = remarks.unread;
        if let Some(profile) = &self.profile {
            console.note(profile.table().trim_end());
        }
        if !has_tried {
            let hint = "; hidden folders, node_modules and what .gitignore lists are read only if they are named";
            return Err(format!("found no source file to read{}", if self.has_ignored { hint } else { "" }).into());
        }
        Ok(console.verdict)
    }

    /// Each program in turn, with nothing printed.
    pub fn programs(&self, goals: &Goals) -> Result<Vec<Program>, String> {
        self.units.iter().map(|unit| self.analyse(unit, goals).map_err(|reason| reason.to_string())).collect()
    }

    pub fn has_one_program(&self) -> bool {
        self.units.len() == 1
    }

    /// Frees a program, unless it is the only one: then the process is about to end, which is quicker.
    pub fn release(&self, program: Program) {
        if self.has_one_program() {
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

fn keep_present<'a>(languages: &mut Vec<&'static str>, inputs: impl Iterator<Item = &'a Input>, workspace: &Workspace) {
    let mut met = HashSet::new();
    for Input { path, .. } in inputs {
        let mut possible = LANGUAGES.iter().filter(|language| language.claims(path)).map(|language| language.name);
        if possible.clone().count() == 1 {
            met.extend(possible);
        } else if possible.any(|name| !met.contains(name))
            && let Ok(file) = workspace.files.read(path)
        {
            met.extend(Language::of(&file).map(|language| language.name));
        }
    }
    if !met.is_empty() {
        languages.retain(|name| met.contains(name));
    }
}
