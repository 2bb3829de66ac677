//! The order in which a specifier's meanings are tried, and when it is certain that it has none.

use std::path::Path;
use std::sync::Arc;

use oxc_resolver::{ResolveError, TsConfig};

use super::aliases::{self, Alias, Match};
use super::file_system::outer;
use super::folder_of;
use super::manifest::is_too_deep;
use super::members::Members;
use super::resolvers::{Found, Resolvers};
use super::specifier::{self, Reading};
use crate::language::{Located, Target, Way, Workspace};
use crate::source::{EntryKind, normalise};

/// Folders that a fresh checkout lacks until it is installed and built.
const GENERATED_FOLDERS: [&str; 3] = ["node_modules", "dist", "build"];

/// React Native takes `./button` for `button.ios.js`, and so on.
const PLATFORMS: [&str; 4] = ["ios", "android", "native", "web"];

/// Marks of a loader, of a pattern for many files, and of a path for Windows. Some tool understands each.
const PLUGIN_MARKS: [char; 3] = ['!', '*', '\\'];

const UNKNOWN: Located = Located { target: Target::Unknown, package: None };

pub struct Search<'a> {
    /// The importer's real folder.
    pub folder: &'a Path,
    pub way: Way,
    pub tsconfig: Option<&'a TsConfig>,
    pub resolvers: &'a Resolvers,
    pub members: &'a Members,
    pub workspace: &'a Workspace,
}

fn file_of(located: &Located) -> Option<&Arc<Path>> {
    match &located.target {
        Target::Source(path) | Target::Opaque(path) => Some(path),
        Target::Absent | Target::Unknown => None,
    }
}

fn made_opaque(located: Located) -> Located {
    match located.target {
        Target::Source(path) => Located { target: Target::Opaque(path), ..located },
        _ => located,
    }
}

/// The first answer that is a file, which is not to be relied on if the second is another.
fn first_file(first: Located, second: Located) -> Located {
    match (file_of(&first), file_of(&second)) {
        (Some(one), Some(other)) if one != other => made_opaque(first),
        (None, Some(_)) => second,
        (None, None) if first.target == Target::Absent => second,
        _ => first,
    }
}

