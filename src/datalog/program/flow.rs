//! What the rules alone say about the rows that a relation can have, whatever the facts are.

use std::collections::BTreeSet;

use super::*;

/// The kinds that a column can hold; `None` for any.
pub type Kinds<'a> = Option<BTreeSet<&'a str>>;

pub struct KindFlow<'a> {
    program: &'a Program,
    /// By relation and column.
    columns: Vec<Vec<Kinds<'a>>>,
}

impl<'a> KindFlow<'a> {
    /// Nothing is assumed about the `unknown` relations.
    pub fn of(program: &'a Program, unknown: &[RelationId]) -> Self {
        let mut flow = Self { program, columns: Vec::new() };
        for id in program.relation_ids() {
            let relation = &program[id];
            let has_only_facts = relation.rules.is_empty() && program.rows.iter().all(|row| row.relation != id);
            let start = match &relation.kinds {
                _ if unknown.contains(&id) => None,
                Some(kinds) => Some(kinds.iter().map(String::as_str).collect()),
                None if has_only_facts => None,
                None => Some(BTreeSet::new()),
            };
            let of_column = |column: &Column| if column.column_type == ColumnType::Kind { start.clone() } else { None };
            flow.columns.push(relation.columns.iter().map(of_column).collect());
        }
        for row in &program.rows {
            flow.conclude(row, &[]);
        }
        loop {
            let mut has_grown = false;
            for rule in &program.rules {
                has_grown |= flow.conclude(&rule.head, &rule.body);
            }
            if !has_grown {
                return flow;
            }
        }
    }

    pub fn of_column(&self, relation: RelationId, column: usize) -> &Kinds<'a> {
        &self.columns[relation.0][column]
    }

    pub fn of_term(&self, term: Term, body: &[Premise]) -> Kinds<'a> {
        if let Some(text) = self.program.constant_text(term) {
            return Some(BTreeSet::from([text]));
        }
        let mut kinds: Kinds = None;
        for premise in body {
            if let Premise::Compute(result, Function::Same, arguments) = premise
                && Term::Variable(*result) == term
                && let Some(text) = self.program.constant_text(arguments[0])
            {
                return Some(BTreeSet::from([text]));
            }
            let Premise::Holds(atom) = premise else { continue };
            for (&other, possible) in atom.terms.iter().zip(&self.columns[atom.relation.0]) {
                if let Some(possible) = possible
                    && other == term
                {
                    kinds = Some(kinds.map_or_else(|| possible.clone(), |kinds| &kinds & possible));
                }
            }
        }
        kinds
    }

    /// The kinds that some rule could match in a column. If no rule reads it, it is for queries, which may ask for any.
    pub fn matched_by(&self, relation: RelationId, column: usize) -> Kinds<'a> {
        let mut matched: Kinds = None;
        for rule in &self.program.rules {
            for (position, premise) in rule.body.iter().enumerate() {
                if let Some(atom) = premise.atom().filter(|atom| atom.relation == relation) {
                    if atom.terms[column] == Term::Wildcard {
                        return None;
                    }
                    let others = [&rule.body[..position], &rule.body[position + 1..]].concat();
                    matched.get_or_insert_default().extend(self.of_term(atom.terms[column], &others)?);
                }
            }
        }
        matched
    }

    /// Adds to the head's columns what the body can give them, and says whether that was anything new.
    fn conclude(&mut self, head: &Atom, body: &[Premise]) -> bool {
        let mut has_grown = false;
        for (column, &term) in head.terms.iter().enumerate() {
            let Some(before) = self.columns[head.relation.0][column].as_ref().map(BTreeSet::len) else { continue };
            let given = self.of_term(term, body);
            let kinds = &mut self.columns[head.relation.0][column];
            match (kinds.as_mut(), given) {
                (Some(kinds), Some(given)) => kinds.extend(given),
                _ => *kinds = None,
            }
            has_grown |= kinds.as_ref().map(BTreeSet::len) != Some(before);
        }
        has_grown
    }
}

impl Program {
    /// For each relation, whether it can have rows only when one of the `questions` is given some facts.
    pub fn answering(&self, questions: &[RelationId]) -> Vec<bool> {
        let is_derived = |relation: &Relation| !relation.rules.is_empty() && relation.layer == Layer::Derived;
        let mut is_answer: Vec<bool> = self.relations.iter().map(is_derived).collect();
        for question in questions {
            is_answer[question.0] = true;
        }
        for row in &self.rows {
            is_answer[row.relation.0] = false;
        }
        loop {
            let mut has_shrunk = false;
            for rule in &self.rules {
                let waits = |premise: &Premise| matches!(premise, Premise::Holds(atom) if is_answer[atom.relation.0]);
                if is_answer[rule.head.relation.0] && !rule.body.iter().any(waits) {
                    is_answer[rule.head.relation.0] = false;
                    has_shrunk = true;
                }
            }
            if !has_shrunk {
                return is_answer;
            }
        }
    }
}
