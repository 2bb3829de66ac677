//! Works out which relations are only steps from the syntax to the facts.

use super::*;

impl Program {
    /// Such a relation is read by nothing but facts and its like. One that a user adds must also rest on the syntax.
    pub(super) fn find_lowering(&mut self) {
        let mut rests_on_syntax = vec![false; self.relations.len()];
        for stratum in &self.strata {
            let rests = |id: RelationId| self[id].layer < Layer::Fact || rests_on_syntax[id.0];
            if stratum.relations.iter().any(|&id| self.inputs_of(id).any(rests)) {
                for &id in &stratum.relations {
                    rests_on_syntax[id.0] = self[id].layer != Layer::Fact;
                }
            }
        }
        // For each relation, the highest layer of those that read it from a later stratum.
        let mut readers: Vec<Option<Layer>> = vec![None; self.relations.len()];
        for index in (0..self.strata.len()).rev() {
            let relations = self.strata[index].relations.clone();
            let highest = relations.iter().filter_map(|id| readers[id.0]).max();
            let is_mixed_with_facts = relations.iter().any(|&id| self[id].layer == Layer::Fact);
            for id in relations {
                let relation = &self[id];
                if relation.layer == Layer::Derived
                    && !relation.is_stable
                    && highest.map_or(is_mixed_with_facts, |layer| layer <= Layer::Fact)
                    && (rests_on_syntax[id.0] || self.origin(relation.span) != Origin::Added)
                {
                    self.relations[id.0].layer = Layer::Lowering;
                }
                for input in self.inputs_of(id).filter(|&input| self[input].stratum != index) {
                    readers[input.0] = readers[input.0].max(Some(self[id].layer));
                }
            }
        }
    }

    /// Whether a rule is the language's own, and needs the tree: it reads that or a step from it, or adds nodes to it.
    pub fn needs_tree(&self, rule: &Rule) -> bool {
        let needs = |premise: &Premise| match premise.atom() {
            Some(atom) => self[atom.relation].layer < Layer::Fact,
            None => matches!(premise, Premise::Compute(_, Function::NewNode, _)),
        };
        !self.is_added(rule) && rule.body.iter().any(needs)
    }

    /// The program for facts that were stored, which has no rule for what was derived from the tree and stored with them.
    /// Such a rule could only be wrong: where there is no tree, every negation of it holds.
    pub fn without_lowering(&self) -> Program {
        self.without_rules(|rule| {
            let head = &self[rule.head.relation];
            head.layer >= Layer::Fact && !Self::DIAGNOSTICS.contains(&head.name.as_str()) && self.needs_tree(rule)
        })
    }
}