impl Search<'_> {
    /// A file of any language may be given as a source.
    pub fn locate(&self, specifier: &str) -> Located {
        let answers = specifier::readings(specifier, self.way).into_iter().map(|Reading { text, has_query }| {
            let located = self.follow(&text);
            if has_query { made_opaque(located) } else { located }
        });
        answers.reduce(first_file).unwrap_or(UNKNOWN)
    }

    fn follow(&self, specifier: &str) -> Located {
        if specifier.is_empty() || specifier.contains('\0') || is_too_deep(specifier) {
            return UNKNOWN;
        }
        if specifier::is_relative(specifier) {
            return Located { target: self.relative(specifier), package: None };
        }
        match self.tsconfig.and_then(|tsconfig| Alias::of(specifier, tsconfig)) {
            Some(alias) => self.aliased(specifier, &alias),
            None => self.unaliased(specifier),
        }
    }

    fn relative(&self, specifier: &str) -> Target {
        let path = normalise(&self.folder.join(specifier));
        match self.open(&path, specifier) {
            Ok(found) => self.target(found),
            Err(ResolveError::NotFound(_)) if self.is_absent(&path, specifier) => Target::Absent,
            Err(_) => Target::Unknown,
        }
    }

    fn aliased(&self, specifier: &str, alias: &Alias) -> Located {
        let Some(found) = alias.candidates().find_map(|path| self.open(path, specifier).ok()) else {
            return self.unmatched(specifier, alias);
        };
        let only_has_types = found.path.to_string_lossy().ends_with(".d.ts");
        let aliased = Located { target: self.target(found), package: None };
        if alias.matched != Match::CatchAll && !only_has_types {
            // Node takes its own module, whatever a bundler is told.
            let is_built_in = specifier.starts_with(|first: char| first.is_ascii_lowercase())
                && self.unaliased(specifier).package.is_some_and(|name| name.starts_with("node:"));
            return if is_built_in { made_opaque(aliased) } else { aliased };
        }
        // Nobody said that this name is an alias, and tools differ on whether a package of the same name comes first.
        let plain = self.unaliased(specifier);
        match &plain.package {
            Some(_) if only_has_types && self.is_dependency(specifier) => plain,
            Some(_) if file_of(&plain).is_some() => first_file(plain, aliased),
            Some(name) if name.starts_with("node:") || self.is_dependency(specifier) => made_opaque(aliased),
            _ => aliased,
        }
    }

    /// For a specifier that a tsconfig has a say about, but leads to no file.
    fn unmatched(&self, specifier: &str, alias: &Alias) -> Located {
        let plain = self.unaliased(specifier);
        let is_built_in = plain.package.as_ref().is_some_and(|name| name.starts_with("node:"));
        if file_of(&plain).is_some() || is_built_in || self.is_dependency(specifier) {
            return plain;
        }
        let files = &self.resolvers.files;
        let is_missing = |path: &Path| files.is_folder(folder_of(path)) && self.is_absent(path, specifier);
        // What it extends may have set another `baseUrl`.
        let is_whole = self.tsconfig.is_some_and(|tsconfig| tsconfig.diagnostics().is_empty());
        let targets = alias.targets();
        match alias.matched {
            Match::Wildcard if is_whole && !targets.is_empty() && targets.iter().all(|path| is_missing(path)) => {
                Located { target: Target::Absent, package: None }
            }
            Match::Wildcard | Match::Exact => UNKNOWN,
            Match::CatchAll => {
                let start = plain.package.as_ref().and_then(|name| aliases::under_base_url(name, self.tsconfig?));
                if start.is_some_and(|folder| files.is_folder(&folder)) { UNKNOWN } else { plain }
            }
        }
    }

    fn unaliased(&self, specifier: &str) -> Located {
        match specifier::split_scheme(specifier) {
            Some(("file", rest)) => self.absolute(rest.strip_prefix("//").unwrap_or(rest)),
            Some((scheme, rest)) => Located {
                target: Target::Unknown,
                package: specifier::package_with_scheme(scheme, rest).map(Arc::from),
            },
            None if specifier.starts_with('/') => self.absolute(specifier),
            None => self.bare(specifier),
        }
    }

    /// It is never absent, since to a development server it starts from the root of the site.
    fn absolute(&self, path: &str) -> Located {
        // Two slashes start the name of a host.
        if !path.starts_with('/') || path.starts_with("//") {
            return UNKNOWN;
        }
        let found = self.open(&normalise(Path::new(path)), path);
        Located { target: found.map_or(Target::Unknown, |found| self.target(found)), package: None }
    }

    /// A package, or one of the `imports` of the importer's own.
    fn bare(&self, specifier: &str) -> Located {
        let name = specifier::package_name(specifier);
        let (found, package) = match self.resolvers.find_package(self.folder, specifier, self.way) {
            Ok(found) if specifier.starts_with('#') => {
                let package = self.other_package(&found);
                (Some(found), package)
            }
            Ok(found) => (Some(found), name.map(Arc::from)),
            Err(ResolveError::Builtin { resolved, .. }) => (None, resolved.split('/').next().map(Arc::from)),
            // This is the specifier itself, or the one that `imports` gives for it.
            Err(ResolveError::NotFound(wanted)) => {
                let wanted = if specifier.starts_with('#') { &wanted } else { specifier };
                (self.in_member(wanted), specifier::package_name(wanted).map(Arc::from))
            }
            Err(error) => {
                if let ResolveError::PackagePathNotExported { package_path, .. } = error {
                    self.doubt_manifest(&package_path);
                }
                (None, name.map(Arc::from))
            }
        };
        Located { target: found.map_or(Target::Unknown, |found| self.target(found)), package }
    }

    /// The name of the package that a file is in, unless that is the importer's own.
    fn other_package(&self, found: &Found) -> Option<Arc<str>> {
        let (own, _) = self.resolvers.files.manifests_above(self.folder).next()?;
        // A link may have led the real path out of `node_modules`, but not the package's folder.
        let is_own =
            found.package_folder.as_ref()?.strip_prefix(own).is_ok_and(|below| !below.starts_with("node_modules"));
        if is_own { None } else { self.resolvers.manifest_of(found)?.name.as_deref().map(Arc::from) }
    }

    /// The file that a specifier will lead to once the project's own packages are installed.
    fn in_member(&self, specifier: &str) -> Option<Found> {
        let (name, files) = (specifier::package_name(specifier)?, &self.resolvers.files);
        let member = self.members.find(name, self.folder, files, self.workspace)?;
        let manifest = files.manifest_in(&member)?;
        let range = self.wanted_range(name);
        if self.is_installed(name) || range.is_some_and(|range| rules_out(&range, manifest.version.as_deref())) {
            return None;
        }
        let found = match specifier[name.len()..].trim_start_matches('/') {
            // From inside, a package's own name leads through its `exports`.
            _ if manifest.has_exports => self.resolvers.find_package(&member, specifier, self.way),
            "" => self.resolvers.open_folder(&member, self.way),
            below => self.open(&normalise(&member.join(below)), specifier),
        };
        found.ok()
    }

    fn wanted_range(&self, name: &str) -> Option<String> {
        self.resolvers
            .files
            .manifests_above(self.folder)
            .find_map(|(_, manifest)| manifest.dependencies.get(name).cloned())
    }

    fn is_installed(&self, name: &str) -> bool {
        self.folder.ancestors().any(|above| self.resolvers.files.is_folder(&above.join("node_modules").join(name)))
    }

    /// Whether the project knows of a package that the specifier may mean.
    fn is_dependency(&self, specifier: &str) -> bool {
        specifier::package_name(specifier).is_some_and(|name| {
            self.wanted_range(name).is_some()
                || self.members.find(name, self.folder, &self.resolvers.files, self.workspace).is_some()
                || self.is_installed(name)
        })
    }

    fn open(&self, path: &Path, specifier: &str) -> Result<Found, ResolveError> {
        if specifier::names_folder(specifier) {
            self.resolvers.open_folder(path, self.way)
        } else {
            self.resolvers.open(path, self.way)
        }
    }

    /// Whether a path at which no file was found will have none for any tool, even after a build.
    fn is_absent(&self, path: &Path, specifier: &str) -> bool {
        let files = &self.resolvers.files;
        let is_there = matches!(files.entry_kind(path), Some(EntryKind::Link | EntryKind::Other));
        let is_unbuilt_package = files.manifest_in(path).is_some();
        let mut missing = path.ancestors().take_while(|above| !files.is_folder(above));
        let awaits_build = missing.any(|above| GENERATED_FOLDERS.iter().any(|name| above.ends_with(name)));
        let has_variant = PLATFORMS.iter().any(|platform| {
            let variants = [path.with_added_extension(platform), path.join("index").with_added_extension(platform)];
            variants.iter().any(|variant| self.resolvers.open(variant, self.way).is_ok())
        });
        !(is_there || is_unbuilt_package || awaits_build || has_variant || specifier.contains(PLUGIN_MARKS))
    }

    fn doubt_manifest(&self, folder: &Path) {
        if let Some(manifest) = self.resolvers.files.manifest_in(folder)
            && let Some(problem) = &manifest.problem
        {
            let path = outer(folder).join("package.json");
            self.workspace.doubt(format!("imports through {} were not checked: {problem}", path.display()));
        }
    }

    fn target(&self, found: Found) -> Target {
        let path = outer(&found.path);
        // Elsewhere, a file's name may be written in either case, and only the system knows which is its own.
        let path = if cfg!(target_os = "linux") { path.into() } else { self.workspace.files.identity(&path).into() };
        if found.is_certain { Target::Source(path) } else { Target::Opaque(path) }
    }
}

/// Whether a dependency is plainly on a published package, and not on the project's own one of the same name.
fn rules_out(range: &str, version: Option<&str>) -> bool {
    let major = |text: &str| text.trim_start_matches(['^', '~', '=']).split('.').next()?.parse::<u64>().ok();
    range.starts_with("npm:") || major(range).zip(version.and_then(major)).is_some_and(|(wanted, own)| wanted != own)
}
