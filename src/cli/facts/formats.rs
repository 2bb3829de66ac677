//! Reads the cells of a table, in each format that a dump can have.

use std::fs::{self, File};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};
use serde_json::Value as Json;

pub use crate::output::dump::tables::Cell;
use crate::project::disk;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    Tabs,
    Commas,
    /// Soufflé's: tabs, and no quoting.
    Plain,
    JsonLines,
    Parquet,
    Sqlite,
}

pub enum Failure {
    /// Why the file cannot be read.
    File(String),
    /// What the caller had against a row.
    Row(String),
}

impl<Error: std::error::Error> From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::File(error.to_string())
    }
}

/// Takes a row's number, the names of its columns if the format has them apart from its rows, and its cells.
type Each<'a> = &'a mut dyn FnMut(u64, &[&str], &[Cell]) -> Result<(), String>;

impl Layout {
    pub fn of(file: &Path) -> Option<Self> {
        Some(match file.extension()?.to_ascii_lowercase().to_str()? {
            "tsv" => Self::Tabs,
            "csv" => Self::Commas,
            "facts" => Self::Plain,
            "jsonl" => Self::JsonLines,
            "parquet" => Self::Parquet,
            _ => return None,
        })
    }

    pub fn separator(self) -> Option<&'static str> {
        match self {
            Self::Tabs | Self::Plain => Some("tabs"),
            Self::Commas => Some("commas"),
            Self::JsonLines | Self::Parquet | Self::Sqlite => None,
        }
    }
}

pub fn read(file: &Path, layout: Layout, table: &str, each: Each) -> Result<(), Failure> {
    match layout {
        Layout::Sqlite => return read_database(file, table, each),
        Layout::Parquet => return without_panics(|| read_parquet(file, each)),
        _ => {}
    }
    let bytes = fs::read(file).map_err(|error| Failure::File(disk::reason(&error)))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if layout == Layout::JsonLines { read_json(&text, each) } else { read_separated(&text, layout, each) }
}

fn read_separated(text: &str, layout: Layout, each: Each) -> Result<(), Failure> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(if layout == Layout::Commas { b',' } else { b'\t' })
        .quoting(layout != Layout::Plain)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    while reader.read_record(&mut record)? {
        let cells: Vec<Cell> = record.iter().map(Cell::Text).collect();
        each(record.position().map_or(0, csv::Position::line), &[], &cells).map_err(Failure::Row)?;
    }
    Ok(())
}

fn unfit(number: u64) -> Failure {
    Failure::File(format!("row {number} has a cell that is neither text nor a whole number"))
}

fn read_json(text: &str, each: Each) -> Result<(), Failure> {
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let object: serde_json::Map<String, Json> =
            serde_json::from_str(line).map_err(|_| Failure::File(format!("line {number} is not a JSON object")))?;
        let cells: Option<Vec<Cell>> =
            object.values().map(|value| value.as_str().map(Cell::Text).or(value.as_i64().map(Cell::Integer))).collect();
        let names: Vec<&str> = object.keys().map(String::as_str).collect();
        each(number, &names, &cells.ok_or_else(|| unfit(number))?).map_err(Failure::Row)?;
    }
    Ok(())
}

/// The Parquet decoder panics on some damaged files. No other thread is running yet, so the hook can be borrowed.
fn without_panics(read: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    panic::set_hook(hook);
    outcome.unwrap_or_else(|_| Err(Failure::File("the file is damaged".into())))
}

fn read_parquet(file: &Path, each: Each) -> Result<(), Failure> {
    let reader = SerializedFileReader::new(File::open(file)?)?;
    for (number, row) in (1..).zip(reader.get_row_iter(None)?) {
        let (row, mut cells) = (row?, Vec::new());
        for (_, field) in row.get_column_iter() {
            cells.push(match field {
                Field::Str(text) => Cell::Text(text),
                Field::Long(number) => Cell::Integer(*number),
                Field::Int(number) => Cell::Integer((*number).into()),
                Field::Null => Cell::Text(""),
                _ => return Err(unfit(number)),
            });
        }
        let names: Vec<&str> = row.get_column_iter().map(|(name, _)| name.as_str()).collect();
        each(number, &names, &cells).map_err(Failure::Row)?;
    }
    Ok(())
}

fn open(file: &Path) -> rusqlite::Result<Connection> {
    // SQLite would take a relative path that starts with `file:` for a URI.
    Connection::open_with_flags(Path::new(".").join(file), OpenFlags::SQLITE_OPEN_READ_ONLY)
}

pub fn tables_in_database(file: &Path) -> rusqlite::Result<Vec<String>> {
    let query = r"SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite\_%' ESCAPE '\'";
    open(file)?.prepare(query)?.query_map([], |row| row.get(0))?.collect()
}

fn read_database(file: &Path, table: &str, each: Each) -> Result<(), Failure> {
    let connection = open(file)?;
    let mut statement = connection.prepare(&format!("SELECT * FROM \"{}\"", table.replace('"', "\"\"")))?;
    let names: Vec<String> = statement.column_names().map(str::to_string).collect();
    let (names, mut number) = (Vec::from_iter(names.iter().map(String::as_str)), 0);
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        number += 1;
        let mut cells = Vec::new();
        for column in 0..names.len() {
            cells.push(match row.get_ref(column)? {
                ValueRef::Integer(integer) => Cell::Integer(integer),
                ValueRef::Null => Cell::Text(""),
                ValueRef::Text(bytes) => Cell::Text(str::from_utf8(bytes)?),
                _ => return Err(unfit(number)),
            });
        }
        each(number, &names, &cells).map_err(Failure::Row)?;
    }
    Ok(())
}
