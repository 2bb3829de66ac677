//! Turns the values of one file's analysis into the project's, and back.

use super::Files;
use crate::analysis::{Analysis, Goals, NOWHERE};
use crate::datalog::Value;
use crate::datalog::program::{Column, ColumnType, Constant};
use crate::facts::{Description, Directory, FOREIGN, Node};

impl Analysis {
    /// `None` for the project's own analysis, and for a file that is in none.
    fn home(&self) -> Option<(&Directory, Value)> {
        self.seat.as_ref().and_then(|seat| Some((&*seat.link.directory, seat.file?)))
    }

    /// One of the project's values, as this analysis knows it.
    pub(in crate::analysis) fn brought(&self, value: Value, column: &Column) -> Value {
        match self.home() {
            Some((directory, _)) if column.column_type.is_text() => {
                self.facts.values.intern(directory.values.text(value))
            }
            Some((directory, file)) if column.column_type.is_node() => self.brought_node(value, directory, file),
            _ => value,
        }
    }

    /// The nodes of this file that the project knows, each after its id there.
    pub fn shared_nodes(&self) -> Vec<(Value, Node)> {
        let Some((directory, file)) = self.home() else { return Vec::new() };
        directory.described(file).into_iter().map(|id| (id, Node(self.brought_node(id, directory, file)))).collect()
    }

    fn brought_node(&self, node: Value, directory: &Directory, file: Value) -> Value {
        let own = directory.nodes(file).unwrap_or_default();
        match directory.values.made_node(node) {
            _ if own.contains(&node) => node - own.start,
            Some(made) if own.contains(&made.anchor) => {
                let label = self.facts.values.intern(directory.values.text(made.label));
                self.facts.values.new_node(self.brought_node(made.at, directory, file), label).unwrap_or(NOWHERE)
            }
            _ => node.saturating_add(FOREIGN),
        }
    }

    /// One of this analysis's values, as the project knows it.
    pub(in crate::analysis) fn sent(&self, value: Value, column: &Column) -> Value {
        match self.home() {
            Some((directory, _)) if column.column_type.is_text() => {
                directory.values.intern(self.facts.values.text(value))
            }
            Some((directory, file)) if column.column_type.is_node() => {
                self.sent_node(value, column.column_type, directory, file)
            }
            _ => value,
        }
    }

    fn sent_node(&self, node: Value, column_type: ColumnType, directory: &Directory, file: Value) -> Value {
        if node >= FOREIGN {
            return if node == NOWHERE { NOWHERE } else { node - FOREIGN };
        }
        let id = match self.facts.values.made_node(node) {
            Some(made) => {
                let at = self.sent_node(made.at, ColumnType::Node, directory, file);
                directory.values.new_node(at, directory.values.intern(self.facts.values.text(made.label)))
            }
            None => directory.allot(file, self.facts.node_count()).ok().map(|first| first + node),
        };
        if let Some(id) = id.filter(|&id| directory.description(id).is_none()) {
            let description = self.describe(node, column_type, &mut |text| directory.values.intern(text));
            directory.describe(file, [Description { node: id, ..description }].into_iter());
        }
        id.unwrap_or(NOWHERE)
    }

    /// `text` gives the value that a text has for whoever will hold the description.
    pub(super) fn describe(&self, node: Value, part: ColumnType, text: &mut impl FnMut(&str) -> Value) -> Description {
        let site = self.site_as(Node(node), part);
        let place = self.facts.place_of(&site);
        let is_in_root = site.file == 0 || self.facts.dumped.as_ref().is_some_and(|dumped| dumped.root == place.file);
        Description {
            node,
            node_type: site.node_type,
            kind: text(self.text(site.kind)),
            name: site.name.map(|name| text(self.text(name))),
            path: (!is_in_root).then(|| text(&place.file)),
            line: place.line,
            column: place.column,
            byte: place.byte,
            length: (site.span.end - site.span.start).try_into().unwrap_or(u16::MAX),
        }
    }

    /// For the project's analysis, finds the nodes at the places that its rules name.
    pub(super) fn find_places_among(&mut self, files: &dyn Files, directory: &Directory) -> Result<(), String> {
        let rules = self.rules.clone();
        let mut constants = self.database.constants().to_vec();
        let premises = rules.program.project_strata.iter().flat_map(|stratum| &stratum.rules);
        for id in premises.flat_map(|&rule| &rules.program[rule].body).flat_map(|premise| premise.constants()) {
            let Constant::Place { file: path, line, column, column_type } = &rules.program.constants[id.0] else {
                continue;
            };
            let Some(file) = files.find(path.as_deref()) else { continue };
            if *line == 0 {
                constants[id.0] = file;
            } else if let Ok(mut analysis) = files.analysis(file, &rules) {
                analysis.derive(&Goals::of(&[]))?;
                if let Some(Node(node)) = analysis.node_at(*line, *column, *column_type) {
                    constants[id.0] = analysis.sent_node(node, *column_type, directory, file);
                }
            }
        }
        if constants != self.database.constants() {
            self.database.set_constants(&rules.program, constants.into());
            self.database = self.database.clone().for_project(&rules.program);
        }
        Ok(())
    }
}
