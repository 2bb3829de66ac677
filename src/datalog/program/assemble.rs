//! Decides which relations and rules a list of files puts in force.

use super::check::RuleChecker;
use super::lexer::Token;
use super::parser::{self, Clause, Item};
use super::wording::Wording;
use super::*;

struct NamedClause<'a> {
    name: String,
    wording: Wording<'a>,
    clause: Clause<'a>,
}

impl NamedClause<'_> {
    fn whole_span(&self) -> Span {
        self.wording.span.to(self.clause.span)
    }
}

impl Program {
    /// The relation that holds a query's answers. No rule file can spell it.
    pub const ANSWER: &'static str = "?";

    /// Reads `files` in order. A rule replaces one of the same name in an earlier file.
    pub fn assemble(files: &[RuleFile]) -> Result<Program, RuleError> {
        let mut program = Program { files: files.to_vec(), ..Program::default() };
        let mut clauses: Vec<NamedClause> = Vec::new();
        let mut dropped: Vec<String> = Vec::new();
        for (file, RuleFile { name: file_name, text }) in files.iter().enumerate() {
            let (mut line, mut counted) = (1, 0);
            for item in parser::items(file, text)? {
                match item {
                    Item::Relation { comments, name, types, span } => program.declare(&comments, name, &types, span)?,
                    Item::Clause(clause) => {
                        line += text[counted..clause.span.start].bytes().filter(|&byte| byte == b'\n').count();
                        counted = clause.span.start;
                        let wording = Wording::of_rule(&clause.comments, clause.span)?;
                        let name = wording.name.map_or_else(|| format!("{file_name}:{line}"), str::to_string);
                        program.put_in_force(NamedClause { name, wording, clause }, &mut clauses)?;
                    }
                    Item::Without { rules, span } => {
                        program.withdrawn.push(span);
                        for rule in rules {
                            let name = &text[rule.start..rule.end];
                            if let Some(position) = clauses.iter().position(|clause| clause.name == name) {
                                program.withdrawn.push(clauses.remove(position).whole_span());
                                dropped.push(name.to_string());
                            } else if !dropped.iter().any(|earlier| earlier == name) {
                                let known = clauses.iter().filter_map(|clause| clause.wording.name);
                                return Err(RuleError::unknown("rule", name, rule, known));
                            }
                        }
                    }
                }
            }
        }
        for NamedClause { name, wording, clause } in &clauses {
            for (head, body) in clause.heads.iter().flat_map(|head| clause.bodies.iter().map(move |body| (head, body)))
            {
                let mut checker = RuleChecker::new(&mut program);
                let premises = checker.body(body)?;
                let head = checker.head(head)?;
                let variables = checker.into_variables();
                if premises.is_empty() {
                    program.rows.push(head);
                    continue;
                }
                program.add_rule(Rule {
                    name: name.clone(),
                    voice: wording.voice,
                    sentence: wording.sentence(&variables)?,
                    notes: wording.notes(&variables)?,
                    head,
                    body: premises,
                    premise_spans: body.iter().map(|(_, span)| *span).collect(),
                    variables,
                    span: clause.span,
                });
            }
        }
        program.stratify()?;
        Ok(program)
    }

