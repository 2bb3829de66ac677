//! Where a specifier leads, and which package a file is in, as Node and bundlers decide.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::language::workspace::Memo;
use crate::language::{Language, SourceType, Workspace};
use crate::source::normalise;

/// The extensions that a bundler tries, in order.
const EXTENSIONS: &[&str] =
    &["js", "mjs", "cjs", "jsx", "ts", "tsx", "mts", "cts", "json", "vue", "svelte", "node", "d.ts"];

#[derive(Clone, PartialEq)]
pub enum Target {
    Source(Arc<Path>),
    /// A package, or a file that is not JavaScript.
    Opaque,
    Absent,
}

/// What the nearest `package.json` says of a folder.
pub struct Package {
    pub source_type: Option<SourceType>,
    /// The way down from the package to the folder. With no package it is the folder's name, since nothing shows where
    /// the project starts, and the folders above a project must make no difference to it.
    pub folder: String,
}

#[derive(Default)]
struct Paths {
    packages: Memo<PathBuf, Arc<Package>>,
    targets: Memo<(PathBuf, bool), Target>,
}

pub fn package_of(path: &Path, workspace: &Workspace) -> Arc<Package> {
    let folder = path.parent().unwrap_or(Path::new(""));
    workspace.state::<Paths>().packages.get(folder.to_path_buf(), || {
        let whole = workspace.files.identity(if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
        let manifest = whole
            .ancestors()
            .take_while(|above| !above.ends_with("node_modules"))
            .find_map(|above| Some((above, workspace.files.read(&above.join("package.json")).ok()?)));
        let Some((root, manifest)) = manifest else {
            return Arc::new(Package {
                source_type: None,
                folder: whole.file_name().unwrap_or_default().display().to_string(),
            });
        };
        let fields = serde_json::from_str(&manifest.text).unwrap_or_else(|error| {
            workspace.doubt(format!("the `type` in {} was not read: {error}", manifest.name));
            serde_json::Value::Null
        });
        let source_type = match fields["type"].as_str() {
            Some("module") => Some(SourceType::Module),
            Some("commonjs") => Some(SourceType::Commonjs),
            _ => None,
        };
        let folder = whole.strip_prefix(root).unwrap_or(&whole).to_string_lossy().replace('\\', "/");
        Arc::new(Package { source_type, folder })
    })
}

pub fn follow(language: &Language, importer: &Path, specifier: &str, workspace: &Workspace) -> Target {
    if !matches!(specifier.split('/').next(), Some("." | "..")) {
        return Target::Opaque;
    }
    let (bare, has_query) = (specifier.split(['?', '#']).next().unwrap_or(specifier), specifier.contains('?'));
    let path = normalise(&importer.with_file_name(bare));
    let is_folder = bare.ends_with(['/', '.']);
    let target = workspace.state::<Paths>().targets.get((path.clone(), is_folder), || {
        let with_each = |stem: PathBuf| EXTENSIONS.iter().map(move |extension| stem.with_added_extension(extension));
        let typescript = ["ts", "tsx", "mts", "cts", "d.ts", "jsx"]
            .iter()
            .filter(|_| language.claims(&path))
            .map(|extension| path.with_extension(extension));
        let as_file =
            [path.clone()].into_iter().chain(with_each(path.clone())).chain(typescript).filter(|_| !is_folder);
        let mut candidates = as_file.chain(with_each(path.join("index"))).chain([path.join("package.json")]);
        match candidates.find(|candidate| workspace.files.is_file(candidate)) {
            Some(found) if language.claims(&found) => Target::Source(found.into()),
            Some(_) => Target::Opaque,
            None => Target::Absent,
        }
    });
    // `?raw`, `?url` and the like make a bundler export something other than the file's own names.
    if has_query && target != Target::Absent { Target::Opaque } else { target }
}
