//! Errors and warnings: the rows of `error` and `warning`, worded by the rules that derive them.

use rustc_hash::FxHashSet;

use super::{Analysis, AnyNode};
use crate::datalog::program::{ColumnType, Note, Template};
use crate::datalog::{Inference, Tuple};
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Node};
use crate::source::{Place, Span};

/// How bad a diagnostic is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The program is wrong.
    Error,
    /// The program is legal, but suspect.
    Warning,
}

impl std::fmt::Display for Severity {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

#[derive(Clone, Debug)]
pub struct Label {
    /// A position in the program's files, or `Site::ELSEWHERE`.
    pub file: u32,
    pub span: Span,
    pub place: Place,
    pub text: String,
}

#[derive(Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: String,
    /// The rule that derived it; `lexer` or `parser` if none did.
    pub rule: String,
    pub message: String,
    pub place: Place,
    /// The first is the main one.
    pub labels: Vec<Label>,
    pub help: Vec<String>,
    pub cause: Option<Cause>,
}

#[derive(Debug)]
pub struct Cause {
    pub node: Node,
    pub tuple: Tuple,
    pub inference: Inference,
}

impl Diagnostic {
    pub const SYNTAX: &'static str = "syntax";

    /// The text that starts at its place. The main label may cover more.
    pub fn anchor(&self, analysis: &Analysis) -> Span {
        self.node().map_or(self.labels[0].span, |node| analysis.site(node).span)
    }

    /// The same for a mistake in a shared file, whichever program finds it. The message may name the program.
    pub fn identity(&self) -> String {
        let places: String = self.labels.iter().map(|label| format!(" {}", label.place)).collect();
        format!("{}{places}", self.rule)
    }

    pub fn node(&self) -> Option<Node> {
        self.cause.as_ref().map(|cause| cause.node)
    }
}

impl Analysis {
    /// In order of place, the root file's first.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = self.syntax_errors();
        let unparsed: FxHashSet<Node> = self.facts.rows(SYNTAX_ERROR).map(|(node, ..)| node).collect();
        let prover = self.prover();
        for (severity, handle) in [(Severity::Error, ERROR), (Severity::Warning, WARNING)] {
            let Some(relation) = self.rules.relation(handle) else { continue };
            let table = self.table(relation);
            for row in 0..table.len() {
                let (tuple, node, code) = (Tuple { relation, row }, table.row(row)[0], table.row(row)[1]);
                if row < table.fact_count() && !unparsed.contains(&Node(node)) {
                    let message = self.plain_message(Node(node), Kind(code));
                    diagnostics.push(self.given_diagnostic(
                        severity,
                        self.text(Kind(code)),
                        Node(node),
                        "fact",
                        &message,
                        "",
                    ));
                }
                let mut named = FxHashSet::default();
                for inference in
                    prover.inferences(tuple).filter(|inference| named.insert(&self.program()[inference.rule].name))
                {
                    diagnostics.push(self.derived_diagnostic(
                        severity,
                        Kind(code),
                        Cause { node: Node(node), tuple, inference },
                    ));
                }
            }
        }
        diagnostics.sort_by(|a, b| {
            (a.labels[0].file, &a.place, a.severity, &a.rule).cmp(&(b.labels[0].file, &b.place, b.severity, &b.rule))
        });
        diagnostics
    }

    /// A label on a node's name, or on all of it.
    pub fn label(&self, node: impl AnyNode, is_whole: bool, text: impl Into<String>) -> Label {
        let site = self.site(node);
        Label {
            file: site.file,
            span: if is_whole { site.extent } else { site.span },
            place: self.place(node),
            text: text.into(),
        }
    }

    /// What the lexer and the parser found, which needs nothing derived.
    pub fn syntax_errors(&self) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for (node, phase, message, label) in self.facts.rows(SYNTAX_ERROR) {
            let [phase, message, label] = [phase, message, label].map(|text| self.text(text));
            errors.push(self.given_diagnostic(Severity::Error, Diagnostic::SYNTAX, node, phase, message, label));
        }
        errors
    }

    /// A diagnostic that came with the facts, and so has no proof.
    fn given_diagnostic(
        &self,
        severity: Severity,
        code: &str,
        node: Node,
        source: &str,
        message: &str,
        label: &str,
    ) -> Diagnostic {
        Diagnostic {
            severity,
            code: code.into(),
            rule: source.into(),
            message: message.into(),
            place: self.place(node),
            labels: vec![self.label(node, false, label)],
            help: Vec::new(),
            cause: None,
        }
    }

    fn plain_message(&self, node: Node, code: Kind) -> String {
        format!("{}: {}", self.text(code), self.words(node).node(node, ""))
    }

    fn derived_diagnostic(&self, severity: Severity, code: Kind, cause: Cause) -> Diagnostic {
        let (rule, variables) = (&self.program()[cause.inference.rule], &cause.inference.variables);
        let words = self.words(cause.node);
        let fill = |template: &Template| words.fill(template, &rule.variables, |index| Some(variables[index]));
        let mut labels = vec![self.label(cause.node, false, "")];
        let mut help = Vec::new();
        for note in &rule.notes {
            match note {
                Note::Help(text) => help.push(fill(text)),
                Note::Label { variable, text } => {
                    let node = Node(variables[*variable]);
                    let label = self.label(node, rule.variables[*variable].column_type == ColumnType::Expr, fill(text));
                    let is_implicit =
                        rule.variables[*variable].column_type == ColumnType::Decl && !self.is_written(Decl(node.0));
                    if node == cause.node {
                        labels[0] = label;
                    } else if !is_implicit {
                        labels.push(label);
                    }
                }
            }
        }
        let message =
            if rule.sentence.pieces.is_empty() { self.plain_message(cause.node, code) } else { fill(&rule.sentence) };
        Diagnostic {
            severity,
            code: self.text(code).into(),
            rule: rule.name.clone(),
            message,
            place: self.place(cause.node),
            labels,
            help,
            cause: Some(cause),
        }
    }
}
