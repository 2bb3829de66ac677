//! Node's resolution and a bundler's, and whether the two agree.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxc_resolver::{Resolution, ResolveError, ResolveOptions, ResolverGeneric, TsconfigDiscovery};

use super::file_system::Adapter;
use super::manifest::Manifest;
use super::{folder_of, specifier};
use crate::language::Way;
use crate::source::Files;

/// The extensions that a bundler tries, in order.
const IMPORT_EXTENSIONS: &[&str] =
    &[".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".mts", ".cts", ".json", ".vue", ".svelte", ".node", ".d.ts"];

/// The same, but with the three that Node tries first.
const REQUIRE_EXTENSIONS: &[&str] =
    &[".js", ".json", ".node", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".d.ts"];

/// TypeScript has a module imported by the name that it will have once it is compiled.
const COMPILED: &[&str] = &[".js", ".mjs", ".cjs", ".jsx"];
const UNCOMPILED: &[&str] = &[".ts", ".tsx", ".mts", ".cts", ".d.ts", ".d.mts", ".d.cts", ".jsx"];

/// The specifier for the very path that a resolution starts from. A path that is passed in this way may have any
/// characters, where in a specifier `?` and `#` would end it.
const ITSELF: &str = "./.";
const ITSELF_AS_FOLDER: &str = "./";

type Resolver = ResolverGeneric<Adapter>;

pub struct Found {
    pub path: PathBuf,
    /// Whether every tool that finds a file finds this one, and takes it as it is.
    pub is_certain: bool,
    /// The folder of the package that the file is in.
    pub package_folder: Option<PathBuf>,
}

impl From<Resolution> for Found {
    fn from(resolution: Resolution) -> Self {
        Self {
            is_certain: resolution.query().is_none(),
            package_folder: resolution.package_json().map(|manifest| folder_of(manifest.path()).to_path_buf()),
            path: resolution.into_path_buf(),
        }
    }
}

struct Pair {
    node: Resolver,
    bundler: Resolver,
}

/// They share one cache, so the files are asked about each path once.
pub struct Resolvers {
    pub files: Adapter,
    /// Tries nothing but the path that it is given.
    pub exact: Resolver,
    import: Pair,
    require: Pair,
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| text.to_string()).collect()
}

impl Resolvers {
    pub fn new(files: Arc<dyn Files>) -> Self {
        let files = Adapter::over(files);
        let common = ResolveOptions {
            // This takes effect only when a tsconfig is asked for.
            tsconfig: Some(TsconfigDiscovery::Auto),
            // The same files must give the same answers in any environment.
            node_path: false,
            builtin_modules: true,
            ..ResolveOptions::default()
        };
        let exact = ResolveOptions { fully_specified: true, main_fields: Vec::new(), ..common.clone() };
        let exact = Resolver::new_with_file_system(files.clone(), exact);
        let pair = |condition: &str, extensions: &[&str]| {
            let with_sources = |compiled: &&str| (compiled.to_string(), strings(&[&[*compiled], UNCOMPILED].concat()));
            let node = ResolveOptions {
                condition_names: strings(&["node", "module-sync", "node-addons", condition]),
                extensions: strings(extensions),
                extension_alias: COMPILED.iter().map(with_sources).collect(),
                ..common.clone()
            };
            let bundler = ResolveOptions {
                condition_names: strings(&["browser", "module", condition]),
                main_fields: strings(&["browser", "module", "main"]),
                alias_fields: vec![strings(&["browser"])],
                allow_package_exports_in_directory_resolve: true,
                ..node.clone()
            };
            Pair { node: exact.clone_with_options(node), bundler: exact.clone_with_options(bundler) }
        };
        let (import, require) = (pair("import", IMPORT_EXTENSIONS), pair("require", REQUIRE_EXTENSIONS));
        Self { files, exact, import, require }
    }

    /// The real path of a file in a real folder. Most importers are also imported, so the cache saves a system call.
    pub fn behind_link(&self, file: PathBuf) -> PathBuf {
        self.exact.resolve(&file, ITSELF).map_or(file, Resolution::into_path_buf)
    }

    /// The file that a path stands for: itself, itself with an extension, or the entry of the folder.
    pub fn open(&self, path: &Path, way: Way) -> Result<Found, ResolveError> {
        self.open_as(path, ITSELF, way)
    }

    pub fn open_folder(&self, folder: &Path, way: Way) -> Result<Found, ResolveError> {
        self.open_as(folder, ITSELF_AS_FOLDER, way)
    }

    fn open_as(&self, path: &Path, itself: &str, way: Way) -> Result<Found, ResolveError> {
        let mut entered = None;
        let mut found = self.resolve(path, itself, way, |found| {
            if folder_of(&found.path).as_os_str() != folder_of(path).as_os_str() {
                entered = self.files.manifest_in(path);
            }
            entered.as_ref().is_some_and(|manifest| manifest.has_bundler_entry || manifest.has_exports)
                || self.manifest_of(found).is_some_and(|manifest| manifest.has_replacements)
        })?;
        // The index file was taken for want of a `main`, but there may be one.
        found.is_certain &= entered.is_none_or(|manifest| manifest.problem.is_none());
        Ok(found)
    }

    /// Looks in the `imports` and `exports` of the folder's own package, and in `node_modules`.
    pub fn find_package(&self, folder: &Path, specifier: &str, way: Way) -> Result<Found, ResolveError> {
        self.resolve(folder, specifier, way, |found| {
            // Under another name it is not the manifest that led to the file, and so does not tell.
            let is_plain = self.manifest_of(found).is_some_and(|manifest| {
                !manifest.has_bundler_entry
                    && manifest.name.as_deref().is_some_and(|name| specifier::package_name(specifier) == Some(name))
            });
            !is_plain || self.files.manifests_above(folder).next().is_some_and(|(_, own)| own.has_replacements)
        })
    }

    pub fn manifest_of(&self, found: &Found) -> Option<Arc<Manifest>> {
        self.files.manifest_in(found.package_folder.as_ref()?)
    }

    /// Node's file, or else a bundler's, or else Node's reason.
    fn resolve(
        &self,
        start: &Path,
        specifier: &str,
        way: Way,
        bundler_may_differ: impl FnOnce(&Found) -> bool,
    ) -> Result<Found, ResolveError> {
        let Pair { node, bundler } = match way {
            Way::Import => &self.import,
            Way::Require => &self.require,
        };
        let mut found = match node.resolve(start, specifier) {
            Ok(resolution) => Found::from(resolution),
            Err(error @ ResolveError::Builtin { .. }) => return Err(error),
            Err(error) => {
                return match bundler.resolve(start, specifier) {
                    Ok(resolution) => Ok(resolution.into()),
                    Err(ignored @ ResolveError::Ignored(_)) => Err(ignored),
                    Err(_) => Err(error),
                };
            }
        };
        if bundler_may_differ(&found) {
            found.is_certain &= match bundler.resolve(start, specifier) {
                Ok(other) => other.path() == found.path,
                // The package is for Node alone.
                Err(ResolveError::PackagePathNotExported { .. } | ResolveError::PackageImportNotDefined(..)) => true,
                Err(_) => false,
            };
        }
        Ok(found)
    }
}
