//! Where a specifier leads, and what kind of file a path names, as Node and bundlers decide.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::language::registry::has_extension;
use crate::language::workspace::Memo;
use crate::language::{SourceType, Workspace};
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
#[derive(Default)]
struct Package {
    source_type: Option<SourceType>,
    /// The folders on the way down from the package. With no package, only the last few.
    folders: Vec<String>,
}

#[derive(Default)]
struct Paths {
    packages: Memo<PathBuf, Arc<Package>>,
    targets: Memo<(PathBuf, bool), Target>,
}

fn package_of(path: &Path, workspace: &Workspace) -> Arc<Package> {
    let folder = path.parent().unwrap_or(Path::new(""));
    workspace.state::<Paths>().packages.get(folder.to_path_buf(), || {
        let whole = workspace.files.identity(if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
        let names = |path: &Path| path.iter().map(|name| name.to_string_lossy().into_owned()).collect::<Vec<_>>();
        let manifest = whole
            .ancestors()
            .take_while(|above| !above.ends_with("node_modules"))
            .find_map(|above| Some((above, workspace.files.read(&above.join("package.json")).ok()?)));
        let Some((root, manifest)) = manifest else {
            return Arc::new(Package { source_type: None, folders: names(&whole).into_iter().rev().take(3).collect() });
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
        Arc::new(Package { source_type, folders: names(whole.strip_prefix(root).unwrap_or(&whole)) })
    })
}

/// The folders that say what a file is for. Those above its project do not.
pub fn folders_in_package(path: &Path, workspace: &Workspace) -> Vec<String> {
    package_of(path, workspace).folders.clone()
}

pub fn source_type(path: &Path, workspace: &Workspace, has_module_syntax: impl FnOnce() -> bool) -> SourceType {
    match workspace.settings.source_type {
        Some(chosen) => chosen,
        None if has_extension(path, &["mjs"]) => SourceType::Module,
        None if has_extension(path, &["cjs"]) => SourceType::Commonjs,
        // Bundlers take a file with `import` for a module, whatever its package says.
        None => match package_of(path, workspace).source_type {
            Some(SourceType::Module) => SourceType::Module,
            _ if has_module_syntax() => SourceType::Module,
            other => other.unwrap_or(SourceType::Script),
        },
    }
}

pub fn follow(importer: &Path, specifier: &str, workspace: &Workspace) -> Target {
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
            .filter(|_| super::language().claims(&path))
            .map(|extension| path.with_extension(extension));
        let as_file =
            [path.clone()].into_iter().chain(with_each(path.clone())).chain(typescript).filter(|_| !is_folder);
        let mut candidates = as_file.chain(with_each(path.join("index"))).chain([path.join("package.json")]);
        match candidates.find(|candidate| workspace.files.is_file(candidate)) {
            Some(found) if super::language().claims(&found) => Target::Source(found.into()),
            Some(_) => Target::Opaque,
            None => Target::Absent,
        }
    });
    // `?raw`, `?url` and the like make a bundler export something other than the file's own names.
    if has_query && target != Target::Absent { Target::Opaque } else { target }
}
