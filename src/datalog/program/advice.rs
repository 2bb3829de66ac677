//! Warnings about a user's rules that are legal, but surely not what was meant.

use std::collections::{BTreeMap, BTreeSet};

use super::flow::KindFlow;
use super::parser::{Argument, Clause, WrittenAggregate, WrittenPremise, variables_in};
use super::*;

const NODE_FORMS: &[&str] =
    &["name", "place", "where", "kind", "a", "short", "whole", "subject", "text", "operator", "sign", "signature"];
const KIND_FORMS: &[&str] = &["a", "code", "name", "text"];
const TEXT_FORMS: &[&str] = &["code", "name", "text"];

impl Program {
    /// A rule with alternatives or several heads gives each of its warnings more than once.
    pub(super) fn tidy_warnings(&mut self) {
        self.warnings.sort_by(|a, b| (a.labels[0].0, &a.message).cmp(&(b.labels[0].0, &b.message)));
        self.warnings.dedup_by(|a, b| a.labels[0].0 == b.labels[0].0 && a.message == b.message);
    }
}

/// The place of `part` in the `text` of `whole`.
fn narrow(whole: Span, text: &str, part: &str) -> Span {
    text.find(part).map_or(whole, |offset| Span {
        start: whole.start + offset,
        end: whole.start + offset + part.len(),
        ..whole
    })
}

fn quoted<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
}

/// `rule` is any of those that the clause stands for.
pub fn on_clause(program: &Program, clause: &Clause, rule: &Rule, comment: Span) -> Vec<RuleError> {
    let mut warnings = on_forms(&rule.sentence, &rule.variables, comment, program.text(comment));
    let mut worded = slots(&rule.sentence);
    for note in &rule.notes {
        let (Note::Label { text, .. } | Note::Help(text)) = note;
        warnings.extend(on_forms(text, &rule.variables, comment, program.text(comment)));
        worded.extend(slots(text));
        if let Note::Label { variable, .. } = note {
            worded.push(*variable);
        }
    }
    let (mut mentions, mut joined) = (BTreeMap::<&str, BTreeSet<Span>>::new(), BTreeSet::new());
    for body in &clause.bodies {
        for (name, places) in mentions_with(clause, body) {
            joined.extend((places.len() > 1).then_some(name));
            mentions.entry(name).or_default().extend(places);
        }
    }
    for (&name, places) in &mentions {
        let is_worded = worded.iter().any(|&variable| rule.variables[variable].name == name);
        let Some(&place) = places.first() else { continue };
        if joined.contains(name) || is_worded || name.starts_with('_') {
            continue;
        }
        let others = mentions.keys().copied().filter(|&other| other != name && name.len() > 2);
        let help = match nearest(name, others) {
            Some(other) => format!("did you mean `{other}`? If any value will do, write `_`"),
            None => format!("write `_` for any value, or `\"{name}\"` for the text"),
        };
        let message = format!("the variable `{name}` is used only once");
        warnings.push(RuleError::new(message, place, "so it joins with nothing").help(help));
    }
    warnings
}

fn slots(template: &Template) -> Vec<usize> {
    let index = |piece: &Piece| if let Piece::Slot { index, .. } = piece { Some(*index) } else { None };
    template.pieces.iter().filter_map(index).collect()
}

