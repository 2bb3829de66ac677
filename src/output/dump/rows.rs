//! The rows of a dump's tables: each input's in turn, then those of the files that are only imported, and then the
//! project's, which may hold the ids of any of them.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::io;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tables::CellType::Id;
use super::tables::*;
use super::{FORMAT_VERSION, Sink};
use crate::analysis::Analysis;
use crate::datalog::Value;
use crate::datalog::program::{ColumnType, Layer, Relation, RelationId};
use crate::facts::relations::{DECL_KIND, KNOWN_MODULE};
use crate::facts::{Directory, FOREIGN, Facts, Name, Node, Site};
use crate::source::{Place, printable};

/// The name in a row of `places`. A comment's is its text, whose tabs and line breaks not every format can hold.
fn label<'a>(analysis: &'a Analysis, site: &Site) -> Cow<'a, str> {
    printable(site.name.map_or("", |name| analysis.text(name)))
}

fn node_id(facts: &Facts, program: i64, node: Value) -> i64 {
    let Some(numbers) = facts.dumped.as_ref().map(|dumped| &dumped.numbers) else { return program + i64::from(node) };
    let beyond = || numbers.last().map_or(0, |&last| i64::from(last) + 1) + i64::from(node) - numbers.len() as i64;
    program + numbers.get(node as usize).map_or_else(beyond, |&number| number.into())
}

/// A cell of a row that must wait until every file has been identified.
enum Waiting {
    Integer(i64),
    Text(String),
    /// Another file's node, by its id in the project.
    Node(Value),
}

/// Turns programs into rows.
pub struct Rows<'a> {
    schemas: &'a [TableSchema],
    /// The rows so far that have no id, which any number of programs may have in common.
    shared: HashSet<(usize, Vec<String>)>,
    /// The ids that [`NAMES`] has so far.
    names: FxHashSet<i64>,
    /// How many rows [`ORDER`] has so far.
    ordered: i64,
    /// By its id in the project, the id here of each file and of each node that a file has shared.
    shared_ids: FxHashMap<Value, i64>,
    /// By language, each row that a file's own rules derived about another file's node, with its table.
    waiting: FxHashMap<&'static str, Vec<(usize, Vec<Waiting>)>>,
}

impl<'a> Rows<'a> {
    pub fn start(schemas: &'a [TableSchema], sink: &mut dyn Sink) -> io::Result<Self> {
        sink.row(entity(META), &[Cell::Text("format_version"), Cell::Text(&FORMAT_VERSION.to_string())])?;
        sink.row(entity(META), &[Cell::Text("resolve_version"), Cell::Text(env!("CARGO_PKG_VERSION"))])?;
        Ok(Self {
            schemas,
            shared: HashSet::new(),
            names: FxHashSet::default(),
            ordered: 0,
            shared_ids: FxHashMap::default(),
            waiting: FxHashMap::default(),
        })
    }

    pub fn mark_partial(sink: &mut dyn Sink) -> io::Result<()> {
        sink.row(entity(META), &[Cell::Text(PARTIAL), Cell::Text("true")])
    }

    /// Notes the ids of the nodes that a file has shared with the project, and returns those nodes.
    pub fn identify(&mut self, analysis: &Analysis, program: i64) -> Vec<Node> {
        let (Some(link), Some(file)) = (analysis.link(), analysis.file_number()) else { return Vec::new() };
        self.shared_ids.insert(file, file_id(program, link.directory.path(file)));
        let nodes = analysis.shared_nodes();
        self.shared_ids.extend(nodes.iter().map(|&(id, node)| (id, node_id(&analysis.facts, program, node.0))));
        nodes.into_iter().map(|(_, node)| node).collect()
    }

