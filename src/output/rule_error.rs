//! Mistakes in rule files, drawn at their places.

use annotate_snippets::Level;

use super::snippet::{Mark, Report, Style};
use crate::datalog::program::{Program, RuleError, RuleFile};
use crate::project::{Rulebook, rulebook};
use crate::rules::BadRules;
use crate::source::{SourceFile, Span};

/// A file that is meant for another language would have an error in every rule.
const MAX_ERRORS: usize = 20;

pub fn render(BadRules { mistakes, files }: &BadRules, style: Style) -> String {
    let errors = mistakes.errors.iter().take(MAX_ERRORS).map(|error| draw(error, Level::ERROR, files, style));
    let warnings = mistakes.warnings.iter().map(|each| warning(each, files, style));
    errors.chain(warnings).collect::<Vec<_>>().join("\n")
}

pub fn warning(warning: &RuleError, files: &[RuleFile], style: Style) -> String {
    draw(warning, Level::WARNING, files, style)
}

/// The warnings about some rule sets, each once.
pub fn warnings(programs: &[&Program], style: Style) -> Vec<String> {
    rulebook::warnings(programs).into_iter().map(|(each, files)| warning(each, files, style)).collect()
}

/// All that a user should be told about their rules.
pub fn remarks(rulebook: &Rulebook, style: Style) -> Vec<String> {
    let sets = rulebook.sets();
    [rulebook.notes.clone(), warnings(&Vec::from_iter(sets.iter().map(|set| &set.program)), style)].concat()
}

fn draw(error: &RuleError, level: Level, files: &[RuleFile], style: Style) -> String {
    let sources: Vec<SourceFile> = files.iter().map(|file| SourceFile::new(&file.name, &*file.text)).collect();
    let marks = error.labels.iter().map(|(span, text)| Mark {
        file: &sources[span.file],
        span: Span::new(span.start..span.end),
        text,
    });
    let footer = error.help.iter().map(|help| (Level::HELP, help.clone())).collect();
    Report { level, code: None, title: &error.message, marks: marks.collect(), footer }.render(style)
}
