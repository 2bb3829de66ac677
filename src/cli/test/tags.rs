//! The block comments that label a name, or say something of it. A tag applies to what follows it, past any
//! other tags.
//!
//! ```text
//! /*def a*/x               labels a declaration; `scope` and `mark` label any other node
//! /*use a*/x               it means a declaration labelled `a`, or `none`
//! /*origin a*/x            it is an import whose origin is labelled `a`
//! /*status optional*/x     its status, followed by `uncertain` if it is
//! /*type int*/x            the type of the smallest expression here, or `none`; `/*type x[0]: int*/` picks another
//! /*searched a block*/x    every scope that its search looks in, each by its label or its kind
//! /*rejected a:rule b*/x   every near miss, by its label and, if you like, the rule that gives the reason
//! /*suggests a*/x          the spelling suggestion, by its label or as the keyword that it is, or `none`
//! /*surprises rule*/x      the rules that find it surprising, or `none`
//! /*steps rule rule*/x     the rules of its explanation, in order
//! /*visible a b*/          which of the labelled declarations are in view here, or `none`
//! /*completes a b*/x       which of them an editor offers for this name, or `none`
//! ```

use std::collections::{BTreeMap, BTreeSet};

use super::comments::CommentMarks;
use crate::analysis::{Analysis, AnyNode, Explainer, Suggestion};
use crate::datalog::program::ColumnType;
use crate::facts::relations::{REJECTED, TYPED};
use crate::facts::{Expr, Node, Use};
use crate::source::{Place, SourceFile, Span};

const NONE: &str = "none";

/// The word that starts each tag, and its subject. One that only gives a label has none.
const WORDS: [(&str, Option<Subject>); 14] = [
    ("def", None),
    ("scope", None),
    ("mark", None),
    ("use", Some(Subject::Meaning)),
    ("origin", Some(Subject::Origin)),
    ("status", Some(Subject::Status)),
    ("type", Some(Subject::Type)),
    ("searched", Some(Subject::Searched)),
    ("rejected", Some(Subject::Rejected)),
    ("suggests", Some(Subject::Suggests)),
    ("surprises", Some(Subject::Surprises)),
    ("steps", Some(Subject::Steps)),
    ("visible", Some(Subject::Visible)),
    ("completes", Some(Subject::Completes)),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Meaning,
    Origin,
    Status,
    Type,
    Searched,
    Rejected,
    Suggests,
    Surprises,
    Steps,
    Visible,
    Completes,
}

pub struct Tag {
    pub place: Place,
    /// Where the comment starts, and where what it applies to does.
    start: u32,
    offset: u32,
    pub subject: Subject,
    words: Vec<String>,
}

#[derive(Default)]
pub struct Tags {
    pub labels: BTreeMap<Place, Vec<String>>,
    pub list: Vec<Tag>,
    /// What is wrong with each comment that is nearly a tag. It would otherwise pass, by saying nothing.
    pub slips: Vec<(Place, String)>,
}

impl Subject {
    fn named(word: &str) -> Option<Self> {
        WORDS.iter().find(|(known, _)| *known == word)?.1
    }

    pub fn needs_explanation(self) -> bool {
        matches!(self, Self::Searched | Self::Rejected | Self::Suggests | Self::Surprises | Self::Steps)
    }

    /// What a tag of this sort must stand before.
    pub fn target(self) -> &'static str {
        match self {
            Self::Type => "an expression",
            Self::Visible | Self::Completes => "a point in a program's own file",
            _ => "a use of a name",
        }
    }
}

impl Tags {
    pub fn read(&mut self, file: &SourceFile, marks: &CommentMarks) {
        for (open, close) in marks.blocks.iter().map(|(open, close)| (open.as_str(), close.as_str())) {
            for (start, _) in file.text.match_indices(open) {
                let Some((comment, mut rest)) = file.text[start + open.len()..].split_once(close) else { continue };
                let span = Span::new(start..file.text.len() - rest.len());
                while let Some((_, after)) =
                    rest.trim_start().strip_prefix(open).and_then(|next| next.split_once(close))
                {
                    rest = after;
                }
                self.add(comment, file, span, (file.text.len() - rest.trim_start().len()) as u32);
            }
        }
    }

