//! Dumps as TSV, CSV, JSON Lines and Soufflé's facts.

use std::borrow::Cow;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::tables::{Cell, CellType, TableSchema};
use super::{Format, Sink, souffle};
use crate::output::tab_separated_field;

/// How much of each table waits in memory. Files are opened only to be added to, so few are open at once.
const BUFFER_BYTES: usize = 128 << 10;

/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Keeps a spreadsheet from running a cell. A path gets `./`, which leaves it the same path.
fn disarm(text: &str, cell_type: CellType) -> Cow<'_, str> {
    match cell_type {
        CellType::Path if text.starts_with(FORMULA_STARTS) => format!("./{text}").into(),
        CellType::Text if text.trim_start_matches('\'').starts_with(FORMULA_STARTS) => format!("'{text}").into(),
        _ => text.into(),
    }
}

/// The text that a cell of a TSV or CSV dump stands for.
pub fn rearm(cell: &str) -> &str {
    let unquoted = cell.strip_prefix('\'').filter(|rest| rest.trim_start_matches('\'').starts_with(FORMULA_STARTS));
    unquoted.or(cell.strip_prefix("./").filter(|rest| rest.starts_with(FORMULA_STARTS))).unwrap_or(cell)
}

pub fn write_header(output: &mut Vec<u8>, format: Format, schema: &TableSchema) {
    if matches!(format, Format::Tsv | Format::Csv) {
        write_row(output, format, schema, &schema.columns.iter().map(|(name, _)| Cell::Text(name)).collect::<Vec<_>>());
    }
}

pub fn write_row(output: &mut Vec<u8>, format: Format, schema: &TableSchema, cells: &[Cell]) {
    let separator = if matches!(format, Format::Csv | Format::Json) { b',' } else { b'\t' };
    for (index, (cell, (name, cell_type))) in cells.iter().zip(&schema.columns).enumerate() {
        output.extend((index > 0).then_some(separator).or((format == Format::Json).then_some(b'{')));
        if format == Format::Json {
            serde_json::to_writer(&mut *output, name).expect("a vector takes any bytes");
            output.push(b':');
        }
        match (*cell, format) {
            // Many readers of JSON would round a number this large.
            (Cell::Integer(id), Format::Json) if *cell_type == CellType::Id => {
                output.extend([&b"\""[..], itoa::Buffer::new().format(id).as_bytes(), b"\""].into_iter().flatten())
            }
            (Cell::Integer(number), _) => output.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
            (Cell::Text(text), Format::Json) => {
                serde_json::to_writer(&mut *output, text).expect("a vector takes any bytes")
            }
            (Cell::Text(text), Format::Souffle) if schema.is_quoted() => {
                output.extend_from_slice(format!("\"{}\"", text.replace('"', "\"\"")).as_bytes())
            }
            (Cell::Text(text), Format::Souffle) => output.extend_from_slice(tab_separated_field(text).as_bytes()),
            (Cell::Text(text), _) => {
                let text = disarm(text, *cell_type);
                if text.bytes().any(|byte| byte == separator || matches!(byte, b'"' | b'\n' | b'\r')) {
                    output.extend_from_slice(format!("\"{}\"", text.replace('"', "\"\"")).as_bytes());
                } else {
                    output.extend_from_slice(text.as_bytes());
                }
            }
        }
    }
    output.extend_from_slice(if format == Format::Json { b"}\n" } else { b"\n" });
}

pub struct Writer<'a> {
    format: Format,
    folder: PathBuf,
    schemas: &'a [TableSchema],
    buffers: Vec<Vec<u8>>,
}

impl<'a> Writer<'a> {
    pub fn new(format: Format, folder: &Path, schemas: &'a [TableSchema]) -> Self {
        let mut buffers = vec![Vec::new(); schemas.len()];
        buffers.iter_mut().zip(schemas).for_each(|(buffer, schema)| write_header(buffer, format, schema));
        Self { format, folder: folder.to_path_buf(), schemas, buffers }
    }

    fn flush(&mut self, table: usize) -> io::Result<()> {
        let path = self.folder.join(&self.schemas[table].name).with_extension(self.format.extension());
        OpenOptions::new().create(true).append(true).open(path)?.write_all(&self.buffers[table])?;
        self.buffers[table].clear();
        Ok(())
    }
}

impl Sink for Writer<'_> {
    fn row(&mut self, table: usize, cells: &[Cell]) -> io::Result<()> {
        write_row(&mut self.buffers[table], self.format, &self.schemas[table], cells);
        if self.buffers[table].len() + 1024 > BUFFER_BYTES { self.flush(table) } else { Ok(()) }
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        (0..self.schemas.len()).try_for_each(|table| self.flush(table))?;
        if self.format == Format::Souffle {
            fs::write(self.folder.join("relations.dl"), souffle::declarations(self.schemas))?;
        }
        Ok(())
    }
}
