//! Completes a command's options from where its inputs are: which `resolve.toml` is in force, what is excluded, and
//! what the root is.
//!
//! A run has one set of options. So an input that belongs to another `resolve.toml` is refused, unless it is excluded.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::ArgMatches;

use super::arguments::{Arguments, Command, Options};
use super::explain::split_target;
use super::project_file::ProjectFile;
use crate::language::LoadError;
use crate::lsp::Setup;
use crate::project::location::{self, PROJECT_FILE};

/// What a command reads.
enum Subject {
    /// Its options are those of the command line alone.
    NoProject,
    /// It is read even if it is excluded, since there would be nothing else to show.
    OneFile(PathBuf),
    Paths(Vec<PathBuf>),
}

impl Subject {
    fn of(arguments: &Arguments, matches: &ArgMatches) -> Self {
        match (&arguments.command, &arguments.check.explain) {
            // A test states its own options, and the server learns its folder later.
            (Some(Command::Test(_) | Command::Lsp { .. } | Command::Language(_) | Command::Completions { .. }), _) => {
                Self::NoProject
            }
            _ if arguments.options.facts.is_some() => Self::Paths(Vec::new()),
            (None, Some(target)) => Self::OneFile(split_target(target).0.into()),
            _ => {
                // Every command calls its inputs by one of these two names.
                let own = matches.subcommand().map_or(matches, |(_, own)| own);
                let values = |name| own.try_get_many::<PathBuf>(name).into_iter().flatten().flatten().cloned();
                values("file").next().map_or_else(|| Self::Paths(values("paths").collect()), Self::OneFile)
            }
        }
    }
}

pub fn options_for(arguments: &Arguments, matches: &ArgMatches) -> Result<Options, LoadError> {
    let given = &arguments.options;
    match Subject::of(arguments, matches) {
        Subject::NoProject => with_file(given, None),
        Subject::OneFile(path) => Ok(Options { selection: Default::default(), ..for_inputs(given, &[path])? }),
        Subject::Paths(paths) => for_inputs(given, &paths),
    }
}

/// For the language server, whose project is that of the editor's folder.
pub fn for_editor(given: &Options, folder: &Path) -> Result<Setup, LoadError> {
    let project_file = location::project_file_for(folder);
    Ok(Setup { config: with_file(given, project_file.as_deref())?.config()?, project_file })
}

fn for_inputs(given: &Options, paths: &[PathBuf]) -> Result<Options, LoadError> {
    let mut by_folder: BTreeMap<&Path, Vec<&Path>> = BTreeMap::new();
    for path in paths {
        if let Some(folder) = folder_of(path) {
            by_folder.entry(folder).or_default().push(path);
        }
    }
    let around = folder_around(by_folder.keys().copied());
    let mut options = if given.no_config { with_file(given, None)? } else { in_project(given, &by_folder, &around)? };
    let project = options.project_file.as_deref().and_then(Path::parent).map(Path::to_path_buf);
    options.root = location::repository_of(&around).or(project).unwrap_or_else(|| location::real(Path::new(".")));
    Ok(options)
}

/// `around` is the nearest folder that holds all the inputs.
fn in_project(given: &Options, inputs: &BTreeMap<&Path, Vec<&Path>>, around: &Path) -> Result<Options, LoadError> {
    let owners: Vec<Option<PathBuf>> = inputs.keys().map(|folder| location::project_file_for(folder)).collect();
    let file = match owners.first() {
        Some(first) if owners.iter().all(|owner| owner == first) => first.clone(),
        _ => location::project_file_for(around),
    };
    let mut options = with_file(given, file.as_deref())?;
    options.selection.stops_at_projects = true;
    for (paths, owner) in inputs.values().zip(&owners).filter(|(_, owner)| **owner != file) {
        if let Some(path) = paths.iter().find(|path| !options.selection.exclusions.covers(path)) {
            let owner =
                owner.as_ref().map_or(format!("no {PROJECT_FILE}"), |file| location::shown(file).display().to_string());
            let advice = "check each project on its own, or give --no-config";
            return Err(format!("{} belongs to {owner}, and other inputs do not; {advice}", path.display()).into());
        }
    }
    Ok(options)
}

fn with_file(given: &Options, file: Option<&Path>) -> Result<Options, LoadError> {
    let mut options = match file {
        Some(path) => Options { project_file: Some(path.into()), ..ProjectFile::read(path)?.under(given)? },
        None => given.clone(),
    };
    options.selection.exclusions.add(Path::new("."), &given.exclude).map_err(|bad| bad.to_string())?;
    options.entries.add(Path::new("."), &given.entry).map_err(|bad| bad.to_string())?;
    Ok(options)
}

/// Where the search for an input's project starts. One that is not there has no say, and is reported later.
fn folder_of(path: &Path) -> Option<&Path> {
    if path == Path::new("-") || path == Path::new("/dev/stdin") {
        return Some(Path::new("."));
    }
    let metadata = path.metadata().ok()?;
    if metadata.is_dir() {
        Some(path)
    } else if metadata.is_file() {
        path.parent()
    } else {
        // It is a pipe, as `<(command)` is.
        Some(Path::new("."))
    }
}

/// The current folder, if there are none.
fn folder_around<'a>(mut folders: impl Iterator<Item = &'a Path>) -> PathBuf {
    let mut around = location::real(folders.next().unwrap_or(Path::new(".")));
    for folder in folders.map(location::real) {
        while !folder.starts_with(&around) && around.pop() {}
    }
    around
}
