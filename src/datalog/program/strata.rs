//! Orders the relations so that each is complete before anything negates or aggregates it.

use std::collections::VecDeque;

use super::*;

impl Program {
    pub(super) fn stratify(&mut self) -> Result<(), RuleError> {
        let inputs: Vec<Vec<RelationId>> =
            self.relation_ids().map(|relation| self.inputs_of(relation).collect()).collect();
        self.strata.clear();
        for relations in components(&inputs) {
            let mut rules = Vec::new();
            for relation in &relations {
                self.relations[relation.0].stratum = self.strata.len();
                rules.extend(&self.relations[relation.0].rules);
            }
            self.strata.push(Stratum { relations, rules, round: 0 });
        }
        for rule in self.rules.iter().rev() {
            for (position, premise) in rule.body.iter().enumerate() {
                if let Premise::Absent(atom) | Premise::Aggregate(Aggregate { atom, .. }) = premise
                    && self[atom.relation].stratum == self[rule.head.relation].stratum
                {
                    let through = if matches!(premise, Premise::Absent(_)) { "negation" } else { "an aggregate" };
                    return Err(self.cycle_error(rule, atom.relation, rule.span_of(position), through));
                }
            }
        }
        self.divide_into_stages()
    }

    fn cycle_error(&self, rule: &Rule, tested: RelationId, span: Span, through: &str) -> RuleError {
        let head = rule.head.relation;
        let mut reached_by: Vec<Option<(&Rule, Span)>> = vec![None; self.relations.len()];
        let mut queue = VecDeque::from([tested]);
        while let Some(relation) = queue.pop_front() {
            for reader in self[relation].rules.iter().map(|&id| &self[id]) {
                for (position, premise) in reader.body.iter().enumerate() {
                    if let Some(atom) = premise.atom().filter(|atom| reached_by[atom.relation.0].is_none()) {
                        reached_by[atom.relation.0] = Some((reader, reader.span_of(position)));
                        queue.push_back(atom.relation);
                    }
                }
            }
        }
        let mut links = Vec::new();
        let mut current = head;
        while let Some((reader, span)) = reached_by[current.0].filter(|_| current != tested) {
            links.push((reader, current, span));
            current = reader.head.relation;
        }
        links.push((rule, tested, span));
        links.reverse();
        let path: Vec<&str> =
            std::iter::once(head).chain(links.iter().map(|link| link.1)).map(|id| self[id].name.as_str()).collect();
        let label = |&(reader, input, span): &(&Rule, RelationId, Span)| {
            (span, format!("`{}` depends on `{}`", self[reader.head.relation].name, self[input].name))
        };
        let mut labels: Vec<_> = links.iter().map(label).collect();
        // The latest file is the one that the user can change.
        labels.sort_by_key(|(span, _)| std::cmp::Reverse(span.file));
        let help = match links.iter().map(|link| &self[link.1]).find(|relation| relation.given.is_some()) {
            Some(Relation { name, .. }) => format!(
                "`{name}` is inherited, so what rules give it (`{name}_given`) cannot depend on it; \
                 to compute a value from a parent's, use a plain relation and `{}`",
                Self::TREE
            ),
            None => format!(
                "`{}` must be complete before it is tested, so it cannot be in a cycle with its test",
                self[tested].name
            ),
        };
        RuleError {
            message: format!("`{}` depends on itself through {through}: {}", self[head].name, path.join(" -> ")),
            labels,
            help: Some(help),
            is_unknown_name: false,
            is_about_a_kind: false,
        }
    }
}

/// Tarjan's strongly connected components, each after all that it reads.
fn components(inputs: &[Vec<RelationId>]) -> Vec<Vec<RelationId>> {
    const DONE: usize = usize::MAX;
    let mut lowest = vec![0; inputs.len()];
    let mut open = Vec::new();
    let mut components = Vec::new();
    for root in 0..inputs.len() {
        if lowest[root] != 0 {
            continue;
        }
        open.push(RelationId(root));
        lowest[root] = open.len();
        let mut path = vec![(root, open.len(), 0)];
        while let Some((relation, depth, next)) = path.last_mut() {
            match inputs[*relation].get(*next) {
                Some(&input) if lowest[input.0] == 0 => {
                    open.push(input);
                    lowest[input.0] = open.len();
                    path.push((input.0, open.len(), 0));
                }
                Some(input) => {
                    lowest[*relation] = lowest[*relation].min(lowest[input.0]);
                    *next += 1;
                }
                None => {
                    if lowest[*relation] == *depth {
                        let component = open.split_off(*depth - 1);
                        component.iter().for_each(|member| lowest[member.0] = DONE);
                        components.push(component);
                    }
                    path.pop();
                }
            }
        }
    }
    components
}
