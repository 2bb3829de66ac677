//! Which rules the test programs make use of.

use std::collections::{BTreeMap, BTreeSet};

use super::case::Case;
use crate::analysis::{Analysis, Goals};
use crate::cli::arguments::Options;
use crate::cli::console::Console;
use crate::cli::session::Program;
use crate::cli::{Outcome, Verdict};
use crate::datalog::RuleCost;
use crate::datalog::program::{self, Origin, Rule, Span};
use crate::facts::relations::{BEING_WRITTEN, USES, VIEWPOINT};
use crate::project::parallel;
use crate::project::rulebook;

/// A place in a rule file: its name and an offset. It is the same in every language that has the file.
pub type Written = (String, usize);

pub fn written(program: &program::Program, span: Span) -> Written {
    (program.files[span.file].name.clone(), span.start)
}

/// The names of the rule files that are under test; `None` for all that are in force.
pub struct Subjects(Option<BTreeSet<String>>);

impl Subjects {
    /// They are the files that the command names, and the user's own that the cases name.
    pub fn choose(cases: &[Case], options: &Options, takes_all: bool) -> Self {
        let named = options.rules.iter().chain(&options.only_rules);
        let mut files: BTreeSet<String> = named.filter_map(|name| Some(rulebook::built_in(name)?.name)).collect();
        for Program { analysis, .. } in cases.iter().flat_map(|case| &case.programs) {
            let program = analysis.program();
            let own = program.rules.iter().filter(|rule| program.origin(rule.span) != Origin::BuiltIn);
            files.extend(own.map(|rule| program.files[rule.span.file].name.clone()));
        }
        let is_any_given = !files.is_empty() || !options.rules.is_empty();
        Self(if takes_all || !is_any_given { None } else { Some(files) })
    }

    pub fn rules<'a>(&'a self, program: &'a program::Program) -> impl Iterator<Item = &'a Rule> {
        let is_subject =
            |rule: &&Rule| self.0.as_ref().is_none_or(|files| files.contains(&program.files[rule.span.file].name));
        program.rules.iter().filter(|rule| !program.is_implied(rule)).filter(is_subject)
    }
}

/// For each case, the rules that apply in it.
pub fn fired(cases: &[Case], jobs: usize) -> Result<Vec<BTreeSet<Written>>, String> {
    let mut fired = Vec::new();
    parallel::map_in_order(cases, jobs, fired_in, |rules| rules.map(|rules| fired.push(rules)))?;
    Ok(fired)
}

/// Explains every use and looks around from each, so that the rules behind those commands can run too.
pub fn about_everything(analysis: &Analysis) -> Result<Analysis, String> {
    let mut about = analysis.about(&analysis.uses())?;
    about.pose(VIEWPOINT, analysis.rows(USES).map(|(scope, _, id)| (scope, id.into())));
    about.pose(BEING_WRITTEN, analysis.rows(USES).map(|(.., id)| (id,)));
    Ok(about)
}

fn fired_in(case: &Case) -> Result<BTreeSet<Written>, String> {
    let mut fired = BTreeSet::new();
    for Program { analysis, .. } in &case.programs {
        let (program, about) = (analysis.program(), about_everything(analysis)?);
        let mut costs = vec![RuleCost::default(); program.rules.len()];
        about.profile(&Goals::Everything, &mut costs)?;
        if let Some(link) = about.link() {
            link.under(&about.rules, &Goals::Everything.linked(&about.rules))?
                .whole()
                .profile(&Goals::Everything, &mut costs)?;
        }
        for (rule, _) in program.rules.iter().zip(costs).filter(|(_, cost)| cost.has_fired) {
            fired.insert(written(program, rule.span));
        }
    }
    Ok(fired)
}

pub fn report(cases: &[Case], subjects: &Subjects, fired: &[BTreeSet<Written>], console: &mut Console) -> Outcome<()> {
    let fired: BTreeSet<&Written> = fired.iter().flatten().collect();
    let mut idle = BTreeMap::new();
    for Program { analysis, .. } in cases.iter().flat_map(|case| &case.programs) {
        let program = analysis.program();
        for rule in subjects.rules(program) {
            let place = written(program, rule.span);
            if !fired.contains(&place) {
                idle.entry(place).or_insert_with(|| (program.line_of(rule.span), &rule.name));
            }
        }
    }
    for ((file, _), (line, name)) in idle {
        console.record(Verdict::Errors);
        console.print(&format!("no program exercises the rule `{name}`, at {file}:{line}\n"))?;
    }
    Ok(())
}