    /// Writes the rows that `is_wanted` accepts, with the ids that `id_of` gives their nodes. If it gives none, the
    /// node is another file's, and the row waits.
    fn add_relations(
        &mut self,
        (analysis, program): (&Analysis, i64),
        is_wanted: impl Fn(RelationId) -> bool,
        keeps: impl Fn(RelationId, &[Value]) -> bool,
        mut id_of: impl FnMut(Value) -> Option<i64>,
        sink: &mut dyn Sink,
    ) -> io::Result<()> {
        let (mut names, mut cells) = (FxHashMap::<Value, i64>::default(), Vec::new());
        for (table, schema) in self.schemas.iter().enumerate().filter(|(_, schema)| schema.is_relation) {
            // A relation that answers to another name too has only the table of its own.
            let Some(&relation) = analysis.program().relations_by_name.get(&schema.name).filter(|&&id| is_wanted(id))
            else {
                continue;
            };
            let Relation { columns, layer, .. } = &analysis.program()[relation];
            if *layer == Layer::Lowering && !schema.has_steps {
                continue;
            }
            let has_ids = schema.columns.iter().any(|(_, cell_type)| *cell_type == Id);
            for row in analysis.table(relation).rows().filter(|row| keeps(relation, row)) {
                let plain = row.iter().zip(columns).map(|(&value, column)| analysis.plain(value, column.column_type));
                if !has_ids && !self.shared.insert((table, plain.collect())) {
                    continue;
                }
                let mut unknown = Vec::new();
                cells.clear();
                cells.extend(row.iter().zip(columns).enumerate().map(|(position, (&value, column))| {
                    match column.column_type {
                        ColumnType::Number => Cell::Integer(value.into()),
                        ColumnType::Kind => Cell::Text(analysis.text(Name(value))),
                        ColumnType::Name | ColumnType::Type => {
                            Cell::Integer(*names.entry(value).or_insert_with(|| name_id(analysis.text(Name(value)))))
                        }
                        _ => Cell::Integer(id_of(value).unwrap_or_else(|| {
                            unknown.push(position);
                            0
                        })),
                    }
                }));
                if schema.has_program {
                    cells.push(Cell::Integer(program));
                }
                if unknown.is_empty() {
                    sink.row(table, &cells)?;
                    continue;
                }
                let hold = |(position, cell): (usize, &Cell)| match *cell {
                    _ if unknown.contains(&position) => Waiting::Node(row[position] - FOREIGN),
                    Cell::Integer(number) => Waiting::Integer(number),
                    Cell::Text(text) => Waiting::Text(text.into()),
                };
                let held = cells.iter().enumerate().map(hold).collect();
                self.waiting.entry(analysis.rules.name()).or_default().push((table, held));
            }
        }
        let mut names: Vec<(i64, Value)> = names.into_iter().map(|(value, id)| (id, value)).collect();
        names.sort_unstable();
        for (id, value) in names {
            if !self.names.insert(id) {
                continue;
            }
            let text = analysis.text(Name(value));
            sink.row(entity(NAMES), &[Cell::Integer(id), Cell::Text(text)])?;
            if text.contains(['\t', '\n', '\r'])
                && let Some(spellings) = self.souffle_table(SPELLINGS)
            {
                sink.row(spellings, &[Cell::Integer(id), Cell::Text(text)])?;
            }
        }
        Ok(())
    }

    /// An input. Its rows that hold another file's node are left to [`Self::add_project`].
    pub fn add(&mut self, analysis: &Analysis, language: &str, program: i64, sink: &mut dyn Sink) -> io::Result<()> {
        let (facts, rules) = (&analysis.facts, analysis.program());
        let mut is_mentioned = vec![false; facts.node_count() as usize];
        let mut mention = |node: Value| {
            if facts.is_foreign(Node(node)) {
                return None;
            }
            is_mentioned.resize(is_mentioned.len().max(node as usize + 1), false);
            is_mentioned[node as usize] = true;
            Some(node_id(facts, program, node))
        };
        for node in self.identify(analysis, program) {
            mention(node.0);
        }
        let is_linked: Vec<bool> = rules.relation_ids().map(|id| rules.is_linked(id)).collect();
        let is_own = |id: RelationId, row: &[Value]| {
            !is_linked[id.0] || rules[id].nodes_in(row).all(|node| !facts.is_foreign(Node(node)))
        };
        self.add_relations((analysis, program), |id| !rules[id].is_project, is_own, mention, sink)?;
        // Of the nodes that play no part, only those that some row mentions have a row of their own.
        let mut nodes = analysis.nodes();
        for (node, _) in &nodes {
            if let Some(is_mentioned) = is_mentioned.get_mut(node.0 as usize) {
                *is_mentioned = false;
            }
        }
        let plain = (0..).map(Node).zip(is_mentioned).filter(|(_, is_mentioned)| *is_mentioned);
        nodes.extend(plain.map(|(node, _)| (node, analysis.site(node))));
        add_entities(analysis, &nodes, language, program, sink)?;
        self.add_for_souffle(&analysis.facts, &nodes, language, program, sink)
    }

