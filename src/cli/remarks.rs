//! What a run says beside its results, so that silence means that everything was read and is right.

use std::collections::BTreeMap;
use std::path::Path;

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
    guessed: BTreeMap<&'static str, Vec<String>>,
    told: Printed,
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

    pub fn add_guess(&mut self, language: &'static Language, path: &Path) {
        let title = language.manifest.title.as_deref().unwrap_or(language.name());
        self.guessed.entry(title).or_default().push(path.display().to_string());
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
        for (title, paths) in &self.guessed {
            console.note(&format!("note: read as {title} (--lang chooses the dialect): {}", paths.join(", ")));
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
    let mut errors = analysis.syntax_errors();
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
