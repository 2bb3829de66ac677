//! The JSON forms of results. Scripts depend on these field names.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::analysis::{self, Analysis, Explainer, Justification, Line, Severity, Told, Words};
use crate::datalog::Value;
use crate::datalog::program::ColumnType;
use crate::datalog::program::Fold;
use crate::facts::{Name, Node};
use crate::source::Place;

/// What one use of a name means.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Binding<'a> {
    /// Where the use is.
    #[serde(flatten)]
    pub place: Place,
    /// The name, with any escapes decoded.
    pub name: &'a str,
    /// `value` for ordinary names; also `type`, `member`, `label` and so on.
    pub namespace: &'a str,
    /// `resolved`, `missing`, `built-in`, `implicit`, `ambiguous`, or another of the statuses that the manual lists.
    pub status: &'a str,
    /// `None` when no source text declares it.
    pub declaration: Option<Place>,
    /// The kind of that declaration, such as `field` or `const`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<&'a str>,
    /// For an imported name, its place in the other file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Place>,
    /// Whether `with` or `eval` could change the answer when the program runs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub uncertain: bool,
    /// If edited rules give it several declarations, or several origins, all of those.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Place>,
}

impl<'a> Binding<'a> {
    pub(crate) fn of(analysis: &'a Analysis, binding: &analysis::Binding<'a>) -> Self {
        Self {
            place: analysis.place(binding.id),
            name: analysis.name(binding.id),
            namespace: binding.namespace,
            status: binding.status,
            declaration: binding.declaration().map(|decl| analysis.place(decl)),
            kind: binding.declaration().map(|decl| analysis.text(analysis.site(decl).kind)),
            origin: binding.origin.map(|origin| analysis.place(origin)),
            uncertain: binding.is_uncertain,
            candidates: binding.candidates.iter().map(|&node| analysis.place(node)).collect(),
        }
    }
}

/// A place that bears on a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Label {
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// What is there.
    pub message: String,
}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// How bad it is.
    pub severity: Severity,
    /// What sort of mistake it is, such as `missing-declaration`.
    pub code: String,
    /// The rule that derived it; `lexer` or `parser` if none did.
    pub rule: String,
    /// What is wrong.
    pub message: String,
    /// Other places that bear on it.
    pub labels: Vec<Label>,
    /// Advice.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub help: Vec<String>,
}

impl Diagnostic {
    pub(crate) fn of(diagnostic: &analysis::Diagnostic) -> Self {
        let analysis::Diagnostic { severity, code, rule, message, place, labels, help, .. } = diagnostic;
        let labels =
            labels[1..].iter().map(|label| Label { place: label.place.clone(), message: label.text.clone() }).collect();
        Self {
            place: place.clone(),
            severity: *severity,
            code: code.clone(),
            rule: rule.clone(),
            message: message.clone(),
            labels,
            help: help.clone(),
        }
    }
}

/// One step of an explanation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The name of the rule.
    pub rule: String,
    /// The rule's sentence, filled in.
    pub sentence: String,
}

impl Step {
    pub(crate) fn all(analysis: &Analysis, story: &[Told]) -> Vec<Self> {
        story
            .iter()
            .map(|told| Self { rule: analysis.program()[told.rule].name.clone(), sentence: told.sentence.clone() })
            .collect()
    }
}

/// A scope that a search looked in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Searched {
    /// The name of what owns it, or else its start.
    #[serde(flatten)]
    pub place: Place,
    /// Such as `block` or `class`.
    pub kind: String,
    /// Such as "method `next`".
    pub description: String,
}

/// A declaration of the same name that a use does not mean.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rejected {
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// Why it does not apply.
    pub reason: String,
}

/// Why one use means what it does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Explanation<'a> {
    /// What it means.
    #[serde(flatten)]
    pub binding: Binding<'a>,
    /// The answer in one sentence.
    pub summary: String,
    /// The proof, told briefly.
    pub steps: Vec<Step>,
    /// The scopes searched, in order.
    pub searched: Vec<Searched>,
    /// The near misses.
    pub rejected: Vec<Rejected>,
    /// A visible name, or a keyword, that is spelled nearly the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
}

