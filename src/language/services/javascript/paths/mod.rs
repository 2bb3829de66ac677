//! Where a specifier leads, and which package a file is in, as Node and bundlers decide.
//!
//! [`locate`] finds the importer's real place and remembers the answers. For each new one, [`search`] tries the
//! [`specifier`] as a path, as one of the [`aliases`] of a tsconfig, as an installed package, and as one of the project's
//! [`members`]. Each try goes to the [`resolvers`], which see the files through a [`file_system`].

mod aliases;
mod file_system;
mod manifest;
mod members;
mod resolvers;
mod search;
mod specifier;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use oxc_resolver::TsConfig;

use self::file_system::project_folders;
use self::members::Members;
use self::resolvers::Resolvers;
use self::search::Search;
use crate::language::workspace::Memo;
use crate::language::{Language, Located, SourceType, Target, Way, Workspace};

/// What the nearest `package.json` says of a folder.
pub struct Package {
    pub source_type: Option<SourceType>,
    /// The way down from the package to the folder. With no package it is the folder's name, since nothing shows where
    /// the project starts, and the folders above a project must make no difference to it.
    pub folder: String,
}

#[derive(Default)]
struct Paths {
    packages: Memo<OsString, Arc<Package>>,
    /// By real folder, the `type` in its `package.json`, if it has that file.
    declared_types: Memo<OsString, Option<Option<SourceType>>>,
    resolvers: OnceLock<Resolvers>,
    members: Members,
    /// By their paths as named. A string is much quicker to hash than a path.
    importers: Memo<OsString, Arc<Importer>>,
    real_folders: Memo<OsString, Arc<Path>>,
    /// By real folder.
    answers: Memo<OsString, Arc<Answers>>,
}

type Answers = Memo<Question, Located>;

/// All that an answer depends on, but for the importer's folder.
#[derive(PartialEq, Eq, Hash)]
struct Question {
    specifier: Box<str>,
    way: Way,
    /// The files of one folder may belong to different tsconfigs. The importers keep those alive, so no address recurs.
    tsconfig_address: Option<usize>,
}

struct Importer {
    real_path: PathBuf,
    answers: Arc<Answers>,
    tsconfig: OnceLock<Option<Arc<TsConfig>>>,
}

impl Importer {
    fn new(named: &Path, paths: &Paths, resolvers: &Resolvers) -> Self {
        let folder = folder_of(named);
        let real_folder = paths.real_folders.get(folder.into(), || resolvers.files.real_folder(folder).into());
        let real_path = resolvers.behind_link(real_folder.join(named.file_name().unwrap_or_default()));
        let answers = paths.answers.get(folder_of(&real_path).into(), Arc::default);
        Self { real_path, answers, tsconfig: OnceLock::new() }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The importer is given as the user named it. As in Node, its imports start from its real place.
pub fn locate(language: &Language, importer: &Path, specifier: &str, way: Way, workspace: &Workspace) -> Located {
    let paths = workspace.state::<Paths>();
    let resolvers = paths.resolvers.get_or_init(|| Resolvers::new(workspace.files.clone()));
    let importer = paths.importers.get(importer.into(), || Arc::new(Importer::new(importer, &paths, resolvers)));
    let tsconfig = if specifier::is_relative(specifier) {
        None
    } else {
        importer.tsconfig.get_or_init(|| aliases::tsconfig_of(&importer.real_path, resolvers, workspace)).as_ref()
    };
    let tsconfig_address = tsconfig.map(|tsconfig| Arc::as_ptr(tsconfig).addr());
    let located = importer.answers.get(Question { specifier: specifier.into(), way, tsconfig_address }, || {
        let (folder, tsconfig) = (folder_of(&importer.real_path), tsconfig.map(Arc::as_ref));
        Search { folder, way, tsconfig, resolvers, members: &paths.members, workspace }.locate(specifier)
    });
    match located.target {
        Target::Source(path) if !language.claims(&path) => Located { target: Target::Opaque(path), ..located },
        _ => located,
    }
}

pub fn package_of(path: &Path, workspace: &Workspace) -> Arc<Package> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let paths = workspace.state::<Paths>();
    paths.packages.get(folder.into(), || {
        let whole = workspace.files.identity(if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
        for above in project_folders(&whole) {
            if let Some(source_type) = paths.declared_types.get(above.into(), || declared_type(above, workspace)) {
                let folder = whole.strip_prefix(above).unwrap_or(&whole).to_string_lossy().replace('\\', "/");
                return Arc::new(Package { source_type, folder });
            }
        }
        Arc::new(Package { source_type: None, folder: whole.file_name().unwrap_or_default().display().to_string() })
    })
}

/// Gives nothing if the folder has no `package.json`.
fn declared_type(folder: &Path, workspace: &Workspace) -> Option<Option<SourceType>> {
    let manifest = workspace.files.read(&folder.join("package.json")).ok()?;
    let fields = serde_json::from_str(&manifest.text).unwrap_or_else(|error| {
        workspace.doubt(format!("the `type` in {} was not read: {error}", manifest.name));
        serde_json::Value::Null
    });
    Some(match fields["type"].as_str() {
        Some("module") => Some(SourceType::Module),
        Some("commonjs") => Some(SourceType::Commonjs),
        _ => None,
    })
}
