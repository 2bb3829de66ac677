//! Inherited attributes. The rules written for one say what some nodes are given, and two more rules hand that down.

use super::wording::template;
use super::*;

impl Program {
    /// Makes `attribute` inherited, and declares the relation that its written rules will derive.
    pub(super) fn inherit(&mut self, attribute: RelationId) -> Result<(), RuleError> {
        let Relation { name, columns, sentence, span, .. } = self[attribute].clone();
        if columns[0].column_type != ColumnType::Node {
            let message = "the first column of an inherited attribute is the node that has it";
            return Err(RuleError::new(message, span, "expected `Node` first"));
        }
        let given = format!("{name}_given");
        if let Some(other) = self.relation_named(&given) {
            let error = RuleError::new(format!("this attribute needs the name `{given}`"), span, "declared here");
            return Err(error.label(self[other].span, "this has that name"));
        }
        self.relations[attribute.0].given = Some(self.add_relation(&given, columns, sentence, span));
        Ok(())
    }

    /// Adds the two rules of each attribute. They are what it means, and proofs cite them.
    pub(super) fn hand_down(&mut self) -> Result<(), RuleError> {
        for attribute in self.relation_ids() {
            let Relation { name, columns, span, given: Some(given), .. } = &self[attribute] else { continue };
            let (name, mut variables, span, given) = (name.replace('_', "-"), columns.clone(), *span, *given);
            let Some(tree) = self.built_in_relation(Self::TREE).filter(|&id| self[id].columns.len() == 3) else {
                let message = format!("attributes are inherited along `{}`, which these rules lack", Self::TREE);
                return Err(RuleError::new(message, span, "declared here"));
            };
            let row: Vec<Term> = (0..variables.len()).map(|index| Term::Variable(VariableId(index))).collect();
            let with_node = |node: Term| [&[node], &row[1..]].concat();
            let (node, parent) = (row[0], Term::Variable(VariableId(row.len())));
            variables[0].name = "node".into();
            let mut add = |name: String, sentence: &str, body: Vec<Premise>, variables: &[Column]| {
                self.add_rule(Rule {
                    name,
                    voice: Voice::Quiet,
                    sentence: template(sentence, variables),
                    notes: Vec::new(),
                    head: Atom { relation: attribute, terms: row.clone() },
                    body,
                    premise_spans: Vec::new(),
                    variables: variables.to_vec(),
                    span,
                    stage: Stage::File,
                });
            };
            let own = vec![Premise::Holds(Atom { relation: given, terms: row.clone() })];
            add(format!("own-{name}"), "a rule gives this to {node}", own, &variables);
            let mut anything = vec![Term::Wildcard; row.len()];
            anything[0] = node;
            let inherited = vec![
                Premise::Holds(Atom { relation: attribute, terms: with_node(parent) }),
                Premise::Holds(Atom { relation: tree, terms: vec![parent, Term::Wildcard, node] }),
                Premise::Absent(Atom { relation: given, terms: anything }),
            ];
            variables.push(Column { name: "its parent".into(), column_type: ColumnType::Node });
            add(format!("inherit-{name}"), "{node} inherits this from {its parent}", inherited, &variables);
        }
        Ok(())
    }

    /// Whether a rule is one of the two that every inherited attribute has, which no file holds.
    pub fn is_implied(&self, rule: &Rule) -> bool {
        self[rule.head.relation].given.is_some()
    }
}
