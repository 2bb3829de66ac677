//! `resolve dump`

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::arguments::Options;
use super::console::Console;
use super::destination::{Destination, Extent, Shape};
use super::session::{Program, Session};
use super::{Outcome, Verdict};
use crate::analysis::{Analysis, Goals};
use crate::datalog::program::{ColumnType, Layer, Relation, RelationId, nearest};
use crate::output::answers::sorted_rows;
use crate::output::dump::rows::Rows;
use crate::output::dump::tables::{self, Cell, CellType, TableSchema};
use crate::output::dump::{Format, text};
use crate::project::parallel;
use crate::rules::RuleSet;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders; `-` is standard input
    paths: Vec<PathBuf>,

    /// The format of the tables
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Dump only these relations [default: all, apart from the syntax and those behind explanations]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    relation: Vec<String>,

    /// Also dump the relations behind explanations, such as `searched` and `rejected`, for every use
    #[arg(long, conflicts_with = "relation")]
    explanations: bool,

    /// Also dump the syntax relations
    #[arg(long, conflicts_with = "relation")]
    syntax: bool,

    /// The SQLite file, or the folder for a file per table. Without it, one relation goes to standard output
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,

    /// Write even over what resolve did not write or has been changed since, and even if some input cannot be read
    #[arg(long)]
    force: bool,
}

pub fn run(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let session = Session::open(&arguments.paths, options)?;
    let sets: Vec<_> =
        session.project.languages.iter().map(|language| session.rulebook().rules_for(language)).collect();
    let relations = choose(&sets, arguments)?;
    let schemas = tables::schemas(&relations, arguments.format)?;
    let goals = Goals::Relations(relations.iter().map(|relation| relation.name.clone()).collect());
    let output = arguments.output.as_deref().filter(|path| *path != Path::new("-"));
    match (output, &arguments.relation[..], arguments.format) {
        (Some(output), ..) => write(&session, &goals.and(&["error", "warning"]), &schemas, output, arguments, console),
        (None, _, Format::Sqlite | Format::Parquet) => Err("this format needs --output".to_string().into()),
        (None, [name], format) => match schemas.iter().find(|schema| schema.name == *name) {
            Some(schema) if !schema.is_relation => {
                Err(format!("`{name}` is not a relation; a dump with --output has that table").into())
            }
            _ => print(&session, &goals, schemas.iter().find(|schema| schema.is_relation), format, console),
        },
        (None, ..) => Err("give --output, or choose one relation with --relation".to_string().into()),
    }
}

/// The relations to dump. One that is not derived gets no table, since an empty one would be taken for its rows.
fn choose<'a>(sets: &'a [Arc<RuleSet>], arguments: &Arguments) -> Result<Vec<&'a Relation>, String> {
    let mut relations = Vec::new();
    for set in sets {
        let (program, unasked) = (&set.program, set.needing_viewpoint());
        let mut chosen: Vec<RelationId> =
            arguments.relation.iter().filter_map(|name| program.relation_named(name)).collect();
        for &id in &chosen {
            set.check_readable(id)?;
        }
        if arguments.relation.is_empty() {
            let explanatory = if arguments.explanations { Vec::new() } else { set.needing_explained() };
            let is_wanted = |id: &RelationId| !unasked.contains(id) && !explanatory.contains(id);
            let lowest = if arguments.syntax { Layer::Syntax } else { Layer::Fact };
            chosen.extend(
                program
                    .declared_relations()
                    .filter(is_wanted)
                    .filter(|&id| program[id].layer >= lowest && program[id].layer != Layer::Lowering),
            );
        }
        relations.extend(chosen.into_iter().map(|id| &program[id]));
    }
    let is_known =
        |name: &&String| tables::is_entity(name) || sets.iter().any(|set| set.program.relation_named(name).is_some());
    if let Some(unknown) = arguments.relation.iter().find(|name| !is_known(name) && !sets.is_empty()) {
        let known = sets.iter().flat_map(|set| &set.program.relations).map(|relation| relation.name.as_str());
        let advice = nearest(unknown, known)
            .map_or("`resolve rules --list` lists them".into(), |name| format!("did you mean `{name}`?"));
        return Err(format!("there is no relation named `{unknown}`; {advice}"));
    }
    Ok(relations)
}

