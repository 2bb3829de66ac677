//! What a run says beside its results, so that silence means that everything was read and is right.

use std::collections::BTreeMap;

use super::Verdict;
use super::console::{self, Console};
use super::printed::Printed;
use crate::analysis::{Analysis, counted};
use crate::datalog::program::Program;
use crate::language::Language;
use crate::output::rule_error;
use crate::project::Rulebook;
use crate::project::inputs::{Reason, Unread};
use crate::source::Place;

#[derive(Default)]
pub struct Remarks {
    pub unread: Vec<Unread>,
    /// The files whose dialect was guessed, by its title.
    guessed: BTreeMap<&'static str, Guesses>,
    told: Printed,
}

#[derive(Default)]
pub struct Guesses {
    pub count: usize,
    /// Those that have errors, or are not in the usual dialect.
    pub worth_telling: Vec<String>,
}

impl Remarks {
    /// A failure is told at once, and the rest are counted at the end.
    pub fn add_unread(&mut self, unread: Unread, console: &mut Console) {
        if matches!(unread.reason, Reason::Failed(_)) {
            console.note(&format!("error: {}: {}", unread.path.display(), unread.reason));
            console.record(Verdict::Incomplete);
        }
        self.unread.push(unread);
    }

    pub fn guesses_of(&mut self, language: &'static Language) -> &mut Guesses {
        self.guessed.entry(language.manifest.title.as_deref().unwrap_or(language.name())).or_default()
    }

    /// Several programs may have the same thing to say.
    pub fn tell_once(&mut self, notes: &[String], console: &mut Console) {
        for note in notes {
            if self.told.is_new(Some(note)) {
                console.note(note);
            }
        }
    }

    pub fn conclude(&self, console: &mut Console) {
        for (title, Guesses { worth_telling: paths, .. }) in &self.guessed {
            if !paths.is_empty() {
                console.note(&format!("note: read as {title} (--lang chooses the dialect): {}", paths.join(", ")));
            }
        }
        if self.guessed.len() > 1 {
            let counts: Vec<String> =
                self.guessed.iter().map(|(title, guesses)| format!("{} read as {title}", guesses.count)).collect();
            let advice = "If they are for one course, give --lang, so that all are held to its rules";
            console.note(&format!("note: these files mix dialects, with {}. {advice}", counts.join(" and ")));
        }
        console.notes(&Unread::notes(&self.unread));
    }
}

pub fn on_rules(rulebook: &Rulebook) -> Vec<String> {
    rule_error::remarks(rulebook, console::error_style())
}

pub fn on_programs(programs: &[&Program]) -> Vec<String> {
    rule_error::warnings(programs, console::error_style())
}

/// A line for each file that has syntax errors.
pub fn on_syntax_errors(analysis: &Analysis) -> Vec<String> {
    let mut errors = analysis.errors_of_syntax();
    errors.sort_by(|a, b| a.place.cmp(&b.place));
    let mut notes = Vec::new();
    for of_file in errors.chunk_by(|a, b| a.place.file == b.place.file) {
        let (count, first) = (counted(of_file.len(), "syntax error"), &of_file[0]);
        let Place { file, line, column, .. } = &first.place;
        notes.push(format!(
            "note: {file} has {count}, so its results may be wrong; at {line}:{column}, {}",
            first.message
        ));
    }
    notes
}
