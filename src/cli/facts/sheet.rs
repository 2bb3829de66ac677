//! The tables in a folder of facts, as rows of text.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::cli::disk;

pub struct Sheets {
    pub folder: PathBuf,
    paths: BTreeMap<String, PathBuf>,
}

pub struct Row<'a> {
    path: &'a Path,
    record: &'a csv::StringRecord,
}

impl Row<'_> {
    pub fn text(&self, column: usize) -> &str {
        &self.record[column]
    }

    pub fn number<Number: FromStr>(&self, column: usize) -> Result<Number, String> {
        self.text(column)
            .trim()
            .parse()
            .map_err(|_| self.fault(format!("`{}` is not a whole number in range", self.text(column))))
    }

    pub fn fault(&self, reason: impl Display) -> String {
        format!("{}:{}: {reason}", self.path.display(), self.record.position().map_or(0, csv::Position::line))
    }
}

impl Sheets {
    pub fn list(folder: &Path) -> Result<Self, String> {
        let entries =
            fs::read_dir(folder).map_err(|error| format!("{}: {}", folder.display(), disk::reason(&error)))?;
        let mut paths = BTreeMap::new();
        for path in entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()) {
            let is_table = path.extension().is_some_and(|extension| {
                ["tsv", "facts", "csv"].iter().any(|known| extension.eq_ignore_ascii_case(known))
            });
            if let Some(name) = path.file_stem().filter(|_| is_table).map(|name| name.to_string_lossy().into_owned())
                && let Some(other) = paths.insert(name.clone(), path)
            {
                return Err(format!("{} is one of two files for the table `{name}`", other.display()));
            }
        }
        if paths.is_empty() {
            return Err(format!("{}: found no .tsv, .facts or .csv file", folder.display()));
        }
        Ok(Self { folder: folder.to_path_buf(), paths })
    }

    pub fn has(&self, name: &str) -> bool {
        self.paths.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.paths.keys().map(String::as_str)
    }

    /// Reads a table if it is there. `is_heading` says whether a cell of its first row names its column.
    pub fn read(
        &self,
        name: &str,
        width: usize,
        is_heading: impl Fn(usize, &str) -> bool,
        mut each: impl FnMut(Row) -> Result<(), String>,
    ) -> Result<(), String> {
        let Some(path) = self.paths.get(name) else { return Ok(()) };
        let bytes = fs::read(path).map_err(|error| format!("{}: {}", path.display(), disk::reason(&error)))?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let is = |extension: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(if is("csv") { b',' } else { b'\t' })
            .quoting(!is("facts"))
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let (mut record, mut is_first) = (csv::StringRecord::new(), true);
        while reader.read_record(&mut record).map_err(|error| format!("{}: {error}", path.display()))? {
            let row = Row { path, record: &record };
            if record.iter().all(|cell| cell.trim().is_empty()) {
                continue;
            }
            if record.len() < width || record.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
                return Err(row.fault(format!(
                    "`{name}` has {width} columns, separated by {}, and this row has {}",
                    if is("csv") { "commas" } else { "tabs" },
                    record.len()
                )));
            }
            if !(std::mem::take(&mut is_first)
                && record.iter().take(width).enumerate().all(|(column, cell)| is_heading(column, cell.trim())))
            {
                each(row)?;
            }
        }
        Ok(())
    }
}
