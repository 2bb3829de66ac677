//! What the rules say that a module imports and exports, in a form that outlasts its facts.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::paths::{self, Target};
use crate::datalog::Table;
use crate::facts::relations::*;
use crate::facts::{Facts, Kind, Node};
use crate::language::{Language, Workspace};
use crate::source::Place;

/// What an import or a re-export asks of another module.
#[derive(Clone)]
pub struct Request {
    pub target: Target,
    /// `None` for the whole module.
    pub name: Option<Box<str>>,
}

/// What a file asks of other modules. The nodes are its own.
#[derive(Default)]
pub struct Imports {
    /// The specifiers that lead to no file.
    pub absent: Vec<Node>,
    /// In the order of the text.
    pub requests: Vec<(Node, Request)>,
    /// The modules that it has `export *` from.
    stars: Vec<Target>,
}

/// A declaration or a re-export in another module.
#[derive(Clone)]
pub struct Entry {
    pub place: Place,
    pub kind: Kind,
    pub import: Option<Request>,
}

pub enum Export {
    Entry(Entry),
    /// Whatever the module declares under this name. The rules find out what that is.
    Local(Box<str>),
}

#[derive(Default)]
pub struct Summary {
    /// Whether the module exports nothing but what is listed.
    pub is_known: bool,
    pub exports: FxHashMap<Box<str>, Export>,
    pub stars: Vec<Target>,
    /// The declarations of each name at the top level, in the order of the text.
    pub declared: FxHashMap<Box<str>, Vec<Entry>>,
}

fn sorted<const ARITY: usize>(table: &Arc<Table>) -> Vec<[u32; ARITY]> {
    let mut rows = table.cells().as_chunks().0.to_vec();
    rows.sort_unstable();
    rows
}

pub fn imports(language: &'static Language, facts: &mut Facts, workspace: &Workspace) -> Result<Imports, String> {
    let tables = (workspace.lower)(language, facts, &[SPECIFIES.slot, REQUESTS.slot, REQUESTS_ALL.slot])?;
    let (mut imports, mut targets) = (Imports::default(), FxHashMap::default());
    for [specifier, path] in sorted(&tables[0]) {
        let target = paths::follow(language, &facts.files[0].source.path, facts.values.text(path), workspace);
        imports.absent.extend((target == Target::Absent).then_some(Node(specifier)));
        targets.insert(specifier, target);
    }
    // A repair may have left a specifier with no text.
    let target = |specifier: u32| targets.get(&specifier).cloned().unwrap_or(Target::Opaque);
    for [node, name, specifier] in sorted(&tables[1]) {
        let request = Request { target: target(specifier), name: Some(facts.values.text(name).into()) };
        imports.requests.push((Node(node), request));
    }
    for [node, specifier] in sorted(&tables[2]) {
        if facts.values.text(facts.given_site(Node(node)).kind.0) == "*" {
            imports.stars.push(target(specifier));
        } else {
            imports.requests.push((Node(node), Request { target: target(specifier), name: None }));
        }
    }
    imports.requests.sort_by_key(|&(node, _)| node);
    Ok(imports)
}

pub fn summarise(
    language: &'static Language,
    facts: &mut Facts,
    imports: &Imports,
    workspace: &Workspace,
) -> Result<Summary, String> {
    if (workspace.lower)(language, facts, &[IS_MODULE.slot])?[0].len() == 0 {
        return Ok(Summary::default());
    }
    let tables = (workspace.lower)(language, facts, &[EXPORTS_NODE.slot, EXPORTS_LOCAL.slot, MODULE_LEVEL.slot])?;
    let text = |name: u32| Box::<str>::from(facts.values.text(name));
    let entry = |node: u32, kind: Kind| {
        let request = imports.requests.binary_search_by_key(&Node(node), |&(node, _)| node).ok();
        let import =
            request.map(|position| imports.requests[position].1.clone()).filter(|request| request.name.is_some());
        Entry { place: facts.place_of(&facts.given_site(Node(node))), kind, import }
    };
    let is_known = facts.rows(SYNTAX_ERROR).next().is_none();
    let mut summary = Summary { is_known, stars: imports.stars.clone(), ..Summary::default() };
    let mut kinds = FxHashMap::default();
    for [name, decl, kind] in sorted(&tables[2]) {
        // Only the kinds that the built-in rules quote have one value in every program.
        let kind = if (kind as usize) < LITERALS.len() { Kind(kind) } else { Kind::EXPORT };
        summary.declared.entry(text(name)).or_default().push(entry(decl, kind));
        kinds.insert(decl, kind);
    }
    for [name, node] in sorted(&tables[0]) {
        let kind = kinds.get(&node).copied().unwrap_or(Kind::EXPORT);
        summary.exports.entry(text(name)).or_insert_with(|| Export::Entry(entry(node, kind)));
    }
    for [name, local] in sorted(&tables[1]) {
        summary.exports.entry(text(name)).or_insert_with(|| Export::Local(text(local)));
    }
    Ok(summary)
}
