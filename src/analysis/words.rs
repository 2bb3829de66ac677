//! Fills the slots of rules' sentences.

use std::sync::Arc;

use super::{Analysis, AnyNode, NOWHERE};
use crate::datalog::Value;
use crate::datalog::program::{Column, ColumnType, Piece, Template};
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Name, Node, Site};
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
        let mut words: Vec<String> = template.pieces.iter().map(word).collect();
        // "`null` is `null`" says nothing.
        for (position, piece) in template.pieces.iter().enumerate() {
            if matches!(piece, Piece::Slot { form, .. } if form == "subject")
                && words[position + 1..].contains(&words[position])
            {
                words[position] = "it".into();
            }
        }
        words.concat()
    }

    pub fn value(self, value: Value, column_type: ColumnType, form: &str) -> String {
        match (column_type, form) {
            (ColumnType::Number, "") => value.to_string(),
            (ColumnType::Number, noun) => counted(value as usize, noun),
            (ColumnType::Kind, "") => self.analysis.noun(Kind(value)).to_string(),
            (ColumnType::Kind, "a") => with_article(self.analysis.noun(Kind(value))),
            (_, "text") if column_type.is_text() => printable(self.analysis.text(Name(value))).into_owned(),
            _ if column_type.is_text() => format!("`{}`", printable(self.analysis.text(Name(value)))),
            _ if value == NOWHERE => "nothing".to_string(),
            (ColumnType::Expr, "") => self.node_as(Node(value), column_type, "whole"),
            _ => self.node_as(Node(value), column_type, form),
        }
    }

    pub fn node<Which: AnyNode>(self, node: Which, form: &str) -> String {
        self.node_as(node.into(), Which::TYPE, form)
    }

    fn node_as(self, node: Node, column_type: ColumnType, form: &str) -> String {
        let (analysis, site) = (self.analysis, &self.analysis.site_as(node, column_type));
        let noun = analysis.noun(site.kind);
        let text = site.name.map_or("", |name| analysis.text(name));
        let name = || format!("`{}`", printable(text));
        let source = |span: Span| match analysis.file_of(node) {
            Some(file) if span.start < span.end || site.name.is_none() => quote(file.source.slice(span)),
            _ if site.name.is_some() => name(),
            _ => format!("the {noun} at {}", self.place(site)),
        };
        // A node of the syntax alone has no name, unless it is a leaf, and is better known by its text.
        let is_plain = site.node_type == ColumnType::Node && site.name.is_none();
        match (form, site.node_type) {
            ("place", _) => self.place(site),
            ("" | "short", _) if self.is_file(node) => name(),
            ("where", _) => self.relative_place(node, site),
            ("kind", _) => noun.to_string(),
            ("a", _) => with_article(noun),
            ("whole" | "subject", _) => source(site.extent),
            ("text", ColumnType::Decl) => printable(text).into_owned(),
            ("text", _) => source(site.extent).trim_matches('`').to_string(),
            ("operator", _) => source(site.span),
            ("sign", _) => source(site.span).trim_matches('`').to_string(),
            ("name", _) | (_, ColumnType::Use) if site.name.is_some() => name(),
            ("name", _) if is_plain => source(site.extent),
            ("short", _) if !is_plain => format!("{noun} {}", name()),
            ("short", _) => noun.to_string(),
            ("signature", _) => {
                let parameters = analysis.detail(Decl(node.0)).and_then(|detail| detail.split(" -> ").next());
                format!("`{text}{}`", parameters.unwrap_or_default())
            }
            (_, ColumnType::Scope) => self.scope(site),
            (_, ColumnType::Decl) if site.span.start == site.span.end => format!("the {noun} {}", name()),
            (_, ColumnType::Expr) => source(site.extent),
            _ if site.name.is_some() => format!("the {noun} {} at {}", name(), self.place(site)),
            _ => format!("the {noun} at {}", self.place(site)),
        }
    }

    fn is_file(self, node: Node) -> bool {
        let facts = &self.analysis.facts;
        facts.is_foreign(node) && facts.given_site(node).kind == Kind::FILE
    }

    /// A noun that ends in "of" is that of a part of what has the name, as "body of" is.
    fn scope(self, site: &Site) -> String {
        let noun = self.analysis.noun(site.kind);
        let file = self.analysis.facts.files.get(site.file as usize);
        let is_whole_file = file.is_some_and(|file| site.extent == file.source.whole() && site.kind != Kind::BLOCK);
        match site.name.map(|name| printable(self.analysis.text(name))) {
            Some(name) if site.kind == Kind::BODY => format!("the {} of `{name}`", noun.trim_end_matches(" of")),
            Some(name) if noun.ends_with(" of") => format!("the {noun} `{name}`"),
            Some(name) => format!("{noun} `{name}`"),
            None if is_whole_file || (site.extent.range().is_empty() && file.is_some()) => format!("the {noun}"),
            None => format!("the {} at {}", noun.trim_end_matches(" of"), self.place(site)),
        }
    }

    fn place(self, site: &Site) -> String {
        let facts = &self.analysis.facts;
        let place = facts.place_of(site);
        let is_at_hand = match self.focus {
            Some(focus) => facts.place_of(&facts.given_site(focus)).file == place.file,
            None => site.file == 0,
        };
        if is_at_hand && place.line > 0 {
            format!("{}:{}", place.line, place.column)
        } else {
            printable(&place.to_string()).into_owned()
        }
    }

    fn relative_place(self, node: Node, site: &Site) -> String {
        let is_below = self.focus.is_some_and(|focus| {
            let own = self.analysis.site(focus);
            own.node_type == ColumnType::Use && own.file == site.file && focus < node
        });
        format!("{}{}", self.place(site), if is_below { ", below this use" } else { "" })
    }

    /// A value as rules and `why` write it, with a node's name added.
    pub fn literal(self, value: Option<Value>, column_type: ColumnType) -> String {
        match value {
            None => "_".to_string(),
            Some(number) if column_type == ColumnType::Number => number.to_string(),
            Some(text) if column_type.is_text() => format!("{:?}", self.analysis.text(Name(text))),
            Some(NOWHERE) => "?".to_string(),
            Some(node) if self.is_file(Node(node)) => format!("{:?}", self.analysis.name(Node(node))),
            Some(node) => self.place(&self.analysis.site_as(Node(node), column_type)),
        }
    }
}
