//! One sample of what each rule says, taken from the test programs, so that every sentence can be read and kept as a snapshot.

use std::collections::BTreeMap;

use super::case::Case;
use super::coverage::{self, Subjects, Written};
use crate::analysis::{Analysis, Goals, Words};
use crate::cli::Outcome;
use crate::cli::console::Console;
use crate::cli::session::Program;
use crate::datalog::program::{self, ColumnType, Layer, Note, Rule, Voice};
use crate::datalog::{Inference, Tuple};
use crate::facts::Node;
use crate::facts::relations::{ADVISES, ERROR, REJECTED, SURPRISES, WARNING};
use crate::output::say;
use crate::project::parallel;
use crate::source::printable;

/// The sentences of their rules are printed even if they are quiet.
const SPOKEN: [&str; 5] = [ERROR.name, WARNING.name, ADVISES.name, REJECTED.name, SURPRISES.name];

pub fn report(cases: &[Case], subjects: &Subjects, jobs: usize, console: &mut Console) -> Outcome<()> {
    let mut samples = BTreeMap::new();
    let work = |case: &Case| samples_in(case, subjects);
    parallel::map_in_order(cases, jobs, work, |found| -> Result<(), String> {
        for (rule, sample) in found? {
            samples.entry(rule).or_insert(sample);
        }
        Ok(())
    })?;
    for sample in samples.values() {
        console.print(sample)?;
    }
    Ok(())
}

/// Whether a check or an explanation can print its sentence, as a full proof can that of any rule.
fn speaks(program: &program::Program, rule: &Rule) -> bool {
    let relation = &program[rule.head.relation];
    let is_told = rule.voice == Voice::Told && relation.layer == Layer::Derived;
    !rule.sentence.pieces.is_empty() && (is_told || SPOKEN.contains(&relation.name.as_str()))
}

fn samples_in(case: &Case, subjects: &Subjects) -> Result<BTreeMap<Written, String>, String> {
    let mut samples = BTreeMap::new();
    for Program { analysis, .. } in &case.programs {
        let mut about = coverage::about_everything(analysis)?;
        about.derive(&Goals::Everything)?;
        let (program, prover) = (about.program(), about.prover());
        let speakers: Vec<&Rule> = subjects.rules(program).filter(|rule| speaks(program, rule)).collect();
        let mut relations: Vec<_> = speakers.iter().map(|rule| rule.head.relation).collect();
        relations.sort();
        relations.dedup();
        for relation in relations {
            let mut tuples = Vec::from_iter((0..about.table(relation).len()).map(|row| Tuple { relation, row }));
            tuples.sort_by_key(|&tuple| prover.values(tuple));
            for inference in tuples.into_iter().flat_map(|tuple| prover.inferences(tuple)) {
                let rule = &program[inference.rule];
                if speakers.iter().any(|speaker| speaker.span == rule.span) {
                    samples.entry(coverage::written(program, rule.span)).or_insert_with(|| sample(&about, &inference));
                }
            }
        }
    }
    Ok(samples)
}

/// The rule, the place that it is about, and all that it says.
fn sample(analysis: &Analysis, inference: &Inference) -> String {
    let (program, rule) = (analysis.program(), &analysis.program()[inference.rule]);
    let first = |wanted: ColumnType| {
        let position = rule.variables.iter().position(|variable| variable.column_type == wanted)?;
        Some(Node(inference.variables[position]))
    };
    let types = [ColumnType::Use, ColumnType::Expr, ColumnType::Node, ColumnType::Decl, ColumnType::Scope];
    let focus = types.into_iter().find_map(first);
    let mut text = format!("{} [{}]", program.files[rule.span.file].name, rule.name);
    let words = Words { analysis, focus };
    match focus {
        Some(node) => say!(text, " at {}", printable(&analysis.place(node).to_string())),
        None => say!(text, ""),
    }
    say!(text, "    {}", words.sentence(inference));
    for note in &rule.notes {
        let (title, template) = match note {
            Note::Label { text, .. } => ("label", text),
            Note::Help(text) => ("help", text),
        };
        say!(text, "    {title}: {}", words.fill(template, &rule.variables, |index| Some(inference.variables[index])));
    }
    text
}
