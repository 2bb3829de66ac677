//! `resolve query` and `resolve why`
//!
//! A query is asked of each file in turn if that gives the same answers, since it then needs the memory of one.
//! Otherwise it is *joined*: it runs once, as a rule of the project's.

mod places;
mod printer;
mod why;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use places::{files_named, vacant_places, with_quoted_files};
pub use printer::Printer;
pub use why::Case;

use super::arguments::{Options, TextOrJson};
use super::console::Console;
use super::remarks;
use super::session::{Program, Session};
use super::{Outcome, Verdict};
use crate::analysis::{Analysis, Files, Goals};
use crate::datalog::Value;
use crate::datalog::program::RuleFile;
use crate::output::answers;
use crate::project::link::{Extras, Roster};
use crate::project::rulebook::Rulebook;
use crate::rules::RuleSet;

/// A worker finds up to this many answers itself. More are left to be found as they are printed.
const FEW: usize = 1 << 15;

/// How many answers are then held at a time.
const BATCH: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// Premises, as in a rule's body. Names and kinds are "quoted", and a place is [FILE:]LINE:COLUMN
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
    /// The relations that it reads.
    goals: Goals,
    /// Whether it runs once over the rows of all files, and not on each in turn.
    pub is_joined: bool,
    /// The one file that it is asked of.
    only_file: Option<String>,
}

/// The answers of one program, or of the whole project.
pub struct Answers {
    /// With all that the query reads derived.
    analysis: Analysis,
    /// Their cells, if they are few.
    found: Option<Vec<Value>>,
    has_imports: bool,
}

