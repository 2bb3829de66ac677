//! OTIL's units. A program is a root file, and every file whose heading has a name that one of them uses.
//! This only fetches: the rules decide which unit each name means.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Service, record_files};
use crate::facts::relations::*;
use crate::facts::{Facts, Kind, Node};
use crate::language::workspace::{Memo, Parsed};
use crate::language::{Language, Workspace};
use crate::source::{SourceFile, normalise};

pub struct Units;

/// A unit's name in lower case, and its version.
type Title<'a> = (String, Option<&'a str>);

/// The units of one folder, by their names in lower case.
#[derive(Default)]
struct Folder {
    units: HashMap<String, Vec<Arc<Parsed>>>,
    /// A file that cannot be read, in case it is the unit that is wanted.
    unreadable: Option<String>,
}

#[derive(Default)]
struct Folders(Memo<(&'static str, PathBuf), Arc<Folder>>);

#[derive(Clone, Copy)]
struct Fetcher<'a> {
    language: &'static Language,
    workspace: &'a Workspace,
}

impl Fetcher<'_> {
    /// The kind and text of each token from a position on.
    fn tokens(self, parsed: &Parsed, from: usize) -> impl Iterator<Item = (&'static str, &str)> {
        let grammar = self.language.grammar();
        let leaves =
            parsed.tree.entries[from..].iter().filter(|entry| entry.size == 1 && !grammar.is_extra(entry.field));
        leaves.map(|entry| (grammar.kind_name(entry.kind), parsed.source.slice(entry.span)))
    }

    /// What follows a keyword at `position`: a name and then, after one more token, perhaps a version.
    fn title(self, parsed: &Parsed, position: usize) -> Option<Title<'_>> {
        let mut tokens = self.tokens(parsed, position).skip(1);
        let (_, name) = tokens.next().filter(|(kind, _)| *kind == "identifier")?;
        Some((name.to_lowercase(), tokens.nth(1).filter(|(kind, _)| *kind == "string").map(|(_, version)| version)))
    }

    fn positions_of(self, parsed: &Parsed, kinds: &'static [&str]) -> impl Iterator<Item = usize> {
        let is_wanted =
            move |&at: &usize| kinds.contains(&self.language.grammar().kind_name(parsed.tree.entries[at].kind));
        (0..parsed.tree.entries.len()).filter(is_wanted)
    }

    /// The heading may be all that is intact.
    fn heading(self, parsed: &Parsed) -> Option<Title<'_>> {
        let keyword = self.positions_of(parsed, &["PROGRAM", "MODULE", "LIBRARY"]).next()?;
        if self.tokens(parsed, keyword).next()?.0 == "PROGRAM" { None } else { self.title(parsed, keyword) }
    }

    /// The files for each `USES`, and any other file that claims this one's name.
    fn wanted(self, parsed: &Parsed) -> Vec<Arc<Parsed>> {
        let requests = self.positions_of(parsed, &["uses"]).filter_map(|clause| self.title(parsed, clause));
        let mut wanted = Vec::new();
        for (name, version) in requests.chain(self.heading(parsed)) {
            let folders = self.workspace.folders_for(&parsed.source.path).map(|path| self.folder(path));
            let mut named: Vec<Arc<Parsed>> =
                folders.flat_map(|folder| folder.units.get(&name).cloned().unwrap_or_default()).collect();
            // Other versions of a library are of interest only when the right one is not there.
            let has_version = |unit: &Arc<Parsed>| self.heading(unit).and_then(|(_, own)| own) == version;
            if named.iter().any(has_version) {
                named.retain(has_version);
            }
            wanted.extend(named.into_iter().filter(|unit| unit.identity != parsed.identity));
        }
        wanted
    }

    fn folder(self, path: &Path) -> Arc<Folder> {
        let (path, Self { language, workspace }) = (normalise(path), self);
        workspace.state::<Folders>().0.get((language.name(), path.clone()), || {
            let mut folder = Folder::default();
            for path in workspace.files.list(&path).into_iter().filter(|path| language.claims(path)) {
                match workspace.files.read(&path).map(|source| workspace.parse(language, source)) {
                    Err(reason) => {
                        folder.unreadable.get_or_insert(format!("{} cannot be read: {reason}", path.display()));
                    }
                    Ok(parsed) => {
                        if let Some((name, _)) = self.heading(&parsed) {
                            folder.units.entry(name).or_default().push(parsed);
                        }
                    }
                }
            }
            Arc::new(folder)
        })
    }

    /// The files of a program, each after those that it uses, so the root is the last.
    fn in_order(self, root: Arc<Parsed>) -> Vec<Arc<Parsed>> {
        let mut seen = HashSet::from([root.identity.clone()]);
        let mut path = vec![(self.wanted(&root).into_iter(), root)];
        let mut ordered = Vec::new();
        while let Some((wanted, _)) = path.last_mut() {
            match wanted.find(|unit| seen.insert(unit.identity.clone())) {
                Some(unit) => path.push((self.wanted(&unit).into_iter(), unit)),
                None => ordered.extend(path.pop().map(|(_, finished)| finished)),
            }
        }
        ordered
    }
}

impl Service for Units {
    fn read(
        &self,
        language: &'static Language,
        root: &Arc<SourceFile>,
        workspace: &Workspace,
    ) -> Result<Facts, String> {
        let fetcher = Fetcher { language, workspace };
        let mut files = fetcher.in_order(workspace.parse(language, root.clone()));
        // The root is the first of a program's files, though its nodes are the last.
        files.rotate_right(1);
        let tops = Vec::from_iter((1..files.len()).chain([0]));
        let (mut facts, ids) = record_files(language, &files, vec![Vec::new(); files.len()], &tops);
        for (parsed, ids) in files.iter().zip(ids) {
            for clause in fetcher.positions_of(parsed, &["uses"]) {
                let mut folders = workspace.folders_for(&parsed.source.path);
                if let Some(reason) = folders.find_map(|path| fetcher.folder(path).unreadable.clone()) {
                    let reason = Kind(facts.name(&reason).0);
                    facts.add(SYNTAX_IMPORT_UNREADABLE, (Node(ids[clause]), reason));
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
        let wanted = Fetcher { language, workspace }.wanted(&workspace.parse(language, file.clone()));
        wanted.iter().map(|unit| unit.source.clone()).collect()
    }
}
