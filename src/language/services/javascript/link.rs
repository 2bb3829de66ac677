//! Adds to a file's facts those of the exports that its imports may lead to.
//!
//! This only fetches: which export an import means is decided in `rules/javascript/modules.dl`. Each
//! module is parsed once in a run, and only a summary of its exports is remembered.

use std::path::Path;
use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::Target;
use super::setting;
use super::summary::{self, Entry, Export, Imports, Request, Summary};
use crate::datalog::program::ColumnType;
use crate::facts::relations::*;
use crate::facts::{Facts, Kind, Name, Node, Recorder};
use crate::language::workspace::{Memo, lock};
use crate::language::{Language, Workspace};
use crate::source::{Place, SourceFile, normalise};

/// How much source may wait, already parsed, for its turn to be checked. Any more is parsed again.
const MAX_WAITING_BYTES: usize = 4 << 20;

#[derive(Default)]
struct Modules {
    summaries: Memo<Arc<Path>, Arc<Summary>>,
    waiting: Mutex<Waiting>,
}

#[derive(Default)]
struct Waiting {
    parsed: FxHashMap<Arc<Path>, (Facts, Imports)>,
    bytes: usize,
}

pub fn read_and_link(
    language: &'static Language,
    file: &Arc<SourceFile>,
    workspace: &Workspace,
) -> Result<Facts, String> {
    let modules = workspace.state::<Modules>();
    let path: Arc<Path> = normalise(&file.path).into();
    let mut own = None;
    // Another input may import this one, and it should not be parsed again for that.
    if lock(&workspace.expected).len() > 1 {
        modules.summaries.get(path.clone(), || match own.insert(read(language, file, workspace)) {
            Ok((facts, imports)) => summary::summarise(language, facts, imports, workspace).unwrap_or_default().into(),
            Err(_) => Arc::default(),
        });
    }
    let waited = || {
        let mut waiting = lock(&modules.waiting);
        let parsed = waiting.parsed.remove(&path)?;
        waiting.bytes = waiting.bytes.saturating_sub(file.text.len());
        Some(Ok(parsed))
    };
    let (facts, imports) = own.or_else(waited).unwrap_or_else(|| read(language, file, workspace))?;
    if imports.absent.is_empty() && imports.requests.is_empty() {
        return Ok(facts);
    }
    let mut linker = Linker {
        language,
        facts: Recorder::resume(facts),
        workspace,
        modules: &modules,
        nodes: FxHashMap::default(),
        entries: FxHashMap::default(),
        opaque: None,
        pending: Vec::new(),
        asked: FxHashSet::default(),
    };
    linker.link(&imports);
    Ok(linker.facts.finish())
}

fn read(
    language: &'static Language,
    file: &Arc<SourceFile>,
    workspace: &Workspace,
) -> Result<(Facts, Imports), String> {
    let mut facts = setting::read(language, file, workspace);
    let imports = summary::imports(language, &mut facts, workspace)?;
    Ok((facts, imports))
}

pub fn keep_summaries(from: &Workspace, to: &Workspace, except: &Path) {
    to.state::<Modules>().summaries.take_from(&from.state::<Modules>().summaries, &except.into());
}

/// Another module, as this file's facts know it.
#[derive(Clone)]
struct Module {
    node: Node,
    summary: Arc<Summary>,
}

struct Linker<'a> {
    language: &'static Language,
    facts: Recorder,
    workspace: &'a Workspace,
    modules: &'a Modules,
    nodes: FxHashMap<Arc<Path>, Module>,
    /// By module and byte. A declaration that is exported under two names must be one node, or it would seem ambiguous.
    entries: FxHashMap<(Node, u32), Node>,
    opaque: Option<Module>,
    pending: Vec<(Module, Name)>,
    asked: FxHashSet<(Node, Option<Name>)>,
}

impl Linker<'_> {
    fn link(&mut self, imports: &Imports) {
        for &specifier in &imports.absent {
            self.facts.add(ABSENT_MODULE, (specifier,));
        }
        self.prepare(imports.requests.iter().map(|(_, request)| &request.target));
        for (node, request) in &imports.requests {
            self.request(*node, request);
        }
        let mut locals = FxHashSet::default();
        while let Some((Module { node: module, summary }, name)) = self.pending.pop() {
            let text = self.facts.texts().text(name.0);
            match summary.exports.get(text) {
                Some(Export::Entry(entry)) => {
                    let node = self.entry(module, name, entry);
                    self.facts.add(MODULE_EXPORTS, (module, name, node));
                }
                Some(Export::Local(text)) => {
                    let local = self.facts.name(text);
                    self.facts.add(MODULE_EXPORTS_LOCAL, (module, name, local));
                    for entry in
                        summary.declared.get(text).filter(|_| locals.insert((module, local))).into_iter().flatten()
                    {
                        let node = self.entry(module, local, entry);
                        self.facts.add(MODULE_DECLARES, (module, local, node));
                    }
                }
                None => {
                    if let Some(entry) =
                        summary.declared.get(text).map(|all| &all[0]).filter(|entry| entry.kind != Kind::IMPORT)
                    {
                        let node = self.entry(module, name, entry);
                        self.facts.add(MODULE_KEEPS, (module, name, node));
                        // It may be the default export, which makes for other advice.
                        self.ask(Module { node: module, summary: summary.clone() }, Name(Kind::DEFAULT.0));
                    }
                    self.follow_stars(module, &summary, name);
                }
            }
        }
    }

    fn entry(&mut self, module: Node, name: Name, entry: &Entry) -> Node {
        if let Some(&known) = self.entries.get(&(module, entry.place.byte)) {
            return known;
        }
        let node = self.facts.node_elsewhere(ColumnType::Node, entry.kind, Some(name), entry.place.clone(), 1);
        self.entries.insert((module, entry.place.byte), node);
        if let Some(request) = &entry.import {
            self.request(node, request);
        }
        node
    }

    fn follow_stars(&mut self, module: Node, summary: &Summary, name: Name) {
        let is_first = self.asked.insert((module, None));
        let targets = summary.stars.iter();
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

    fn request(&mut self, node: Node, Request { target, name }: &Request) {
        let module = self.module(target);
        let Some(name) = name else { return self.facts.add(IMPORTS_ALL, (node, module.node)) };
        let name = self.facts.name(name);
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
        let Ok((mut facts, imports)) = read(self.language, &file, self.workspace).inspect_err(|reason| doubt(reason))
        else {
            return Arc::default();
        };
        if facts.rows(SYNTAX_ERROR).next().is_some() {
            doubt("it has a syntax error");
        }
        let summary = summary::summarise(self.language, &mut facts, &imports, self.workspace).unwrap_or_default();
        let mut waiting = lock(&self.modules.waiting);
        if as_named.is_some() && waiting.bytes + file.text.len() <= MAX_WAITING_BYTES {
            waiting.bytes += file.text.len();
            waiting.parsed.insert(path.clone(), (facts, imports));
        }
        summary.into()
    }
}
