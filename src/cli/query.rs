//! `resolve query` and `resolve why`

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};

use super::arguments::{Options, TextOrJson};
use super::console::Console;
use super::printed::Printed;
use super::remarks;
use super::session::{Program, Session};
use super::{Outcome, Verdict};
use crate::analysis::{Analysis, Goals, NOWHERE};
use crate::datalog::Value;
use crate::datalog::program::{self, ColumnType, Constant, ConstantId, Premise, RuleFile};
use crate::facts::Node;
use crate::output::{Style, answers};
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
}

/// What a query is asked of, if it reads none of the project's relations.
#[derive(Clone, Copy)]
pub enum Reach {
    OneFile,
    /// Each file in turn, if that gives the same answers as all at once.
    Any,
    Project,
}

/// The answers of one program, or of the whole project.
pub struct Answers {
    /// With all that the query reads derived.
    analysis: Analysis,
    /// Their cells, if they are few.
    found: Option<Vec<Value>>,
    has_imports: bool,
}

/// Prints the answers of one program after another.
pub struct Printer {
    format: TextOrJson,
    /// Whether there is another program that could repeat an answer.
    has_several_programs: bool,
    printed: Printed,
    /// The places in the query at which no program so far has a node.
    vacant: Option<BTreeSet<String>>,
}

