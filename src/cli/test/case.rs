//! One test file: its options, the programs in it, and what it expects of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Parser;

use super::comments::CommentMarks;
use super::expectations::Expectations;
use crate::analysis::Goals;
use crate::cli::Outcome;
use crate::cli::arguments::Options;
use crate::cli::session::{Program, Session};
use crate::language::Language;
use crate::output::say;
use crate::project::disk::Disk;
use crate::project::inputs::{Input, Inputs};
use crate::source::{Files, Overlay, SourceFile, normalise};

/// The options on a case's `// options:` line.
#[derive(Parser)]
#[command(no_binary_name = true)]
struct CaseOptions {
    #[command(flatten)]
    options: Options,
}

pub struct Case {
    path: PathBuf,
    pub programs: Vec<Program>,
    pub expectations: Expectations,
    /// What the user should be told about the rules in force.
    pub notes: Vec<String>,
}

impl Case {
    pub fn load(path: &Path, options: &Options) -> Outcome<Self> {
        let file = Disk.read(path)?;
        let language = options.chosen()?.or_else(|| Language::claiming(path));
        let marks = CommentMarks::of(language);
        let options = options_of(&file, &marks, options)?;
        let parts = split(&file, &marks);
        // A case of several files is a world of its own. A single file may import its neighbours.
        let mut overlay = if parts.len() > 1 { Overlay::default() } else { Overlay::over(Arc::new(Disk)) };
        let mut expectations = Expectations::new(marks);
        let mut inputs = Inputs::default();
        for part in parts {
            expectations.read(&part);
            if part.path == normalise(path) || Language::claiming(&part.path).is_some() {
                inputs.files.push(Input { path: part.path.clone(), is_named: true });
            }
            overlay.insert(Arc::new(part));
        }
        let session = Session::over(Arc::new(overlay), inputs, &options)?;
        session.project.roster.keep_all();
        let mut programs = session.project.programs(&Goals::of(&[]))?;
        expectations.read_claims(&file, &programs)?;
        for program in &mut programs {
            program.analysis = program.analysis.under(program.analysis.rules.clone(), &expectations.goals())?;
        }
        Ok(Self { path: path.to_path_buf(), programs, expectations, notes: session.notes })
    }

    /// A line for each expectation that `programs` do not meet. They are this case's, perhaps under other rules.
    pub fn report(&self, programs: &[Program]) -> Result<String, String> {
        let mut report = String::new();
        for (place, message) in self.expectations.failures(programs)? {
            say!(report, "  {}:{}:{}: {message}", self.path.display(), place.line, place.column);
        }
        Ok(report)
    }
}

/// Cuts a case at its `// file: NAME` lines. Each part keeps its line numbers, so failures point into the case.
fn split(case: &SourceFile, marks: &CommentMarks) -> Vec<SourceFile> {
    let (mut parts, mut part) = (Vec::new(), (normalise(&case.path), String::new()));
    for (index, line) in case.text.split_inclusive('\n').enumerate() {
        if let Some(name) = marks.starting(line, "file:") {
            let next = (normalise(&case.path.with_file_name(name.trim())), "\n".repeat(index + 1));
            parts.push(std::mem::replace(&mut part, next));
        } else {
            part.1.push_str(line);
        }
    }
    parts.push(part);
    let is_only_comments =
        parts.len() > 1 && parts[0].1.lines().all(|line| line.trim().is_empty() || marks.starting(line, "").is_some());
    parts.into_iter().skip(is_only_comments.into()).map(|(path, text)| SourceFile::new(path, text)).collect()
}

/// The case's own options, followed by those of the command line.
fn options_of(case: &SourceFile, marks: &CommentMarks, outer: &Options) -> Outcome<Options> {
    let words = case.text.lines().filter_map(|line| marks.starting(line, "options:")).flat_map(str::split_whitespace);
    let own = CaseOptions::try_parse_from(words)
        .map_err(|error| format!("in its `// options:` line: {}", error.kind()))?
        .options;
    if own.facts.is_some() || own.profile || !own.language.is_empty() {
        return Err("its `// options:` line cannot have --facts, --language or --profile".to_string().into());
    }
    let beside = |name: &str| normalise(&case.path.with_file_name(name));
    let rule_file =
        |name: &String| if beside(name).is_file() { beside(name).display().to_string() } else { name.clone() };
    let mut entries = outer.entries.clone();
    entries.add(&beside("."), &own.entry).map_err(|bad| bad.to_string())?;
    Ok(Options {
        entries,
        lang: own.lang.or(outer.lang.clone()),
        source_type: own.source_type.or(outer.source_type),
        env: [own.env, outer.env.clone()].concat(),
        global: [own.global, outer.global.clone()].concat(),
        include: own
            .include
            .iter()
            .map(|folder| beside(&folder.to_string_lossy()))
            .chain(outer.include.clone())
            .collect(),
        warn: [own.warn, outer.warn.clone()].concat(),
        rules: own.rules.iter().map(rule_file).chain(outer.rules.clone()).collect(),
        only_rules: own.only_rules.as_ref().map(rule_file).or(outer.only_rules.clone()),
        max_tuples: own.max_tuples.or(outer.max_tuples),
        without: [own.without, outer.without.clone()].concat(),
        jobs: Some(std::num::NonZeroUsize::MIN),
        ..outer.clone()
    })
}
