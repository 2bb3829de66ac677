//! A program with one rule or one guard taken out, to see whether any test misses it.

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mutation {
    /// The rule as it is written, with all of its heads and alternatives.
    pub rule: Span,
    /// One of its negations or comparisons; `None` for the whole rule.
    pub guard: Option<Span>,
}

impl Program {
    pub fn mutations(&self, rule: &Rule) -> Vec<Mutation> {
        let mut mutations = vec![Mutation { rule: rule.span, guard: None }];
        for (premise, &span) in rule.body.iter().zip(&rule.premise_spans) {
            let is_guard = match premise {
                Premise::Absent(atom) => !self.is_unused_hook(atom.relation, rule),
                premise => matches!(premise, Premise::Compare(..) | Premise::Test(..)),
            };
            if is_guard {
                mutations.push(Mutation { rule: rule.span, guard: Some(span) });
            }
        }
        mutations
    }

    /// Whether a built-in rule gives way to a relation that nothing in force can fill. No program could miss that.
    fn is_unused_hook(&self, relation: RelationId, rule: &Rule) -> bool {
        let Relation { rules, layer, .. } = &self[relation];
        self.origin(rule.span) == Origin::BuiltIn && rules.is_empty() && *layer == Layer::Derived
    }

    /// Every id stays as it is. So do the strata, since taking something out adds no dependency.
    pub(super) fn without_rules(&self, is_dropped: impl Fn(&Rule) -> bool) -> Program {
        let mut program = self.clone();
        for relation in &mut program.relations {
            relation.rules.retain(|&id| !is_dropped(&self[id]));
        }
        for stratum in program.strata.iter_mut().chain(&mut program.project_strata) {
            stratum.rules.retain(|&id| !is_dropped(&self[id]));
        }
        program
    }

    pub fn mutated(&self, mutation: Mutation) -> Program {
        let Some(guard) = mutation.guard else { return self.without_rules(|rule| rule.span == mutation.rule) };
        let mut program = self.clone();
        for rule in &mut program.rules {
            if let Some(position) = rule.premise_spans.iter().position(|&span| span == guard) {
                rule.body.remove(position);
                rule.premise_spans.remove(position);
            }
        }
        program
    }
}
