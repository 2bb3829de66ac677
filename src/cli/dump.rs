//! `resolve dump`

use std::path::{Path, PathBuf};

use super::arguments::Options;
use super::console::Console;
use super::destination::{Destination, Shape};
use super::session::{Program, Session};
use super::{Outcome, Stop};
use crate::analysis::Goals;
use crate::datalog::program::ColumnType;
use crate::output::answers::sorted_rows;
use crate::output::dump::tables::{self, Cell, CellType, Rows, TableSchema};
use crate::output::dump::{Format, text};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders; `-` is standard input
    paths: Vec<PathBuf>,

    /// The format of the tables
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Dump only these relations [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    relation: Vec<String>,

    /// The SQLite file, or the folder for a file per table. Without it, one relation goes to standard output
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,

    /// Write to an output that holds something other than an earlier dump
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let session = Session::open(&arguments.paths, options)?;
    let sets: Vec<_> = session.languages.iter().map(|language| session.rulebook.rules_for(language)).collect();
    let schemas = tables::schemas(&sets.iter().map(|set| &set.program).collect::<Vec<_>>(), &arguments.relation)?;
    let goals =
        if arguments.relation.is_empty() { Goals::Everything } else { Goals::Relations(arguments.relation.clone()) };
    match (
        arguments.output.as_deref().filter(|path| *path != Path::new("-")),
        &arguments.relation[..],
        arguments.format,
    ) {
        (Some(output), ..) => write(&session, &goals.and(&["error", "warning"]), &schemas, output, arguments, console),
        (None, _, Format::Sqlite | Format::Parquet) => Err("this format needs --output".to_string().into()),
        (None, [name], format) => match schemas.iter().find(|schema| schema.name == *name) {
            Some(schema) if !schema.is_relation => {
                Err(format!("`{name}` is not a relation; a dump with --output has that table").into())
            }
            schema => print(&session, &goals, schema, format, console),
        },
        (None, ..) => Err("give --output, or choose one relation with --relation".to_string().into()),
    }
}

fn write(
    session: &Session,
    goals: &Goals,
    schemas: &[TableSchema],
    output: &Path,
    arguments: &Arguments,
    console: &mut Console,
) -> Outcome {
    let destination = Destination::prepare(
        output,
        if arguments.format == Format::Sqlite { Shape::Database } else { Shape::Folder },
        arguments.force,
    )?;
    let failed = |error: std::io::Error| Stop::from(Destination::failure(output, &error));
    let mut sink = arguments.format.open(&destination.path(), schemas).map_err(failed)?;
    let mut rows = Rows::start(schemas, &mut *sink).map_err(failed)?;
    let identify = |program: Program| {
        let facts = &program.analysis.facts;
        let root = facts.files.first().map(|file| file.source.path.as_path()).or(session.options.facts.as_deref());
        Ok((tables::program_id(facts, &session.workspace.files.identity(root.unwrap_or(output))), program))
    };
    // Two paths to one file would give the same ids.
    let mut written = std::collections::HashSet::new();
    let verdict = session.each_program(goals, console, identify, |(id, program), _| {
        if written.insert(id) {
            rows.add(&program.analysis, program.language, id, &mut *sink).map_err(failed)?;
        }
        session.release(program);
        Ok(())
    })?;
    if written.is_empty() {
        return Err(format!("no file could be read, so {} is left as it was", output.display()).into());
    }
    sink.finish().and_then(|()| destination.commit()).map_err(failed)?;
    Ok(verdict)
}

/// One relation for people to read, with names as text and ids as places.
fn print(
    session: &Session,
    goals: &Goals,
    schema: Option<&TableSchema>,
    format: Format,
    console: &mut Console,
) -> Outcome {
    let mut schema =
        schema.cloned().unwrap_or(TableSchema { name: String::new(), columns: Vec::new(), is_relation: true });
    schema
        .columns
        .iter_mut()
        .filter(|(_, cell_type)| *cell_type == CellType::Id)
        .for_each(|(_, cell_type)| *cell_type = CellType::Text);
    let mut header = Vec::new();
    text::write_header(&mut header, format, &schema);
    let work = |Program { analysis, .. }: Program| {
        let mut output = Vec::new();
        let Some(relation) = analysis.program().relation_named(&schema.name) else { return Ok(output) };
        for row in sorted_rows(&analysis, relation) {
            let columns = row.iter().zip(&analysis.program()[relation].columns);
            let texts: Vec<String> =
                columns.clone().map(|(&value, column)| analysis.plain(value, column.column_type)).collect();
            let cells = columns.zip(&texts).map(|((&value, column), text)| {
                if column.column_type == ColumnType::Number { Cell::Integer(value.into()) } else { Cell::Text(text) }
            });
            text::write_row(&mut output, format, &schema, &cells.collect::<Vec<_>>());
        }
        Ok(output)
    };
    session.each_program(goals, console, work, |rows, console| {
        Ok(console.print(&String::from_utf8_lossy(&[std::mem::take(&mut header), rows].concat()))?)
    })
}
