//! Fills the slots of rules' sentences.

use std::sync::Arc;

use super::{Analysis, NOWHERE};
use crate::datalog::Value;
use crate::datalog::program::{Column, ColumnType, Piece, Template};
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Name, Node, Scope, Site};
use crate::source::{Span, printable};

/// How many characters of an expression or name a sentence quotes.
const QUOTE_LENGTH: usize = 48;

/// Words things for a reader who is looking at one node, whose file need not be named.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    pub analysis: &'a Analysis,
    pub focus: Option<Node>,
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn with_article(noun: &str) -> String {
    let starts_with_vowel = noun.trim_start_matches('`').starts_with(['a', 'e', 'i', 'o']) || noun.starts_with("un");
    format!("{} {noun}", if starts_with_vowel { "an" } else { "a" })
}

fn quote(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(4 * QUOTE_LENGTH)];
    let mut short = start.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((cut, _)) = short.char_indices().nth(QUOTE_LENGTH) {
        short.replace_range(cut.., "…");
    }
    format!("`{}`", printable(&short))
}

impl Analysis {
    pub fn words(&self, focus: impl Into<Node>) -> Words<'_> {
        Words { analysis: self, focus: Some(focus.into()) }
    }

    pub fn noun(&self, kind: Kind) -> &str {
        self.text(*self.nouns.get_or_init(|| Arc::new(self.rows(NOUN).collect())).get(&kind).unwrap_or(&kind))
    }

    /// A declaration's type or signature, as written.
    pub fn detail(&self, decl: Decl) -> Option<&str> {
        self.rows_of(DETAIL, decl).next().map(|(_, detail)| self.text(detail))
    }
}

impl Words<'_> {
    /// A slot whose value is not known reads as "any" and its name.
    pub fn fill(self, template: &Template, slots: &[Column], value: impl Fn(usize) -> Option<Value>) -> String {
        let word = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Slot { index, form } => match value(*index) {
                Some(value) => self.value(value, slots[*index].column_type, form),
                None => format!("<{}>", slots[*index].name),
            },
        };
        template.pieces.iter().map(word).collect()
    }

    pub fn value(self, value: Value, column_type: ColumnType, form: &str) -> String {
        match (column_type, form) {
            (ColumnType::Number, "") => value.to_string(),
            (ColumnType::Number, noun) => counted(value as usize, noun),
            (ColumnType::Kind, "") => self.analysis.noun(Kind(value)).to_string(),
            (ColumnType::Kind, "a") => with_article(self.analysis.noun(Kind(value))),
            _ if column_type.is_text() => format!("`{}`", printable(self.analysis.text(Name(value)))),
            _ if value == NOWHERE => "nothing".to_string(),
            (ColumnType::Expr, "") => self.node(Node(value), "whole"),
            _ => self.node(Node(value), form),
        }
    }

    pub fn node(self, node: impl Into<Node>, form: &str) -> String {
        let node = node.into();
        let (analysis, site) = (self.analysis, self.site(node));
        let noun = analysis.noun(site.kind);
        let name = || format!("`{}`", printable(analysis.facts.name(node)));
        let source = |span: Span| match analysis.facts.file_of(node) {
            Some(file) => quote(file.source.slice(span)),
            None if site.name.is_some() => name(),
            None => format!("the {noun} at {}", self.place(node)),
        };
        match (form, site.node_type) {
            ("place", _) => self.place(node),
            ("where", _) => self.relative_place(node),
            ("kind", _) => noun.to_string(),
            ("a", _) => with_article(noun),
            ("whole", _) => source(site.extent),
            ("operator", _) => source(site.span),
            ("name", _) | (_, ColumnType::Use) if site.name.is_some() => name(),
            ("short", _) => format!("{noun} {}", name()),
            ("signature", _) => {
                let parameters = analysis.detail(Decl(node.0)).and_then(|detail| detail.split(" -> ").next());
                format!("`{}{}`", analysis.facts.name(node), parameters.unwrap_or_default())
            }
            (_, ColumnType::Scope) => self.scope(Scope(node.0)),
            (_, ColumnType::Decl) if !analysis.facts.is_written(Decl(node.0)) => format!("the {noun} {}", name()),
            (_, ColumnType::Expr) => source(site.extent),
            _ if site.name.is_some() => format!("the {noun} {} at {}", name(), self.place(node)),
            _ => format!("the {noun} at {}", self.place(node)),
        }
    }

    fn site(&self, node: Node) -> &Site {
        self.analysis.facts.site(node)
    }

    fn scope(self, scope: Scope) -> String {
        let site = self.site(scope.into());
        let noun = self.analysis.noun(site.kind);
        let is_whole_file = self
            .analysis
            .facts
            .file_of(scope)
            .is_some_and(|file| site.extent == file.source.whole() && site.kind != Kind::BLOCK);
        match site.name {
            Some(_) if site.kind == Kind::BODY || noun.ends_with(" of") => {
                format!("the {} of {}", noun.trim_end_matches(" of"), self.node(scope, "name"))
            }
            Some(_) => self.node(scope, "short"),
            None if is_whole_file || (site.extent.range().is_empty() && site.file != Site::ELSEWHERE) => {
                format!("the {noun}")
            }
            None => format!("the {} at {}", noun.trim_end_matches(" of"), self.place(scope.into())),
        }
    }

    fn place(self, node: Node) -> String {
        let place = self.analysis.facts.place(node);
        let is_at_hand = match self.focus {
            Some(focus) => self.analysis.facts.place(focus).file == place.file,
            None => self.site(node).file == 0,
        };
        if is_at_hand && place.line > 0 {
            format!("{}:{}", place.line, place.column)
        } else {
            printable(&place.to_string()).into_owned()
        }
    }

    fn relative_place(self, node: Node) -> String {
        let is_below = |focus: &Node| {
            self.site(*focus).node_type == ColumnType::Use
                && self.site(*focus).file == self.site(node).file
                && *focus < node
        };
        format!("{}{}", self.place(node), if self.focus.filter(is_below).is_some() { ", below this use" } else { "" })
    }

    /// A value as rules and `why` write it, with a node's name added.
    pub fn literal(self, value: Option<Value>, column_type: ColumnType) -> String {
        match value {
            None => "_".to_string(),
            Some(number) if column_type == ColumnType::Number => number.to_string(),
            Some(text) if column_type.is_text() => format!("{:?}", self.analysis.text(Name(text))),
            Some(NOWHERE) => "?".to_string(),
            Some(node) => self.place(Node(node)),
        }
    }
}
