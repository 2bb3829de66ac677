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
                    && !relation.is_project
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

    /// Whether a rule's rows are stored with the facts: it is the language's own, is for one file, gives neither a step nor a diagnostic,
    /// and needs the tree. It needs the tree if it reads that or a step from it, or adds nodes to it.
    pub fn is_stored(&self, rule: &Rule) -> bool {
        let head = &self[rule.head.relation];
        let reads_tree = rule.body.iter().filter_map(Premise::atom).any(|atom| self[atom.relation].layer < Layer::Fact);
        let is_own = rule.stage == Stage::File && !self.is_added(rule);
        is_own && head.layer >= Layer::Fact && !head.is_diagnostic() && (reads_tree || rule.makes_nodes())
    }

    /// The program for facts that were stored, which has no rule for what was derived from the tree and stored with them.
    /// Such a rule could only be wrong: where there is no tree, every negation of it holds.
    pub fn without_lowering(&self) -> Program {
        self.without_rules(|rule| self.is_stored(rule))
    }
}