    /// A file that is only imported, with its shared relations derived. Its nodes are all among the `places`, so that
    /// the other tables of nodes count only the inputs'.
    pub fn add_outside(&mut self, analysis: &Analysis, program: i64, sink: &mut dyn Sink) -> io::Result<()> {
        let (facts, rules, language) = (&analysis.facts, analysis.program(), analysis.rules.name());
        let mut nodes = self.identify(analysis, program);
        for id in rules.relation_ids().filter(|&id| rules[id].is_shared) {
            nodes.extend(analysis.table(id).rows().flat_map(|row| rules[id].nodes_in(row)).map(Node));
        }
        nodes.sort_unstable();
        nodes.dedup();
        let is_wanted = |id: RelationId| rules[id].is_shared || Some(id) == analysis.rules.relation(DECL_KIND);
        let is_shared = |id: RelationId, row: &[Value]| {
            rules[id].nodes_in(row).all(|node| nodes.binary_search(&Node(node)).is_ok())
        };
        self.add_relations(
            (analysis, program),
            is_wanted,
            is_shared,
            |node| Some(node_id(facts, program, node)),
            sink,
        )?;
        let nodes: Vec<(Node, Site)> = nodes.into_iter().map(|node| (node, analysis.site(node))).collect();
        let path =
            facts.files.first().map(|file| file.source.name.clone()).or_else(|| facts.root_path()).unwrap_or_default();
        let (id, owner) = (Cell::Integer(file_id(program, &path)), Cell::Integer(program));
        sink.row(entity(OUTSIDE_FILES), &[id, Cell::Text(&path), Cell::Text(language), owner])?;
        for (node, site) in &nodes {
            let [line, column, byte] = position(&facts.place_of(site));
            let (id, kind) = (Cell::Integer(node_id(facts, program, node.0)), Cell::Text(analysis.text(site.kind)));
            let label = label(analysis, site);
            sink.row(entity(PLACES), &[id, kind, Cell::Text(&label), Cell::Text(&path), line, column, byte, owner])?;
        }
        self.add_for_souffle(facts, &nodes, language, program, sink)
    }

    /// The project's relations, and what its rules add to the others about several files at once.
    pub fn add_project(&mut self, project: &Analysis, sink: &mut dyn Sink) -> io::Result<()> {
        let (Some(link), rules) = (project.link(), project.program()) else { return Ok(()) };
        let mut ids = std::mem::take(&mut self.shared_ids);
        // A module that was not read has no text to be known by.
        if project.rules.relation(KNOWN_MODULE).is_some_and(|id| project.database.is_complete(id)) {
            for (module, sort, path) in BTreeSet::from_iter(project.rows(KNOWN_MODULE)) {
                let id =
                    *ids.entry(module.0).or_insert_with(|| file_id(name_id(project.text(sort)), project.text(path)));
                if let Some(order) = self.souffle_table(ORDER) {
                    sink.row(order, &[id, 0, 0, self.ordered].map(Cell::Integer))?;
                    self.ordered += 1;
                }
            }
        }
        let spans_files = |id: RelationId, row: &[Value]| {
            let mut files =
                rules[id].nodes_in(row).map(|node| (link.directory.file_of(node), Directory::is_file(node)));
            let first = files.clone().next();
            rules[id].is_project || (files.any(|file| file.1 || Some(file) != first) && link.has_derived(id, row))
        };
        // Only a node that one of the project's own rules made has no id yet.
        let id_of = |node: Value| {
            ids.get(&node)
                .copied()
                .unwrap_or_else(|| name_id(&format!("{} {}", project.place(Node(node)), project.name(Node(node)))))
        };
        let is_wanted = |id: RelationId| rules.is_linked(id) && project.database.is_complete(id);
        self.add_relations((project, 0), is_wanted, spans_files, |node| Some(id_of(node)), sink)?;
        for (table, row) in self.waiting.remove(project.rules.name()).unwrap_or_default() {
            let cells = row.iter().map(|cell| match cell {
                Waiting::Integer(number) => Cell::Integer(*number),
                Waiting::Text(text) => Cell::Text(text),
                Waiting::Node(node) => Cell::Integer(id_of(*node)),
            });
            sink.row(table, &Vec::from_iter(cells))?;
        }
        self.shared_ids = ids;
        Ok(())
    }

