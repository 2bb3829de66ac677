//! The tables of `--facts`, as rows, whatever their format.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use super::formats::{self, Cell, Layout};
use crate::cli::seal::{Manifest, State};
use crate::datalog::program::Relation;
use crate::output::dump::text::rearm;
use crate::project::disk;

pub struct Sheets {
    /// A folder, or a SQLite file.
    pub path: PathBuf,
    /// The file that has each table.
    tables: BTreeMap<String, (PathBuf, Layout)>,
    files_read: RefCell<BTreeSet<PathBuf>>,
}

pub struct Row<'a> {
    /// The file, and the table too if the file has several.
    source: &'a str,
    layout: Layout,
    /// Its line, or its position among the rows.
    number: u64,
    cells: &'a [Cell<'a>],
    /// Where each column is among the cells, unless they are in order.
    positions: Option<&'a [usize]>,
}

/// A column's name, and another word that may head it where the columns are in order.
pub struct Heading<'a> {
    name: &'a str,
    other: &'a str,
}

impl<'a> Heading<'a> {
    pub fn named(names: impl IntoIterator<Item = &'a str>) -> Vec<Self> {
        names.into_iter().map(|name| Self { name, other: name }).collect()
    }

    pub fn of(relation: &'a Relation) -> Vec<Self> {
        relation.columns.iter().map(|column| Self { name: &column.name, other: column.column_type.name() }).collect()
    }

    fn is(&self, text: &str) -> bool {
        self.name.eq_ignore_ascii_case(text)
    }
}

impl Row<'_> {
    fn cell(&self, column: usize) -> Cell<'_> {
        self.cells[self.positions.map_or(column, |positions| positions[column])]
    }

    pub fn text(&self, column: usize) -> Cow<'_, str> {
        match self.cell(column) {
            Cell::Text(text) => text.into(),
            Cell::Integer(number) => number.to_string().into(),
        }
    }

    /// The text that one of our dumps meant, before it was made safe for spreadsheets.
    pub fn dumped_text(&self, column: usize) -> Cow<'_, str> {
        match (self.layout, self.cell(column)) {
            (Layout::Tabs | Layout::Commas, Cell::Text(text)) => rearm(text).into(),
            _ => self.text(column),
        }
    }

    pub fn number<Number: TryFrom<i64>>(&self, column: usize) -> Result<Number, String> {
        let number = match self.cell(column) {
            Cell::Text(text) => text.trim().parse().ok(),
            Cell::Integer(number) => Some(number),
        };
        let in_range = number.and_then(|number| Number::try_from(number).ok());
        in_range.ok_or_else(|| self.fault(format!("`{}` is not a whole number in range", self.text(column))))
    }

    pub fn fault(&self, reason: impl Display) -> String {
        match self.layout {
            Layout::Parquet | Layout::Sqlite => format!("{}, row {}: {reason}", self.source, self.number),
            _ => format!("{}:{}: {reason}", self.source, self.number),
        }
    }
}

impl Sheets {
    pub fn list(path: &Path) -> Result<Self, String> {
        let mut tables = BTreeMap::new();
        let failed = |reason: String| format!("{}: {reason}", path.display());
        if path.is_file() {
            let names = formats::tables_in_database(path)
                .map_err(|error| failed(format!("{error}; --facts takes a folder, or a SQLite file")))?;
            tables.extend(names.into_iter().map(|name| (name, (path.to_path_buf(), Layout::Sqlite))));
        } else {
            let entries = fs::read_dir(path).map_err(|error| failed(disk::reason(&error)))?;
            for file in entries.flatten().map(|entry| entry.path()).filter(|file| file.is_file()) {
                let (Some(name), Some(layout)) = (file.file_stem(), Layout::of(&file)) else { continue };
                let name = name.to_string_lossy().into_owned();
                if let Some((other, _)) = tables.insert(name.clone(), (file, layout)) {
                    return Err(format!("{} is one of two files for the table `{name}`", other.display()));
                }
            }
        }
        if tables.is_empty() {
            let reason = if path.is_file() {
                "this database has no table"
            } else {
                "found no .tsv, .facts, .csv, .jsonl or .parquet file"
            };
            return Err(failed(reason.into()));
        }
        Ok(Self { path: path.to_path_buf(), tables, files_read: RefCell::default() })
    }

