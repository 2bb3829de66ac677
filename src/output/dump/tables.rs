//! The tables of a dump: one for each relation, and a few that give every id its text, kind and place.
//!
//! A program's id is a 62-bit hash of its root file's absolute path and its text. Its nodes' ids count up from
//! there, in the order of the text and with gaps, and the ids of its names and files are hashes of their text with it. So
//! ids are the same from run to run, and dumps made anywhere can be read as one.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{FORMAT_VERSION, Sink};
use crate::analysis::Analysis;
use crate::datalog::Value;
use crate::datalog::program::{ColumnType, Relation};
use crate::facts::{Facts, Name, Node, Site};
use crate::source::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellType {
    Id,
    Integer,
    Text,
    Path,
}

#[derive(Clone, Copy, Debug)]
pub enum Cell<'a> {
    Integer(i64),
    Text(&'a str),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TableSchema {
    pub name: String,
    pub columns: Vec<(String, CellType)>,
    pub is_relation: bool,
}

use CellType::{Id, Integer, Text};

const SITE: &[(&str, CellType)] = &[
    ("id", Id),
    ("kind", Text),
    ("name", Text),
    ("file", Id),
    ("line", Integer),
    ("column", Integer),
    ("byte", Integer),
    ("length", Integer),
];

pub const META: &str = "dump_meta";
pub const FILES: &str = "files";
pub const NAMES: &str = "names";
pub const PLACES: &str = "places";
pub const MESSAGES: &str = "messages";

/// A key in [`META`], of a dump that was made although some of its input could not be read.
pub const PARTIAL: &str = "partial";

/// The table that holds the nodes of each type, apart from those in [`PLACES`].
pub const SITES: [(&str, ColumnType); 4] = [
    ("scopes", ColumnType::Scope),
    ("declarations", ColumnType::Decl),
    ("use_sites", ColumnType::Use),
    ("expressions", ColumnType::Expr),
];

const ENTITIES: [(&str, &[(&str, CellType)]); 9] = [
    (SITES[0].0, SITE),
    (SITES[1].0, SITE),
    (SITES[2].0, SITE),
    (SITES[3].0, SITE),
    (
        PLACES,
        &[
            ("id", Id),
            ("kind", Text),
            ("name", Text),
            ("path", CellType::Path),
            ("line", Integer),
            ("column", Integer),
            ("byte", Integer),
        ],
    ),
    (FILES, &[("id", Id), ("path", CellType::Path), ("language", Text), ("program", Id)]),
    (NAMES, &[("id", Id), ("text", Text), ("program", Id)]),
    (
        MESSAGES,
        &[
            ("file", Id),
            ("line", Integer),
            ("column", Integer),
            ("byte", Integer),
            ("severity", Text),
            ("code", Text),
            ("rule", Text),
            ("message", Text),
        ],
    ),
    (META, &[("key", Text), ("value", Text)]),
];

fn entity(name: &str) -> usize {
    ENTITIES.iter().position(|(other, _)| *other == name).expect("the name is one of the constants above")
}

pub fn columns_of(entity_table: &str) -> impl Iterator<Item = &'static str> + use<> {
    ENTITIES[entity(entity_table)].1.iter().map(|(name, _)| *name)
}

pub fn is_entity(name: &str) -> bool {
    ENTITIES.iter().any(|(other, _)| *other == name)
}

