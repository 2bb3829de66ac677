//! A program with one rule or one guard taken out, to see whether any test misses it.

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mutation {
    /// The rule as it is written, with all of its heads and alternatives.
    pub rule: Span,
    /// One of its negations or comparisons; `None` for the whole rule.
    pub guard: Option<Span>,
}

impl Rule {
    pub fn mutations(&self) -> Vec<Mutation> {
        let mut mutations = vec![Mutation { rule: self.span, guard: None }];
        for (premise, &span) in self.body.iter().zip(&self.premise_spans) {
            if matches!(premise, Premise::Absent(_) | Premise::Compare(..) | Premise::Test(..)) {
                mutations.push(Mutation { rule: self.span, guard: Some(span) });
            }
        }
        mutations
    }
}

impl Program {
    /// Every id stays as it is. So do the strata, since taking something out adds no dependency.
    pub fn mutated(&self, mutation: Mutation) -> Program {
        let mut program = self.clone();
        let Some(guard) = mutation.guard else {
            for relation in &mut program.relations {
                relation.rules.retain(|&id| self[id].span != mutation.rule);
            }
            for stratum in &mut program.strata {
                stratum.rules.retain(|&id| self[id].span != mutation.rule);
            }
            return program;
        };
        for rule in &mut program.rules {
            if let Some(position) = rule.premise_spans.iter().position(|&span| span == guard) {
                rule.body.remove(position);
                rule.premise_spans.remove(position);
            }
        }
        program
    }
}
