//! `resolve test`: programs that carry their expected results in comments.
//!
//! A [`case`] is one file of such programs. Its [`tags`] and [`claims`] are read once, as its [`expectations`].
//! [`coverage`] and [`mutate`] then test the tests, and [`sentences`] shows what the rules say of them.

mod case;
mod claims;
mod comments;
mod coverage;
mod expectations;
mod mutate;
mod sentences;
mod tags;

use std::path::PathBuf;

use case::Case;
use coverage::Subjects;

use super::arguments::Options;
use super::console::Console;
use super::remarks::Remarks;
use super::{Outcome, Stop, Verdict};
use crate::output::rule_error;
use crate::project::inputs::{Input, Inputs};
use crate::project::parallel;

#[derive(clap::Args)]
pub struct Arguments {
    /// Test programs, and folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,

    /// Also fail if some rule applies in none of the programs. If you give rule files, only theirs count
    #[arg(long)]
    coverage: bool,

    /// Also drop each rule and each guard in turn, and fail if no program misses it. If you give rule files, only theirs count
    #[arg(long)]
    mutate: bool,

    /// Also print a sample of each message, help line and step that the rules give. If you give rule files, only theirs
    #[arg(long)]
    sentences: bool,

    /// Count the built-in rules in --coverage, --mutate and --sentences, even when you give rule files
    #[arg(long)]
    all_rules: bool,
}

pub fn run(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let inputs = Inputs::select(&arguments.paths, options.chosen()?, &options.selection);
    console.notes(&inputs.notes());
    let mut remarks = Remarks::default();
    for unread in &inputs.unread {
        remarks.add_unread(unread.clone(), console);
    }
    remarks.conclude(console);
    if inputs.files.is_empty() {
        return Err("found no test program".to_string().into());
    }
    // The cases are kept only if the tests themselves are to be tested.
    let (mut cases, mut failed) = (Vec::new(), 0);
    let work = |input: &Input| {
        let outcome = Case::load(&input.path, options).and_then(|case| Ok((case.report(&case.programs)?, case)));
        (input.path.clone(), outcome)
    };
    parallel::map_in_order(&inputs.files, options.jobs(), work, |(path, outcome)| -> Outcome<()> {
        let complaint = match outcome {
            Ok((report, case)) => {
                remarks.tell_once(&case.notes, console);
                if !report.is_empty() {
                    failed += 1;
                    console.record(Verdict::Errors);
                    console.print(&format!("FAILED {}\n{report}", path.display()))?;
                }
                if arguments.coverage || arguments.mutate || arguments.sentences {
                    cases.push(case);
                }
                return Ok(());
            }
            Err(Stop::Rules(rules)) => rule_error::render(&rules, console.style),
            Err(Stop::Because(reason)) => format!("error: {}: {reason}", path.display()),
            Err(writing) => return Err(writing),
        };
        failed += 1;
        console.record(Verdict::Incomplete);
        remarks.tell_once(&[complaint], console);
        Ok(())
    })?;
    let subjects = Subjects::choose(&cases, options, arguments.all_rules);
    if arguments.sentences {
        sentences::report(&cases, &subjects, options.jobs(), console)?;
    }
    let is_testing_tests = arguments.coverage || arguments.mutate;
    let fired = if is_testing_tests { coverage::fired(&cases, options.jobs())? } else { Vec::new() };
    if arguments.coverage {
        coverage::report(&cases, &subjects, &fired, console)?;
    }
    if arguments.mutate && failed > 0 {
        console.note("note: nothing was mutated, since the programs must pass first");
    } else if arguments.mutate {
        mutate::run(cases, &subjects, &fired, options.jobs(), console)?;
    }
    console.print(&format!("{} passed, {failed} failed\n", inputs.files.len() - failed))?;
    Ok(console.verdict)
}
