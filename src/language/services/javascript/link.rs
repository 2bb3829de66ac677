//! Adds to a file's facts those of the exports that its imports may lead to.
//!
//! This only fetches: which export an import means is decided in `rules/javascript/modules.dl`. Each
//! module is parsed once in a run, and only a summary of its exports is remembered.

use std::path::Path;
use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

use super::lower::lower;
use super::modules::{Exported, Linkage, Request};
use super::paths::{self, Target};
use crate::datalog::program::ColumnType;
use crate::facts::relations::*;
use crate::facts::{Facts, Kind, Name, Node, Recorder};
use crate::language::Workspace;
use crate::language::workspace::{Memo, lock};
use crate::source::{Place, SourceFile, normalise};

/// How much source may wait, already lowered, for its turn to be checked. Any more is lowered again.
const MAX_WAITING_BYTES: usize = 32 << 20;

/// A declaration or a re-export in another module.
struct Entry {
    place: Place,
    kind: Kind,
    /// A position in `Summary::targets`, and the name asked of it.
    import: Option<(usize, Box<str>)>,
}

struct Export {
    name: Box<str>,
    /// For `export { local as name }`.
    local: Option<Box<str>>,
    entries: Box<[Entry]>,
}

#[derive(Default)]
struct Summary {
    /// Whether the module exports nothing but what is listed.
    is_known: bool,
    targets: Box<[Target]>,
    /// Sorted by name.
    exports: Box<[Export]>,
    stars: Box<[usize]>,
    /// The first declaration of each name at the top level, sorted by name, to point at if it is imported in vain.
    declared: Box<[(Box<str>, Kind, Place)]>,
}

#[derive(Default)]
struct Modules {
    summaries: Memo<Arc<Path>, Arc<Summary>>,
    waiting: Mutex<Waiting>,
}

#[derive(Default)]
struct Waiting {
    lowered: FxHashMap<Arc<Path>, (Recorder, Linkage)>,
    bytes: usize,
}

pub fn lower_and_link(file: &Arc<SourceFile>, workspace: &Workspace) -> Result<Facts, String> {
    let modules = workspace.state::<Modules>();
    let path: Arc<Path> = normalise(&file.path).into();
    let mut own = None;
    let summary =
        modules.summaries.get(path.clone(), || summarise(file, own.insert(lower(file, workspace)), workspace));
    let waited = || {
        let mut waiting = lock(&modules.waiting);
        waiting.lowered.remove(&path).inspect(|_| waiting.bytes = waiting.bytes.saturating_sub(file.text.len()))
    };
    let (facts, linkage) = own.or_else(waited).unwrap_or_else(|| lower(file, workspace));
    let mut linker = Linker {
        facts,
        workspace,
        modules: &modules,
        nodes: FxHashMap::default(),
        opaque: None,
        pending: Vec::new(),
        asked: FxHashSet::default(),
    };
    linker.link(&linkage, &summary);
    linker.facts.finish()
}

pub fn keep_summaries(from: &Workspace, to: &Workspace, except: &Path) {
    to.state::<Modules>().summaries.take_from(&from.state::<Modules>().summaries, &except.into());
}

