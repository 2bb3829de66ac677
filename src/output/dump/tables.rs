//! The tables of a dump: one for each relation, and a few that give every id its text, kind and place.
//!
//! A program's id is a 62-bit hash of its root file's absolute path and its text. Its nodes' ids count up from
//! there, in the order of the text and with gaps, and the ids of its files are hashes of their paths with it. A name's
//! id is a hash of its text alone, so that one spelling is one id in every program. So ids are the same from run to run, and
//! dumps made anywhere can be read as one.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{FORMAT_VERSION, Format, Sink};
use crate::analysis::Analysis;
use crate::datalog::Value;
use crate::datalog::program::{ColumnType, Layer, Relation};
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
    /// Whether a last column, after those of the relation, says which program each row is true of.
    pub has_program: bool,
}

impl TableSchema {
    /// Whether Soufflé's file for it has its texts in quotes, as RFC 4180 does.
    pub fn is_quoted(&self) -> bool {
        !self.is_relation && self.name == SPELLINGS
    }

    /// The table with only the columns of its relation.
    pub fn without_program(mut self) -> Self {
        if std::mem::take(&mut self.has_program) {
            self.columns.pop();
        }
        self
    }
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
pub const ORDER: &str = "dump_order";
pub const PROGRAMS: &str = "dump_programs";
pub const SPELLINGS: &str = "dump_spellings";

/// The column that holds a program's id.
pub const PROGRAM: &str = "program";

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
            (PROGRAM, Id),
        ],
    ),
    (FILES, &[("id", Id), ("path", CellType::Path), ("language", Text), (PROGRAM, Id)]),
    (NAMES, &[("id", Id), ("text", Text)]),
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