impl Query {
    pub fn new(
        body: &str,
        (rulebook, languages): (&Rulebook, &[&'static str]),
        (roster, reach): (&Roster, Reach),
        console: &mut Console,
    ) -> Outcome<Self> {
        let file = RuleFile::added("query", with_quoted_files(body, roster));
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
        let needs_project = |set: &Arc<RuleSet>| {
            let (program, answer) = (&set.program, answers::relation(&set.program));
            let is_spread = match reach {
                Reach::OneFile => false,
                Reach::Any => !program.is_query_local(answer) && !has_bare_place(program),
                Reach::Project => true,
            };
            program[answer].is_project || (roster.input_count > 1 && is_spread)
        };
        let is_joined = sets.values().any(needs_project);
        for set in sets.values_mut().filter(|_| is_joined) {
            if roster.input_count > 1 && has_bare_place(&set.program) {
                return Err("there are several files, so write a place as FILE:LINE:COLUMN".to_string().into());
            }
            *set = Arc::new(set.with_query_joined(answers::relation(&set.program))?);
        }
        Ok(Self { sets, header, goals: Goals::Relations(reads), is_joined })
    }

    /// The project, with all that a joined query reads. Languages are joined too, unless the query reads what a project's
    /// own rules derive: then there is one analysis for each.
    fn projects(&self, roster: &Arc<Roster>, console: &mut Console) -> Outcome<Vec<Analysis>> {
        let mut sets: Vec<Arc<RuleSet>> = self.sets.values().cloned().collect();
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

    /// A proof over the whole project, in the first language in which the query holds.
    pub fn why_joined(&self, roster: &Arc<Roster>, format: TextOrJson, console: &mut Console) -> Outcome<String> {
        let mut projects = self.projects(roster, console)?;
        let holds = |project: &Analysis| !matches!(answers::stream(project, 1).all_at_once(), Ok(Some(cells)) if cells.is_empty());
        let position = projects.iter().position(holds).unwrap_or(0);
        if projects.is_empty() {
            return Err("found no source file to read".to_string().into());
        }
        Ok(why_in(projects.swap_remove(position), format, console.style)?)
    }

    /// `None` if the query does not apply to the program's language.
    pub fn answers(&self, program: &Program) -> Result<Option<Answers>, String> {
        let Some(rules) = self.sets.get(program.language) else { return Ok(None) };
        let analysis = program.analysis.under(rules.clone(), &self.goals)?;
        let found =
            answers::stream(&analysis, FEW).all_at_once().map_err(|runaway| analysis.describe_runaway(runaway))?;
        Ok(Some(Answers { analysis, found, has_imports: program.has_imports() }))
    }

    pub fn why(&self, program: &Program, format: TextOrJson, style: Style) -> Result<String, String> {
        let rules =
            self.sets.get(program.language).ok_or_else(|| format!("{} has no such relation", program.language))?;
        let answer = answers::relation(&rules.program);
        // To say where each rule fails, even the relations that no rule got as far as needing are read.
        why_in(program.analysis.under(rules.clone(), &Goals::behind(&rules.program, answer))?, format, style)
    }
}

fn why_in(mut analysis: Analysis, format: TextOrJson, style: Style) -> Result<String, String> {
    if let Some(complaint) = vacant_places(&analysis).pop_first() {
        return Err(format!("{complaint}; `resolve query` shows the places of things"));
    }
    let answer = answers::relation(analysis.program());
    let (mut first, mut cell_count, arity) = (Vec::new(), 0, analysis.program()[answer].columns.len());
    let mut stream = answers::stream(&analysis, BATCH);
    while let Some(cells) = stream.next_batch().map_err(|runaway| analysis.describe_runaway(runaway))? {
        if first.is_empty() {
            first.extend(cells.iter().take(arity));
        }
        cell_count += cells.len();
    }
    drop(stream);
    analysis.database.add_derived(answer, &mut first);
    Ok(answers::why(&analysis, cell_count / arity, format == TextOrJson::Json, style))
}

fn constants(program: &program::Program) -> impl Iterator<Item = ConstantId> {
    let rules = program[answers::relation(program)].rules.iter();
    rules.flat_map(|&rule| &program[rule].body).flat_map(Premise::constants)
}

/// Whether the query names a place and not its file, so that each file has its own node there.
fn has_bare_place(program: &program::Program) -> bool {
    constants(program).any(|id| matches!(program.constants[id.0], Constant::Place { file: None, .. }))
}

/// A sentence for each place in the query at which the program has no such node.
fn vacant_places(analysis: &Analysis) -> BTreeSet<String> {
    let program = analysis.program();
    let mut vacant = BTreeSet::new();
    for id in constants(program).filter(|id| analysis.database.constants()[id.0] == NOWHERE) {
        if let Constant::Place { file, line, column, column_type } = &program.constants[id.0] {
            vacant.insert(match file {
                Some(file) if *line == 0 => format!("the project has no file {file}"),
                Some(file) => format!("no {} starts at {file}:{line}:{column}", column_type.name()),
                None => format!("no {} starts at {line}:{column}", column_type.name()),
            });
        }
    }
    vacant
}

impl Printer {
    pub fn new(format: TextOrJson, has_several_programs: bool) -> Self {
        Self { format, has_several_programs, printed: Printed::default(), vacant: None }
    }

    pub fn print(&mut self, answers: Option<Answers>, console: &mut Console) -> Outcome<()> {
        let Some(Answers { analysis, found, has_imports }) = answers else { return Ok(()) };
        let here = vacant_places(&analysis);
        self.vacant = Some(self.vacant.as_ref().map_or(here.clone(), |earlier| earlier & &here));
        let columns = &analysis.program()[answers::relation(analysis.program())].columns;
        let types: Vec<ColumnType> = columns.iter().map(|column| column.column_type).collect();
        let mut lines = answers::Lines::new(&analysis, self.format == TextOrJson::Json);
        let mut text = String::new();
        let mut print = |cells: Vec<Value>| -> Outcome<()> {
            for row in cells.chunks_exact(types.len()) {
                let shared =
                    if has_imports && self.has_several_programs { shared_key(&analysis, &types, row) } else { None };
                if self.printed.is_new(shared.as_deref()) {
                    lines.write(&mut text, row);
                }
                if text.len() > 1 << 16 {
                    console.print(&text)?;
                    text.clear();
                }
            }
            Ok(console.print(&std::mem::take(&mut text))?)
        };
        if let Some(cells) = found {
            return print(cells);
        }
        let mut stream = answers::stream(&analysis, BATCH);
        loop {
            match stream.next_batch() {
                Ok(Some(cells)) => print(cells)?,
                Ok(None) => return Ok(()),
                Err(runaway) => {
                    let file = analysis.facts.files.first().map_or("the project", |file| &file.source.name);
                    console.note(&format!("error: {file}: {}", analysis.describe_runaway(runaway)));
                    console.record(Verdict::Incomplete);
                    return Ok(());
                }
            }
        }
    }

    pub fn finish(self, console: &mut Console) {
        for complaint in self.vacant.unwrap_or_default() {
            console.note(&format!("note: {complaint}, so no row holds that place"));
        }
    }
}

/// What makes an answer the same in another program. A row with no place may rightly come from each of several.
fn shared_key(analysis: &Analysis, types: &[ColumnType], row: &[Value]) -> Option<String> {
    let is_imported =
        |(&value, column_type): (&Value, &ColumnType)| column_type.is_node() && analysis.site(Node(value)).file != 0;
    if !row.iter().zip(types).any(is_imported) {
        return None;
    }
    Some(row.iter().zip(types).map(|(&value, &column_type)| analysis.plain(value, column_type) + "\n").collect())
}

/// Lets a place be pasted as `query` prints it, with its file. The only input's name is not needed, and may be anything.
fn with_quoted_files(body: &str, roster: &Roster) -> String {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""(?:[^"\\]|\\.)*"|([^\s(),"=<>]*[^\s(),"=<>:\d][^\s(),"=<>:]*):(\d+:\d+)"#)
            .expect("the tests use this")
    });
    let only = (roster.input_count == 1)
        .then(|| roster.directory.path(0))
        .filter(|path| path.contains([' ', '(', ')', ',', '<']));
    let body = only.map_or(body.into(), |path| body.replace(&format!("{path}:"), ""));
    let quote = |found: &Captures| match found.get(1).map(|path| path.as_str()) {
        Some(path) if roster.input_count == 1 && path == &**roster.directory.path(0) => found[2].to_string(),
        Some(path) => format!("{path:?}:{}", &found[2]),
        None => found[0].to_string(),
    };
    PLACE.replace_all(&body, quote).into_owned()
}

pub fn query(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let session = Session::open(&arguments.paths, options)?;
    let (roster, languages) = (&session.project.roster, session.project.languages_present());
    let query = Query::new(&arguments.body, (session.rulebook(), &languages), (roster, Reach::Any), console)?;
    let mut header = (arguments.format == TextOrJson::Human).then_some(query.header.as_str());
    let mut printer = Printer::new(arguments.format, !session.has_one_program());
    if query.is_joined {
        let found = query.joined_answers(roster, console)?;
        session.remark(console)?;
        console.print(header.unwrap_or_default())?;
        for answers in found {
            printer.print(Some(answers), console)?;
        }
    } else {
        // What the project adds to the query's relations is linked under the query's rules.
        let is_linked = query.sets.values().any(|set| !query.goals.linked(set).is_empty());
        let goals = if is_linked { Goals::of(&[]) } else { query.goals.clone() };
        session.each_program(
            &goals,
            console,
            |program| query.answers(&program),
            |answers, console| {
                console.print(header.take().unwrap_or_default())?;
                printer.print(answers, console)
            },
        )?;
    }
    printer.finish(console);
    Ok(console.verdict)
}

pub fn why(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let session = Session::open(&arguments.paths, options)?;
    let (roster, languages) = (&session.project.roster, session.project.languages_present());
    if session.has_one_program() {
        roster.keep_all();
    }
    let query = Query::new(&arguments.body, (session.rulebook(), &languages), (roster, Reach::Project), console)?;
    let text = if query.is_joined {
        let text = query.why_joined(roster, arguments.format, console);
        session.remark(console)?;
        text?
    } else {
        let Some(program) = session.only_program(&Goals::of(&[]), console)? else { return Ok(Verdict::Incomplete) };
        query.why(&program, arguments.format, console.style)?
    };
    console.print(&text)?;
    Ok(console.verdict)
}
