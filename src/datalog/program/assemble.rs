//! Decides which relations and rules a list of files puts in force.

use super::check::{CheckedClause, RuleChecker};
use super::lexer::Token;
use super::ownership::Ownership;
use super::parser::{self, Clause, Declaration, Item, WrittenAtom, WrittenTerm};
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

/// What a rule is for. An error and a warning with one code are the same finding.
#[derive(PartialEq)]
enum Conclusion<'a> {
    Relation(String),
    Diagnostic(&'a str),
}

struct Assembly<'a> {
    program: Program,
    ownership: Ownership<'a>,
    clauses: Vec<NamedClause<'a>>,
    dropped: Vec<&'a str>,
    errors: Vec<RuleError>,
}

/// The names that a grammar has for its nodes and fields.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub kinds: Vec<String>,
    pub fields: Vec<String>,
}

/// What must be known of a file before the files of a program can be listed.
#[derive(Default)]
pub struct Outline {
    /// The files that it includes, each with the place that names it.
    pub includes: Vec<(String, Span)>,
    /// The relations that it has rules for.
    pub derives: Vec<String>,
}

impl Outline {
    pub fn of(file: &RuleFile) -> Result<Self, RuleError> {
        let mut outline = Self::default();
        for item in parser::items(0, &file.text)? {
            match item {
                Item::Include { files, .. } => outline.includes.extend(files),
                Item::Clause(clause) => outline.derives.extend(clause.heads.iter().map(|head| head.name.text.into())),
                _ => {}
            }
        }
        Ok(outline)
    }
}

impl Program {
    /// Reads `files` in order. A rule replaces an earlier one that has its name and derives the same thing.
    /// The files that they include must be among them.
    pub fn assemble(files: &[RuleFile], vocabulary: Option<&Vocabulary>) -> Result<Program, Mistakes> {
        let mut items = Vec::new();
        for (file, RuleFile { text, .. }) in files.iter().enumerate() {
            items.push(parser::items(file, text)?);
        }
        let mut ownership = Ownership::of(files, &items);
        let warnings = std::mem::take(&mut ownership.warnings);
        let mut assembly = Assembly {
            program: Program { files: files.to_vec(), warnings, ..Program::default() },
            ownership,
            clauses: Vec::new(),
            dropped: Vec::new(),
            errors: Vec::new(),
        };
        let mut kind_lists = Vec::new();
        for (RuleFile { name: file_name, text, .. }, items) in files.iter().zip(items) {
            let (mut line, mut counted) = (1, 0);
            for item in items {
                match item {
                    Item::Relation(declaration) => assembly.declare(&declaration)?,
                    Item::Kinds(lists) => kind_lists.extend(lists),
                    Item::Include { span, .. } => assembly.program.withdrawn.push(span),
                    Item::Clause(clause) => {
                        line += text[counted..clause.span.start].bytes().filter(|&byte| byte == b'\n').count();
                        counted = clause.span.start;
                        let wording = Wording::of_rule(&clause.comments, clause.span)?;
                        let name = wording.name.map_or_else(|| format!("{file_name}:{line}"), str::to_string);
                        assembly.put_in_force(NamedClause { name, wording, clause });
                    }
                    Item::Without { rules, span } => {
                        assembly.program.withdrawn.push(span);
                        for rule in rules {
                            assembly.drop_rule(&text[rule.start..rule.end], rule);
                        }
                    }
                }
            }
        }
        for list in &kind_lists {
            assembly.list_kinds(list)?;
        }
        assembly.program.learn(vocabulary);
        assembly.finish()
    }

    pub fn learn(&mut self, vocabulary: Option<&Vocabulary>) {
        let Some(Vocabulary { kinds, fields }) = vocabulary else { return };
        for (relation, kinds) in [("syntax_node", kinds), (Self::TREE, fields)] {
            if let Some(relation) = self.built_in_relation(relation) {
                self.relations[relation.0].kinds = Some(kinds.clone());
            }
        }
    }

