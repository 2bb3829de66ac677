//! Runs the project's stage: [`plan`] says which rows it needs, [`gather`] has each of the [`roster`]'s files share
//! those, and [`follow`] adds the files that their imports lead to.

mod follow;
mod gather;
mod plan;
mod roster;

use std::sync::Arc;

pub use gather::Early;
use gather::Gathering;
use plan::Plan;
pub use roster::{Roster, Source};

use crate::analysis::{Analysis, Files, Link};
use crate::datalog::program::RelationId;
use crate::datalog::{Table, Value};
use crate::rules::RuleSet;

/// What a link takes in or does beyond the usual.
#[derive(Default)]
pub struct Extras<'a> {
    /// Work for each input, done when it is first read.
    pub early: Option<Early<'a>>,
    /// The rules of other languages, whose files give their rows of the relations that the goals read directly.
    pub guests: &'a [Arc<RuleSet>],
    /// A goal whose own rules are left to the caller, as a query's are, since its answers may not fit in memory.
    pub unrun: Option<RelationId>,
}

impl Roster {
    /// Runs the project's rules that `goals` need, which are relations that have such rules.
    pub fn link_with(
        self: &Arc<Self>,
        rules: &Arc<RuleSet>,
        goals: &[RelationId],
        Extras { mut early, guests, unrun }: Extras,
    ) -> Result<Arc<Link>, String> {
        let (program, plan) = (&rules.program, Plan::new(rules, goals, &self.lints));
        let derive = |tables: &[(RelationId, Arc<Table>)], covered: Vec<RelationId>, files| {
            Link::new((self.clone(), self.directory.clone()), (rules, &self.lints), tables, covered, files)
        };
        let mut link = derive(&[], Vec::new(), Default::default())?;
        let (mut tables, mut failures) = (Vec::new(), Vec::new());
        let mut files = self.inputs_in(rules.name());
        for round in 1..=plan.rounds {
            let mut gathering = Gathering::new(self, rules, plan.gathered_for(program, round));
            if round == 1 {
                gathering.start(&files, early.take(), plan.follows_imports);
            } else {
                gathering.repeat(&files, &link);
            }
            files = std::mem::take(&mut gathering.read);
            for guest in guests.iter().filter(|_| round == plan.rounds) {
                let read: Vec<RelationId> = goals.iter().flat_map(|&goal| program.inputs_of(goal)).collect();
                let mut visit = Gathering::new(self, rules, read);
                visit.invite(guest, &self.clone().link(guest, &[])?);
                failures.append(&mut visit.failures);
                tables.extend(visit.tables(None));
            }
            failures.append(&mut gathering.failures);
            tables.extend(gathering.tables(Some(&link)));
            let mut covered = plan.derived_by(program, round);
            covered.retain(|&id| Some(id) != unrun);
            link = derive(&tables, covered, (files.clone(), failures.clone()))?;
        }
        Ok(link)
    }
}

impl Files for Roster {
    fn link(self: Arc<Self>, rules: &Arc<RuleSet>, goals: &[RelationId]) -> Result<Arc<Link>, String> {
        self.link_with(rules, goals, Extras::default())
    }

    fn analysis(&self, file: Value, rules: &Arc<RuleSet>) -> Result<Analysis, String> {
        let reading = self.read(file).map_err(|reason| reason.to_string())?;
        if reading.language() != rules.name() {
            return Err(format!("it is not in {}", rules.name()));
        }
        self.analyse(file, reading, rules)
    }

    fn find(&self, path: Option<&str>) -> Option<Value> {
        match path {
            Some(path) => self.named(path),
            None => (self.input_count == 1).then_some(0),
        }
    }
}
