//! `resolve query` and `resolve why`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::arguments::{Options, TextOrJson};
use super::console::Console;
use super::rulebook::Rulebook;
use super::session::{Piece, Printed, Program, Session};
use super::{Outcome, Verdict};
use crate::analysis::{Analysis, Goals, NOWHERE};
use crate::datalog::program::{self, ColumnType, Constant, RuleFile};
use crate::facts::Use;
use crate::facts::relations::EXPLAINED;
use crate::output::{Style, answers};
use crate::rules::RuleSet;

#[derive(clap::Args)]
pub struct Arguments {
    /// Premises, as in a rule's body. Names and kinds are "quoted", and a place is LINE:COLUMN
    body: String,

    /// Files and folders; `-` is standard input
    paths: Vec<PathBuf>,

    /// Text, or JSON Lines
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

/// A query, checked for each language that has its relations.
pub struct Query {
    sets: BTreeMap<&'static str, Arc<RuleSet>>,
    pub header: String,
    /// What the rules in force must derive before it runs.
    goals: Goals,
}

impl Query {
    pub fn new(body: &str, rulebook: &Rulebook, languages: &[&'static str], console: &mut Console) -> Outcome<Self> {
        let file = RuleFile { name: "query".into(), text: body.to_string().into() };
        let (mut sets, mut refusals, mut reads, mut header) = (BTreeMap::new(), Vec::new(), Vec::new(), String::new());
        for &language in languages {
            match rulebook.rules_for(language).with_query(&file) {
                Ok(set) => {
                    reads.extend(
                        set.program
                            .inputs_of(answers::relation(&set.program))
                            .map(|input| set.program[input].name.clone()),
                    );
                    header = answers::header(&set.program);
                    sets.insert(language, Arc::new(set));
                }
                Err(refusal) if refusal.error.is_unknown_name => refusals.push((language, refusal)),
                Err(refusal) => return Err(refusal.into()),
            }
        }
        if sets.is_empty()
            && let Some((_, refusal)) = refusals.pop()
        {
            return Err(refusal.into());
        }
        // A dialect that was only a possibility is not worth a note.
        for (language, refusal) in refusals
            .iter()
            .filter(|(language, _)| !sets.keys().any(|other| other.split('-').next() == language.split('-').next()))
        {
            console.note(&format!("note: the query does not apply to {language}: {}", refusal.error.message));
        }
        Ok(Self { sets, header, goals: Goals::Relations(reads) })
    }

    /// `None` if the query does not apply to the program's language.
    pub fn ask(&self, program: &Program) -> Result<Option<Analysis>, String> {
        let Some(rules) = self.sets.get(program.language) else { return Ok(None) };
        let goal = Goals::of(&[program::Program::ANSWER]);
        let mut analysis = program.analysis.under(rules.clone(), &Goals::of(&[]))?;
        // Searches and near misses are derived only for uses that are being explained: here, those that the query names.
        let places = rules.program.constants.iter().zip(analysis.database.constants());
        let uses = places.filter(|&(constant, &value)| {
            matches!(constant, Constant::Place { column_type: ColumnType::Use, .. }) && value != NOWHERE
        });
        let mut uses: Vec<(Use,)> = uses.map(|(_, &value)| (Use(value),)).collect();
        uses.sort();
        uses.dedup();
        analysis.pose(EXPLAINED, uses);
        analysis.derive(&goal)?;
        Ok(Some(analysis))
    }

    pub fn rows(&self, program: &Program, format: TextOrJson) -> Result<Vec<Piece>, String> {
        let lines = self
            .ask(program)?
            .map(|analysis| answers::lines(&analysis, format == TextOrJson::Json))
            .unwrap_or_default();
        // A row with no place may rightly come from each of several programs.
        let is_shared = |line: &str| {
            program.has_imports()
                && program.analysis.facts.files.iter().skip(1).take(64).any(|file| line.contains(&*file.source.name))
        };
        Ok(lines.into_iter().map(|text| Piece { key: is_shared(&text).then(|| text.clone()), text }).collect())
    }

    pub fn why(&self, program: &Program, format: TextOrJson, style: Style) -> Result<String, String> {
        let analysis = self.ask(program)?.ok_or_else(|| format!("{} has no such relation", program.language))?;
        for (constant, &value) in analysis.program().constants.iter().zip(analysis.database.constants()) {
            if let (Constant::Place { line, column, column_type }, NOWHERE) = (constant, value) {
                return Err(format!(
                    "no {} starts at {line}:{column}; `resolve query` shows the places of things",
                    column_type.name()
                ));
            }
        }
        Ok(answers::why(&analysis, format == TextOrJson::Json, style))
    }
}

/// Lets a place be pasted as `query` prints it, with its file.
pub fn without_file(body: &str, file: &str) -> String {
    body.replace(&format!("{file}:"), "")
}

pub fn query(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let session = Session::open(&arguments.paths, options)?;
    let query = Query::new(&arguments.body, &session.rulebook, &session.languages, console)?;
    let mut header = (arguments.format == TextOrJson::Human).then_some(query.header.as_str());
    let mut printed = Printed::default();
    session.each_program(
        &query.goals,
        console,
        |program| query.rows(&program, arguments.format),
        |rows, console| {
            console.print(header.take().unwrap_or_default())?;
            printed.print(rows, console)
        },
    )
}

pub fn why(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let session = Session::open(&arguments.paths, options)?;
    let Some(program) = session.only_program(&Goals::of(&[]), console)? else { return Ok(Verdict::Incomplete) };
    let body = program
        .analysis
        .facts
        .files
        .first()
        .map_or(arguments.body.clone(), |file| without_file(&arguments.body, &file.source.name));
    let query = Query::new(&body, &session.rulebook, &[program.language], console)?;
    console.print(&query.why(&program, arguments.format, console.style)?)?;
    Ok(Verdict::Clean)
}
