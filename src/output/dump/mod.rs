//! Dumps. [`tables`] and [`rows`] describe them once, and each format is a [`Sink`] for them.

pub mod facts;
mod parquet;
pub mod rows;
pub mod souffle;
mod sqlite;
pub mod tables;
pub mod text;

use std::io;
use std::path::Path;

use tables::{Cell, TableSchema};

/// Changes only with a migration in the reader of `--facts`.
pub const FORMAT_VERSION: u32 = 2;

/// In the header of our SQLite files: "rslv".
const SQLITE_APPLICATION_ID: [u8; 4] = *b"rslv";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Format {
    #[default]
    Tsv,
    Csv,
    /// JSON Lines
    Json,
    Sqlite,
    Parquet,
    /// Soufflé's `.facts` files, with a `.dl` that declares them
    Souffle,
}

pub trait Sink: Send {
    /// `table` is a position in the schemas that the sink was opened with.
    fn row(&mut self, table: usize, cells: &[Cell]) -> io::Result<()>;

    fn finish(self: Box<Self>) -> io::Result<()>;
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Tsv => "tsv",
            Self::Csv => "csv",
            Self::Json => "jsonl",
            Self::Sqlite => "db",
            Self::Parquet => "parquet",
            Self::Souffle => "facts",
        }
    }

    /// `path` is a file to create for SQLite, and an empty folder for the others.
    pub fn open<'a>(self, path: &Path, schemas: &'a [TableSchema]) -> io::Result<Box<dyn Sink + 'a>> {
        Ok(match self {
            Self::Sqlite => Box::new(sqlite::Writer::open(path, schemas).map_err(io::Error::other)?),
            Self::Parquet => Box::new(parquet::Writer::new(path, schemas)),
            _ => Box::new(text::Writer::new(self, path, schemas)),
        })
    }
}
