//! Errors and warnings: the rows of `error` and `warning`, worded by the rules that derive them.

use rustc_hash::FxHashSet;

use super::{Analysis, AnyNode, Goals};
use crate::datalog::program::{ColumnType, Note, Template};
use crate::datalog::{Inference, Tuple};
use crate::facts::relations::*;
use crate::facts::{Decl, Forest, Kind, LEXER, Node};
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

/// The part of a compiler that would find an error, in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    Lexical,
    Syntax,
    Semantic,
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
    /// The rules that gave some of that help.
    pub advisers: Vec<String>,
    pub phase: Phase,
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
                let inferences: Vec<Inference> = prover.inferences(tuple).collect();
                if row < table.fact_count() && inferences.is_empty() && !unparsed.contains(&Node(node)) {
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
                    inferences.into_iter().filter(|inference| named.insert(&self.program()[inference.rule].name))
                {
                    diagnostics.push(self.derived_diagnostic(
                        severity,
                        Kind(code),
                        Cause { node: Node(node), tuple, inference },
                    ));
                }
            }
        }
        self.add_advice(&mut diagnostics);
        diagnostics.sort_by(|a, b| {
            (a.labels[0].file, &a.place, a.severity, &a.rule).cmp(&(b.labels[0].file, &b.place, b.severity, &b.rule))
        });
        diagnostics
    }

    /// Advice is derived only once there is something to advise on, so a clean program pays nothing for it.
    fn add_advice(&self, diagnostics: &mut [Diagnostic]) {
        if diagnostics.iter().all(|diagnostic| diagnostic.cause.is_none()) {
            return;
        }
        let mut advised = self.clone();
        // An edited rule that runs away costs the diagnostics only their advice.
        if advised.derive(&Goals::of(&[ADVISES.name, LEXICAL.name])).is_err() {
            return;
        }
        let explainer = advised.explainer();
        for diagnostic in diagnostics {
            let Some(node) = diagnostic.node() else { continue };
            if diagnostic.phase == Phase::Syntax && advised.rows_of(LEXICAL, node).next().is_some() {
                diagnostic.phase = Phase::Lexical;
            }
            let mut tuples = explainer.tuples(ADVISES, node);
            tuples.sort_by_key(|&tuple| explainer.prover.values(tuple)[1]);
            for inference in tuples.into_iter().flat_map(|tuple| explainer.prover.inferences(tuple)) {
                let sentence = advised.words(node).sentence(&inference);
                if !diagnostic.help.contains(&sentence) {
                    diagnostic.help.push(sentence);
                    diagnostic.advisers.push(self.program()[inference.rule].name.clone());
                    advised.add_notes(diagnostic, node, &inference);
                }
            }
        }
    }

    /// Adds the labels and the help that a rule's comment has.
    fn add_notes(&self, diagnostic: &mut Diagnostic, subject: Node, inference: &Inference) {
        let (rule, variables) = (&self.program()[inference.rule], &inference.variables);
        let fill = |text: &Template| self.words(subject).fill(text, &rule.variables, |index| Some(variables[index]));
        for note in &rule.notes {
            match note {
                Note::Help(text) => diagnostic.help.push(fill(text)),
                Note::Label { variable, text } => {
                    let (node, column_type) = (Node(variables[*variable]), rule.variables[*variable].column_type);
                    let label = self.label(node, column_type == ColumnType::Expr, fill(text));
                    if node == subject {
                        diagnostic.labels[0] = label;
                    } else if column_type != ColumnType::Decl || self.is_written(Decl(node.0)) {
                        diagnostic.labels.push(label);
                    }
                }
            }
        }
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

    /// The errors of syntax, with those that rules find in the forms that a grammar accepts only to report them.
    pub fn errors_of_syntax(&self) -> Vec<Diagnostic> {
        let mut checked = self.clone();
        if !self.facts.forest.as_ref().is_some_and(Forest::has_foreign_forms)
            || checked.derive(&Goals::diagnostics()).is_err()
        {
            return self.syntax_errors();
        }
        checked.diagnostics().into_iter().filter(|diagnostic| diagnostic.phase < Phase::Semantic).collect()
    }

    /// Whether there are errors, as far as has been derived.
    pub fn has_errors(&self) -> bool {
        self.rules.relation(ERROR).is_some_and(|error| self.database[error].len() > 0)
    }

    /// What the lexer and the parser found, which needs nothing derived.
    fn syntax_errors(&self) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for (node, phase, message, label) in self.facts.rows(SYNTAX_ERROR) {
            let [phase, message, label] = [phase, message, label].map(|text| self.text(text));
            let mut error = self.given_diagnostic(Severity::Error, Diagnostic::SYNTAX, node, phase, message, label);
            for (_, place, text) in self.facts.rows(SYNTAX_ERROR_NOTE).filter(|&(of, ..)| of == node) {
                if place == node {
                    error.help.push(self.text(text).into());
                } else {
                    error.labels.push(self.label(place, false, self.text(text)));
                }
            }
            errors.push(error);
        }
        errors
    }

    /// A diagnostic with no proof, as is one that came with the facts.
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
            advisers: Vec::new(),
            phase: match (source, code) {
                (LEXER, _) => Phase::Lexical,
                (_, Diagnostic::SYNTAX) => Phase::Syntax,
                _ => Phase::Semantic,
            },
            cause: None,
        }
    }

    fn plain_message(&self, node: Node, code: Kind) -> String {
        format!("{}: {}", self.text(code), self.words(node).node(node, ""))
    }

    fn derived_diagnostic(&self, severity: Severity, code: Kind, cause: Cause) -> Diagnostic {
        let rule = &self.program()[cause.inference.rule];
        let message = if rule.sentence.pieces.is_empty() {
            self.plain_message(cause.node, code)
        } else {
            self.words(cause.node).sentence(&cause.inference)
        };
        let mut diagnostic = self.given_diagnostic(severity, self.text(code), cause.node, &rule.name, &message, "");
        self.add_notes(&mut diagnostic, cause.node, &cause.inference);
        Diagnostic { cause: Some(cause), ..diagnostic }
    }
}
