//! Reads the files that `#import` lines name.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Field, GRAMMAR, Syntax};
use crate::languages::Workspace;
use crate::languages::workspace::Memo;
use crate::source::{SourceFile, normalise};

pub type Parsed = crate::languages::workspace::Parsed<Syntax, Field>;

/// Headers are parsed once, however many modules import them.
#[derive(Default)]
struct Headers(Memo<PathBuf, Result<Arc<Parsed>, String>>);

/// The file name in a well-formed directive, and the text after it.
pub fn split(directive: &str) -> Option<(&str, &str)> {
    let quoted = directive.strip_prefix("#import")?.strip_prefix([' ', '\t'])?.trim_start().strip_prefix('"')?;
    quoted.split_once('"').filter(|(name, _)| !name.is_empty())
}

/// `None` if there is no such file.
pub fn open(importer: &SourceFile, name: &str, workspace: &Workspace) -> Option<Result<Arc<Parsed>, String>> {
    let path = workspace
        .folders_for(&importer.path)
        .map(|folder| normalise(&folder.join(name)))
        .find(|path| workspace.files.exists(path))?;
    Some(
        workspace
            .state::<Headers>()
            .0
            .get(path.clone(), || Ok(workspace.parse(&GRAMMAR, workspace.files.read(&path)?))),
    )
}

pub fn imported_files(file: &Arc<SourceFile>, workspace: &Workspace) -> Vec<Arc<SourceFile>> {
    if !file.text.contains("#import") {
        return Vec::new();
    }
    let tree = GRAMMAR.parse(file);
    let names = tree
        .root()
        .descendants()
        .filter(|node| node.kind() == Syntax::Directive)
        .filter_map(|directive| split(file.slice(directive.span())));
    names.filter_map(|(name, _)| Some(open(file, name, workspace)?.ok()?.source.clone())).collect()
}