/// The entity tables, and then one for each relation. Several languages may have the same one.
pub fn schemas(relations: &[&Relation]) -> Result<Vec<TableSchema>, String> {
    let owned =
        |columns: &[(&str, CellType)]| columns.iter().map(|(name, cell_type)| (name.to_string(), *cell_type)).collect();
    let mut schemas: Vec<TableSchema> = ENTITIES
        .iter()
        .map(|(name, columns)| TableSchema { name: name.to_string(), columns: owned(columns), is_relation: false })
        .collect();
    for relation in relations {
        let cell_type = |column_type| match column_type {
            ColumnType::Number => Integer,
            ColumnType::Kind => Text,
            _ => Id,
        };
        let columns =
            relation.columns.iter().map(|column| (column.name.clone(), cell_type(column.column_type))).collect();
        let schema = TableSchema { name: relation.name.clone(), columns, is_relation: true };
        let is_view = ["bindings", "diagnostics"].contains(&schema.name.to_lowercase().as_str());
        match schemas.iter().find(|other| other.name.eq_ignore_ascii_case(&schema.name)) {
            None if !is_view => schemas.push(schema),
            Some(same) if *same == schema => {}
            _ => return Err(format!("a dump has another table named `{}`; rename that relation", schema.name)),
        }
    }
    Ok(schemas)
}

fn hash(seed: i64, bytes: &[u8]) -> i64 {
    (xxh3_64_with_seed(bytes, seed as u64) >> 2) as i64
}

pub fn program_id(facts: &Facts, root: &Path) -> i64 {
    let of_path = hash(0, root.as_os_str().as_encoded_bytes());
    let stored = facts.dumped.as_ref().map(|dumped| dumped.program);
    stored.unwrap_or_else(|| facts.files.iter().fold(of_path, |id, file| hash(id, file.source.text.as_bytes())))
}

fn node_id(facts: &Facts, program: i64, node: Value) -> i64 {
    let Some(numbers) = facts.dumped.as_ref().map(|dumped| &dumped.numbers) else { return program + i64::from(node) };
    let beyond = || numbers.last().map_or(0, |&last| i64::from(last) + 1) + i64::from(node) - numbers.len() as i64;
    program + numbers.get(node as usize).map_or_else(beyond, |&number| number.into())
}

/// Turns programs into rows.
pub struct Rows<'a> {
    schemas: &'a [TableSchema],
    /// The rows so far that have no id, which any number of programs may have in common.
    shared: HashSet<(usize, Vec<String>)>,
}

impl<'a> Rows<'a> {
    pub fn start(schemas: &'a [TableSchema], sink: &mut dyn Sink) -> io::Result<Self> {
        sink.row(entity(META), &[Cell::Text("format_version"), Cell::Text(&FORMAT_VERSION.to_string())])?;
        sink.row(entity(META), &[Cell::Text("resolve_version"), Cell::Text(env!("CARGO_PKG_VERSION"))])?;
        Ok(Self { schemas, shared: HashSet::new() })
    }

    pub fn mark_partial(sink: &mut dyn Sink) -> io::Result<()> {
        sink.row(entity(META), &[Cell::Text(PARTIAL), Cell::Text("true")])
    }

    pub fn add(&mut self, analysis: &Analysis, language: &str, program: i64, sink: &mut dyn Sink) -> io::Result<()> {
        let mut names: FxHashMap<Value, i64> = FxHashMap::default();
        let (mut cells, mut is_mentioned) = (Vec::new(), vec![false; analysis.facts.node_count() as usize]);
        for (table, schema) in self.schemas.iter().enumerate().filter(|(_, schema)| schema.is_relation) {
            // A relation that answers to another name too has only the table of its own.
            let Some(&relation) = analysis.program().relations_by_name.get(&schema.name) else { continue };
            let columns = &analysis.program()[relation].columns;
            let has_ids = schema.columns.iter().any(|(_, cell_type)| *cell_type == Id);
            for row in analysis.table(relation).rows() {
                if !has_ids
                    && !self.shared.insert((
                        table,
                        row.iter()
                            .zip(columns)
                            .map(|(&value, column)| analysis.plain(value, column.column_type))
                            .collect(),
                    ))
                {
                    continue;
                }
                cells.clear();
                cells.extend(row.iter().zip(columns).map(|(&value, column)| match column.column_type {
                    ColumnType::Number => Cell::Integer(value.into()),
                    ColumnType::Kind => Cell::Text(analysis.text(Name(value))),
                    ColumnType::Name | ColumnType::Type => Cell::Integer(
                        *names.entry(value).or_insert_with(|| hash(program, analysis.text(Name(value)).as_bytes())),
                    ),
                    _ => {
                        is_mentioned.resize(is_mentioned.len().max(value as usize + 1), false);
                        is_mentioned[value as usize] = true;
                        Cell::Integer(node_id(&analysis.facts, program, value))
                    }
                }));
                sink.row(table, &cells)?;
            }
        }
        let mut names: Vec<(i64, Value)> = names.into_iter().map(|(value, id)| (id, value)).collect();
        names.sort_unstable();
        for (id, value) in names {
            sink.row(
                entity(NAMES),
                &[Cell::Integer(id), Cell::Text(analysis.text(Name(value))), Cell::Integer(program)],
            )?;
        }
        // Of the nodes that play no part, only those that some row mentions have a row of their own.
        let mut nodes = analysis.nodes();
        for (node, _) in &nodes {
            if let Some(is_mentioned) = is_mentioned.get_mut(node.0 as usize) {
                *is_mentioned = false;
            }
        }
        let plain = (0..).map(Node).zip(is_mentioned).filter(|(_, is_mentioned)| *is_mentioned);
        nodes.extend(plain.map(|(node, _)| (node, analysis.site(node))));
        add_entities(analysis, &nodes, language, program, sink)
    }
}

