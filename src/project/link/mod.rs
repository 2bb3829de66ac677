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

use crate::analysis::{Analysis, Files, Gathered, Link};
use crate::datalog::Value;
use crate::datalog::program::RelationId;
use crate::facts::Directory;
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
        let mut gathered = Gathered::default();
        let mut link = Link::new(self.clone(), rules, &gathered, Vec::new())?;
        for round in 1..=plan.rounds {
            let mut gathering = Gathering::new(self, rules, plan.gathered_for(program, round));
            if round == 1 {
                gathering.start(&self.inputs_in(rules.name()), early.take(), plan.follows_imports);
            } else {
                gathering.repeat(&gathered.read, &link);
            }
            gathered.read = std::mem::take(&mut gathering.read);
            gathering.add_to(&mut gathered, Some(&link));
            for guest in guests.iter().filter(|_| round == plan.rounds) {
                let mut visit =
                    Gathering::new(self, rules, goals.iter().flat_map(|&goal| program.inputs_of(goal)).collect());
                visit.invite(guest, &self.clone().link(guest, &[])?);
                visit.add_to(&mut gathered, None);
            }
            let mut covered = plan.derived_by(program, round);
            covered.retain(|&id| Some(id) != unrun);
            link = Link::new(self.clone(), rules, &gathered, covered)?;
        }
        Ok(link)
    }
}

impl Files for Roster {
    fn directory(&self) -> &Arc<Directory> {
        &self.directory
    }

    fn lints(&self) -> &Arc<[String]> {
        &self.lints
    }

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
