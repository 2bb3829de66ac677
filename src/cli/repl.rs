//! `resolve repl`: questions and rule edits, over facts that stay in memory.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::arguments::{Options, TextOrJson};
use super::console::Console;
use super::printed::Printed;
use super::prompt::Prompt;
use super::query::{Case, Printer, Query};
use super::session::{Program, Session};
use super::{Outcome, Stop, Verdict, check, diff, explain};
use crate::analysis::{Goals, counted};
use crate::datalog::program::RuleFile;
use crate::output::changes::Totals;
use crate::output::{self, diagnostics};
use crate::project::Config;
use crate::project::link::Roster;
use crate::project::parallel;
use crate::project::rulebook::{self, Rulebook};

const HELP: &str = "\
BODY                           answer a query, such as: shadows(inner, outer)
HEAD <-- BODY;                 add a rule, and show what changes; `relation r(Decl);` declares one
:why TUPLE [in FILE]           why a tuple holds, or why it does not
:explain [FILE:]LINE[:COLUMN]  explain the names there
:check                         print the diagnostics
:load FILE_OR_VARIANT          add a rule file, and show what changes
:reload                        read the rule files again, and show what changes
:without RULE                  switch a rule off, and show what changes
:undo                          take back the last edit
:rules [NAME]                  list the rules, or show a rule or the rules of a relation
:help, :quit
";

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders
    paths: Vec<PathBuf>,
}

#[derive(Clone)]
enum Edit {
    /// Read again at every change.
    File(String),
    Typed(RuleFile),
}

struct Repl {
    config: Config,
    languages: Vec<&'static str>,
    rulebook: Rulebook,
    edits: Vec<Edit>,
    roster: Arc<Roster>,
    programs: Vec<Program>,
}

fn is_rule(entry: &str) -> bool {
    entry.contains("<--") || ["relation ", "//", "#![", "#["].iter().any(|start| entry.starts_with(start))
}

pub fn run(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let session = Session::open(&arguments.paths, options)?;
    session.project.roster.keep_all();
    let mut programs = Vec::new();
    session.each_program(&Goals::answers(), console, Ok, |program, _| {
        programs.push(program);
        Ok(())
    })?;
    if programs.is_empty() {
        return Ok(Verdict::Incomplete);
    }
    console.note(&format!("{} in memory; :help lists the commands", counted(programs.len(), "program")));
    let mut languages = session.project.languages.clone();
    languages.retain(|&language| programs.iter().any(|program| program.language == language));
    let mut repl = Repl {
        config: session.project.config,
        languages,
        rulebook: session.project.pipeline.rulebook,
        edits: Vec::new(),
        roster: session.project.roster,
        programs,
    };
    let mut prompt = Prompt::new()?;
    loop {
        prompt.complete_from(repl.words());
        console.flush()?;
        let Some(entry) =
            prompt.read(|entry| entry.ends_with(',') || (is_rule(entry) && !entry.ends_with([';', ']'])))?
        else {
            break;
        };
        if matches!(entry.trim().trim_start_matches(':'), "quit" | "q" | "exit") {
            break;
        }
        match repl.perform(entry.trim(), console) {
            Err(Stop::Writing(error)) => return Err(error.into()),
            Err(stop) => console.flush().map(|()| stop.report())?,
            Ok(()) => {}
        }
    }
    std::mem::forget(repl);
    Ok(Verdict::Clean)
}

impl Repl {
    fn words(&self) -> Vec<String> {
        let mut words: Vec<String> =
            HELP.split([' ', ',', '\n']).filter(|word| word.starts_with(':')).map(str::to_string).collect();
        words.extend(crate::language::variants().chain(crate::language::analyses()).map(|(name, _)| name.to_string()));
        for rules in self.languages.iter().map(|language| self.rulebook.rules_for(language)) {
            words.extend(rules.program.relations.iter().map(|relation| relation.name.clone()));
            words.extend(rules.program.rules.iter().map(|rule| rule.name.clone()));
        }
        words
    }

    fn perform(&mut self, entry: &str, console: &mut Console) -> Outcome<()> {
        let (command, rest) =
            entry.split_once(char::is_whitespace).map_or((entry, ""), |(command, rest)| (command, rest.trim()));
        let with = |edit: Edit| [&self.edits[..], &[edit]].concat();
        let typed = |text: String| Edit::Typed(RuleFile::added(format!("entry {}", self.edits.len() + 1), text));
        match command.trim_start_matches(':') {
            "" => Ok(()),
            "help" => Ok(console.print(HELP)?),
            "why" => self.why(rest, console),
            "explain" => self.explain(rest, console),
            "check" => self.check(console),
            "rules" => self.show_rules(rest, console),
            "load" => self.edit(with(Edit::File(rest.to_string())), console),
            "reload" => self.edit(self.edits.clone(), console),
            "without" => self.edit(with(typed(format!("#![without({rest})]"))), console),
            "undo" => {
                self.edit(self.edits.split_last().ok_or("there is no edit to undo".to_string())?.1.to_vec(), console)
            }
            _ if command.starts_with(':') => Err(format!("there is no command `{command}`; :help lists them").into()),
            _ if is_rule(entry) => self.edit(with(typed(entry.to_string())), console),
            _ => self.query(entry, console),
        }
    }