/// Where each variable is written, in a clause's heads and one of its alternatives.
fn mentions_with<'a>(clause: &Clause<'a>, body: &[(WrittenPremise<'a>, Span)]) -> BTreeMap<&'a str, BTreeSet<Span>> {
    let mut mentions: BTreeMap<&str, BTreeSet<Span>> = BTreeMap::new();
    let mut arguments: Vec<&Argument> = clause.heads.iter().flat_map(|head| &head.arguments).collect();
    for (premise, _) in body {
        match premise {
            WrittenPremise::Holds(atom) | WrittenPremise::Absent(atom) => arguments.extend(&atom.arguments),
            WrittenPremise::Compare(left, _, right) => arguments.extend([left, right]),
            WrittenPremise::Test(_, _, tested) => arguments.extend(tested),
            WrittenPremise::Let(result, value) => {
                arguments.push(value);
                mentions.entry(result.text).or_default().insert(result.span);
            }
            WrittenPremise::Aggregate(WrittenAggregate { result, over, separator, atom, .. }) => {
                arguments.extend(atom.arguments.iter().chain(separator));
                for word in over.iter().chain([result]) {
                    mentions.entry(word.text).or_default().insert(word.span);
                }
            }
        }
    }
    for (name, span) in arguments.into_iter().flat_map(variables_in) {
        mentions.entry(name).or_default().insert(span);
    }
    mentions
}

/// `text` is that of the `comment` that the template came from.
pub fn on_forms(template: &Template, slots: &[Column], comment: Span, text: &str) -> Vec<RuleError> {
    let mut warnings = Vec::new();
    for piece in &template.pieces {
        let Piece::Slot { index, form } = piece else { continue };
        let Column { name, column_type } = &slots[*index];
        let forms = match column_type {
            // A number's form is any noun.
            ColumnType::Number => continue,
            ColumnType::Kind => KIND_FORMS,
            ColumnType::Name | ColumnType::Type => TEXT_FORMS,
            _ => NODE_FORMS,
        };
        if form.is_empty() || forms.contains(&form.as_str()) {
            continue;
        }
        let help = match nearest(form, forms.iter().copied()) {
            Some(other) => format!("did you mean `{{{name}:{other}}}`?"),
            None => format!("its forms are {}", quoted(forms.iter().copied())),
        };
        let message = format!("a slot for a {} has no form `{form}`", column_type.name());
        let place = narrow(comment, text, &format!("{{{name}:{form}}}"));
        warnings.push(RuleError::new(message, place, "unknown form").help(help));
    }
    warnings
}

/// `stated` are the positions and places of users' rows. The `unfinished` relations lost a rule to an error.
pub fn on_kinds(program: &Program, stated: &[(usize, Span)], unfinished: &[RelationId]) -> Vec<RuleError> {
    let flow = KindFlow::of(program, unfinished);
    let users_rules = || program.rules.iter().filter(|rule| program.origin(rule.span) != Origin::BuiltIn);
    let mut warnings = Vec::new();
    let mut tested = BTreeSet::new();
    for rule in users_rules() {
        for (premise, &span) in rule.body.iter().zip(&rule.premise_spans) {
            let mut tests = Vec::new();
            if let Some(atom) = premise.atom() {
                for (column, &term) in atom.terms.iter().enumerate() {
                    let holder = format!("this column of `{}`", program[atom.relation].name);
                    let kinds = flow.of_column(atom.relation, column);
                    if program[atom.relation].layer == Layer::Syntax
                        && let (Some(text), Some(kinds)) = (program.constant_text(term), kinds)
                        && !kinds.contains(text)
                    {
                        warnings.push(not_in_grammar(program, atom.relation, text, kinds, span));
                        continue;
                    }
                    tests.push((term, kinds.clone(), holder));
                }
            } else if let Premise::Compare(Term::Variable(variable), _, term)
            | Premise::Compare(term, _, Term::Variable(variable)) = *premise
            {
                let holder = format!("`{}`", rule.variables[variable.0].name);
                tests.push((term, flow.of_term(Term::Variable(variable), &rule.body), holder));
            }
            for (term, kinds, holder) in tests {
                let (Some(text), Some(kinds)) = (program.constant_text(term), kinds) else { continue };
                tested.insert(text);
                if !kinds.contains(text) {
                    warnings.push(impossible_kind(program, text, &kinds, &holder, span));
                }
            }
        }
    }
    let rows = stated.iter().map(|&(row, span)| (&program.rows[row], span));
    let heads: Vec<(&Atom, Span)> = users_rules().map(|rule| (&rule.head, rule.span)).chain(rows).collect();
    warnings.extend(on_new_kinds(program, &flow, &heads, &tested));
    for warning in &mut warnings {
        warning.is_about_a_kind = true;
    }
    warnings
}

fn not_in_grammar(
    program: &Program,
    relation: RelationId,
    text: &str,
    known: &BTreeSet<&str>,
    premise: Span,
) -> RuleError {
    let what = if program[relation].name == Program::TREE { "field" } else { "kind of node" };
    let place = narrow(premise, program.text(premise), &format!("\"{text}\""));
    let mut error = RuleError::new(format!("the grammar has no {what} `{text}`"), place, "no row has this");
    error.is_unknown_name = true;
    let longer = || known.iter().copied().find(|other| text.len() > 2 && other.contains(text));
    match nearest(text, known.iter().copied()).or_else(longer) {
        Some(other) => error.help(format!("did you mean `\"{other}\"`?")),
        None => error.help("`resolve syntax FILE` shows the kinds and fields of a program"),
    }
}

fn impossible_kind(program: &Program, text: &str, kinds: &BTreeSet<&str>, holder: &str, premise: Span) -> RuleError {
    let place = narrow(premise, program.text(premise), &format!("\"{text}\""));
    let warning = RuleError::new(format!("{holder} never holds the kind `{text}`"), place, "no row has this");
    match nearest(text, kinds.iter().copied()) {
        Some(other) => warning.help(format!("did you mean `\"{other}\"`?")),
        None if kinds.is_empty() => warning.help("it holds no kind at all, under these rules"),
        None => warning.help(format!("it can hold {}", quoted(kinds.iter().copied()))),
    }
}

/// A rule may derive any kind that it likes. But it is a slip if no rule that reads it could match it, or if it goes
/// into a built-in relation, nothing tests it, and it is one letter from a kind of the language's. The language itself may have two such kinds.
fn on_new_kinds(
    program: &Program,
    flow: &KindFlow,
    heads: &[(&Atom, Span)],
    tested: &BTreeSet<&str>,
) -> Vec<RuleError> {
    let mut known: BTreeSet<&str> = BTreeSet::new();
    // The grammar's words are no guide to what a language should call its declarations.
    for relation in program.relations.iter().filter(|relation| relation.layer != Layer::Syntax) {
        known.extend(relation.kinds.iter().flatten().map(String::as_str));
    }
    let mut own: BTreeSet<&str> = BTreeSet::new();
    for (head, _) in heads {
        own.extend(head.terms.iter().filter_map(|&term| program.constant_text(term)));
    }
    if let Some(namespace) = program.built_in_relation("namespace").filter(|&id| program[id].columns.len() == 2) {
        let spaces = flow.of_column(namespace, 1).iter().flatten();
        known.extend(spaces.filter(|space| !own.contains(*space) || **space == "value"));
    }
    let mut warnings = Vec::new();
    for &(head, span) in heads {
        let relation = &program[head.relation];
        for (position, (&term, column)) in head.terms.iter().zip(&relation.columns).enumerate() {
            let is_wording = position == 1 && ["error", "warning", "excused", "noun"].contains(&relation.name.as_str());
            let Some(text) = program.constant_text(term) else { continue };
            if column.column_type != ColumnType::Kind || is_wording || known.contains(text) || tested.contains(text) {
                continue;
            }
            if program.origin(relation.span).owns_its_names() {
                if let Some(kinds) = flow.matched_by(head.relation, position).filter(|kinds| !kinds.contains(text)) {
                    let holder = format!("what `{}` is joined with", relation.name);
                    warnings.push(impossible_kind(program, text, &kinds, &holder, span));
                }
            } else if program.origin(span) != Origin::Language
                && let Some(other) = known.iter().find(|other| text.len() > 2 && strsim::osa_distance(text, other) == 1)
            {
                let place = narrow(span, program.text(span), &format!("\"{text}\""));
                let warning =
                    RuleError::new(format!("the language has no kind `{text}`"), place, "nothing tests for this");
                warnings.push(warning.help(format!("did you mean `\"{other}\"`?")));
            }
        }
    }
    warnings
}