    fn souffle_table(&self, name: &str) -> Option<usize> {
        self.schemas.iter().position(|schema| !schema.is_relation && schema.name == name)
    }

    fn add_for_souffle(
        &mut self,
        facts: &Facts,
        nodes: &[(Node, Site)],
        language: &str,
        program: i64,
        sink: &mut dyn Sink,
    ) -> io::Result<()> {
        let (Some(order), Some(programs)) = (self.souffle_table(ORDER), self.souffle_table(PROGRAMS)) else {
            return Ok(());
        };
        let root = match (facts.files.first(), &facts.dumped, nodes.first()) {
            (Some(file), ..) => file.source.name.clone(),
            (None, Some(dumped), _) => dumped.root.clone(),
            (None, None, Some((_, site))) => facts.place_of(site).file,
            (None, None, None) => "".into(),
        };
        sink.row(programs, &[Cell::Integer(program), Cell::Integer(file_id(program, &root)), Cell::Text(language)])?;
        let mut ids: Vec<i64> = nodes.iter().map(|(node, _)| node_id(facts, program, node.0)).collect();
        ids.sort_unstable();
        ids.dedup();
        for id in ids {
            sink.row(order, &[id, program, id - program, self.ordered].map(Cell::Integer))?;
            self.ordered += 1;
        }
        Ok(())
    }
}

fn position(place: &Place) -> [Cell<'static>; 3] {
    [place.line, place.column, place.byte].map(|number| Cell::Integer(number.into()))
}

fn add_entities(
    analysis: &Analysis,
    nodes: &[(Node, Site)],
    language: &str,
    program: i64,
    sink: &mut dyn Sink,
) -> io::Result<()> {
    let facts = &analysis.facts;
    let mut files: FxHashMap<Arc<str>, i64> = FxHashMap::default();
    let mut last: Option<(Arc<str>, i64)> = None;
    let mut file_id = |file: &Arc<str>, sink: &mut dyn Sink| -> io::Result<i64> {
        if let Some((_, id)) = last.as_ref().filter(|(last, _)| Arc::ptr_eq(last, file)) {
            return Ok(*id);
        }
        let id = file_id(program, file);
        if files.insert(file.clone(), id).is_none() {
            sink.row(
                entity(FILES),
                &[Cell::Integer(id), Cell::Text(file), Cell::Text(language), Cell::Integer(program)],
            )?;
        }
        Ok(last.insert((file.clone(), id)).1)
    };
    facts.files.iter().try_for_each(|file| file_id(&file.source.name, sink).map(drop))?;
    for (node, site) in nodes {
        let place = facts.place_of(site);
        let (id, kind, name) = (
            Cell::Integer(node_id(facts, program, node.0)),
            Cell::Text(analysis.text(site.kind)),
            Cell::Text(site.name.map_or("", |name| analysis.text(name))),
        );
        let [line, column, byte] = position(&place);
        match SITES.iter().position(|(_, node_type)| *node_type == site.node_type) {
            Some(table) => {
                let file = Cell::Integer(file_id(&place.file, sink)?);
                sink.row(
                    table,
                    &[
                        id,
                        kind,
                        name,
                        file,
                        line,
                        column,
                        byte,
                        Cell::Integer((site.span.end - site.span.start).into()),
                    ],
                )?;
            }
            None => {
                let (label, path) = (label(analysis, site), Cell::Text(&place.file));
                sink.row(
                    entity(PLACES),
                    &[id, kind, Cell::Text(&label), path, line, column, byte, Cell::Integer(program)],
                )?
            }
        }
    }
    for diagnostic in analysis.diagnostics() {
        let (file, [line, column, byte]) =
            (Cell::Integer(file_id(&diagnostic.place.file, sink)?), position(&diagnostic.place));
        let severity = diagnostic.severity.to_string();
        let [severity, code, rule, message] =
            [&severity, &diagnostic.code, &diagnostic.rule, &diagnostic.message].map(|text| Cell::Text(text));
        sink.row(entity(MESSAGES), &[file, line, column, byte, severity, code, rule, message])?;
    }
    Ok(())
}