fn add_entities(
    analysis: &Analysis,
    nodes: &[(Node, Site)],
    language: &str,
    program: i64,
    sink: &mut dyn Sink,
) -> io::Result<()> {
    let facts = &analysis.facts;
    let mut files: FxHashMap<Arc<str>, i64> = FxHashMap::default();
    let mut last: Option<(Arc<str>, i64)> = None;
    let mut file_id = |file: &Arc<str>, sink: &mut dyn Sink| -> io::Result<i64> {
        if let Some((_, id)) = last.as_ref().filter(|(last, _)| Arc::ptr_eq(last, file)) {
            return Ok(*id);
        }
        let id = hash(!program, file.as_bytes());
        if files.insert(file.clone(), id).is_none() {
            sink.row(
                entity(FILES),
                &[Cell::Integer(id), Cell::Text(file), Cell::Text(language), Cell::Integer(program)],
            )?;
        }
        Ok(last.insert((file.clone(), id)).1)
    };
    let position = |place: &Place| [place.line, place.column, place.byte].map(|number| Cell::Integer(number.into()));
    facts.files.iter().try_for_each(|file| file_id(&file.source.name, sink).map(drop))?;
    for (node, site) in nodes {
        let place = facts.place_of(site);
        let (id, kind, name) = (
            Cell::Integer(node_id(facts, program, node.0)),
            Cell::Text(analysis.text(site.kind)),
            Cell::Text(site.name.map_or("", |name| analysis.text(name))),
        );
        let [line, column, byte] = position(&place);
        match SITES.iter().position(|(_, node_type)| *node_type == site.node_type) {
            Some(table) => {
                let file = Cell::Integer(file_id(&place.file, sink)?);
                sink.row(
                    table,
                    &[
                        id,
                        kind,
                        name,
                        file,
                        line,
                        column,
                        byte,
                        Cell::Integer((site.span.end - site.span.start).into()),
                    ],
                )?;
            }
            None => sink.row(entity(PLACES), &[id, kind, name, Cell::Text(&place.file), line, column, byte])?,
        }
    }
    for diagnostic in analysis.diagnostics() {
        let (file, [line, column, byte]) =
            (Cell::Integer(file_id(&diagnostic.place.file, sink)?), position(&diagnostic.place));
        let severity = diagnostic.severity.to_string();
        let [severity, code, rule, message] =
            [&severity, &diagnostic.code, &diagnostic.rule, &diagnostic.message].map(|text| Cell::Text(text));
        sink.row(entity(MESSAGES), &[file, line, column, byte, severity, code, rule, message])?;
    }
    Ok(())
}