    pub fn has(&self, name: &str) -> bool {
        self.tables.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tables.keys().map(String::as_str)
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.tables.values().map(|(file, _)| file.as_path())
    }

    /// Of the files that have been read, those that a dump's manifest says were otherwise.
    pub fn changed_since_written(&self) -> Vec<String> {
        let (manifest, mut changed) = (Manifest::read(&self.path), Vec::new());
        for name in self.files_read.borrow().iter().filter_map(|file| file.file_name()) {
            if matches!(manifest.state_of(&self.path, name), State::Changed) {
                changed.push(name.display().to_string());
            }
        }
        changed
    }

    /// Whether a table has a column of this name or, where columns have no names, more than `others` of them.
    pub fn has_column(&self, table: &str, name: &str, others: usize) -> bool {
        let Some(&(ref file, layout)) = self.tables.get(table) else { return false };
        let mut has_column = false;
        let mut look = |_: u64, names: &[&str], cells: &[Cell]| {
            let is_heading = |cell: &Cell| matches!(cell, Cell::Text(text) if text.trim().eq_ignore_ascii_case(name));
            has_column = match layout {
                Layout::Plain => cells.len() > others,
                Layout::Tabs | Layout::Commas => cells.iter().any(is_heading),
                _ => names.iter().any(|other| other.eq_ignore_ascii_case(name)),
            };
            Err(String::new())
        };
        // The first row is enough, and whoever reads the table will meet any fault in it.
        let _ = formats::read(file, layout, table, &mut look);
        has_column
    }

    /// Reads a table if it is there. Its columns are found by their names if it has those, and otherwise by their order.
    pub fn read(
        &self,
        name: &str,
        columns: &[Heading],
        mut each: impl FnMut(Row) -> Result<(), String>,
    ) -> Result<(), String> {
        let Some(&(ref file, layout)) = self.tables.get(name) else { return Ok(()) };
        self.files_read.borrow_mut().insert(file.clone());
        let source = match layout {
            Layout::Sqlite => format!("{}, table `{name}`", file.display()),
            _ => file.display().to_string(),
        };
        let is_blank = |cell: &Cell| matches!(cell, Cell::Text(text) if text.trim().is_empty());
        let (mut is_first, mut by_name) = (true, None);
        let mut take = |number: u64, names: &[&str], cells: &[Cell]| {
            let row = Row { source: &source, layout, number, cells, positions: None };
            if cells.iter().all(is_blank) {
                return Ok(());
            }
            let is_first = std::mem::take(&mut is_first);
            if layout.separator().is_some() && is_first {
                let texts: Vec<Cow<str>> = (0..cells.len()).map(|column| row.text(column)).collect();
                let texts: Vec<&str> = texts.iter().map(|text| text.trim()).collect();
                by_name = positions(columns, &texts);
                let is_heading =
                    |(column, text): (&Heading, &&str)| column.is(text) || column.other.eq_ignore_ascii_case(text);
                if by_name.is_some() || (texts.len() >= columns.len() && columns.iter().zip(&texts).all(is_heading)) {
                    return Ok(());
                }
            } else if is_first || layout == Layout::JsonLines {
                by_name = positions(columns, names);
            }
            let width =
                by_name.as_ref().and_then(|positions| positions.iter().max()).map_or(columns.len(), |last| last + 1);
            if layout == Layout::JsonLines && by_name.is_none() {
                let fields: Vec<&str> = columns.iter().map(|column| column.name).collect();
                return Err(row.fault(format!("`{name}` needs the fields {}", fields.join(", "))));
            }
            if cells.len() < width || (by_name.is_none() && !cells[width..].iter().all(is_blank)) {
                let separator = layout.separator().map(|word| format!(", separated by {word}")).unwrap_or_default();
                return Err(
                    row.fault(format!("`{name}` has {width} columns{separator}, and this row has {}", cells.len()))
                );
            }
            each(Row { positions: by_name.as_deref(), ..row })
        };
        formats::read(file, layout, name, &mut take).map_err(|failure| match failure {
            formats::Failure::Row(complaint) => complaint,
            formats::Failure::File(reason) => format!("{source}: {reason}"),
        })
    }
}

/// Where each column is among `names`, if they all are.
fn positions(columns: &[Heading], names: &[&str]) -> Option<Vec<usize>> {
    columns.iter().map(|column| names.iter().position(|name| column.is(name))).collect()
}
