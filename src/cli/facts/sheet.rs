//! The tables of `--facts`, as rows, whatever their format.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use super::formats::{self, Cell, Layout};
use crate::cli::disk;
use crate::output::dump::text::rearm;

pub struct Sheets {
    /// A folder, or a SQLite file.
    pub path: PathBuf,
    /// The file that has each table.
    tables: BTreeMap<String, (PathBuf, Layout)>,
}

pub struct Row<'a> {
    /// The file, and the table too if the file has several.
    source: &'a str,
    layout: Layout,
    /// Its line, or its position among the rows.
    number: u64,
    cells: &'a [Cell<'a>],
}

impl Row<'_> {
    pub fn text(&self, column: usize) -> Cow<'_, str> {
        match self.cells[column] {
            Cell::Text(text) => text.into(),
            Cell::Integer(number) => number.to_string().into(),
        }
    }

    /// The text that one of our dumps meant, before it was made safe for spreadsheets.
    pub fn dumped_text(&self, column: usize) -> Cow<'_, str> {
        match (self.layout, self.cells[column]) {
            (Layout::Tabs | Layout::Commas, Cell::Text(text)) => rearm(text).into(),
            _ => self.text(column),
        }
    }

    pub fn number<Number: TryFrom<i64>>(&self, column: usize) -> Result<Number, String> {
        let number = match self.cells[column] {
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
        match tables.is_empty() {
            true if path.is_file() => Err(failed("this database has no table".into())),
            true => Err(failed("found no .tsv, .facts, .csv, .jsonl or .parquet file".into())),
            false => Ok(Self { path: path.to_path_buf(), tables }),
        }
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

    /// Reads a table if it is there. `is_heading` says whether a cell of a text file's first row names its column.
    pub fn read(
        &self,
        name: &str,
        width: usize,
        is_heading: impl Fn(usize, &str) -> bool,
        mut each: impl FnMut(Row) -> Result<(), String>,
    ) -> Result<(), String> {
        let Some(&(ref file, layout)) = self.tables.get(name) else { return Ok(()) };
        let source = match layout {
            Layout::Sqlite => format!("{}, table `{name}`", file.display()),
            _ => file.display().to_string(),
        };
        let is_blank = |cell: &Cell| matches!(cell, Cell::Text(text) if text.trim().is_empty());
        let mut may_be_heading = layout.separator().is_some();
        let mut take = |number: u64, cells: &[Cell]| {
            let row = Row { source: &source, layout, number, cells };
            if cells.iter().all(is_blank) {
                return Ok(());
            }
            if cells.len() < width || !cells[width..].iter().all(is_blank) {
                let separator =
                    layout.separator().map(|separator| format!(", separated by {separator}")).unwrap_or_default();
                return Err(
                    row.fault(format!("`{name}` has {width} columns{separator}, and this row has {}", cells.len()))
                );
            }
            if std::mem::take(&mut may_be_heading)
                && (0..width).all(|column| is_heading(column, row.text(column).trim()))
            {
                return Ok(());
            }
            each(row)
        };
        formats::read(file, layout, name, &mut take).map_err(|failure| match failure {
            formats::Failure::Row(complaint) => complaint,
            formats::Failure::File(reason) => format!("{source}: {reason}"),
        })
    }
}
