//! Explanations for people.

use annotate_snippets::Level;

use super::diagnostics::Draft;
use super::proof::{self, Extent};
use super::{Style, say};
use crate::analysis::{Binding, Diagnostic, Explainer, Line, Told};
use crate::datalog::program::RuleId;
use crate::datalog::{Inference, Tuple};
use crate::facts::relations::*;
use crate::facts::{Decl, Node, Use};

/// How many near misses are drawn.
const NEAR_MISSES: usize = 6;

pub struct Narrator<'a> {
    pub explainer: Explainer<'a>,
    pub style: Style,
    pub proofs: Option<Extent>,
}

impl Narrator<'_> {
    /// One use in full.
    pub fn use_in_full(&self, id: Use) -> String {
        let analysis = self.explainer.analysis;
        let (explanation, words) = (self.explainer.explain(id), analysis.words(id));
        let mut labels = vec![analysis.label(id, false, "used here")];
        labels.extend(explanation.binding.declaration().map(|decl| analysis.label(decl, false, "found here")));
        labels.extend(
            explanation
                .binding
                .origin
                .map(|origin| analysis.label(origin, false, format!("the origin of {}", words.node(id, "")))),
        );
        let mut draft = Draft {
            level: Level::INFO.no_name(),
            code: None,
            title: &explanation.headline,
            labels,
            footer: Vec::new(),
        };
        draft.add_near_misses(analysis, &explanation.near_misses, NEAR_MISSES);
        self.finish(draft, &explanation.steps, id.into(), explanation.conclusion.map(|tuple| (tuple, None)))
    }

    /// It leaves out the steps that have just been `told`.
    pub fn diagnostic_in_full(&self, diagnostic: &Diagnostic, told: &[Told]) -> String {
        let analysis = self.explainer.analysis;
        let mut draft = Draft::of(diagnostic);
        let Some(cause) = &diagnostic.cause else { return draft.render(analysis, self.style) };
        let mut steps = self.explainer.reasons(diagnostic);
        if let Some(id) = Explainer::failed_use(analysis, diagnostic) {
            let explanation = self.explainer.explain(id);
            draft.add_near_misses(analysis, &explanation.near_misses, NEAR_MISSES);
            steps.retain(|step| !explanation.steps.iter().any(|other| other.sentence == step.sentence));
            steps.extend(explanation.steps);
            // That the one class which was searched lacks a member is what the message says.
            if explanation.binding.namespace == "member" && explanation.searched.len() == 1 {
                steps.pop_if(|step| {
                    Some(analysis.program()[step.rule].head.relation) == analysis.rules.relation(IN_VAIN)
                });
            }
        }
        steps.retain(|step| !told.iter().any(|other| other.sentence == step.sentence));
        steps.retain(|step| step.sentence != diagnostic.message && !diagnostic.help.contains(&step.sentence));
        draft.footer.push((Level::NOTE, format!("this is reported by the rule [{}]", diagnostic.rule)));
        self.finish(draft, &steps, cause.node, Some((cause.tuple, Some(&cause.inference))))
    }

    pub fn declaration_in_full(&self, decl: Decl) -> String {
        let (explainer, analysis) = (&self.explainer, self.explainer.analysis);
        let words = analysis.words(decl);
        let (title, steps) = explainer.declaration(decl);
        let mut labels = vec![analysis.label(decl, false, "declared here")];
        labels.extend(
            analysis.rows_of(SHADOWS, decl).map(|(_, hidden)| {
                analysis.label(hidden, false, format!("it hides this {}", words.node(hidden, "kind")))
            }),
        );
        let draft = Draft { level: Level::INFO.no_name(), code: None, title: &title, labels, footer: Vec::new() };
        self.finish(draft, &steps, decl.into(), explainer.about_declaration(decl).last().map(|&tuple| (tuple, None)))
    }

    /// One use in a line, with a second for the steps that are particular to its language. `error` is its own.
    pub fn use_in_brief(&self, text: &mut String, id: Use, error: Option<&Diagnostic>, name_width: usize) {
        let (explainer, analysis) = (&self.explainer, self.explainer.analysis);
        let (binding, words) = (analysis.binding(id), analysis.words(id));
        let conclusion = explainer.conclusion(&binding);
        let mut meaning = explainer.meaning(&binding).replace(" declared at ", " at ");
        if let Some(decl) = binding.declaration() {
            meaning.extend(
                analysis
                    .rows_with(DECLARES, 2, decl)
                    .next()
                    .map(|(scope, ..)| format!(", in {}", words.node(scope, ""))),
            );
            let hidden = analysis
                .rows_of(SHADOWS, decl)
                .map(|(_, hidden)| hidden)
                .min()
                .filter(|_| binding.namespace != "member");
            meaning.extend(hidden.map(|hidden| {
                format!("; it hides the {} at {}", words.node(hidden, "kind"), words.node(hidden, "place"))
            }));
        } else if binding.status == Binding::MISSING {
            meaning = self.style.alarming(error.map_or(&meaning, |error| &error.message));
        }
        let place = words.node(id, "place");
        let name = format!("{:name_width$}", analysis.name(id));
        say!(text, "{}  {}  {meaning}", self.style.dim(&format!("{place:>8}")), self.style.bold(&name));

        let program = analysis.program();
        let is_particular = |rule: RuleId| !program.files[program[rule].span.file].name.starts_with("rules/core/");
        let conclusions: Vec<Tuple> = conclusion.into_iter().chain(explainer.sequels(&binding)).collect();
        if let Some(last) = words.story(&explainer.prover, conclusions.into_iter(), is_particular).last() {
            say!(text, "{:indent$}{}", "", self.style.dim(&last.sentence), indent = name_width + 12);
        }
        if let Some((tuple, extent)) = conclusion.zip(self.proofs) {
            let lines = Line::abridged(&explainer.prover, tuple);
            say!(text, "{}", proof::render_to(extent, &explainer.prover, words, &lines, self.style));
        }
    }

    fn finish(
        &self,
        mut draft: Draft,
        steps: &[Told],
        focus: Node,
        conclusion: Option<(Tuple, Option<&Inference>)>,
    ) -> String {
        let (analysis, prover) = (self.explainer.analysis, &self.explainer.prover);
        let width =
            steps.iter().map(|step| step.sentence.chars().count()).filter(|&width| width <= 90).max().unwrap_or(0);
        let number_width = steps.len().to_string().len();
        let mut list = String::new();
        for (index, Told { sentence, rule }) in steps.iter().enumerate() {
            let rule = self.style.dim(&format!("[{}]", analysis.program()[*rule].name));
            say!(list, "{:number_width$}. {sentence:width$}  {rule}", index + 1);
        }
        if !steps.is_empty() {
            draft.footer.insert(0, (Level::NOTE.no_name(), list.trim_end().to_string()));
        }
        let mut text = draft.render(analysis, self.style);
        if let Some(((tuple, root), extent)) = conclusion.zip(self.proofs) {
            say!(text, "\n{}", self.style.bold("proof:"));
            let lines = Line::derivation(prover, tuple, root);
            text += &proof::render_to(extent, prover, analysis.words(focus), &lines, self.style);
        }
        text
    }
}
