//! Diagnostics for people: drawn on the source, or one to a line.

use annotate_snippets::Level;

use super::snippet::{Mark, Report, Style};
use crate::analysis::{Analysis, Diagnostic, Label, NearMisses, Severity, counted};

pub fn short(diagnostic: &Diagnostic) -> String {
    format!("{}: {}[{}]: {}\n", diagnostic.place, diagnostic.severity, diagnostic.code, diagnostic.message)
}

/// What a report says, before it is drawn.
pub struct Draft<'a> {
    pub level: Level<'static>,
    pub code: Option<&'a str>,
    pub title: &'a str,
    pub labels: Vec<Label>,
    pub footer: Vec<(Level<'static>, String)>,
}

impl<'a> Draft<'a> {
    pub fn of(diagnostic: &'a Diagnostic) -> Self {
        Self {
            level: if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING },
            code: Some(&diagnostic.code),
            title: &diagnostic.message,
            labels: diagnostic.labels.clone(),
            footer: diagnostic.help.iter().map(|help| (Level::HELP, help.clone())).collect(),
        }
    }

    /// Adds up to `most` near misses, and the spelling suggestion.
    pub fn add_near_misses(&mut self, analysis: &Analysis, misses: &NearMisses, most: usize) {
        let words = analysis.words(misses.id);
        for (decl, reason) in misses.rejected.iter().take(most) {
            let text = NearMisses::reason_about(&format!("this {}", words.node(*decl, "kind")), reason);
            let label = analysis.label(*decl, false, text);
            if !self.labels.iter().any(|other| other.place == label.place) {
                self.labels.push(label);
            }
        }
        if misses.rejected.len() > most {
            self.footer.push((
                Level::NOTE,
                format!("other declarations of {} are out of reach too", words.node(misses.id, "")),
            ));
        }
        if let Some(suggestion) = misses.suggestion {
            self.footer.push((Level::HELP, format!("did you mean {}?", suggestion.describe(words))));
        }
    }

    pub fn add_other_uses(&mut self, count: usize) {
        if count > 0 {
            self.footer.push((Level::NOTE, format!("this name has {} in the file", counted(count, "other use"))));
        }
    }

    pub fn render(self, analysis: &Analysis, style: Style) -> String {
        let source = |label: &Label| analysis.facts.files.get(label.file as usize).map(|file| &*file.source);
        let marks = self
            .labels
            .iter()
            .filter_map(|label| Some(Mark { file: source(label)?, span: label.span, text: &label.text }))
            .collect();
        let elsewhere = self
            .labels
            .iter()
            .filter(|label| source(label).is_none())
            .map(|label| (Level::NOTE, format!("{}: {}", label.place, label.text)));
        Report {
            level: self.level,
            code: self.code,
            title: self.title,
            marks,
            footer: elsewhere.chain(self.footer).collect(),
        }
        .render(style)
    }
}
