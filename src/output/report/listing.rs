//! The highlighted source, with a link on each name.

use std::collections::{BTreeMap, HashSet};

use tree_sitter::{Parser, Query, QueryCursor, StreamingIterator};

use super::escape;
use crate::analysis::{Analysis, Diagnostic};
use crate::datalog::program::ColumnType;
use crate::language::Language;
use crate::source::{SourceFile, is_hazard};

/// The browser lays out only the groups of lines that are on the screen.
const LINES_PER_GROUP: u32 = 50;

const CLASSES: [&str; 7] = ["", "keyword", "type", "string", "number", "comment", "constant"];

/// For each byte, a position in [`CLASSES`].
fn highlights(source: &SourceFile, language: Option<&Language>) -> Vec<u8> {
    let mut classes = vec![0; source.text.len()];
    let Some(Language { parser: grammar, highlights: query, .. }) = language else { return classes };
    let mut parser = Parser::new();
    let tree = parser.set_language(grammar).ok().and_then(|()| parser.parse(&source.text, None));
    let Some((tree, query)) = tree.zip(Query::new(grammar, query).ok()) else { return classes };
    let class_of =
        |capture: &&str| CLASSES.iter().position(|class| capture.split('.').next() == Some(class)).unwrap_or(0) as u8;
    let capture_classes: Vec<u8> = query.capture_names().iter().map(class_of).collect();
    let mut cursor = QueryCursor::new();
    // The query engine slows down sharply on a very deep tree.
    cursor.set_max_start_depth(Some(400));
    let mut matches = cursor.matches(&query, tree.root_node(), source.text.as_bytes());
    while let Some(found) = matches.next() {
        for capture in found.captures().iter().filter(|capture| capture_classes[capture.index as usize] != 0) {
            classes[capture.node.byte_range()].fill(capture_classes[capture.index as usize]);
        }
    }
    classes
}

fn shown(text: &str) -> String {
    escape(&text.replace(|c: char| is_hazard(c) && c != '\t', "\u{fffd}"))
}

pub fn render(analysis: &Analysis, diagnostics: &[Diagnostic]) -> String {
    let source = &analysis.facts.files[0].source;
    let classes = highlights(source, analysis.rules.language);
    let is_name = |node_type| matches!(node_type, ColumnType::Use | ColumnType::Decl);
    let sites = analysis
        .nodes()
        .into_iter()
        .filter(|(_, site)| site.file == 0 && is_name(site.node_type) && site.span.start < site.span.end);
    let names: BTreeMap<u32, _> = sites.map(|(node, site)| (site.span.start, (node, site))).collect();
    let faults = || diagnostics.iter().filter(|diagnostic| diagnostic.labels[0].file == 0);
    let faulty_lines: HashSet<u32> = faults().map(|diagnostic| diagnostic.place.line).collect();
    let faulty_nodes: HashSet<_> = faults().filter_map(Diagnostic::node).collect();
    let plain = |html: &mut String, mut start: usize, end: usize| {
        for run in classes[start..end].chunk_by(|a, b| a == b) {
            let text = shown(source.text.get(start..start + run.len()).unwrap_or_default());
            *html += &if run[0] == 0 {
                text
            } else {
                format!("<span class=\"{}\">{text}</span>", CLASSES[usize::from(run[0])])
            };
            start += run.len();
        }
    };
    let mut html = String::new();
    for number in 1..=source.line_count() {
        if number % LINES_PER_GROUP == 1 {
            let lines = LINES_PER_GROUP.min(source.line_count() + 1 - number);
            html +=
                &format!("{}<div class=\"group\" style=\"--lines:{lines}\">", if number > 1 { "</div>" } else { "" });
        }
        html += &format!(
            "<div class=\"line{}\" id=\"L{number}\" data-line=\"{number}\">",
            if faulty_lines.contains(&number) { " faulty" } else { "" }
        );
        let line = source.line(number);
        let mut written = line.start;
        for (node, site) in names.range(line.start..line.end).map(|(_, name)| name) {
            if site.span.start < written || site.span.end > line.end {
                continue;
            }
            plain(&mut html, written as usize, site.span.start as usize);
            let anchor = format!("L{number}C{}", source.place(site.span.start).column);
            let role = if site.node_type == ColumnType::Decl { "declaration" } else { "use" };
            let fault = if faulty_nodes.contains(node) { " faulty" } else { "" };
            html += &format!(
                "<a id=\"{anchor}\" href=\"#{anchor}\" class=\"{role}{fault}\" data-node=\"{}\">{}</a>",
                node.0,
                shown(source.slice(site.span))
            );
            written = site.span.end;
        }
        plain(&mut html, written as usize, line.end as usize);
        html += "</div>";
    }
    html + "</div>"
}