    fn add(&mut self, comment: &str, file: &SourceFile, span: Span, target: u32) {
        let (place, words) = (file.place(target), Vec::from_iter(comment.split_whitespace()));
        // Prose may well start with such a word as "type", but it has a space before it and another after its end.
        let touches = !file.text[span.end as usize..].starts_with(char::is_whitespace);
        let is_tight = touches || !comment.starts_with(char::is_whitespace);
        let subject = match words[..] {
            ["def", label] => return self.labels.entry(place).or_default().push(label.into()),
            ["scope" | "mark", label] if is_tight => return self.labels.entry(place).or_default().push(label.into()),
            [first @ ("use" | "origin"), _] => Subject::named(first),
            ["use" | "origin", ..] => None,
            [first, _, ..] if is_tight => Subject::named(first),
            _ => None,
        };
        if let Some(subject) = subject {
            self.list.push(Tag {
                place,
                start: span.start,
                offset: target,
                subject,
                words: words[1..].iter().map(|word| word.to_string()).collect(),
            });
        } else if is_tight && let [first, rest @ ..] = &words[..] {
            let advice = match WORDS.iter().map(|(word, _)| word).find(|word| strsim::osa_distance(first, word) <= 1) {
                Some(word) if word == first && rest.is_empty() => format!("`{word}` needs a word after it"),
                Some(word) if word == first => format!("`{word}` takes one label"),
                Some(word) if !rest.is_empty() => format!("did you mean `{word}`?"),
                _ => return,
            };
            self.slips.push((place, format!("`{}` is not a tag; {advice}", comment.trim())));
        }
    }

    fn labels_of(&self, analysis: &Analysis, node: impl AnyNode) -> &[String] {
        self.labels.get(&analysis.place(node)).map_or(&[], Vec::as_slice)
    }

    /// The one of a node's labels that is among `wanted`, or else its first, or else its place.
    fn label(&self, analysis: &Analysis, node: impl AnyNode, wanted: &[String]) -> String {
        let labels = self.labels_of(analysis, node);
        let is_wanted = |label: &&String| wanted.iter().any(|word| word.split(':').next() == Some(label));
        let label = labels.iter().find(is_wanted).or(labels.first());
        label.cloned().unwrap_or_else(|| format!("({})", analysis.words(node).node(node, "place")))
    }

    /// What is wrong with a tag on the use `id`. `explainer` is about that use, if the tag needs it.
    pub fn check_use(&self, tag: &Tag, id: Use, explainer: &Explainer) -> Option<String> {
        let (analysis, wanted) = (explainer.analysis, &tag.words[..]);
        let binding = analysis.binding(id);
        let name = analysis.name(id);
        match tag.subject {
            Subject::Meaning | Subject::Origin => {
                let found = if tag.subject == Subject::Meaning {
                    binding.declaration().map(Node::from)
                } else {
                    binding.origin
                };
                let label = found.map_or(NONE.into(), |node| self.label(analysis, node, wanted));
                let meaning = match found {
                    _ if !binding.candidates.is_empty() => "has several".to_string(),
                    _ if label == wanted[0] => return None,
                    Some(node) if self.labels_of(analysis, node).is_empty() => {
                        format!("means {} (no label)", analysis.place(node))
                    }
                    Some(node) => format!("means {} ({label})", analysis.place(node)),
                    None => format!("has none ({})", binding.status),
                };
                Some(format!("`{name}` should mean the declaration `{}`, but {meaning}", wanted[0]))
            }
            Subject::Status => {
                let doubt = if binding.is_uncertain { " uncertain" } else { "" };
                differ(&format!("the status of `{name}`"), wanted, &[format!("{}{doubt}", binding.status)])
            }
            Subject::Searched => {
                let mut found = Vec::new();
                for (position, scope) in explainer.explain(id).searched.into_iter().enumerate() {
                    let label = wanted.get(position).filter(|word| self.labels_of(analysis, scope).contains(word));
                    found.push(label.map_or(analysis.text(analysis.site(scope).kind), String::as_str).to_string());
                }
                differ(&format!("the scopes searched for `{name}`"), wanted, &found)
            }
            Subject::Rejected => {
                let mut found = Vec::new();
                for tuple in explainer.tuples(REJECTED, id) {
                    let label = self.label(analysis, Node(explainer.prover.values(tuple)[1]), wanted);
                    let reason = explainer.prover.inferences(tuple).last().filter(|_| !wanted.contains(&label));
                    found.push(
                        reason.map_or(label.clone(), |last| format!("{label}:{}", analysis.program()[last.rule].name)),
                    );
                }
                differ(&format!("the near misses of `{name}`"), &sorted(wanted), &sorted(&found))
            }
            Subject::Suggests => {
                let found = explainer.near_misses(id).suggestion.map(|suggestion| match suggestion {
                    Suggestion::Declared(decl) => self.label(analysis, decl, wanted),
                    Suggestion::Keyword(word) => analysis.text(word).into(),
                });
                differ(&format!("the suggestion for `{name}`"), wanted, found.as_slice())
            }
            Subject::Steps | Subject::Surprises => {
                let (subject, steps) = match tag.subject {
                    Subject::Steps => ("steps", explainer.explain(id).steps),
                    _ => ("surprises", explainer.surprises(id)),
                };
                let found: Vec<String> = steps.iter().map(|step| analysis.program()[step.rule].name.clone()).collect();
                differ(&format!("the {subject} for `{name}`"), wanted, &found)
            }
            Subject::Type | Subject::Visible | Subject::Completes => None,
        }
    }