    pub(super) fn constant(&mut self, constant: Constant) -> ConstantId {
        *self.constant_ids.entry(constant).or_insert_with_key(|constant| {
            self.constants.push(constant.clone());
            ConstantId(self.constants.len() - 1)
        })
    }

    pub(super) fn add_rule(&mut self, rule: Rule) {
        self.relations[rule.head.relation.0].rules.push(RuleId(self.rules.len()));
        self.rules.push(rule);
    }

    pub(super) fn add_relation(
        &mut self,
        name: &str,
        columns: Vec<Column>,
        sentence: Template,
        span: Span,
    ) -> RelationId {
        let id = RelationId(self.relations.len());
        self.relations_by_name.insert(name.to_string(), id);
        self.relations.push(Relation {
            name: name.to_string(),
            columns,
            sentence,
            span,
            rules: Vec::new(),
            stratum: 0,
            kinds: None,
            layer: Layer::Derived,
            is_stable: false,
            given: None,
            is_project: false,
            is_shared: false,
        });
        id
    }
}

impl<'a> Assembly<'a> {
    fn conclusions<'c>(&self, clause: &'c Clause) -> Vec<Conclusion<'c>> {
        let conclusion = |head: &'c WrittenAtom| match head.arguments.get(1) {
            Some((WrittenTerm::Text(code), _)) if Program::DIAGNOSTICS.contains(&head.name.text) => {
                Conclusion::Diagnostic(code)
            }
            _ => {
                let name = self.ownership.full_name(&self.program, head.name).into_owned();
                Conclusion::Relation(
                    self.program.relation_named(&name).map_or(name, |id| self.program[id].name.clone()),
                )
            }
        };
        clause.heads.iter().map(conclusion).collect()
    }

    fn put_in_force(&mut self, new: NamedClause<'a>) {
        let is_namesake = |old: &NamedClause| new.wording.name.is_some() && old.name == new.name;
        let Some(namesake) = self.clauses.iter().rposition(is_namesake) else { return self.clauses.push(new) };
        let wanted = self.conclusions(&new.clause);
        let is_replaced = |old: &NamedClause| {
            is_namesake(old) && self.conclusions(&old.clause).iter().any(|own| wanted.contains(own))
        };
        let Some(position) = self.clauses.iter().rposition(is_replaced) else {
            self.program.warnings.push(unrelated_namesake(&new, &self.clauses[namesake]));
            return self.clauses.push(new);
        };
        let (old, file) = (&self.clauses[position], new.clause.span.file);
        if old.clause.span.file == file {
            let message = format!("two rules in this file are named `{}`", new.name);
            let error = RuleError::new(message, new.wording.span, "named again here");
            return self.errors.push(error.label(old.wording.span, "first named here"));
        }
        let words = |clause: &NamedClause| self.program.text(clause.whole_span()).split_ascii_whitespace();
        let origins = [old, &new].map(|clause| self.program.origin(clause.clause.span));
        if origins[0] != Origin::Added && words(old).eq(words(&new)) {
            self.program.restated.push(new.clause.span);
        } else if origins == [Origin::BuiltIn, Origin::Added] {
            self.program.replaced.push((file, new.name.clone()));
        }
        self.program.withdrawn.push(std::mem::replace(&mut self.clauses[position], new).whole_span());
    }

    /// Where a user's rule and a built-in share a name, it is the user's that they mean.
    fn drop_rule(&mut self, name: &'a str, span: Span) {
        let is_built_in = self.program.origin(span) == Origin::BuiltIn;
        let mut namesakes = (0..self.clauses.len()).filter(|&position| self.clauses[position].name == name);
        if let Some(position) = if is_built_in { namesakes.next() } else { namesakes.next_back() } {
            self.program.withdrawn.push(self.clauses.remove(position).whole_span());
            self.dropped.push(name);
        } else if !self.dropped.contains(&name) {
            let known = self.clauses.iter().filter_map(|clause| clause.wording.name);
            self.errors.push(RuleError::unknown("rule", name, span, known));
        }
    }

    fn declare(&mut self, declaration: &Declaration) -> Result<(), RuleError> {
        let Declaration { comments, marks, name, types, span, with_marks } = declaration;
        if !(1..=MAX_COLUMNS).contains(&types.len()) {
            let message = format!("a relation has from 1 to {MAX_COLUMNS} columns");
            return Err(RuleError::new(message, *span, format!("this has {}", types.len())));
        }
        let wording = Wording::of_relation(comments, *with_marks);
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
        let full_name = self.ownership.mention(&mut self.program, *name);
        let program = &mut self.program;
        let earlier = if name.text.starts_with(BUILT_IN_PREFIX) && program.origin(*span) == Origin::Added {
            program.relation_named(&full_name)
        } else {
            program.relations_by_name.get(&*full_name).copied()
        };
        let Some(earlier) = earlier else {
            let sentence = wording.sentence(&columns)?;
            if program.origin(*span) != Origin::BuiltIn {
                program.warnings.extend(advice::on_forms(
                    &sentence,
                    &columns,
                    wording.span,
                    program.text(wording.span),
                ));
            }
            let relation = program.add_relation(&full_name, columns, sentence, *span);
            return self.mark(relation, marks);
        };
        let types =
            |columns: &[Column]| -> Vec<ColumnType> { columns.iter().map(|column| column.column_type).collect() };
        if types(&program[earlier].columns) != types(&columns) {
            let message = format!("`{}` is already declared with other columns", name.text);
            let error = RuleError::new(message, *span, "declared again here");
            return Err(error.label(program[earlier].span, "first declared here"));
        }
        program.withdrawn.push(wording.span.to(*span));
        Ok(())
    }

    fn mark(&mut self, id: RelationId, marks: &[Token]) -> Result<(), RuleError> {
        for mark in marks {
            let relation = &mut self.program.relations[id.0];
            match mark.text {
                "syntax" => (relation.layer, relation.is_stable) = (Layer::Syntax, true),
                "lowering" => (relation.layer, relation.is_stable) = (Layer::Lowering, true),
                "fact" => (relation.layer, relation.is_stable) = (Layer::Fact, true),
                "project" => (relation.is_project, relation.is_stable) = (true, true),
                "shared" => (relation.is_shared, relation.is_stable) = (true, true),
                "stable" => relation.is_stable = true,
                "inherited" => self.program.inherit(id)?,
                other => {
                    let known = ["fact", "inherited", "lowering", "project", "shared", "stable", "syntax"];
                    let error = RuleError::unknown("mark", other, mark.span, known.into_iter());
                    return Err(RuleError { is_unknown_name: false, ..error });
                }
            }
        }
        Ok(())
    }

    fn list_kinds(&mut self, list: &WrittenAtom) -> Result<(), RuleError> {
        let name = self.ownership.mention(&mut self.program, list.name);
        let Some(relation) = self.program.relation_named(&name) else {
            let known = self.program.relations.iter().map(|relation| relation.name.as_str());
            return Err(RuleError::unknown("relation", &name, list.name.span, known));
        };
        let kinds = self.program.relations[relation.0].kinds.get_or_insert_default();
        for (term, span) in &list.arguments {
            let WrittenTerm::Text(kind) = term else {
                return Err(RuleError::new("a kind is written as a string", *span, "expected a string"));
            };
            if !kinds.contains(kind) {
                kinds.push(kind.clone());
            }
        }
        Ok(())
    }

    fn add_clause(&mut self, NamedClause { name, wording, clause }: &NamedClause<'a>) -> Result<(), RuleError> {
        for head in &clause.heads {
            for body in &clause.bodies {
                let CheckedClause { head, body: mut premises, premise_spans, variables } =
                    RuleChecker::check(&mut self.program, &self.ownership, Some(head), body)?;
                let head = head.expect("a head was given");
                let program = &mut self.program;
                if premises.is_empty() {
                    program.rows.push(head);
                    continue;
                }
                if program[head.relation].is_diagnostic()
                    && let Some(relation) = program.built_in_relation(Program::WITHHELD)
                    && let [Column { column_type: ColumnType::Node, .. }] = program[relation].columns[..]
                {
                    premises.push(Premise::Absent(Atom { relation, terms: vec![head.terms[0]] }));
                }
                if program[head.relation].is_diagnostic()
                    && let Some(relation) = program.built_in_relation(Program::SILENCED)
                    && let [Column { column_type: ColumnType::Node, .. }, Column { column_type: ColumnType::Kind, .. }] =
                        program[relation].columns[..]
                {
                    premises.push(Premise::Absent(Atom { relation, terms: head.terms[..2].to_vec() }));
                }
                program.add_rule(Rule {
                    name: name.clone(),
                    voice: wording.voice,
                    sentence: wording.sentence(&variables)?,
                    notes: wording.notes(&variables)?,
                    head,
                    body: premises,
                    premise_spans,
                    variables,
                    span: clause.span,
                    stage: Stage::File,
                });
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Program, Mistakes> {
        let clauses = std::mem::take(&mut self.clauses);
        let mut stated = Vec::new();
        let mut unfinished = Vec::new();
        for named in &clauses {
            let (rules, rows) = (self.program.rules.len(), self.program.rows.len());
            if let Err(error) = self.add_clause(named) {
                self.errors.push(error);
                for head in &named.clause.heads {
                    unfinished.extend(self.program.relation_named(&self.ownership.full_name(&self.program, head.name)));
                }
            } else if self.program.origin(named.clause.span) != Origin::BuiltIn {
                stated.extend((rows..self.program.rows.len()).map(|row| (row, named.clause.span)));
                if let Some(rule) = self.program.rules.get(rules) {
                    let warnings = advice::on_clause(&self.program, &named.clause, rule, named.wording.span);
                    self.program.warnings.extend(warnings);
                }
            }
        }
        let Self { mut program, mut errors, .. } = self;
        errors.extend(program.hand_down().err());
        if errors.is_empty() {
            errors.extend(program.stratify().err());
            program.find_lowering();
        }
        if program.files.iter().any(|file| file.origin != Origin::BuiltIn) {
            let warnings = advice::on_kinds(&program, &stated, &unfinished);
            for warning in warnings {
                // A language has one grammar, so a kind or field that it lacks is certainly a mistake.
                let is_certain = warning.is_unknown_name && program.origin(warning.labels[0].0) == Origin::Language;
                if !is_certain {
                    program.warnings.push(warning);
                } else if errors.iter().all(|error| error.labels[0].0 != warning.labels[0].0) {
                    errors.push(warning);
                }
            }
        }
        program.tidy_warnings();
        errors.sort_by_key(|error| error.labels[0].0);
        if errors.is_empty() { Ok(program) } else { Err(Mistakes { errors, warnings: program.warnings }) }
    }
}

fn unrelated_namesake(new: &NamedClause, old: &NamedClause) -> RuleError {
    let name = &new.name;
    RuleError::new(
        format!("another rule is named `{name}`; it derives something else, so both are in force"),
        new.wording.span,
        "this does not replace it",
    )
    .label(old.clause.heads[0].span, "the other rule")
    .help(format!("give this rule another name, or put `#![without({name})]` above it to replace the other"))
}

pub(super) fn column_type(written: &Token) -> Result<ColumnType, RuleError> {
    // `count` gives a `usize` in ascent, so that is how its users declare a total.
    let name = if ["usize", "u32"].contains(&written.text) { "Number" } else { written.text };
    let found = ColumnType::ALL.iter().find(|(known, _)| *known == name);
    found.map(|(_, column_type)| *column_type).ok_or_else(|| {
        let known = ColumnType::ALL.map(|(name, _)| name).join(", ");
        RuleError::new(format!("there is no column type named `{name}`"), written.span, "unknown type")
            .help(format!("the types are {known}"))
    })
}
