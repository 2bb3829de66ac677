//! Why a query holds, or why it does not.

use std::sync::Arc;

use super::{BATCH, Query, vacant_places};
use crate::analysis::{Analysis, Goals};
use crate::cli::Outcome;
use crate::cli::arguments::TextOrJson;
use crate::cli::console::Console;
use crate::cli::session::Program;
use crate::datalog::Value;
use crate::output::{Style, answers};
use crate::project::link::Roster;

/// One program's answers to a query, or the project's.
pub struct Case {
    analysis: Analysis,
    first: Vec<Value>,
    count: usize,
}

impl Case {
    fn of(analysis: Analysis) -> Result<Self, String> {
        let arity = analysis.program()[answers::relation(analysis.program())].columns.len();
        let (mut first, mut count, mut stream) = (Vec::new(), 0, answers::stream(&analysis, BATCH));
        while let Some(cells) = stream.next_batch().map_err(|runaway| analysis.describe_runaway(runaway))? {
            if first.is_empty() {
                first.extend(cells.iter().take(arity));
            }
            count += cells.len() / arity;
        }
        drop(stream);
        Ok(Self { analysis, first, count })
    }

    /// The one to tell of is the first that has an answer, or else the first that has the query's places.
    pub fn merge(best: &mut Option<Self>, next: Option<Self>) {
        let rank = |case: &Self| (case.count > 0, vacant_places(&case.analysis).is_empty());
        let count = best.iter().chain(&next).map(|case| case.count).sum();
        if best.as_ref().map(rank) < next.as_ref().map(rank) {
            *best = next;
        }
        if let Some(best) = best {
            best.count = count;
        }
    }
}

impl Query {
    /// `None` if the query does not apply to the program.
    pub fn case(&self, program: &Program) -> Result<Option<Case>, String> {
        self.rules_for(program).map(|rules| Case::of(program.analysis.under(rules.clone(), &self.goals)?)).transpose()
    }

    pub fn joined_case(&self, roster: &Arc<Roster>, console: &mut Console) -> Outcome<Option<Case>> {
        let mut best = None;
        for project in self.projects(roster, console)? {
            Case::merge(&mut best, Some(Case::of(project)?));
        }
        Ok(best)
    }

    /// With `is_among_several`, it says which file's places these are.
    pub fn why(
        &self,
        case: Option<Case>,
        is_among_several: bool,
        format: TextOrJson,
        style: Style,
    ) -> Result<String, String> {
        let Some(Case { mut analysis, mut first, count }) = case else {
            return Err(self
                .only_file
                .as_ref()
                .map_or("no program has these relations".into(), |path| format!("no program has the file {path}")));
        };
        if let Some(complaint) = vacant_places(&analysis).pop_first() {
            return Err(format!("{complaint}; `resolve query` shows the places of things"));
        }
        let (answer, mut heading) = (answers::relation(analysis.program()), String::new());
        if !self.is_joined {
            // To say where each rule fails, even the relations that no rule got as far as needing are read.
            analysis.derive(&Goals::behind(analysis.program(), answer))?;
            let path = analysis
                .facts
                .files
                .first()
                .map(|file| file.source.name.clone())
                .or_else(|| analysis.facts.root_path());
            if let Some(path) = path.filter(|_| is_among_several && format == TextOrJson::Human) {
                let start = if count == 0 && self.only_file.is_none() { "no file has an answer; in" } else { "in" };
                heading = format!("{start} {path}:\n");
            }
        }
        analysis.database.add_derived(answer, &mut first);
        Ok(heading + &answers::why(&analysis, count, format == TextOrJson::Json, style))
    }
}
