//! Makes facts of a program's syntax errors, and of the damage that they do.

use super::relations::*;
use super::{Kind, Node, Recorder, Site};
use crate::datalog::Value;
use crate::datalog::program::ColumnType;
use crate::source::Span;

/// The phases that find syntax errors. Diagnostics give these where others have a rule's name.
pub const LEXER: &str = "lexer";
pub const PARSER: &str = "parser";

impl Recorder {
    /// Gives each syntax error a node, after those of the forest.
    pub(super) fn record_faults(&mut self) {
        let faults = std::mem::take(&mut self.faults);
        if faults.iter().all(|(errors, damage)| errors.is_empty() && damage.spans().is_empty()) {
            return;
        }
        if let Some(forest) = &self.forest {
            for (positions, file) in forest.trees.runs() {
                let is_damaged = |&position: &usize| faults[file].1.covers(forest.entries()[position].span.start);
                self.cells[SYNTAX_DAMAGED.slot].extend(positions.filter(is_damaged).map(|position| position as Value));
            }
        }
        let mut placed = Vec::new();
        for (file, (mut errors, _)) in faults.into_iter().enumerate() {
            errors.sort_by_key(|error| error.span.start);
            for error in errors {
                placed.push((self.plain_node(file as u32, error.span, Kind::SYNTAX_ERROR), file as u32, error));
            }
        }
        for (node, file, error) in placed {
            self.describe_syntax_error(
                node,
                if error.is_lexical { LEXER } else { PARSER },
                &error.message,
                &error.label,
            );
            let mut notes = Vec::from_iter(error.help.map(|help| (node, help)));
            for (span, text) in error.notes {
                notes.push((self.plain_node(file, span, Kind::POINT), text));
            }
            for (place, text) in notes {
                let text = Kind(self.name(&text).0);
                self.add(SYNTAX_ERROR_NOTE, (node, place, text));
            }
        }
    }

    pub fn describe_syntax_error(&mut self, node: Node, phase: &str, message: &str, label: &str) {
        let [phase, message, label] = [phase, message, label].map(|text| Kind(self.name(text).0));
        self.add(SYNTAX_ERROR, (node, phase, message, label));
    }

    fn plain_node(&mut self, file: u32, span: Span, kind: Kind) -> Node {
        self.sites.push(Site { node_type: ColumnType::Node, file, span, extent: span, kind, name: None });
        self.last_node()
    }
}
