//! A file's syntax tree, each node under the line where it starts, with the part that the rules give it.

use std::collections::HashMap;

use serde_json::json;

use super::{Style, json, say};
use crate::analysis::Analysis;
use crate::datalog::program::ColumnType;
use crate::facts::{Facts, Node, Site};
use crate::source::printable;

/// Deeper nodes are numbered and not indented further.
const MAX_INDENT: usize = 40;

/// How many characters of a line, or of a leaf, are shown.
const MAX_TEXT: usize = 100;

pub struct Listing<'a> {
    pub facts: &'a Facts,
    /// `None` if the rules have a mistake.
    pub analysis: Option<&'a Analysis>,
    pub shows_tokens: bool,
}

struct Row<'a> {
    id: Node,
    parent: Option<Node>,
    depth: usize,
    field: &'a str,
    is_token: bool,
    site: Site,
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(MAX_TEXT) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_string(),
    }
}

impl Listing<'_> {
    /// The nodes of the root file.
    fn rows(&self) -> Vec<Row<'_>> {
        let Some(forest) = &self.facts.forest else { return Vec::new() };
        let (mut rows, mut open): (Vec<Row>, Vec<(Node, usize)>) = (Vec::new(), Vec::new());
        for (position, entry) in forest.entries().iter().enumerate() {
            while open.pop_if(|(_, end)| *end <= position).is_some() {}
            let (id, site) = (Node(position as u32), forest.site(position));
            let (field, is_token) = (forest.grammar.field_name(entry.field), forest.grammar.is_token(entry.kind));
            if site.file == 0 && (self.shows_tokens || !is_token || !field.is_empty()) {
                rows.push(Row { id, parent: open.last().map(|(id, _)| *id), depth: open.len(), field, is_token, site });
            }
            open.push((id, position + entry.size as usize));
        }
        rows
    }

    /// For each node, the relation and the kind of each part that it plays.
    fn parts(&self) -> HashMap<Node, Vec<(&'static str, &str)>> {
        let mut parts: HashMap<Node, Vec<_>> = HashMap::new();
        let Some(analysis) = self.analysis else { return parts };
        for (node, site) in analysis.nodes() {
            let relation = match site.node_type {
                ColumnType::Scope => "scope_kind",
                ColumnType::Decl => "decl_kind",
                ColumnType::Use => "use_kind",
                _ => continue,
            };
            parts.entry(node).or_default().push((relation, analysis.text(site.kind)));
        }
        parts
    }

    pub fn text(&self, style: Style) -> String {
        let Some(file) = self.facts.files.first() else { return String::new() };
        let (source, values, parts) = (&file.source, &self.facts.values, self.parts());
        let (mut text, mut last_line) = (String::new(), 0);
        let width = source.line_count().to_string().len();
        for Row { id, depth, field, is_token, site, .. } in self.rows() {
            let place = source.place(site.span.start);
            if std::mem::replace(&mut last_line, place.line) != place.line {
                let line = shortened(source.slice(source.line(place.line))).replace('\t', "    ");
                say!(text, "{}", style.bold(format!("{:width$} | {}", place.line, printable(&line)).trim_end()));
            }
            let indent = "  ".repeat(depth.min(MAX_INDENT))
                + &if depth > MAX_INDENT { format!("({depth}) ") } else { String::new() };
            let (kind, written) = (values.text(site.kind.0), site.name.map(|name| values.text(name.0)));
            let mut node = if field.is_empty() { String::new() } else { format!("{field}: ") };
            node += &if is_token { format!("{kind:?}") } else { kind.to_string() };
            if let Some(written) = written.filter(|&written| !is_token || written != kind.trim_matches('\'')) {
                node += &format!(" `{}`", printable(&shortened(written)));
            }
            for (relation, kind) in parts.get(&id).into_iter().flatten() {
                node += &style.dim(&format!("  [{relation} {kind:?}]"));
            }
            say!(text, "{:width$}   {:<8}{indent}{node}", "", format!("{}:{}", place.line, place.column));
        }
        text
    }

    pub fn json_lines(&self) -> String {
        let (values, parts, mut text) = (&self.facts.values, self.parts(), String::new());
        for Row { id, parent, field, is_token, site, .. } in self.rows() {
            let mut object = json!({
                "id": id.0,
                "parent": parent.map(|parent| parent.0),
                "field": field,
                "kind": values.text(site.kind.0),
                "token": is_token,
                "text": site.name.map(|name| values.text(name.0)),
                "length": site.span.range().len(),
            });
            for (relation, kind) in parts.get(&id).into_iter().flatten() {
                object[relation] = (*kind).into();
            }
            text += &json::line(&json::placed(object, &self.facts.place_of(&site)));
        }
        text
    }
}
