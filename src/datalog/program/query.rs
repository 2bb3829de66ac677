//! A query, as one more relation of a program.

use super::check::{CheckedClause, RuleChecker};
use super::ownership::Ownership;
use super::*;

impl Program {
    /// The relation that holds a query's answers. No rule file can spell it.
    pub const ANSWER: &'static str = "?";

    /// This program with the relation [`Self::ANSWER`], whose columns are the variables of `query`.
    /// Its warnings are those about the query alone.
    pub fn with_query(&self, query: &RuleFile) -> Result<Program, RuleError> {
        let mut program = self.clone();
        let span = Span { file: program.files.len(), start: 0, end: query.text.len() };
        program.files.push(query.clone());
        let (mut checked, ownership) = (Vec::new(), Ownership::default());
        for body in parser::query(span.file, &query.text)? {
            let CheckedClause { body, premise_spans, variables, .. } =
                RuleChecker::check(&mut program, &ownership, None, &body)?;
            checked.push((body, premise_spans, variables));
        }
        let position = |variables: &[Column], column: &Column| {
            variables.iter().position(|other| other.name == column.name && other.column_type == column.column_type)
        };
        let mut columns = checked[0].2.clone();
        columns.retain(|column| {
            !column.name.is_empty()
                && !column.name.starts_with('_')
                && checked.iter().all(|(.., variables)| position(variables, column).is_some())
        });
        if columns.len() > MAX_COLUMNS {
            let error = RuleError::new(format!("a query may show {MAX_COLUMNS} variables"), span, "too many");
            return Err(error.help("a variable whose name starts with `_` is not shown"));
        }
        // A query with nothing to show answers with one row if it holds.
        let (shown, holds) = if columns.is_empty() {
            let column = Column { name: "holds".into(), column_type: ColumnType::Kind };
            (vec![column], Some(Term::Constant(program.constant(Constant::Text("true".into())))))
        } else {
            (columns.clone(), None)
        };
        let relation = program.add_relation(Self::ANSWER, shown, Template::default(), span);
        for (body, premise_spans, variables) in checked {
            let terms =
                columns.iter().filter_map(|column| position(&variables, column)).map(VariableId).map(Term::Variable);
            program.add_rule(Rule {
                name: "query".into(),
                voice: Voice::Quiet,
                sentence: Template::default(),
                notes: Vec::new(),
                head: Atom { relation, terms: terms.chain(holds).collect() },
                body,
                premise_spans,
                variables,
                span,
                stage: Stage::File,
            });
        }
        program.stratify()?;
        program.warnings = advice::on_kinds(&program, &[], &[]);
        program.warnings.retain(|warning| warning.labels[0].0.file == span.file);
        program.tidy_warnings();
        Ok(program)
    }

    /// Whether the query's answers over many files are just those of each file in turn: every atom that has a node is tied
    /// to a place that it names, or else to the node that every answer starts with. A table with no nodes is the file's own.
    pub fn is_query_local(&self, answer: RelationId) -> bool {
        !self[answer].is_project && self[answer].rules.iter().all(|&rule| self.is_tied_together(&self[rule]))
    }

    fn is_tied_together(&self, rule: &Rule) -> bool {
        let is_node = |variable: &VariableId| rule.variables[variable.0].column_type.is_node();
        let has_nodes = |atom: &Atom| self[atom.relation].columns.iter().any(|column| column.column_type.is_node());
        let has_place =
            |premise: &Premise| premise.constants().any(|id| matches!(self.constants[id.0], Constant::Place { .. }));
        let mut tied = Vec::new();
        for premise in &rule.body {
            if matches!(premise, Premise::Compare(_, Comparison::Equal, _)) && has_place(premise) {
                tied.extend(premise.variables());
            }
        }
        if !rule.body.iter().any(has_place) {
            let Term::Variable(first) = rule.head.terms[0] else { return false };
            if !is_node(&first) {
                return false;
            }
            tied.push(first);
        }
        let mut loose = Vec::from_iter(rule.body.iter().filter(|premise| premise.atom().is_some_and(has_nodes)));
        loop {
            let is_tied =
                |premise: &&Premise| has_place(premise) || premise.variables().any(|variable| tied.contains(&variable));
            let Some(position) = loose.iter().position(is_tied) else { return loose.is_empty() };
            let premise = loose.swap_remove(position);
            if !matches!(premise, Premise::Absent(_)) {
                tied.extend(premise.variables().chain(premise.result()).filter(is_node));
            }
        }
    }

    /// The same program, in which the query runs once over the rows of all files.
    pub fn with_query_joined(&self, answer: RelationId) -> Result<Program, RuleError> {
        let mut program = self.clone();
        program.relations[answer.0].is_project = true;
        program.stratify()?;
        Ok(program)
    }
}