/// Soufflé has ids as symbols, so it cannot work out from them what program a node is in, or which of two comes first.
/// A node's `number` is how far its id is from its program's, and its `position` counts the nodes of the whole dump.
/// The names that have a tab or a line break, which [`NAMES`] must escape, are given again exactly, in quotes.
const FOR_SOUFFLE: [(&str, &[(&str, CellType)]); 3] = [
    (ORDER, &[("id", Id), (PROGRAM, Id), ("number", Integer), ("position", Integer)]),
    (PROGRAMS, &[("id", Id), ("root", Id), ("language", Text)]),
    (SPELLINGS, &[("id", Id), ("text", Text)]),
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

/// Whether a relation's table must say which program each row is true of. A node says that by itself, and a table of
/// kinds and numbers that the rule files only state is true of them all.
pub fn needs_program(relation: &Relation) -> bool {
    let types = || relation.columns.iter().map(|column| column.column_type);
    let has_names = types().any(|column_type| matches!(column_type, ColumnType::Name | ColumnType::Type));
    let may_differ = !relation.rules.is_empty() || relation.layer != Layer::Derived;
    !types().any(ColumnType::is_node) && (has_names || may_differ)
}

/// What the added column is called, since a relation may have a `program` of its own.
pub fn program_column(relation: &Relation) -> String {
    let mut name = PROGRAM.to_string();
    while relation.columns.iter().any(|column| column.name.eq_ignore_ascii_case(&name)) {
        name.push('_');
    }
    name
}

/// The entity tables, and then one for each relation. Several languages may have the same one.
pub fn schemas(relations: &[&Relation], format: Format) -> Result<Vec<TableSchema>, String> {
    let owned =
        |columns: &[(&str, CellType)]| columns.iter().map(|(name, cell_type)| (name.to_string(), *cell_type)).collect();
    let more = if format == Format::Souffle { &FOR_SOUFFLE[..] } else { &[] };
    let mut schemas: Vec<TableSchema> = ENTITIES
        .iter()
        .chain(more)
        .map(|(name, columns)| TableSchema {
            name: name.to_string(),
            columns: owned(columns),
            is_relation: false,
            has_program: false,
        })
        .collect();
    // One language may have rules for a table that another only states.
    let by_program: HashSet<&str> =
        relations.iter().filter(|relation| needs_program(relation)).map(|relation| relation.name.as_str()).collect();
    for relation in relations {
        let cell_type = |column_type| match column_type {
            ColumnType::Number => Integer,
            ColumnType::Kind => Text,
            _ => Id,
        };
        let mut columns: Vec<_> =
            relation.columns.iter().map(|column| (column.name.clone(), cell_type(column.column_type))).collect();
        let has_program = by_program.contains(relation.name.as_str());
        if has_program {
            columns.push((program_column(relation), Id));
        }
        let schema = TableSchema { name: relation.name.clone(), columns, is_relation: true, has_program };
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

fn name_id(text: &str) -> i64 {
    hash(0, text.as_bytes())
}

fn file_id(program: i64, path: &str) -> i64 {
    hash(!program, path.as_bytes())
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
    /// The ids that [`NAMES`] has so far.
    names: FxHashSet<i64>,
    /// How many rows [`ORDER`] has so far.
    ordered: i64,
}

impl<'a> Rows<'a> {
    pub fn start(schemas: &'a [TableSchema], sink: &mut dyn Sink) -> io::Result<Self> {
        sink.row(entity(META), &[Cell::Text("format_version"), Cell::Text(&FORMAT_VERSION.to_string())])?;
        sink.row(entity(META), &[Cell::Text("resolve_version"), Cell::Text(env!("CARGO_PKG_VERSION"))])?;
        Ok(Self { schemas, shared: HashSet::new(), names: FxHashSet::default(), ordered: 0 })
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
                    ColumnType::Name | ColumnType::Type => {
                        Cell::Integer(*names.entry(value).or_insert_with(|| name_id(analysis.text(Name(value)))))
                    }
                    _ => {
                        is_mentioned.resize(is_mentioned.len().max(value as usize + 1), false);
                        is_mentioned[value as usize] = true;
                        Cell::Integer(node_id(&analysis.facts, program, value))
                    }
                }));
                if schema.has_program {
                    cells.push(Cell::Integer(program));
                }
                sink.row(table, &cells)?;
            }
        }
        let mut names: Vec<(i64, Value)> = names.into_iter().map(|(value, id)| (id, value)).collect();
        names.sort_unstable();
        for (id, value) in names {
            if !self.names.insert(id) {
                continue;
            }
            let text = analysis.text(Name(value));
            sink.row(entity(NAMES), &[Cell::Integer(id), Cell::Text(text)])?;
            if text.contains(['\t', '\n', '\r'])
                && let Some(spellings) = self.souffle_table(SPELLINGS)
            {
                sink.row(spellings, &[Cell::Integer(id), Cell::Text(text)])?;
            }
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
        add_entities(analysis, &nodes, language, program, sink)?;
        self.add_for_souffle(&analysis.facts, &nodes, language, program, sink)
    }

    fn souffle_table(&self, name: &str) -> Option<usize> {
        self.schemas.iter().position(|schema| !schema.is_relation && schema.name == name)
    }

    fn add_for_souffle(
        &mut self,
        facts: &Facts,
        nodes: &[(Node, Site)],
        language: &str,
        program: i64,
        sink: &mut dyn Sink,
    ) -> io::Result<()> {
        let (Some(order), Some(programs)) = (self.souffle_table(ORDER), self.souffle_table(PROGRAMS)) else {
            return Ok(());
        };
        let root = match (facts.files.first(), &facts.dumped, nodes.first()) {
            (Some(file), ..) => file.source.name.clone(),
            (None, Some(dumped), _) => dumped.root.clone(),
            (None, None, Some((_, site))) => facts.place_of(site).file,
            (None, None, None) => "".into(),
        };
        sink.row(programs, &[Cell::Integer(program), Cell::Integer(file_id(program, &root)), Cell::Text(language)])?;
        let mut ids: Vec<i64> = nodes.iter().map(|(node, _)| node_id(facts, program, node.0)).collect();
        ids.sort_unstable();
        ids.dedup();
        for id in ids {
            sink.row(order, &[id, program, id - program, self.ordered].map(Cell::Integer))?;
            self.ordered += 1;
        }
        Ok(())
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
        let id = file_id(program, file);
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
            None => sink.row(
                entity(PLACES),
                &[id, kind, name, Cell::Text(&place.file), line, column, byte, Cell::Integer(program)],
            )?,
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