impl Query {
    /// `only_file` is the one file to ask, if the user has said so apart from the query.
    pub fn new(
        body: &str,
        only_file: Option<&str>,
        rulebook: &Rulebook,
        languages: &[&'static str],
        roster: &Roster,
        console: &mut Console,
    ) -> Outcome<Self> {
        let file = RuleFile::added("query", with_quoted_files(body, only_file, roster));
        let (mut sets, mut refusals, mut reads, mut header) = (BTreeMap::new(), Vec::new(), Vec::new(), String::new());
        for &language in languages {
            match rulebook.rules_for(language).with_query(&file) {
                Ok(set) => {
                    for input in set.program.inputs_of(answers::relation(&set.program)) {
                        set.check_readable(input)?;
                        reads.push(set.program[input].name.clone());
                    }
                    header = answers::header(&set.program);
                    sets.insert(language, Arc::new(set));
                }
                Err(refusal) if refusal.first().is_unknown_name => refusals.push((language, refusal)),
                Err(refusal) => return Err(refusal.into()),
            }
        }
        if sets.is_empty()
            && let Some((_, refusal)) = refusals.pop()
        {
            return Err(refusal.into());
        }
        for (language, refusal) in refusals {
            console.note(&format!("note: the query does not apply to {language}: {}", refusal.first().message));
        }
        console.notes(&remarks::on_programs(&Vec::from_iter(sets.values().map(|set| &set.program))));
        let named = sets.values().next().map(|set| files_named(&set.program)).unwrap_or_default();
        let has_bare_place = named.contains(&None);
        let needs_project = |set: &Arc<RuleSet>| {
            let (program, answer) = (&set.program, answers::relation(&set.program));
            let is_local =
                only_file.is_some() || has_bare_place || (named.len() <= 1 && program.is_query_local(answer));
            program[answer].is_project || (roster.input_count > 1 && !is_local)
        };
        let is_joined = sets.values().any(needs_project);
        for set in sets.values_mut().filter(|_| is_joined) {
            if roster.input_count > 1 && has_bare_place {
                return Err("there are several files, so write a place as FILE:LINE:COLUMN".to_string().into());
            }
            *set = Arc::new(set.with_query_joined(answers::relation(&set.program))?);
        }
        let only_file = only_file.map(str::to_string).or(named.into_iter().flatten().next());
        Ok(Self { sets, header, goals: Goals::Relations(reads), is_joined, only_file })
    }

    /// The project, with all that a joined query reads. Languages are joined too, unless the query reads what a project's
    /// own rules derive: then there is one analysis for each.
    fn projects(&self, roster: &Arc<Roster>, console: &mut Console) -> Outcome<Vec<Analysis>> {
        let mut sets: Vec<Arc<RuleSet>> = self.sets.values().cloned().collect();
        // Places are found, and proofs go on, in the files of the first language.
        let named = self.only_file.as_deref().and_then(|path| roster.read(roster.find(Some(path))?).ok());
        sets.sort_by_key(|set| named.as_ref().is_none_or(|file| file.language() != set.name()));
        let reads_project = |set: &Arc<RuleSet>| {
            set.program.inputs_of(answers::relation(&set.program)).any(|id| set.program[id].is_project)
        };
        let hosts = if sets.iter().any(reads_project) { sets.len() } else { sets.len().min(1) };
        let guests = sets.split_off(hosts);
        let mut projects = Vec::new();
        for set in sets {
            let answer = answers::relation(&set.program);
            let link = roster.link_with(
                &set,
                &[answer],
                Extras { guests: &guests, unrun: Some(answer), ..Extras::default() },
            )?;
            for (file, reason) in link.failures.iter().filter(|(file, _)| roster.read(*file).is_ok()) {
                console.note(&format!("error: {}: {reason}", link.directory.path(*file)));
                console.record(Verdict::Incomplete);
            }
            projects.push(link.whole());
        }
        Ok(projects)
    }

    pub fn joined_answers(&self, roster: &Arc<Roster>, console: &mut Console) -> Outcome<Vec<Answers>> {
        let has_imports =
            self.sets.values().any(|set| set.language.is_some_and(|language| language.service.spans_files()));
        let answers = |analysis| Answers { analysis, found: None, has_imports };
        Ok(self.projects(roster, console)?.into_iter().map(answers).collect())
    }

    /// `None` if the query is not for this program.
    fn rules_for(&self, program: &Program) -> Option<&Arc<RuleSet>> {
        self.sets
            .get(program.language)
            .filter(|_| self.only_file.as_ref().is_none_or(|path| program.analysis.has_file(path)))
    }

    pub fn answers(&self, program: &Program) -> Result<Option<Answers>, String> {
        let Some(rules) = self.rules_for(program) else { return Ok(None) };
        let analysis = program.analysis.under(rules.clone(), &self.goals)?;
        let found =
            answers::stream(&analysis, FEW).all_at_once().map_err(|runaway| analysis.describe_runaway(runaway))?;
        Ok(Some(Answers { analysis, found, has_imports: program.has_imports() }))
    }

    /// What is worth deriving under the session's rules. What the project adds is linked under the query's.
    fn early_goals(&self) -> Goals {
        let is_linked = self.sets.values().any(|set| !self.goals.linked(set).is_empty());
        if is_linked || self.only_file.is_some() { Goals::of(&[]) } else { self.goals.clone() }
    }

    fn open(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome<(Self, Session)> {
        let session = Session::open(&arguments.paths, options)?;
        let (roster, languages) = (&session.project.roster, session.project.languages_present());
        if session.has_one_program() {
            roster.keep_all();
        }
        Ok((Self::new(&arguments.body, None, session.rulebook(), &languages, roster, console)?, session))
    }
}

pub fn query(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let (query, session) = Query::open(arguments, options, console)?;
    let mut header = (arguments.format == TextOrJson::Human).then_some(query.header.as_str());
    let mut printer = Printer::new(arguments.format, !session.has_one_program());
    let mut is_asked = query.is_joined;
    if query.is_joined {
        let found = query.joined_answers(&session.project.roster, console)?;
        session.remark(console)?;
        console.print(header.unwrap_or_default())?;
        for answers in found {
            printer.print(Some(answers), console)?;
        }
    } else {
        let work = |program: Program| query.answers(&program);
        session.each_program(&query.early_goals(), console, work, |answers, console| {
            is_asked |= answers.is_some();
            console.print(header.take().unwrap_or_default())?;
            printer.print(answers, console)
        })?;
    }
    if let Some(path) = query.only_file.filter(|_| !is_asked) {
        console.note(&format!("note: no program has the file {path}, so no row holds that place"));
    }
    printer.finish(console);
    Ok(console.verdict)
}

pub fn why(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let (query, session) = Query::open(arguments, options, console)?;
    let mut best = None;
    if query.is_joined {
        best = query.joined_case(&session.project.roster, console)?;
        session.remark(console)?;
    } else {
        let work = |program: Program| query.case(&program);
        session.each_program(&query.early_goals(), console, work, |case, _| {
            Case::merge(&mut best, case);
            Ok(())
        })?;
    }
    if best.is_some() || console.verdict != Verdict::Incomplete {
        console.print(&query.why(best, !session.has_one_program(), arguments.format, console.style)?)?;
    }
    Ok(console.verdict)
}