fn summarise(file: &SourceFile, (facts, linkage): &mut (Recorder, Linkage), workspace: &Workspace) -> Arc<Summary> {
    let requests: FxHashMap<Node, Request> = linkage.requests.iter().copied().collect();
    let mut by_name: FxHashMap<Name, Vec<Node>> = FxHashMap::default();
    if linkage.exports.iter().any(|(_, exported)| matches!(exported, Exported::Local(_))) {
        linkage
            .top_level
            .iter()
            .for_each(|&decl| by_name.entry(facts.site(decl).name.unwrap_or(Name(0))).or_default().push(decl.into()));
    }
    let text = |facts: &Recorder, name: Name| Box::<str>::from(facts.texts().text(name.0));
    let mut export = |&(name, exported): &(Name, Exported)| {
        let (local, nodes) = match &exported {
            Exported::Node(node) => (None, std::slice::from_ref(node)),
            Exported::Local(local) => (Some(text(facts, *local)), by_name.get(local).map_or(&[][..], Vec::as_slice)),
        };
        let entry = |node: &Node| {
            let site = *facts.site(*node);
            let import = requests.get(node).and_then(|request| Some((request.specifier, text(facts, request.name?))));
            Entry { place: file.place(site.span.start), kind: site.kind, import }
        };
        let entries = nodes.iter().map(entry).collect();
        Export { name: text(facts, name), local, entries }
    };
    let mut exports: Box<[Export]> = linkage.exports.iter().map(&mut export).collect();
    exports.sort_by(|a, b| a.name.cmp(&b.name));
    let target = |&specifier: &Node| {
        let name = facts.site(specifier).name.unwrap_or(Name(0));
        paths::follow(&file.path, facts.texts().text(name.0), workspace)
    };
    let targets = linkage.specifiers.iter().map(target).collect();
    let mut declared = Vec::new();
    for &decl in linkage.top_level.iter().filter(|_| linkage.is_module) {
        let site = *facts.site(decl);
        if let Some(name) = site.name
            && site.kind != Kind::IMPORT
        {
            declared.push((text(facts, name), site.kind, file.place(site.span.start)));
        }
    }
    declared.sort_by(|a, b| a.0.cmp(&b.0));
    declared.dedup_by(|later, first| later.0 == first.0);
    Arc::new(Summary {
        is_known: linkage.is_module && linkage.is_intact,
        declared: declared.into(),
        targets,
        exports,
        stars: linkage.stars[..].into(),
    })
}

/// Another module, as this file's facts know it.
#[derive(Clone)]
struct Module {
    node: Node,
    summary: Arc<Summary>,
}

struct Linker<'a> {
    facts: Recorder,
    workspace: &'a Workspace,
    modules: &'a Modules,
    nodes: FxHashMap<Arc<Path>, Module>,
    opaque: Option<Module>,
    pending: Vec<(Module, Name)>,
    asked: FxHashSet<(Node, Option<Name>)>,
}

