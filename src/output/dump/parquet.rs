//! A dump as a Parquet file for each table.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, Encoding, LogicalType, Repetition, Type as PhysicalType};
use parquet::data_type::{ByteArray, ByteArrayType, Int64Type};
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;

use super::tables::{Cell, CellType, TableSchema};
use super::{Format, Sink};

/// How many cells may wait in memory, over all the tables. Past this, the fullest table is written out.
const MAX_WAITING_CELLS: usize = 1 << 20;

#[derive(Clone, Default)]
struct Column {
    /// The values, or the end in `texts` of each.
    numbers: Vec<i64>,
    texts: Vec<u8>,
}

pub struct Writer<'a> {
    folder: PathBuf,
    schemas: &'a [TableSchema],
    columns: Vec<Vec<Column>>,
    files: Vec<Option<SerializedFileWriter<File>>>,
    waiting: usize,
}

fn is_text(cell_type: CellType) -> bool {
    matches!(cell_type, CellType::Text | CellType::Path)
}

fn create(folder: &Path, schema: &TableSchema) -> Result<SerializedFileWriter<File>> {
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_statistics_enabled(EnabledStatistics::Chunk);
    let mut fields = Vec::new();
    for (name, cell_type) in &schema.columns {
        let field = if is_text(*cell_type) {
            Type::primitive_type_builder(name, PhysicalType::BYTE_ARRAY).with_logical_type(Some(LogicalType::String))
        } else {
            properties = properties
                .set_column_dictionary_enabled(name.as_str().into(), false)
                .set_column_encoding(name.as_str().into(), Encoding::DELTA_BINARY_PACKED);
            Type::primitive_type_builder(name, PhysicalType::INT64)
        };
        fields.push(Arc::new(field.with_repetition(Repetition::REQUIRED).build()?));
    }
    let file = File::create(folder.join(&schema.name).with_extension(Format::Parquet.extension()))?;
    SerializedFileWriter::new(
        file,
        Arc::new(Type::group_type_builder(&schema.name).with_fields(fields).build()?),
        Arc::new(properties.build()),
    )
}

impl<'a> Writer<'a> {
    pub fn new(folder: &Path, schemas: &'a [TableSchema]) -> Self {
        let columns = schemas.iter().map(|schema| vec![Column::default(); schema.columns.len()]).collect();
        Self {
            folder: folder.to_path_buf(),
            schemas,
            columns,
            files: schemas.iter().map(|_| None).collect(),
            waiting: 0,
        }
    }

    /// Writes what a table has waiting as a row group, and returns its file.
    fn flush(&mut self, table: usize) -> Result<SerializedFileWriter<File>> {
        let mut file = self.files[table].take().map_or_else(|| create(&self.folder, &self.schemas[table]), Ok)?;
        if self.columns[table][0].numbers.is_empty() {
            return Ok(file);
        }
        let mut group = file.next_row_group()?;
        for (Column { numbers, texts }, (_, cell_type)) in
            self.columns[table].iter_mut().map(std::mem::take).zip(&self.schemas[table].columns)
        {
            let Some(mut writer) = group.next_column()? else { break };
            self.waiting -= numbers.len();
            if is_text(*cell_type) {
                let (texts, mut start) = (Bytes::from(texts), 0);
                for ends in numbers.chunks(1024) {
                    let values: Vec<ByteArray> = ends
                        .iter()
                        .map(|&end| texts.slice(std::mem::replace(&mut start, end as usize)..end as usize).into())
                        .collect();
                    writer.typed::<ByteArrayType>().write_batch(&values, None, None)?;
                }
            } else {
                writer.typed::<Int64Type>().write_batch(&numbers, None, None)?;
            }
            writer.close()?;
        }
        group.close()?;
        Ok(file)
    }
}

impl Sink for Writer<'_> {
    fn row(&mut self, table: usize, cells: &[Cell]) -> io::Result<()> {
        for (Column { numbers, texts }, cell) in self.columns[table].iter_mut().zip(cells) {
            numbers.push(match *cell {
                Cell::Integer(number) => number,
                Cell::Text(text) => {
                    texts.extend_from_slice(text.as_bytes());
                    texts.len() as i64
                }
            });
        }
        self.waiting += cells.len();
        if self.waiting > MAX_WAITING_CELLS {
            let fullest = (0..self.schemas.len())
                .max_by_key(|&table| self.columns[table].len() * self.columns[table][0].numbers.len())
                .unwrap_or(table);
            self.files[fullest] = Some(self.flush(fullest)?);
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        (0..self.schemas.len()).try_for_each(|table| Ok(self.flush(table)?.close().map(drop)?))
    }
}
