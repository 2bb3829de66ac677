//! The tables of a dump: one for each relation, and a few that give every id its text, kind and place.
//!
//! A program's id is a 62-bit hash of its root file's absolute path and its text. Its nodes' ids count up from
//! there, in the order of the text and with gaps, and the ids of its files are hashes of their paths with it. A name's
//! id is a hash of its text alone, so that one spelling is one id in every program. So ids are the same from run to run, and
//! dumps made anywhere can be read as one.

use std::collections::HashSet;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Format;
use crate::datalog::program::{ColumnType, Layer, Relation};
use crate::facts::Facts;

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
    /// Whether a step from the syntax to the facts was asked for. Otherwise one that has this name is another relation.
    pub has_steps: bool,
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
pub const OUTSIDE_FILES: &str = "outside_files";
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

const ENTITIES: [(&str, &[(&str, CellType)]); 10] = [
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
    (OUTSIDE_FILES, &[("id", Id), ("path", CellType::Path), ("language", Text), (PROGRAM, Id)]),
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

pub(super) fn entity(name: &str) -> usize {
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
    !relation.is_project && !types().any(ColumnType::is_node) && (has_names || may_differ)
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
            has_steps: false,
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
        let has_steps = relations.iter().any(|other| other.layer == Layer::Lowering && other.name == relation.name);
        let schema = TableSchema { name: relation.name.clone(), columns, is_relation: true, has_program, has_steps };
        let is_view = ["bindings", "diagnostics"].contains(&schema.name.to_lowercase().as_str());
        match schemas.iter().find(|other| other.name.eq_ignore_ascii_case(&schema.name)) {
            None if !is_view => schemas.push(schema),
            Some(same) if *same == schema => {}
            _ => return Err(format!("a dump has another table named `{}`; rename that relation", schema.name)),
        }
    }
    Ok(schemas)
}

pub(super) fn hash(seed: i64, bytes: &[u8]) -> i64 {
    (xxh3_64_with_seed(bytes, seed as u64) >> 2) as i64
}

pub(super) fn name_id(text: &str) -> i64 {
    hash(0, text.as_bytes())
}

pub(super) fn file_id(program: i64, path: &str) -> i64 {
    hash(!program, path.as_bytes())
}

pub fn program_id(facts: &Facts, root: &Path) -> i64 {
    let of_path = hash(0, root.as_os_str().as_encoded_bytes());
    let stored = facts.dumped.as_ref().map(|dumped| dumped.program);
    stored.unwrap_or_else(|| facts.files.iter().fold(of_path, |id, file| hash(id, file.source.text.as_bytes())))
}
