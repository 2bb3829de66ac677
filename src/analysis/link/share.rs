//! What a file hands on to the project: some of its rows, with the texts and places that they mention.
//!
//! A share refers to nothing outside itself, so it outlasts its file's analysis, and can be cached.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::analysis::{Analysis, Goals, NOWHERE};
use crate::datalog::Value;
use crate::datalog::program::{ColumnType, RelationId};
use crate::facts::relations::SYNTAX_ERROR;
use crate::facts::{Description, Directory, FOREIGN, Name};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Share {
    pub has_syntax_errors: bool,
    node_count: Value,
    /// Every text, one after another. A text's value is its position among `ends`.
    buffer: String,
    ends: Vec<u32>,
    /// The cells of each relation that was asked for.
    tables: Vec<Vec<Value>>,
    /// Each node that a rule made, after any that it was made from: its value, that other's, and its label.
    made: Vec<[Value; 3]>,
    descriptions: Vec<Description>,
}

struct Packer<'a> {
    analysis: &'a Analysis,
    share: Share,
    texts: FxHashMap<Box<str>, Value>,
    nodes: FxHashSet<Value>,
}

impl Analysis {
    /// The rows of the relations that have these names. A file that is only imported gives those that are marked as
    /// shared, and of the others only what is about the nodes in those.
    pub fn share(&mut self, names: &[String], is_input: bool) -> Result<Share, String> {
        let rules = self.rules.clone();
        let program = &rules.program;
        let shared = Vec::from_iter(program.relation_ids().filter(|&id| !is_input && program[id].is_shared));
        let relations: Vec<Option<RelationId>> = names.iter().map(|name| program.relation_named(name)).collect();
        let own = relations.iter().flatten().chain(&shared).filter(|&&id| !program[id].is_project);
        self.derive(&Goals::Relations(own.map(|&id| program[id].name.clone()).collect()))?;

        let offered: FxHashSet<Value> = shared
            .iter()
            .flat_map(|&id| self.table(id).rows().flat_map(move |row| program[id].nodes_in(row)))
            .collect();
        let mut packer = Packer {
            analysis: self,
            share: Share::default(),
            texts: FxHashMap::default(),
            nodes: FxHashSet::default(),
        };
        for relation in relations {
            let mut cells = Vec::new();
            // Only stored facts have rows for a relation of the project's.
            if let Some(id) = relation.filter(|&id| !program[id].is_project || self.facts.forest.is_none()) {
                for row in self.database[id].rows() {
                    let mut nodes = program[id].nodes_in(row).peekable();
                    if is_input
                        || program[id].is_project
                        || (nodes.peek().is_some() && nodes.all(|node| offered.contains(&node)))
                    {
                        let columns = row.iter().zip(&program[id].columns);
                        cells.extend(columns.map(|(&value, column)| packer.cell(value, column.column_type)));
                    }
                }
            }
            packer.share.tables.push(cells);
        }
        let has_syntax_errors = self.facts.rows(SYNTAX_ERROR).next().is_some();
        Ok(Share { has_syntax_errors, node_count: self.facts.node_count(), ..packer.share })
    }
}

impl Packer<'_> {
    fn text(&mut self, text: &str) -> Value {
        if let Some(&known) = self.texts.get(text) {
            return known;
        }
        self.share.buffer.push_str(text);
        self.share.ends.push(self.share.buffer.len() as u32);
        self.texts.insert(text.into(), self.share.ends.len() as Value - 1);
        self.share.ends.len() as Value - 1
    }

    fn cell(&mut self, value: Value, column_type: ColumnType) -> Value {
        let analysis = self.analysis;
        if column_type.is_text() {
            return self.text(analysis.text(Name(value)));
        }
        if column_type.is_node() && value < FOREIGN && self.nodes.insert(value) {
            if let Some(made) = analysis.facts.values.made_node(value) {
                let row = [value, self.cell(made.at, ColumnType::Node), self.cell(made.label, ColumnType::Name)];
                self.share.made.push(row);
            }
            let description = analysis.describe(value, column_type, &mut |text| self.text(text));
            self.share.descriptions.push(description);
        }
        value
    }
}

impl Share {
    pub fn text(&self, value: Value) -> &str {
        let start = value.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.buffer[start as usize..self.ends[value as usize] as usize]
    }

    /// The cells of the relation at a position among those asked for, in the share's own values.
    pub fn cells(&self, position: usize) -> &[Value] {
        &self.tables[position]
    }

    /// Enters a file's nodes in the directory, and adds its rows to `tables`, in the project's values. `columns` has the
    /// types of each. Returns the id of the file's first node.
    pub fn unpack(
        &self,
        directory: &Directory,
        file: Value,
        columns: &[Vec<ColumnType>],
        tables: &mut [Vec<Value>],
    ) -> Result<Value, String> {
        let first = directory.allot(file, self.node_count)?;
        let texts: Vec<Value> =
            (0..self.ends.len() as Value).map(|text| directory.values.intern(self.text(text))).collect();
        let text = |value: Value| texts[value as usize];
        let node = |value: Value, made: &FxHashMap<Value, Value>| match value {
            own if own < self.node_count => first + own,
            foreign if foreign >= FOREIGN => foreign - FOREIGN,
            other => made.get(&other).copied().unwrap_or(NOWHERE),
        };
        let mut made = FxHashMap::default();
        for &[value, at, label] in &self.made {
            made.insert(value, directory.values.new_node(node(at, &made), text(label)).unwrap_or(NOWHERE));
        }
        let described = self.descriptions.iter().map(|own| Description {
            node: node(own.node, &made),
            kind: text(own.kind),
            name: own.name.map(text),
            path: own.path.map(text),
            ..*own
        });
        directory.describe(file, described);
        for ((cells, types), table) in self.tables.iter().zip(columns).zip(tables) {
            table.extend(cells.iter().zip(types.iter().cycle()).map(|(&value, column_type)| match column_type {
                ColumnType::Number => value,
                _ if column_type.is_text() => text(value),
                _ => node(value, &made),
            }));
        }
        Ok(first)
    }
}
