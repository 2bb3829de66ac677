//! A command's project, and what the user is told about it beside the results.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Outcome;
use super::arguments::Options;
use super::console::Console;
use super::facts::{Loaded, Tables};
use super::remarks::{self, Remarks};
use crate::analysis::Goals;
use crate::facts::relations::ENTRY_FILE;
use crate::language::Language;
pub use crate::project::Program;
use crate::project::disk::{self, Disk};
use crate::project::inputs::{Inputs, Reason, Unread};
use crate::project::{Ahead, Packing, Project, Rulebook};
use crate::rules::RuleSet;
use crate::source::{Files, Overlay};

pub struct Session {
    pub project: Project,
    /// Where the facts came from, if not from source text.
    pub stored: Option<PathBuf>,
    /// The input is a dump that has no table for some of the facts.
    pub lacks_facts: bool,
    has_ignored: bool,
    /// Nothing is left to read because what was named is excluded, as happens when a hook names the changed files.
    is_all_excluded: bool,
    /// What the user should be told before any results.
    pub notes: Vec<String>,
    unread: Mutex<Vec<Unread>>,
    /// Whether the command prints diagnostics, so that syntax errors need no note.
    shows_diagnostics: bool,
}

/// A program's result, with what there is to remark on.
#[derive(Serialize, Deserialize)]
struct Finished<Done> {
    language: String,
    has_errors: bool,
    notes: Vec<String>,
    done: Done,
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
        let session = Self::over(files, Inputs::select(paths, options.chosen()?, &options.selection), options)?;
        // A command has one session, and the end of the process frees what that keeps far more quickly.
        std::mem::forget(session.project.roster.clone());
        Ok(session)
    }

    pub fn over(files: Arc<dyn Files>, mut inputs: Inputs, options: &Options) -> Outcome<Self> {
        let config = options.config()?;
        let tables = options.facts.as_deref().map(|path| Tables::open(path, config.chosen)).transpose()?;
        let is_all_excluded = inputs.files.is_empty() && !inputs.named_in_vain.is_empty();
        let on_inputs = inputs.notes();
        let mut project = Project::new(files, inputs.files, tables.as_ref().map(Tables::languages), config)?;
        let (mut notes, mut lacks_facts) = (remarks::on_rules(&project.pipeline.rulebook), false);
        notes.extend(on_inputs);
        if let Some((tables, path)) = tables.zip(options.facts.as_ref()) {
            for file in tables.files() {
                project.watched.note(&file);
            }
            let loaded: Loaded = tables.load(&project.pipeline.rulebook)?;
            if loaded.is_partial {
                let reason = Reason::Failed("this is a partial dump: some of its input could not be read".into());
                inputs.unread.push(Unread { path: path.clone(), reason });
            }
            notes.extend(loaded.notes);
            lacks_facts = loaded.lacks_facts;
            let [programs, outside] = [loaded.programs, loaded.outside]
                .map(|programs| programs.into_iter().map(|(language, facts)| (language, Arc::new(facts))).collect());
            project.take_stored(path, programs, outside);
        }
        let reads_entries = |rules: &Arc<RuleSet>| {
            let entries = rules.relation(ENTRY_FILE);
            rules.program.relation_ids().any(|id| rules.program.inputs_of(id).any(|input| Some(input) == entries))
        };
        if !project.roster.choose_entries(&project.config.entries)
            && project.pipeline.rulebook.sets().iter().any(reads_entries)
        {
            notes.push("note: no input is among the entries that are named, so every input counts as one".into());
        }
        Ok(Self {
            project,
            stored: options.facts.clone(),
            lacks_facts,
            has_ignored: inputs.has_ignored,
            is_all_excluded,
            notes,
            unread: Mutex::new(inputs.unread),
            shows_diagnostics: false,
        })
    }

    pub fn rulebook(&self) -> &Rulebook {
        &self.project.pipeline.rulebook
    }

    /// For a command that prints the programs' diagnostics itself.
    pub fn showing_diagnostics(self) -> Self {
        Self { shows_diagnostics: true, ..self }
    }

    /// Every file that has been read so far: sources, imports, rules and facts.
    pub fn files_read(&self) -> Vec<PathBuf> {
        self.project.watched.paths()
    }

    /// What looks like source and has had no results so far.
    pub fn unread(&self) -> Vec<Unread> {
        self.unread.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Runs `work` on each program in parallel, and `consume` on the results in order of path. A file
    /// that cannot be analysed is reported, and costs the others nothing.
    pub fn each_program<Done: Send>(
        &self,
        goals: &Goals,
        console: &mut Console,
        work: impl Fn(Program) -> Result<Done, String> + Sync,
        consume: impl FnMut(Done, &mut Console) -> Outcome<()> + Send,
    ) -> Outcome {
        self.run(goals, None, console, work, consume)
    }

    /// The same, for work whose results may be kept between runs. `flavour` is all that decides them, apart from the
    /// program, the rules and the settings.
    pub fn each_program_cached<Done: Send + Serialize + DeserializeOwned>(
        &self,
        goals: &Goals,
        flavour: &str,
        console: &mut Console,
        work: impl Fn(Program) -> Result<Done, String> + Sync,
        consume: impl FnMut(Done, &mut Console) -> Outcome<()> + Send,
    ) -> Outcome {
        let packing = Packing {
            flavour,
            pack: |done| postcard::to_vec(done).ok(),
            unpack: |bytes| postcard::from_bytes(bytes).ok(),
        };
        self.run(goals, Some(packing), console, work, consume)
    }

    fn run<Done: Send>(
        &self,
        goals: &Goals,
        packing: Option<Packing<Finished<Done>>>,
        console: &mut Console,
        work: impl Fn(Program) -> Result<Done, String> + Sync,
        mut consume: impl FnMut(Done, &mut Console) -> Outcome<()> + Send,
    ) -> Outcome {
        let (project, mut remarks) = (&self.project, Remarks::default());
        console.notes(&self.notes);
        for unread in self.unread() {
            remarks.add_unread(unread, console);
        }
        let work = |program: Program| {
            let notes = if self.shows_diagnostics { Vec::new() } else { remarks::on_syntax_errors(&program.analysis) };
            let has_errors = program.analysis.has_errors() || !notes.is_empty();
            Ok(Finished { language: program.language.into(), has_errors, notes, done: work(program)? })
        };
        let is_language_given = project.config.chosen.is_some() || self.stored.is_some();
        let (mut finished, mut has_tried) = (0, false);
        let shared = Mutex::new(&mut *console);
        let progress = |done, total| shared.lock().unwrap_or_else(PoisonError::into_inner).show_progress(done, total);
        let ahead = packing.map(|packing| Ahead { packing, progress: &progress });
        let unchecked = project.each_program(goals, ahead, work, |path, outcome| {
            let console = &mut **shared.lock().unwrap_or_else(PoisonError::into_inner);
            finished += 1;
            console.show_progress(finished, project.program_count());
            has_tried |= !matches!(outcome, Err(Reason::Unsupported(_)));
            let Finished { language, has_errors, notes, done } = match outcome {
                Ok(result) => result,
                Err(reason) => {
                    remarks.add_unread(Unread { path: path.to_path_buf(), reason }, console);
                    return Ok(());
                }
            };
            if !is_language_given
                && let Some((language, usual)) = Language::named(&language).zip(Language::default_dialect(path))
            {
                let guesses = remarks.guesses_of(language);
                guesses.count += 1;
                if has_errors || language.name() != usual.name() {
                    guesses.worth_telling.push(path.display().to_string());
                }
            }
            remarks.tell_once(&notes, console);
            consume(done, console)
        })?;
        for unread in unchecked {
            remarks.add_unread(unread, console);
        }
        for doubt in project.workspace.doubts() {
            console.note(&format!("note: {doubt}"));
        }
        remarks.conclude(console);
        *self.unread.lock().unwrap_or_else(PoisonError::into_inner) = remarks.unread;
        if let Some(profile) = &project.profile {
            console.note(profile.table().trim_end());
        }
        let is_content = self.is_all_excluded && self.shows_diagnostics;
        if !has_tried && !is_content {
            let hint = "; hidden folders, node_modules and what .gitignore lists are read only if they are named";
            return Err(format!("found no source file to read{}", if self.has_ignored { hint } else { "" }).into());
        }
        Ok(console.verdict)
    }

    /// Tells what there is to tell of each file, for a command whose results are the whole project's.
    pub fn remark(&self, console: &mut Console) -> Outcome {
        self.each_program(&Goals::of(&[]), console, |_| Ok(()), |(), _| Ok(()))
    }

    pub fn has_one_program(&self) -> bool {
        self.project.program_count() == 1
    }

    /// Frees a program, unless it is the only one: then the process is about to end, which is quicker.
    pub fn release(&self, program: Program) {
        if self.has_one_program() {
            std::mem::forget(program);
        }
    }

    /// The one program of a command that takes a single file; `None` if it was reported as unreadable.
    pub fn only_program(&self, goals: &Goals, console: &mut Console) -> Outcome<Option<Program>> {
        let count = self.project.program_count();
        if count > 1 {
            return Err(format!("this command takes one program, and there are {count}").into());
        }
        let mut only = None;
        self.each_program(goals, console, Ok, |program, _| {
            only = Some(program);
            Ok(())
        })?;
        Ok(only)
    }
}