    /// Puts `edits` in force, unless they have a mistake or run away.
    fn edit(&mut self, edits: Vec<Edit>, console: &mut Console) -> Outcome<()> {
        let started = Instant::now();
        let read = |edit: &Edit| match edit {
            Edit::File(name) => rulebook::load(name),
            Edit::Typed(file) => Ok(file.clone()),
        };
        let rulebook =
            Rulebook::new(&self.config, &edits.iter().map(read).collect::<Result<Vec<_>, _>>()?, &self.languages)?;
        let told = super::remarks::on_rules(&self.rulebook);
        for note in super::remarks::on_rules(&rulebook).iter().filter(|note| !told.contains(note)) {
            console.note(note);
        }
        let (style, mut comparisons) = (console.style, Vec::new());
        let compare = |program: &Program| diff::compare(program, &rulebook, TextOrJson::Human, style);
        parallel::map_in_order(&self.programs, self.config.jobs, compare, |comparison| {
            comparison.map(|comparison| comparisons.push(comparison))
        })?;
        let (mut printed, mut totals) = (Printed::default(), Totals::default());
        let mut programs = Vec::new();
        for (program, difference) in comparisons {
            difference.print(&mut printed, &mut totals, console)?;
            programs.push(program);
        }
        console.print(&(totals.line() + "\n"))?;
        if self.config.profiles {
            console.note(&format!("answered in {:.1} ms", started.elapsed().as_secs_f64() * 1e3));
        }
        console.flush()?;
        (self.programs, self.rulebook, self.edits) = (programs, rulebook, edits);
        Ok(())
    }

    fn query(&self, body: &str, console: &mut Console) -> Outcome<()> {
        let query = Query::new(body, None, &self.rulebook, &self.languages, &self.roster, console)?;
        console.print(&query.header)?;
        let mut printer = Printer::new(TextOrJson::Human, self.programs.len() > 1);
        if query.is_joined {
            for answers in query.joined_answers(&self.roster, console)? {
                printer.print(Some(answers), console)?;
            }
        } else {
            let work = |program: &Program| query.answers(program);
            parallel::map_in_order(&self.programs, self.config.jobs, work, |answers| printer.print(answers?, console))?;
        }
        printer.finish(console);
        Ok(())
    }

    fn check(&self, console: &mut Console) -> Outcome<()> {
        let mut printed = Printed::default();
        for program in &self.programs {
            let found = program.analysis.diagnostics();
            printed.print(
                found.iter().map(|each| check::piece(program, each, diagnostics::short(each))).collect(),
                console,
            )?;
        }
        Ok(())
    }

    /// The program whose root file `text` mentions, or the only one.
    fn program_in(&self, text: &str) -> Outcome<(&Program, &str)> {
        let named = self
            .programs
            .iter()
            .map(|program| (program, program.analysis.facts.files.first().map_or("", |file| &*file.source.name)));
        let mentioned = named
            .filter(|(_, name)| self.programs.len() == 1 || text.contains(name))
            .max_by_key(|(_, name)| name.len());
        mentioned
            .ok_or_else(|| format!("say which of the {} programs is meant, by its file", self.programs.len()).into())
    }

    fn why(&self, text: &str, console: &mut Console) -> Outcome<()> {
        let named =
            self.program_in(text).ok().and_then(|(_, file)| Some((text.strip_suffix(&format!(" in {file}"))?, file)));
        let (body, file) = named.map_or((text, None), |(body, file)| (body, Some(file)));
        let query = Query::new(body, file, &self.rulebook, &self.languages, &self.roster, console)?;
        let mut best = None;
        if query.is_joined {
            best = query.joined_case(&self.roster, console)?;
        } else {
            let work = |program: &Program| query.case(program);
            parallel::map_in_order(&self.programs, self.config.jobs, work, |case| {
                case.map(|case| Case::merge(&mut best, case))
            })?;
        }
        Ok(console.print(&query.why(
            best,
            self.programs.len() > 1 && file.is_none(),
            TextOrJson::Human,
            console.style,
        )?)?)
    }

    fn explain(&self, target: &str, console: &mut Console) -> Outcome<()> {
        let (program, _) = self.program_in(target)?;
        let analysis = program.analysis.under(program.analysis.rules.clone(), &Goals::explanations())?;
        explain::print(&analysis, explain::split_target(&format!(":{target}")).1, explain::Look::default(), console)
    }

    fn show_rules(&self, name: &str, console: &mut Console) -> Outcome<()> {
        let sets: Vec<_> = self.languages.iter().map(|language| self.rulebook.rules_for(language)).collect();
        let programs: Vec<_> = self.languages.iter().copied().zip(sets.iter().map(|set| &set.program)).collect();
        if name.is_empty() {
            return Ok(console.print(&output::rules::reference(&programs))?);
        }
        let mut shown: Vec<String> = Vec::new();
        for (_, program) in programs {
            for rule in
                program.rules.iter().filter(|rule| rule.name == name || program[rule.head.relation].name == name)
            {
                shown.extend(Some(output::rules::rule(program, rule)).filter(|text| !shown.contains(text)));
            }
        }
        if shown.is_empty() {
            return Err(format!("no rule is named `{name}` or derives a relation of that name").into());
        }
        Ok(console.print(&shown.join("\n"))?)
    }
}
