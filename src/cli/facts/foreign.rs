//! Facts from some other front end, in which ids are any text and names are themselves.

use std::collections::{HashMap, HashSet};

use super::sheet::{Heading, Row, Sheets};
use crate::datalog::Value;
use crate::datalog::program::{ColumnType, nearest};
use crate::facts::relations::*;
use crate::facts::{Decl, Facts, Kind, Name, Recorder, Scope, Use};
use crate::rules::RuleSet;
use crate::source::Place;

/// An optional table that gives ids their places: id, file, line, column.
const POSITIONS: &str = "positions";

#[derive(Default)]
struct Nodes {
    /// A scope and a use may have the same id, as long as no column could mean either.
    by_id: HashMap<String, Vec<usize>>,
    list: Vec<(String, ColumnType)>,
}

impl Nodes {
    fn index(&mut self, row: &Row, column: usize, column_type: ColumnType) -> Result<Value, String> {
        let id = row.text(column);
        let id = id.trim();
        if id.is_empty() {
            return Err(row.fault(format!("column {} is empty, and should hold an id", column + 1)));
        }
        let same_id = self.by_id.entry(id.to_string()).or_default();
        let mut fitting = same_id.iter().copied().filter(|&index| column_type.includes(self.list[index].1));
        match (fitting.next(), fitting.next()) {
            (Some(index), None) => Ok(index as Value),
            (Some(_), Some(_)) => {
                Err(row.fault(format!("`{id}` is the id of more than one kind of node, so this column is ambiguous")))
            }
            (None, _) => {
                same_id.push(self.list.len());
                self.list.push((id.to_string(), column_type));
                Ok(self.list.len() as Value - 1)
            }
        }
    }
}

pub fn load(sheets: &Sheets, rules: &RuleSet) -> Result<Facts, String> {
    let program = &rules.program;
    if let Some(unknown) = sheets.names().find(|&name| name != POSITIONS && program.relation_named(name).is_none()) {
        let advice = nearest(unknown, program.relations.iter().map(|relation| relation.name.as_str()))
            .map(|name| format!("did you mean `{name}`?"));
        return Err(format!(
            "{}: there is no relation named `{unknown}`; {}",
            sheets.path.display(),
            advice.unwrap_or("declare it in a file for --rules".into())
        ));
    }
    let (mut facts, mut nodes) = (Recorder::default(), Nodes::default());
    // Relations whose columns say exactly what each id is come first.
    let mut relations: Vec<_> = program.declared_relations().filter(|&id| sheets.has(&program[id].name)).collect();
    relations.sort_by_key(|&id| {
        program[id].columns.iter().any(|column| matches!(column.column_type, ColumnType::Node | ColumnType::Expr))
    });
    let mut tables = Vec::new();
    for id in relations {
        let (columns, mut cells) = (&program[id].columns, Vec::new());
        sheets.read(&program[id].name, &Heading::of(&program[id]), |row| {
            columns.iter().enumerate().try_for_each(|(index, column)| {
                cells.push(match column.column_type {
                    ColumnType::Number => row.number(index)?,
                    text if text.is_text() => facts.name(row.text(index).trim()).0,
                    node => nodes.index(&row, index, node)?,
                });
                Ok(())
            })
        })?;
        tables.push((id, cells));
    }
    let mut places: HashMap<String, Place> = HashMap::new();
    sheets.read(POSITIONS, &Heading::named(["id", "file", "line", "column"]), |row| {
        places.insert(
            row.text(0).trim().to_string(),
            Place { file: row.text(1).into(), line: row.number(2)?, column: row.number(3)?, byte: 0 },
        );
        Ok(())
    })?;

    // Nodes are numbered in the order of the text: by place, or else by id if that is a number, or else as they came.
    let mut order: Vec<usize> = (0..nodes.list.len()).collect();
    order.sort_by_cached_key(|&index| {
        (places.get(&nodes.list[index].0), nodes.list[index].0.parse::<u64>().unwrap_or(u64::MAX))
    });
    let mut numbers = vec![0; order.len()];
    for index in order {
        let (id, node_type) = &nodes.list[index];
        let place =
            places.get(id).cloned().unwrap_or_else(|| Place { file: id.as_str().into(), line: 0, column: 0, byte: 0 });
        let kind = match node_type {
            ColumnType::Scope => "scope",
            ColumnType::Decl => "declaration",
            ColumnType::Use => "use",
            _ => "node",
        };
        let kind = Kind(facts.name(kind).0);
        numbers[index] = facts.node_elsewhere(*node_type, kind, None, place, 1).0;
    }
    for (id, mut cells) in tables {
        let columns = program[id].columns.iter().cycle();
        cells
            .iter_mut()
            .zip(columns)
            .filter(|(_, column)| column.column_type.is_node())
            .for_each(|(cell, _)| *cell = numbers[*cell as usize]);
        facts.add_unchecked(&program[id], rules.slot(id), &cells);
    }
    describe_nodes(&mut facts, rules);
    facts.finish_unchecked().map_err(|reason| format!("{}: {reason}", sheets.path.display()))
}

/// Gives nodes their names and kinds, and supplies the kinds and namespaces that were left out.
fn describe_nodes(facts: &mut Recorder, rules: &RuleSet) {
    let named = facts.rows(DECLARES).into_iter().chain(facts.rows(IMPLICIT)).map(|(_, name, decl)| (decl.0, name));
    let named: Vec<(Value, Name)> =
        named.chain(facts.rows(USES).into_iter().map(|(_, name, id)| (id.0, name))).collect();
    named.into_iter().for_each(|(node, name)| facts.site(crate::facts::Node(node)).name = Some(name));
    for (_, _, decl) in facts.rows(IMPLICIT) {
        let site = facts.site(decl);
        site.span.end = site.span.start;
    }
    let kinds = facts.rows(SCOPE_KIND).into_iter().map(|(scope, kind)| (scope.0, kind));
    let kinds = kinds.chain(facts.rows(DECL_KIND).into_iter().map(|(decl, kind)| (decl.0, kind)));
    let kinds: HashMap<Value, Kind> =
        kinds.chain(facts.rows(USE_KIND).into_iter().map(|(id, kind)| (id.0, kind))).collect();
    let program = &rules.program;
    let stated = program
        .rows
        .iter()
        .filter(|row| Some(row.relation) == rules.relation(NAMESPACE))
        .filter_map(|row| program.constant_text(row.terms[0]));
    let mut has_namespace: HashSet<Kind> = stated.map(|kind| Kind(facts.name(kind).0)).collect();
    has_namespace.extend(facts.rows(NAMESPACE).into_iter().map(|(kind, _)| kind));
    for node in 0..facts.node_count() {
        let site = facts.site(crate::facts::Node(node));
        site.kind = kinds.get(&node).copied().unwrap_or(site.kind);
        let (kind, node_type) = (site.kind, site.node_type);
        match node_type {
            ColumnType::Scope => facts.add(SCOPE_KIND, (Scope(node), kind)),
            ColumnType::Decl => facts.add(DECL_KIND, (Decl(node), kind)),
            ColumnType::Use => facts.add(USE_KIND, (Use(node), kind)),
            _ => continue,
        }
        if node_type != ColumnType::Scope && has_namespace.insert(kind) {
            facts.add(NAMESPACE, (kind, Kind::VALUE));
        }
    }
}
