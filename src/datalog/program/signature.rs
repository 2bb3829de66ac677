//! A stratum as a text that is the same in any program where it has the same rules.
//!
//! The build script files each compiled stratum under its signature, so it serves edited and loaded rules too.

use std::fmt::Write;

use super::*;

impl Program {
    /// The relations that a stratum derives or reads, in order of name.
    pub fn relations_of(&self, stratum: &Stratum) -> Vec<RelationId> {
        let mut relations: Vec<RelationId> = self.read_by(stratum).chain(stratum.relations.iter().copied()).collect();
        relations.sort_by_key(|&id| &self[id].name);
        relations.dedup();
        relations
    }

    pub fn signature(&self, stratum: &Stratum) -> String {
        let relations = self.relations_of(stratum);
        let mut clauses: Vec<String> = stratum.rules.iter().map(|&id| self.clause(&self[id], &relations)).collect();
        clauses.sort();
        let names: Vec<&str> = relations.iter().map(|&id| self[id].name.as_str()).collect();
        format!("{} {}", names.join(","), clauses.join(" "))
    }

    fn clause(&self, rule: &Rule, relations: &[RelationId]) -> String {
        let terms = |terms: &[Term]| {
            let mut text = String::new();
            for term in terms {
                let _ = match term {
                    Term::Variable(variable) => write!(text, "{},", variable.0),
                    Term::Constant(constant) => write!(text, "{:?},", self.constants[constant.0]),
                    Term::Wildcard => write!(text, "_,"),
                };
            }
            text
        };
        let atom = |atom: &Atom| {
            let position = relations.iter().position(|&id| id == atom.relation).unwrap_or_default();
            format!("{position}({})", terms(&atom.terms))
        };
        let mut text = atom(&rule.head);
        for premise in &rule.body {
            text += &match premise {
                Premise::Holds(inner) => atom(inner),
                Premise::Absent(inner) => format!("!{}", atom(inner)),
                Premise::Compare(left, comparison, right) => format!("{comparison:?}({})", terms(&[*left, *right])),
                Premise::Test(outcome, function, arguments) => format!("{outcome}={function:?}({})", terms(arguments)),
                Premise::Compute(result, function, arguments) => {
                    format!("{}={function:?}({})", result.0, terms(arguments))
                }
                Premise::Aggregate(Aggregate { result, aggregator, argument, atom: inner }) => {
                    format!("{}={aggregator:?}({}){}", result.0, terms(argument.as_slice()), atom(inner))
                }
            };
        }
        text
    }
}