fn write(
    session: &Session,
    goals: &Goals,
    schemas: &[TableSchema],
    output: &Path,
    arguments: &Arguments,
    console: &mut Console,
) -> Outcome {
    let shape = if arguments.format == Format::Sqlite { Shape::Database } else { Shape::Folder };
    let destination = Destination::prepare(output, shape, arguments.force, &session.files_read())?;
    let failed = |error: std::io::Error| destination.failure(error);
    let mut sink = arguments.format.open(&destination.draft(), schemas).map_err(failed)?;
    let mut rows = Rows::start(schemas, &mut *sink).map_err(failed)?;
    let id_of = |analysis: &Analysis| {
        let root = analysis.facts.files.first().map(|file| file.source.path.as_path()).or(session.stored.as_deref());
        tables::program_id(&analysis.facts, &session.project.workspace.files.identity(root.unwrap_or(output)))
    };
    // Two paths to one file would give the same ids.
    let (mut written, mut links) = (HashSet::new(), BTreeMap::new());
    let identify = |program: Program| Ok((id_of(&program.analysis), program));
    let verdict = session.each_program(goals, console, identify, |(id, program), _| {
        links.insert(program.language, program.analysis.link().cloned());
        if written.insert(id) {
            rows.add(&program.analysis, program.language, id, &mut *sink).map_err(failed)?;
        } else {
            rows.identify(&program.analysis, id);
        }
        session.release(program);
        Ok(())
    })?;
    let roster = &session.project.roster;
    for link in links.into_values().flatten().filter(|link| !link.is_idle()) {
        let project = link.whole();
        let shared = project.program().relations.iter().filter(|relation| relation.is_shared);
        let shared = Goals::Relations(shared.map(|relation| relation.name.clone()).collect());
        let outside = Vec::from_iter(link.read.iter().copied().filter(|&file| !roster.is_input(file)));
        parallel::map_in_order(
            &outside,
            roster.jobs,
            |&file| link.file(file, &shared),
            |analysis| -> Outcome<()> {
                let (analysis, id) = analysis.map(|analysis| (analysis.clone(), id_of(&analysis)))?;
                if written.insert(id) {
                    return rows.add_outside(&analysis, id, &mut *sink).map_err(failed);
                }
                rows.identify(&analysis, id);
                Ok(())
            },
        )?;
        rows.add_project(&project, &mut *sink).map_err(failed)?;
    }
    if written.is_empty() {
        return Err(format!("no file could be read, so {} is left as it was", output.display()).into());
    }
    let extent = if verdict == Verdict::Incomplete || session.lacks_facts { Extent::Partial } else { Extent::Whole };
    if extent == Extent::Partial {
        Rows::mark_partial(&mut *sink).map_err(failed)?;
    }
    sink.finish().map_err(failed)?;
    destination.commit(&session.files_read(), extent)?;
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
    let empty = TableSchema {
        name: String::new(),
        columns: Vec::new(),
        is_relation: true,
        has_program: false,
        has_steps: false,
    };
    let mut schema = schema.cloned().map_or(empty, TableSchema::without_program);
    for (_, cell_type) in schema.columns.iter_mut().filter(|(_, cell_type)| *cell_type == CellType::Id) {
        *cell_type = CellType::Text;
    }
    let mut output = Vec::new();
    text::write_header(&mut output, format, &schema);
    // The text of a large relation is many times the size of its table, so it is printed as it is made.
    let mut whole_languages = HashSet::new();
    let print_rows = |mut analysis: Analysis, console: &mut Console| {
        let mut relation = analysis.program().relation_named(&schema.name);
        if let Some(id) = relation.filter(|&id| analysis.program()[id].is_project) {
            relation = whole_languages.insert(analysis.rules.name()).then_some(id);
            analysis = analysis.holder_of(id);
        }
        let columns = relation.map_or(&[][..], |id| &analysis.program()[id].columns);
        for row in relation.map_or(Vec::new(), |id| sorted_rows(&analysis, id)) {
            let columns = row.iter().zip(columns);
            let texts: Vec<String> =
                columns.clone().map(|(&value, column)| analysis.plain(value, column.column_type)).collect();
            let cells = columns.zip(&texts).map(|((&value, column), text)| {
                if column.column_type == ColumnType::Number { Cell::Integer(value.into()) } else { Cell::Text(text) }
            });
            text::write_row(&mut output, format, &schema, &cells.collect::<Vec<_>>());
            if output.len() > 1 << 16 {
                console.print(&String::from_utf8_lossy(&std::mem::take(&mut output)))?;
            }
        }
        Ok(console.print(&String::from_utf8_lossy(&std::mem::take(&mut output)))?)
    };
    session.each_program(goals, console, |program| Ok(program.analysis), print_rows)
}
