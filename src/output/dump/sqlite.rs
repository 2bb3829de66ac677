//! A dump as one SQLite file, with indexes and readable views.

use std::io;
use std::path::Path;

use rusqlite::{Connection, Result};

use super::tables::{Cell, CellType, META, TableSchema};
use super::{FORMAT_VERSION, SQLITE_APPLICATION_ID, Sink};
use crate::output::BLANK_SEAL;

/// One statement that inserts many rows is several times as quick as many that insert one.
const ROWS_PER_INSERT: usize = 48;

const INDEXES: &[(&str, &str)] = &[
    ("declares", "decl"),
    ("declares", "scope"),
    ("names", "text"),
    ("encloses", "inner"),
    ("uses", "use"),
    ("resolves", "use"),
    ("resolves", "decl"),
    ("shadows", "decl"),
    ("excused", "use"),
];

const DIAGNOSTICS: &str = r#"CREATE VIEW diagnostics AS
SELECT files.path AS file, line, "column", byte, severity, code, rule, message FROM messages JOIN files ON files.id = messages.file"#;

const BINDINGS: &str = r#"CREATE VIEW bindings AS
SELECT files.path AS file, site.line, site."column", site.byte, site.name, site.kind,
    CASE WHEN (SELECT count(*) FROM resolves AS each WHERE each.use = site.id) > 1 THEN 'ambiguous'
        WHEN decl.length > 0 THEN 'resolved' WHEN decl.kind LIKE 'built-in%' THEN 'built-in' WHEN decl.id IS NOT NULL THEN 'implicit' ELSE EXCUSE END AS status,
    written.kind AS declaration_kind, home.path AS declaration_file, written.line AS declaration_line, written."column" AS declaration_column,
    site.id AS use, decl.id AS decl
FROM use_sites AS site JOIN files ON files.id = site.file
LEFT JOIN resolves ON resolves.use = site.id
LEFT JOIN declarations AS decl ON decl.id = resolves.decl
LEFT JOIN declarations AS written ON written.id = decl.id AND written.length > 0
LEFT JOIN files AS home ON home.id = written.file"#;

enum Waiting {
    Integer(i64),
    /// A range of `Pending::texts`.
    Text(std::ops::Range<usize>),
}

#[derive(Default)]
struct Pending {
    cells: Vec<Waiting>,
    texts: String,
}

pub struct Writer<'a> {
    connection: Connection,
    schemas: &'a [TableSchema],
    pending: Vec<Pending>,
    inserts: Vec<String>,
}

fn insert(schema: &TableSchema, rows: usize) -> String {
    let row = format!("({})", vec!["?"; schema.columns.len()].join(","));
    // Nothing can conflict. Saying so spares SQLite a journal for each statement.
    format!("INSERT OR FAIL INTO \"{}\" VALUES {}", schema.name, vec![row; rows].join(","))
}

impl<'a> Writer<'a> {
    pub fn open(path: &Path, schemas: &'a [TableSchema]) -> Result<Self> {
        let connection = Connection::open(path)?;
        connection.set_prepared_statement_cache_capacity(schemas.len());
        // The file gets its name only when it is whole, so it needs no journal.
        let application = i32::from_be_bytes(SQLITE_APPLICATION_ID);
        connection.execute_batch(&format!(
            "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE; PRAGMA cache_size = -8192;
             PRAGMA threads = 2; PRAGMA application_id = {application}; PRAGMA user_version = {FORMAT_VERSION}; BEGIN"
        ))?;
        // The first table gets the file's second page, which is near enough to its start to hold the seal.
        let (meta, others): (Vec<_>, Vec<_>) = schemas.iter().partition(|schema| schema.name == META);
        for schema in meta.into_iter().chain(others) {
            let column = |(name, cell_type): &(String, CellType)| match cell_type {
                CellType::Id if name == "id" && !schema.is_relation => "id INTEGER PRIMARY KEY".to_string(),
                CellType::Id | CellType::Integer => format!("\"{name}\" INTEGER"),
                _ => format!("\"{name}\" TEXT"),
            };
            connection.execute(
                &format!(
                    "CREATE TABLE \"{}\" ({})",
                    schema.name,
                    schema.columns.iter().map(column).collect::<Vec<_>>().join(", ")
                ),
                [],
            )?;
        }
        connection.execute(&format!("INSERT INTO {META} VALUES ('seal', ?)"), [BLANK_SEAL])?;
        let inserts = schemas.iter().map(|schema| insert(schema, ROWS_PER_INSERT)).collect();
        Ok(Self { connection, schemas, pending: schemas.iter().map(|_| Pending::default()).collect(), inserts })
    }

    fn flush(&mut self, table: usize) -> Result<()> {
        let Pending { cells, texts } = &mut self.pending[table];
        let mut statement = match cells.len() / self.schemas[table].columns.len() {
            0 => return Ok(()),
            ROWS_PER_INSERT => self.connection.prepare_cached(&self.inserts[table])?,
            rows => self.connection.prepare_cached(&insert(&self.schemas[table], rows))?,
        };
        for (index, cell) in cells.drain(..).enumerate() {
            match cell {
                Waiting::Integer(number) => statement.raw_bind_parameter(index + 1, number)?,
                Waiting::Text(range) => statement.raw_bind_parameter(index + 1, &texts[range])?,
            }
        }
        texts.clear();
        statement.raw_execute().map(drop)
    }

    fn close(mut self) -> Result<()> {
        (0..self.schemas.len()).try_for_each(|table| self.flush(table))?;
        let has = |table: &str, column: &str| {
            self.schemas
                .iter()
                .any(|schema| schema.name == table && schema.columns.iter().any(|(name, _)| name == column))
        };
        for (table, column) in INDEXES.iter().filter(|(table, column)| has(table, column)) {
            self.connection
                .execute(&format!("CREATE INDEX \"{table} by {column}\" ON \"{table}\" (\"{column}\")"), [])?;
        }
        if has("resolves", "use") {
            let excuse = if has("excused", "status") {
                "coalesce((SELECT min(status) FROM excused WHERE excused.use = site.id), 'missing')"
            } else {
                "'unresolved'"
            };
            self.connection.execute(&BINDINGS.replace("EXCUSE", excuse), [])?;
        }
        self.connection.execute(DIAGNOSTICS, [])?;
        self.connection.execute_batch("COMMIT")?;
        self.connection.close().map_err(|(_, error)| error)
    }
}

impl Sink for Writer<'_> {
    fn row(&mut self, table: usize, row: &[Cell]) -> io::Result<()> {
        let Pending { cells, texts } = &mut self.pending[table];
        cells.extend(row.iter().map(|cell| match *cell {
            Cell::Integer(number) => Waiting::Integer(number),
            Cell::Text(text) => {
                texts.push_str(text);
                Waiting::Text(texts.len() - text.len()..texts.len())
            }
        }));
        if cells.len() == ROWS_PER_INSERT * row.len() { self.flush(table).map_err(io::Error::other) } else { Ok(()) }
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.close().map_err(io::Error::other)
    }
}