    /// This program with the relation [`Self::ANSWER`], whose columns are the variables of `query`.
    pub fn with_query(&self, query: &RuleFile) -> Result<Program, RuleError> {
        let mut program = self.clone();
        let span = Span { file: program.files.len(), start: 0, end: query.text.len() };
        program.files.push(query.clone());
        let mut checked = Vec::new();
        for body in parser::query(span.file, &query.text)? {
            let mut checker = RuleChecker::new(&mut program);
            let premises = checker.body(&body)?;
            checked.push((premises, body.iter().map(|(_, span)| *span).collect(), checker.into_variables()));
        }
        let position = |variables: &[Column], column: &Column| {
            variables.iter().position(|other| other.name == column.name && other.column_type == column.column_type)
        };
        let mut columns = checked[0].2.clone();
        columns.retain(|column| {
            !column.name.starts_with('_') && checked.iter().all(|(.., variables)| position(variables, column).is_some())
        });
        if columns.len() > MAX_COLUMNS {
            let advice = "a variable whose name starts with `_` is not shown";
            return Err(
                RuleError::new(format!("a query may show {MAX_COLUMNS} variables"), span, "too many").help(advice)
            );
        }
        // A query with nothing to show answers with one row if it holds.
        let holds = columns.is_empty().then(|| Term::Constant(program.constant(Constant::Text("true".into()))));
        let shown = if holds.is_some() {
            vec![Column { name: "holds".into(), column_type: ColumnType::Kind }]
        } else {
            columns.clone()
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
            });
        }
        program.stratify()?;
        Ok(program)
    }

    pub(super) fn constant(&mut self, constant: Constant) -> ConstantId {
        *self.constant_ids.entry(constant).or_insert_with_key(|constant| {
            self.constants.push(constant.clone());
            ConstantId(self.constants.len() - 1)
        })
    }

    fn add_rule(&mut self, rule: Rule) {
        self.relations[rule.head.relation.0].rules.push(RuleId(self.rules.len()));
        self.rules.push(rule);
    }

    fn add_relation(&mut self, name: &str, columns: Vec<Column>, sentence: Template, span: Span) -> RelationId {
        let id = RelationId(self.relations.len());
        self.relations_by_name.insert(name.to_string(), id);
        self.relations.push(Relation {
            name: name.to_string(),
            columns,
            sentence,
            span,
            rules: Vec::new(),
            stratum: 0,
        });
        id
    }

    fn put_in_force<'a>(&mut self, new: NamedClause<'a>, clauses: &mut Vec<NamedClause<'a>>) -> Result<(), RuleError> {
        let same_name = new.wording.name.and_then(|name| clauses.iter_mut().find(|clause| clause.name == name));
        match same_name {
            None => clauses.push(new),
            Some(old) if old.clause.span.file == new.clause.span.file => {
                let message = format!("two rules in this file are named `{}`", new.name);
                return Err(RuleError::new(message, new.wording.span, "named again here")
                    .label(old.wording.span, "first named here"));
            }
            Some(old) => self.withdrawn.push(std::mem::replace(old, new).whole_span()),
        }
        Ok(())
    }

    fn declare(&mut self, comments: &[Token], name: Token, types: &[Token], span: Span) -> Result<(), RuleError> {
        if !(1..=MAX_COLUMNS).contains(&types.len()) {
            return Err(RuleError::new(
                format!("a relation has from 1 to {MAX_COLUMNS} columns"),
                span,
                format!("this has {}", types.len()),
            ));
        }
        let wording = Wording::of_relation(comments, span);
        let is_word = |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let has_names = wording.column_names.len() == types.len() && wording.column_names.iter().all(is_word);
        let mut columns: Vec<Column> = Vec::new();
        for (position, written) in types.iter().enumerate() {
            let column_type = column_type(written)?;
            let mut name = if has_names { wording.column_names[position] } else { column_type.name() }.to_lowercase();
            while columns.iter().any(|column| column.name == name) {
                name += &(position + 1).to_string();
            }
            columns.push(Column { name, column_type });
        }
        let Some(earlier) = self.relation_named(name.text) else {
            let sentence = wording.sentence(&columns)?;
            self.add_relation(name.text, columns, sentence, span);
            return Ok(());
        };
        // Repeating a declaration is harmless, and lets a printed rule set be read back in.
        if !self[earlier]
            .columns
            .iter()
            .map(|column| column.column_type)
            .eq(columns.iter().map(|column| column.column_type))
        {
            let message = format!("`{}` is already declared with other columns", name.text);
            return Err(
                RuleError::new(message, span, "declared again here").label(self[earlier].span, "first declared here")
            );
        }
        self.withdrawn.push(wording.span.to(span));
        Ok(())
    }
}

fn column_type(written: &Token) -> Result<ColumnType, RuleError> {
    // `count` gives a `usize` in ascent, so that is how its users declare a total.
    let name = if ["usize", "u32"].contains(&written.text) { "Number" } else { written.text };
    let found = ColumnType::ALL.iter().find(|(known, _)| *known == name);
    found.map(|(_, column_type)| *column_type).ok_or_else(|| {
        let known = ColumnType::ALL.map(|(name, _)| name).join(", ");
        RuleError::new(format!("there is no column type named `{name}`"), written.span, "unknown type")
            .help(format!("the types are {known}"))
    })
}