impl<'a> Explanation<'a> {
    /// `analysis` holds the same facts as the one that the explanation came from.
    pub(crate) fn of(analysis: &'a Analysis, explanation: &analysis::Explanation) -> Self {
        let words = analysis.words(explanation.binding.id);
        let searched = |&scope| Searched {
            place: analysis.place(scope),
            kind: analysis.text(analysis.site(scope).kind).into(),
            description: words.node(scope, ""),
        };
        Self {
            binding: Binding::of(analysis, &analysis.binding(explanation.binding.id)),
            summary: explanation.headline.clone(),
            steps: Step::all(analysis, &explanation.steps),
            searched: explanation.searched.iter().map(searched).collect(),
            rejected: explanation
                .near_misses
                .rejected
                .iter()
                .map(|(decl, reason)| Rejected { place: analysis.place(*decl), reason: reason.clone() })
                .collect(),
            suggestion: explanation.near_misses.suggestion.map(|suggestion| suggestion.name(analysis).into()),
        }
    }
}

pub fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("results have only strings as keys")
}

pub fn line(value: &impl Serialize) -> String {
    text(value) + "\n"
}

/// A cell of a relation. A node is its place, with its id in this program.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Cell<'a> {
    Number(Value),
    Text(&'a str),
    Node { file: Arc<str>, line: u32, column: u32, byte: u32, name: Option<&'a str>, id: Value },
}

pub fn cell(analysis: &Analysis, value: Value, column_type: ColumnType) -> Cell<'_> {
    match column_type {
        ColumnType::Number => Cell::Number(value),
        _ if column_type.is_text() => Cell::Text(analysis.text(Name(value))),
        _ => {
            let Place { file, line, column, byte } = analysis.place(Node(value));
            Cell::Node {
                file,
                line,
                column,
                byte,
                name: analysis.site(Node(value)).name.map(|name| analysis.text(name)),
                id: value,
            }
        }
    }
}

/// A step of a proof, up to its premises.
#[derive(Serialize)]
struct ProofStep<'a> {
    relation: &'a str,
    values: Vec<Option<Cell<'a>>>,
    rule: Option<&'a str>,
    sentence: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    aggregate: Option<&'a str>,
}

/// `object` with the further field `"proof"`. A proof can nest too deeply for a recursive serialiser.
pub fn line_with_proof(object: &impl Serialize, explainer: &Explainer, words: Words, lines: &[Line]) -> String {
    let mut output = text(object);
    output.pop();
    output.push_str(if output.len() > 1 { ",\"proof\":" } else { "\"proof\":" });
    let program = explainer.analysis.program();
    for (index, line) in lines.iter().enumerate() {
        let relation = &program[line.relation];
        let values = line
            .values
            .iter()
            .zip(&relation.columns)
            .map(|(value, column)| value.map(|value| cell(explainer.analysis, value, column.column_type)));
        output.push_str(&text(&ProofStep {
            relation: &relation.name,
            values: values.collect(),
            rule: line.inference().map(|inference| program[inference.rule].name.as_str()),
            sentence: words.line(line),
            aggregate: line.won,
        }));
        output.pop();
        match line.justification {
            Justification::Absent => output.push_str(",\"negated\":true"),
            Justification::Repeated(_) => output.push_str(",\"repeated\":true"),
            Justification::Elided(_) => output.push_str(",\"elided\":true"),
            Justification::Folded(fold, value) => {
                let result = if fold == Fold::Join {
                    text(&explainer.analysis.facts.values.text(value))
                } else {
                    value.to_string()
                };
                output.push_str(&format!(",\"aggregate\":\"{0}\",\"{0}\":{result}", fold.name()));
            }
            Justification::Fact | Justification::Rule(_) => {}
        }
        output.push_str(",\"premises\":[");
        let next_depth = lines.get(index + 1).map(|next| next.depth);
        if next_depth.is_none_or(|next| next <= line.depth) {
            output.push_str(&"]}".repeat(line.depth + 1 - next_depth.unwrap_or(0)));
            output.extend(next_depth.map(|_| ','));
        }
    }
    output + if lines.is_empty() { "null}\n" } else { "}\n" }
}

pub fn diagnostic_with_proof(explainer: &Explainer, diagnostic: &analysis::Diagnostic) -> String {
    let lines =
        diagnostic.cause.as_ref().map(|cause| Line::derivation(&explainer.prover, cause.tuple, Some(&cause.inference)));
    let words = Words { analysis: explainer.analysis, focus: diagnostic.node() };
    line_with_proof(&Diagnostic::of(diagnostic), explainer, words, &lines.unwrap_or_default())
}

/// An object with the fields of a place added.
pub fn placed(mut object: Json, Place { file, line, column, byte }: &Place) -> Json {
    (object["file"], object["line"], object["column"], object["byte"]) =
        (json!(file), json!(line), json!(column), json!(byte));
    object
}
