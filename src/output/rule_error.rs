//! A mistake in a rule file, drawn at its place.

use annotate_snippets::Level;

use super::snippet::{Mark, Report, Style};
use crate::rules::BadRules;
use crate::source::{SourceFile, Span};

pub fn render(BadRules { error, files }: &BadRules, style: Style) -> String {
    let sources: Vec<SourceFile> = files.iter().map(|file| SourceFile::new(&file.name, &*file.text)).collect();
    let marks = error.labels.iter().map(|(span, text)| Mark {
        file: &sources[span.file],
        span: Span::new(span.start..span.end),
        text,
    });
    let footer = error.help.iter().map(|help| (Level::HELP, help.clone())).collect();
    Report { level: Level::ERROR, code: None, title: &error.message, marks: marks.collect(), footer }.render(style)
}
