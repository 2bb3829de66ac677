//! Decides which rules run for each file, and which run once over the rows of all files.
//!
//! A relation has one table for the project if it is marked so, or if its rules read such a one. A built-in relation
//! that is mostly derived for each file, as `error` is, stays so, and each file is given the project's rows about it.
//! A file's rules may read those rows, and the project's may read what follows, so the project is linked in rounds.

use serde::{Deserialize, Serialize};

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    File,
    Project,
}

impl Program {
    pub fn strata_at(&self, stage: Stage) -> &[Stratum] {
        if stage == Stage::File { &self.strata } else { &self.project_strata }
    }

    /// The relations that a stratum's rules read, with repeats.
    pub fn read_by(&self, stratum: &Stratum) -> impl Iterator<Item = RelationId> {
        stratum.rules.iter().flat_map(|&rule| &self[rule].body).filter_map(Premise::atom).map(|atom| atom.relation)
    }

    /// Whether some or all of a relation's rows come from the project's stage.
    pub fn is_linked(&self, relation: RelationId) -> bool {
        self[relation].is_project || self[relation].rules.iter().any(|&rule| self[rule].stage == Stage::Project)
    }

    /// For each relation, the linked ones whose rows a file must be given before it can have that relation's.
    pub fn linked_inputs(&self) -> Vec<Vec<RelationId>> {
        let mut inputs = vec![Vec::new(); self.relations.len()];
        for stratum in &self.strata {
            let mut linked: Vec<RelationId> =
                stratum.relations.iter().copied().filter(|&id| self.is_linked(id)).collect();
            for input in self.read_by(stratum) {
                linked.extend(&inputs[input.0]);
            }
            linked.sort_unstable();
            linked.dedup();
            for relation in &stratum.relations {
                inputs[relation.0].clone_from(&linked);
            }
        }
        inputs
    }

    /// At the start, each stratum has the rules of both stages.
    pub(super) fn divide_into_stages(&mut self) -> Result<(), RuleError> {
        self.project_strata.clear();
        for index in 0..self.strata.len() {
            let Stratum { relations, rules, .. } = self.strata[index].clone();
            while self.widen(&relations) {}
            let (own, linked) = rules.iter().partition(|&&rule| self[rule].stage == Stage::File);
            let mut file = Stratum { relations: relations.clone(), rules: own, round: 0 };
            let mut project = Stratum { relations, rules: linked, round: 0 };
            self.check_feedback(&project, index)?;
            project.round = u32::from(file.relations.iter().any(|&id| self.is_linked(id)));
            let is_earlier = |input: &RelationId| self[*input].stratum != index;
            for input in self.read_by(&project).filter(is_earlier).collect::<Vec<_>>() {
                let round = self.strata[self[input].stratum].round + u32::from(!self[input].is_project);
                project.round = project.round.max(round);
            }
            let awaited = self.read_by(&file).filter(is_earlier).map(|input| self.strata[self[input].stratum].round);
            file.round = awaited.fold(project.round, u32::max);
            self.strata[index] = file;
            self.project_strata.push(project);
        }
        Ok(())
    }

    /// Moves to the project what must follow the rules and relations that are there, and says whether anything moved.
    fn widen(&mut self, relations: &[RelationId]) -> bool {
        let mut has_moved = false;
        for &id in relations {
            for rule in self[id].rules.clone() {
                if self[rule].stage == Stage::File && (self[id].is_project || self.reaches_across(&self[rule])) {
                    (self.rules[rule.0].stage, has_moved) = (Stage::Project, true);
                }
            }
            if !self[id].is_project && self.follows_its_rules(id) {
                (self.relations[id.0].is_project, has_moved) = (true, true);
            }
        }
        has_moved
    }

    fn reaches_across(&self, rule: &Rule) -> bool {
        let is_file = |id: ConstantId| matches!(self.constants[id.0], Constant::Place { file: Some(_), line: 0, .. });
        rule.body.iter().any(|premise| {
            matches!(premise, Premise::Compute(_, Function::FileOf, _))
                || premise.atom().is_some_and(|atom| self[atom.relation].is_project)
                || premise.constants().any(is_file)
        })
    }

    /// A rule that a user adds to a built-in relation does not change how the rules that read it are run.
    fn follows_its_rules(&self, id: RelationId) -> bool {
        let relation = &self[id];
        let is_rewritten = !relation.is_stable && relation.rules.iter().all(|&rule| self.is_added(&self[rule]));
        let is_users = is_rewritten || self.origin(relation.span) == Origin::Added;
        let (mut linked, mut count) = (0, 0);
        for rule in relation.rules.iter().map(|&rule| &self[rule]).filter(|rule| is_users || !self.is_added(rule)) {
            linked += usize::from(rule.stage == Stage::Project);
            count += 1;
        }
        linked > 0 && !relation.is_diagnostic() && (is_users || !relation.is_stable || linked == count)
    }

    /// No number of rounds is enough for a cycle that goes through both stages.
    fn check_feedback(&self, project: &Stratum, index: usize) -> Result<(), RuleError> {
        for rule in project.rules.iter().rev().map(|&rule| &self[rule]) {
            for (position, premise) in rule.body.iter().enumerate() {
                let Some(read) = premise.atom().map(|atom| &self[atom.relation]) else { continue };
                if read.stratum == index && !read.is_project {
                    let (head, read) = (&self[rule.head.relation].name, &read.name);
                    let message = format!("this rule sees the whole project, and `{read}` depends on what it derives");
                    let error = RuleError::new(message, rule.span_of(position), "derived for one file at a time");
                    return Err(error.help(format!("a rule for `{head}` that sees the project cannot read `{read}`")));
                }
            }
        }
        Ok(())
    }
}
