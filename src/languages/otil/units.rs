//! Fetches the files whose headings have the names that a file uses. The rules decide which unit each name means.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Field, GRAMMAR, OTIL, Syntax, SyntaxNode};
use crate::languages::Workspace;
use crate::languages::workspace::Memo;
use crate::source::{SourceFile, normalise};

pub type Parsed = crate::languages::workspace::Parsed<Syntax, Field>;

/// The units of one folder, by their names in lower case.
#[derive(Default)]
struct Folder {
    units: HashMap<String, Vec<Arc<Parsed>>>,
    /// A file that cannot be read, in case it is the unit that is wanted.
    unreadable: Option<String>,
}

#[derive(Default)]
struct Folders(Memo<PathBuf, Arc<Folder>>);

impl Parsed {
    /// The name in a module's or library's heading, and its version. The heading may be all that is intact.
    pub fn heading(&self) -> Option<(SyntaxNode<'_>, Option<SyntaxNode<'_>>)> {
        let mut nodes =
            self.tree.root().descendants().take(6).skip_while(|node| node.kind() != Syntax::UnitKeyword).skip(1);
        Some((
            nodes.next().filter(|name| name.kind() == Syntax::Identifier)?,
            nodes.next().filter(|version| version.kind() == Syntax::String),
        ))
    }

    fn text(&self, node: SyntaxNode) -> &str {
        self.source.slice(node.span())
    }

    /// The files for each `USES`, and any other file that claims this one's name.
    fn wanted(&self, workspace: &Workspace) -> Vec<Arc<Parsed>> {
        let clauses = self.tree.root().descendants().filter(|node| node.kind() == Syntax::Uses);
        let requests = clauses.filter_map(|clause| Some((clause.child(Field::Name)?, clause.child(Field::Version))));
        let mut wanted = Vec::new();
        for (name, version) in requests.chain(self.heading()) {
            let name = self.text(name).to_lowercase();
            let folders = workspace.folders_for(&self.source.path).map(|path| folder(path, workspace));
            let mut named: Vec<Arc<Parsed>> =
                folders.flat_map(|folder| folder.units.get(&name).cloned().unwrap_or_default()).collect();
            // Other versions of a library are of interest only when the right one is not there.
            let has_version = |unit: &Arc<Parsed>| {
                unit.heading().and_then(|(_, own)| own).map(|own| unit.text(own))
                    == version.map(|version| self.text(version))
            };
            if named.iter().any(has_version) {
                named.retain(has_version);
            }
            wanted.extend(named.into_iter().filter(|unit| unit.identity != self.identity));
        }
        wanted
    }
}

fn folder(path: &Path, workspace: &Workspace) -> Arc<Folder> {
    let path = normalise(path);
    workspace.state::<Folders>().0.get(path.clone(), || {
        let mut folder = Folder::default();
        for path in workspace.files.list(&path).into_iter().filter(|path| OTIL.claims(path)) {
            match workspace.files.read(&path).map(|source| workspace.parse(&GRAMMAR, source)) {
                Err(reason) => {
                    _ = folder.unreadable.get_or_insert(format!("{} cannot be read: {reason}", path.display()))
                }
                Ok(parsed) => {
                    if let Some(name) = parsed.heading().map(|(name, _)| parsed.text(name).to_lowercase()) {
                        folder.units.entry(name).or_default().push(parsed);
                    }
                }
            }
        }
        Arc::new(folder)
    })
}

/// Why a unit that was not found may be there after all.
pub fn unreadable(importer: &SourceFile, workspace: &Workspace) -> Option<String> {
    workspace.folders_for(&importer.path).find_map(|path| folder(path, workspace).unreadable.clone())
}

pub fn imported_files(file: &Arc<SourceFile>, workspace: &Workspace) -> Vec<Arc<SourceFile>> {
    workspace.parse(&GRAMMAR, file.clone()).wanted(workspace).iter().map(|unit| unit.source.clone()).collect()
}

/// The files of a program, each after those that it uses, so the root is the last.
pub fn in_order(root: Arc<Parsed>, workspace: &Workspace) -> Vec<Arc<Parsed>> {
    let mut seen = HashSet::from([root.identity.clone()]);
    let mut path = vec![(root.wanted(workspace).into_iter(), root)];
    let mut ordered = Vec::new();
    while let Some((wanted, _)) = path.last_mut() {
        match wanted.find(|unit| seen.insert(unit.identity.clone())) {
            Some(unit) => path.push((unit.wanted(workspace).into_iter(), unit)),
            None => ordered.extend(path.pop().map(|(_, finished)| finished)),
        }
    }
    ordered
}
