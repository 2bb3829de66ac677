//! `resolve query` and `resolve why`

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::arguments::{Options, TextOrJson};
use super::console::Console;
use super::printed::Printed;
use super::remarks;
use super::session::{Program, Session};
use super::{Outcome, Verdict};
use crate::analysis::{Analysis, Goals, NOWHERE};
use crate::datalog::Value;
use crate::datalog::program::{ColumnType, Constant, RuleFile};
use crate::facts::Node;
use crate::output::{Style, answers};
use crate::project::rulebook::Rulebook;
use crate::rules::RuleSet;

/// A worker finds up to this many answers itself. More are left to be found as they are printed.
const FEW: usize = 1 << 15;

/// How many answers are then held at a time.
const BATCH: usize = 1 << 20;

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
    /// The relations that it reads.
    goals: Goals,
}

/// The answers of one program.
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
    pub fn new(body: &str, rulebook: &Rulebook, languages: &[&'static str], console: &mut Console) -> Outcome<Self> {
        let file = RuleFile::added("query", body);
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
        Ok(Self { sets, header, goals: Goals::Relations(reads) })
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
        let mut analysis = program.analysis.under(rules.clone(), &Goals::behind(&rules.program, answer))?;
        if let Some(complaint) = vacant_places(&analysis).pop_first() {
            return Err(format!("{complaint}; `resolve query` shows the places of things"));
        }
        let (mut first, mut cell_count) = (Vec::new(), 0);
        let arity = rules.program[answer].columns.len();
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
}

/// A sentence for each place in the query at which the program has no such node.
fn vacant_places(analysis: &Analysis) -> BTreeSet<String> {
    let program = analysis.program();
    let mut vacant = BTreeSet::new();
    for &rule in &program[answers::relation(program)].rules {
        for constant in program[rule].body.iter().flat_map(|premise| premise.constants()) {
            if let Constant::Place { line, column, column_type } = program.constants[constant.0]
                && analysis.database.constants()[constant.0] == NOWHERE
            {
                vacant.insert(format!("no {} starts at {line}:{column}", column_type.name()));
            }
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
                    let file = analysis.facts.files.first().map_or("the facts", |file| &file.source.name);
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

/// Lets a place be pasted as `query` prints it, with its file.
pub fn without_file(body: &str, file: &str) -> String {
    body.replace(&format!("{file}:"), "")
}

pub fn query(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let session = Session::open(&arguments.paths, options)?;
    let query = Query::new(&arguments.body, session.rulebook(), &session.project.languages_present(), console)?;
    let mut header = (arguments.format == TextOrJson::Human).then_some(query.header.as_str());
    let mut printer = Printer::new(arguments.format, !session.has_one_program());
    let work = |program: Program| query.answers(&program);
    let verdict = session.each_program(&query.goals, console, work, |answers, console| {
        console.print(header.take().unwrap_or_default())?;
        printer.print(answers, console)
    })?;
    printer.finish(console);
    Ok(verdict)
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
    let query = Query::new(&body, session.rulebook(), &[program.language], console)?;
    console.print(&query.why(&program, arguments.format, console.style)?)?;
    Ok(Verdict::Clean)
}
