//! A program is one file, with the tree of each file that it imports hung from the node that first names it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use regex::Regex;

use super::{Service, in_manifest, record_files};
use crate::datalog::program::RuleError;
use crate::facts::relations::*;
use crate::facts::{Facts, Kind, Node};
use crate::language::workspace::{Memo, Parsed};
use crate::language::{Language, Workspace};
use crate::source::{SourceFile, normalise};

pub struct TextualImport;

/// Each is made once in a run, for each language.
#[derive(Default)]
struct Known {
    patterns: Memo<&'static str, Option<Regex>>,
    headers: Memo<(&'static str, PathBuf), Result<Arc<Parsed>, String>>,
}

enum Problem {
    Absent,
    Cycle,
    Unreadable(String),
}

/// The position of each node that imports a file, and that file's name.
fn requests(language: &'static Language, parsed: &Parsed, workspace: &Workspace) -> Vec<(usize, String)> {
    let mut requests = Vec::new();
    let Some(import) = &language.manifest.import else { return requests };
    let compile = || Regex::new(import.pattern.as_ref()).ok();
    for (position, entry) in parsed.tree.entries.iter().enumerate() {
        if language.grammar().kind_name(entry.kind) == import.node.as_ref()
            && let Some(pattern) = workspace.state::<Known>().patterns.get(language.name(), compile)
            && let Some(name) = pattern.captures(parsed.source.slice(entry.span)).and_then(|groups| groups.get(1))
        {
            requests.push((position, name.as_str().to_string()));
        }
    }
    requests
}

fn open(
    language: &'static Language,
    importer: &SourceFile,
    name: &str,
    workspace: &Workspace,
) -> Result<Arc<Parsed>, Problem> {
    let mut paths = workspace.folders_for(&importer.path).map(|folder| normalise(&folder.join(name)));
    let path = paths.find(|path| workspace.files.exists(path)).ok_or(Problem::Absent)?;
    let parse = || Ok(workspace.parse(language, workspace.files.read(&path)?));
    workspace.state::<Known>().headers.get((language.name(), path.clone()), parse).map_err(Problem::Unreadable)
}

impl Service for TextualImport {
    fn read(
        &self,
        language: &'static Language,
        root: &Arc<SourceFile>,
        workspace: &Workspace,
    ) -> Result<Facts, String> {
        let mut files = vec![workspace.parse(language, root.clone())];
        let mut grafts = vec![Vec::new()];
        // For each file met so far, whether it is still being imported.
        let mut is_open: HashMap<PathBuf, bool> = HashMap::from([(files[0].identity.clone(), true)]);
        let mut path = vec![(0, requests(language, &files[0], workspace).into_iter())];
        let mut outcomes = Vec::new();
        while let Some((file, remaining)) = path.last_mut() {
            let file = *file;
            let Some((position, name)) = remaining.next() else {
                is_open.insert(files[file].identity.clone(), false);
                path.pop();
                continue;
            };
            let problem = match open(language, &files[file].source, &name, workspace) {
                Err(problem) => Some(problem),
                Ok(header) if is_open.get(&header.identity) == Some(&true) => Some(Problem::Cycle),
                Ok(header) if is_open.contains_key(&header.identity) => None,
                Ok(header) => {
                    is_open.insert(header.identity.clone(), true);
                    grafts[file].push((position, files.len()));
                    path.push((files.len(), requests(language, &header, workspace).into_iter()));
                    files.push(header);
                    grafts.push(Vec::new());
                    None
                }
            };
            outcomes.push((file, position, name, problem));
        }
        let (mut facts, ids) = record_files(language, &files, grafts, &[0]);
        for (file, position, name, problem) in outcomes {
            let (node, name) = (Node(ids[file][position]), facts.name(&name));
            facts.add(SYNTAX_IMPORT, (node, name));
            match problem {
                None => {}
                Some(Problem::Absent) => facts.add(SYNTAX_IMPORT_PROBLEM, (node, Kind::ABSENT)),
                Some(Problem::Cycle) => facts.add(SYNTAX_IMPORT_PROBLEM, (node, Kind::CYCLE)),
                Some(Problem::Unreadable(reason)) => {
                    let reason = Kind(facts.name(&reason).0);
                    facts.add(SYNTAX_IMPORT_UNREADABLE, (node, reason));
                }
            }
        }
        Ok(facts.finish())
    }

    fn spans_files(&self) -> bool {
        true
    }

    fn imports(
        &self,
        language: &'static Language,
        file: &Arc<SourceFile>,
        workspace: &Workspace,
    ) -> Vec<Arc<SourceFile>> {
        let requests = requests(language, &workspace.parse(language, file.clone()), workspace);
        requests
            .iter()
            .filter_map(|(_, name)| Some(open(language, file, name, workspace).ok()?.source.clone()))
            .collect()
    }

    fn check(&self, language: &Language) -> Result<(), RuleError> {
        let Some(import) = &language.manifest.import else {
            let at = in_manifest(language.manifest.service.as_ref().map_or(0..0, toml::Spanned::span));
            return Err(RuleError::new("this service needs an `[import]` table", at, "with `node` and `pattern`"));
        };
        let kinds = language.grammar().visible_kinds();
        if !kinds.contains(import.node.as_ref()) {
            let (at, known) = (in_manifest(import.node.span()), kinds.iter().map(String::as_str));
            return Err(RuleError::unknown("kind of node", import.node.as_ref(), at, known));
        }
        if !Regex::new(import.pattern.as_ref()).is_ok_and(|pattern| pattern.captures_len() > 1) {
            let label = "expected a regular expression whose first group is a file's name";
            return Err(RuleError::new("this pattern finds no name", in_manifest(import.pattern.span()), label));
        }
        Ok(())
    }
}
