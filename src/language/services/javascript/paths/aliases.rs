//! The `paths` and `baseUrl` of a `tsconfig.json` or `jsconfig.json`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxc_resolver::{ResolveError, TsConfig};

use super::file_system::{outer, project_folders};
use super::folder_of;
use super::manifest::is_too_deep;
use super::resolvers::Resolvers;
use crate::language::Workspace;

/// The tsconfig that a file belongs to, with as much of what it extends as could be read.
pub fn tsconfig_of(file: &Path, resolvers: &Resolvers, workspace: &Workspace) -> Option<Arc<TsConfig>> {
    let found = if file.to_str().is_some_and(|text| !text.contains(['?', '#'])) {
        resolvers.exact.find_tsconfig(file)
    } else {
        // The resolver's own search would take the rest of such a path for a query.
        let folders = project_folders(folder_of(file));
        let mut candidates =
            folders.flat_map(|folder| ["tsconfig.json", "jsconfig.json"].map(|name| folder.join(name)));
        candidates
            .find(|path| resolvers.files.is_file(path))
            .map(|path| resolvers.exact.resolve_tsconfig(path))
            .transpose()
    };
    for (path, problem) in resolvers.files.take_unread_tsconfigs() {
        workspace.doubt(format!("aliases were not followed: {} was not read: {problem}", outer(&path).display()));
    }
    let tsconfig = found.unwrap_or_else(|error| {
        workspace.doubt(format!("aliases were not followed: {}", describe(&error)));
        None
    })?;
    for diagnostic in tsconfig.diagnostics() {
        let (path, reason) = (outer(&diagnostic.path), describe(&diagnostic.error));
        workspace.doubt(format!("some aliases of {} may not have been followed: {reason}", path.display()));
    }
    Some(tsconfig)
}

fn describe(error: &ResolveError) -> String {
    match error {
        ResolveError::TsconfigNotFound(path) => format!("{} was not found", outer(path).display()),
        ResolveError::TsconfigLoadFailed { path, source } => {
            format!("{} was not read: {}", outer(path).display(), describe(source))
        }
        ResolveError::TsconfigCircularExtend(_) => "its `extends` goes round in a circle".into(),
        ResolveError::Json(error) => error.message.clone(),
        other => other.to_string(),
    }
}

/// How a tsconfig comes to have a say about a specifier.
#[derive(Clone, Copy, PartialEq)]
pub enum Match {
    /// `paths` lists it.
    Exact,
    /// It fits a pattern such as `@/*`.
    Wildcard,
    /// `baseUrl` and the pattern `*` apply to every specifier, those of packages too.
    CatchAll,
}

pub struct Alias {
    pub matched: Match,
    /// Where `paths` leads, in order.
    targets: Vec<PathBuf>,
    /// Where `baseUrl` leads.
    fallback: Option<PathBuf>,
}

impl Alias {
    pub fn of(specifier: &str, tsconfig: &TsConfig) -> Option<Self> {
        let fits = |pattern: &str| {
            let Some((start, end)) = pattern.split_once('*') else { return false };
            !start.is_empty() && specifier.strip_prefix(start).is_some_and(|rest| rest.ends_with(end))
        };
        let matched = match &tsconfig.compiler_options.paths {
            Some(paths) if paths.contains_key(specifier) => Match::Exact,
            Some(paths) if paths.keys().any(|pattern| fits(pattern)) => Match::Wildcard,
            None if tsconfig.compiler_options.base_url.is_none() => return None,
            _ => Match::CatchAll,
        };
        let mut targets = tsconfig.resolve_path_alias_or_base_url(specifier);
        targets.retain(|target| !is_too_deep(&target.to_string_lossy()));
        Some(Self { matched, targets, fallback: under_base_url(specifier, tsconfig) })
    }

    pub fn targets(&self) -> &[PathBuf] {
        &self.targets
    }

    /// TypeScript does not go on to `baseUrl` once a pattern fits, but bundlers do.
    pub fn candidates(&self) -> impl Iterator<Item = &PathBuf> {
        self.targets.iter().chain(self.fallback.iter().filter(|fallback| !self.targets.contains(fallback)))
    }
}

pub fn under_base_url(specifier: &str, tsconfig: &TsConfig) -> Option<PathBuf> {
    // No pattern applies to a relative specifier.
    tsconfig.resolve_path_alias_or_base_url(&format!("./{specifier}")).pop()
}