impl Linker<'_> {
    fn link(&mut self, linkage: &Linkage, own: &Summary) {
        for (&specifier, _) in
            linkage.specifiers.iter().zip(&own.targets).filter(|(_, target)| **target == Target::Absent)
        {
            self.facts.add(ABSENT_MODULE, (specifier,));
        }
        self.prepare(linkage.requests.iter().map(|(_, request)| &own.targets[request.specifier]));
        for &(node, Request { specifier, name }) in &linkage.requests {
            self.request(node, &own.targets[specifier], name);
        }
        // A declaration that is exported under two names must be one node, or it would seem ambiguous.
        let mut entries: FxHashMap<(Node, u32), Node> = FxHashMap::default();
        let mut locals = FxHashSet::default();
        while let Some((Module { node: module, summary }, name)) = self.pending.pop() {
            let text = self.facts.texts().text(name.0);
            let Some(export) = summary
                .exports
                .get(summary.exports.partition_point(|export| *export.name < *text))
                .filter(|export| *export.name == *text)
            else {
                if let Ok(position) = summary.declared.binary_search_by(|(other, ..)| (**other).cmp(text)) {
                    let (_, kind, place) = &summary.declared[position];
                    let node = self.facts.node_elsewhere(ColumnType::Node, *kind, Some(name), place.clone(), 1);
                    self.facts.add(MODULE_KEEPS, (module, name, node));
                }
                self.follow_stars(module, &summary, name);
                continue;
            };
            let local = export.local.as_deref().map(|local| self.facts.name(local));
            local.into_iter().for_each(|local| self.facts.add(MODULE_EXPORTS_LOCAL, (module, name, local)));
            for entry in export
                .entries
                .iter()
                .filter(|entry| local.is_none_or(|local| locals.insert((module, local, entry.place.byte))))
            {
                let node = *entries.entry((module, entry.place.byte)).or_insert_with(|| {
                    let node = self.facts.node_elsewhere(
                        ColumnType::Node,
                        entry.kind,
                        local.or(Some(name)),
                        entry.place.clone(),
                        1,
                    );
                    if let Some((target, imported)) = &entry.import {
                        let imported = self.facts.name(imported);
                        self.request(node, &summary.targets[*target], Some(imported));
                    }
                    node
                });
                match local {
                    Some(local) => self.facts.add(MODULE_DECLARES, (module, local, node)),
                    None => self.facts.add(MODULE_EXPORTS, (module, name, node)),
                }
            }
        }
    }

    fn follow_stars(&mut self, module: Node, summary: &Summary, name: Name) {
        let is_first = self.asked.insert((module, None));
        let targets = summary.stars.iter().map(|&star| &summary.targets[star]);
        self.prepare(targets.clone().filter(|_| is_first));
        let mut listed = FxHashSet::default();
        for target in targets {
            let other = self.module(target);
            if is_first && listed.insert(other.node) {
                self.facts.add(MODULE_EXPORTS_ALL, (module, other.node));
            }
            self.ask(other, name);
        }
    }

    fn request(&mut self, node: Node, target: &Target, name: Option<Name>) {
        let module = self.module(target);
        let Some(name) = name else { return self.facts.add(IMPORTS_ALL, (node, module.node)) };
        self.facts.add(IMPORTS, (node, name, module.node));
        self.ask(module, name);
    }

    fn ask(&mut self, module: Module, name: Name) {
        if self.asked.insert((module.node, Some(name))) {
            self.pending.push((module, name));
        }
    }

    fn module(&mut self, target: &Target) -> Module {
        let Target::Source(path) = target else {
            let opaque =
                self.opaque.take().unwrap_or_else(|| self.add_module("(another module)".into(), Arc::default()));
            return self.opaque.insert(opaque).clone();
        };
        if let Some(known) = self.nodes.get(path) {
            return known.clone();
        }
        let summary = self.modules.summaries.get(path.clone(), || self.read(path));
        let module = self.add_module(path.to_string_lossy().into(), summary);
        self.nodes.insert(path.clone(), module.clone());
        module
    }

    fn add_module(&mut self, file: Arc<str>, summary: Arc<Summary>) -> Module {
        let name = self.facts.name(&file);
        let node = self.facts.node_elsewhere(
            ColumnType::Node,
            Kind::MODULE,
            Some(name),
            Place { file, line: 1, column: 1, byte: 0 },
            1,
        );
        if !summary.is_known {
            self.facts.add(OPAQUE_MODULE, (node,));
        }
        Module { node, summary }
    }

    /// Reads the modules that no other thread has started on, so that two threads do not queue for each in turn.
    fn prepare<'t>(&self, targets: impl Iterator<Item = &'t Target>) {
        for target in targets {
            if let Target::Source(path) = target {
                self.modules.summaries.prepare(path.clone(), || self.read(path));
            }
        }
    }

    fn read(&self, path: &Arc<Path>) -> Arc<Summary> {
        let as_named = lock(&self.workspace.expected).get(&**path).cloned();
        // An input is reported in its own turn.
        let doubt = |reason: &str| {
            if as_named.is_none() {
                self.workspace.doubt(format!("imports from {} were not checked: {reason}", path.display()));
            }
        };
        let Ok(file) =
            self.workspace.files.read(as_named.as_deref().unwrap_or(path)).inspect_err(|reason| doubt(reason))
        else {
            return Arc::default();
        };
        let mut lowered = lower(&file, self.workspace);
        if !lowered.1.is_intact {
            doubt("it has a syntax error");
        }
        let summary = summarise(&file, &mut lowered, self.workspace);
        let mut waiting = lock(&self.modules.waiting);
        if as_named.is_some() && waiting.bytes + file.text.len() <= MAX_WAITING_BYTES {
            waiting.bytes += file.text.len();
            waiting.lowered.insert(path.clone(), lowered);
        }
        summary
    }
}
