//! `resolve test`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use clap::Parser;

use super::arguments::Options;
use super::console::Console;
use super::disk::Disk;
use super::expectations::Expectations;
use super::inputs::{Input, Inputs};
use super::profile::Profile;
use super::session::{Program, Session};
use super::{Outcome, Stop, Verdict, parallel};
use crate::analysis::Goals;
use crate::facts::relations::USES;
use crate::facts::relations::VIEWPOINT;
use crate::languages::{LANGUAGES, Language};
use crate::output::{rule_error, say};
use crate::source::{Files, Overlay, SourceFile, normalise};

#[derive(clap::Args)]
pub struct Arguments {
    /// Test programs, and folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,

    /// Also fail if some rule in force applies in none of the programs
    #[arg(long)]
    coverage: bool,
}

/// The options on a case's `// options:` line.
#[derive(Parser)]
#[command(no_binary_name = true)]
struct CaseOptions {
    #[command(flatten)]
    options: Options,
}

#[derive(Default)]
struct Coverage {
    profile: Profile,
    rules: Mutex<BTreeSet<String>>,
}

pub fn run(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let inputs = Inputs::find(&arguments.paths, options.lang.as_deref().and_then(Language::named));
    if inputs.files.is_empty() {
        return Err("found no test program".to_string().into());
    }
    let coverage = arguments.coverage.then(Coverage::default);
    let (mut passed, mut failed) = (0, 0);
    let work = |input: &Input| (input.path.clone(), run_case(&input.path, options, coverage.as_ref()));
    parallel::map_in_order(&inputs.files, options.jobs(), work, |(path, outcome)| -> Outcome<()> {
        match outcome {
            Ok(report) if report.is_empty() => {
                passed += 1;
                return Ok(());
            }
            Ok(report) => {
                console.record(Verdict::Errors);
                console.print(&format!("FAILED {}\n{report}", path.display()))?;
            }
            Err(stop) => {
                console.record(Verdict::Incomplete);
                console.note(&match stop {
                    Stop::Rules(rules) => rule_error::render(&rules, console.style),
                    Stop::Because(reason) => format!("error: {}: {reason}", path.display()),
                    Stop::Writing(error) => return Err(error.into()),
                });
            }
        }
        failed += 1;
        Ok(())
    })?;
    if let Some(Coverage { profile, rules }) = coverage {
        for rule in
            rules.into_inner().unwrap_or_else(PoisonError::into_inner).iter().filter(|rule| !profile.has_fired(rule))
        {
            console.record(Verdict::Errors);
            console.print(&format!("no program exercises the rule `{rule}`\n"))?;
        }
    }
    console.print(&format!("{passed} passed, {failed} failed\n"))?;
    Ok(console.verdict)
}

/// Cuts a case at its `// file: NAME` lines. Each part keeps its line numbers, so failures point into the case.
fn split(case: &SourceFile) -> Vec<SourceFile> {
    let mut parts = vec![(normalise(&case.path), String::new())];
    for (index, line) in case.text.split_inclusive('\n').enumerate() {
        match line.strip_prefix("// file:") {
            Some(name) => parts.push((normalise(&case.path.with_file_name(name.trim())), "\n".repeat(index + 1))),
            None => parts.last_mut().into_iter().for_each(|(_, text)| text.push_str(line)),
        }
    }
    let is_only_comments =
        parts.len() > 1 && parts[0].1.lines().all(|line| line.trim().is_empty() || line.starts_with("//"));
    parts.into_iter().skip(is_only_comments.into()).map(|(path, text)| SourceFile::new(path, text)).collect()
}

/// The case's own options, followed by those of the command line.
fn options_of(case: &SourceFile, outer: &Options) -> Outcome<Options> {
    let words = case.text.lines().filter_map(|line| line.strip_prefix("// options:")).flat_map(str::split_whitespace);
    let own = CaseOptions::try_parse_from(words)
        .map_err(|error| format!("in its `// options:` line: {}", error.kind()))?
        .options;
    let beside = |name: &str| case.path.with_file_name(name);
    let rules = own
        .rules
        .iter()
        .map(|name| if beside(name).is_file() { beside(name).display().to_string() } else { name.clone() });
    Ok(Options {
        lang: own.lang.or(outer.lang.clone()),
        source_type: own.source_type.or(outer.source_type),
        env: [own.env, outer.env.clone()].concat(),
        include: own
            .include
            .iter()
            .map(|folder| beside(&folder.to_string_lossy()))
            .chain(outer.include.clone())
            .collect(),
        warn: [own.warn, outer.warn.clone()].concat(),
        rules: rules.chain(outer.rules.clone()).collect(),
        without: [own.without, outer.without.clone()].concat(),
        jobs: Some(std::num::NonZeroUsize::MIN),
        ..outer.clone()
    })
}

/// A line for each expectation that is not met.
fn run_case(path: &Path, options: &Options, coverage: Option<&Coverage>) -> Outcome<String> {
    let case = Disk.read(path)?;
    let options = options_of(&case, options)?;
    let parts = split(&case);
    // A case of several files is a world of its own. A single file may import its neighbours.
    let mut overlay = if parts.len() > 1 { Overlay::default() } else { Overlay::over(Arc::new(Disk)) };
    let mut expectations = Expectations::default();
    let mut inputs = Inputs::default();
    for part in parts {
        expectations.read(&part);
        if part.path == normalise(path) || LANGUAGES.iter().any(|language| language.claims(&part.path)) {
            inputs.files.push(Input { path: part.path.clone(), is_named: true });
        }
        overlay.insert(Arc::new(part));
    }
    for program in Session::over(Arc::new(overlay), inputs, &options)?.programs(&Goals::answers()) {
        let program = program?;
        expectations.compare(&program.analysis, &program.analysis.diagnostics());
        coverage.map(|coverage| coverage.add(&program)).transpose()?;
    }
    let mut report = String::new();
    for (place, message) in expectations.into_failures() {
        say!(report, "  {}:{}:{}: {message}", path.display(), place.line, place.column);
    }
    Ok(report)
}

impl Coverage {
    /// Explains every use and looks around from the last, so that the rules behind those commands run too.
    fn add(&self, Program { analysis, .. }: &Program) -> Result<(), String> {
        let mut about = analysis.about(&analysis.uses())?;
        about.pose(VIEWPOINT, analysis.rows(USES).last().map(|(scope, _, id)| (scope, id.into())));
        self.rules
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(about.program().rules.iter().map(|rule| rule.name.clone()));
        self.profile.add(&about, &Goals::Everything, Default::default(), Default::default())
    }
}