    /// `None` if the tag is not in this program's root file, and otherwise what is wrong with it.
    pub fn check_visible(&self, tag: &Tag, analysis: &Analysis) -> Result<Option<Option<String>>, String> {
        if analysis.facts.files[0].source.name != tag.place.file {
            return Ok(None);
        }
        let mut found = BTreeSet::new();
        let (subject, declarations) = match tag.subject {
            Subject::Completes => ("the completions", analysis.completions_at(tag.offset, tag.start)?),
            _ => ("the declarations in view", analysis.visible_at(tag.start)?),
        };
        for decl in declarations {
            if analysis.is_written(decl) && !self.labels_of(analysis, decl).is_empty() {
                found.insert(self.label(analysis, decl, &tag.words));
            }
        }
        Ok(Some(differ(subject, &sorted(&tag.words), &Vec::from_iter(found))))
    }
}

/// `None` if this program has no such expression, and otherwise what is wrong with the tag.
pub fn check_type(tag: &Tag, analysis: &Analysis) -> Option<Option<String>> {
    let all = tag.words.join(" ");
    let (chosen, wanted) = all.rsplit_once(": ").map_or((None, &all[..]), |(text, wanted)| (Some(text), wanted));
    let mut candidates = Vec::new();
    for (node, site) in analysis.nodes().into_iter().filter(|(_, site)| ColumnType::Expr.includes(site.node_type)) {
        let Some(file) = analysis.file_of(node).filter(|file| file.source.name == tag.place.file) else { continue };
        let is_meant = match chosen {
            Some(text) => site.extent.start == tag.offset && file.source.slice(site.extent) == text,
            None => site.span.start == tag.offset,
        };
        if is_meant {
            candidates.push((site.extent.range().len(), Expr(node.0)));
        }
    }
    let (_, expression) = candidates.into_iter().min()?;
    let found: Vec<String> =
        analysis.rows_of(TYPED, expression).map(|(_, found)| analysis.text(found).into()).collect();
    let subject = format!("the type of {}", analysis.words(expression).node(expression, "whole"));
    Some(differ(&subject, &[wanted.into()], &sorted(&found)))
}

pub fn sorted(words: &[String]) -> Vec<String> {
    let mut words = words.to_vec();
    words.sort();
    words
}

pub fn differ(subject: &str, wanted: &[String], found: &[String]) -> Option<String> {
    let (wanted, found) = (wanted.join(" "), if found.is_empty() { NONE.into() } else { found.join(" ") });
    (wanted != found).then(|| format!("{subject} should be `{wanted}`, not `{found}`"))
}
