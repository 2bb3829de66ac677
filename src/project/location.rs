//! Where an input is: its real path, and the project and the repository that it belongs to.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::source::normalise;

/// The file that holds a project's options.
pub const PROJECT_FILE: &str = "resolve.toml";

/// Without following links.
pub fn absolute(path: &Path) -> PathBuf {
    normalise(&std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into()))
}

/// With every link to a folder followed. A link to a file is left, since that is where a user sees the file.
pub fn real(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let followed = match path.parent().zip(path.file_name()) {
        Some((folder, name)) if !path.is_dir() => fs::canonicalize(folder).map(|folder| folder.join(name)),
        _ => fs::canonicalize(&path),
    };
    followed.unwrap_or_else(|_| absolute(&path))
}

/// The way from a folder to a path. Both are absolute and normal.
pub fn path_from(folder: &Path, path: &Path) -> PathBuf {
    let shared = folder.components().zip(path.components()).take_while(|(one, other)| one == other).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(path.components().skip(shared)).collect()
}

/// An absolute path as a user would write it: from the current folder, unless the two share only the top of the disk.
pub fn shown(path: &Path) -> PathBuf {
    let current = real(Path::new("."));
    let is_near = current.ancestors().any(|outer| outer.parent().is_some() && path.starts_with(outer));
    if is_near { path_from(&current, path) } else { path.into() }
}

/// The real path of the nearest project file in or above a folder. A link out of a project is still a part of it,
/// unless it leads into another.
pub fn project_file_for(folder: &Path) -> Option<PathBuf> {
    let nearest =
        |folder: PathBuf| folder.ancestors().map(|outer| outer.join(PROJECT_FILE)).find(|file| file.is_file());
    nearest(real(folder)).or_else(|| nearest(absolute(folder))).map(|file| real(&file))
}

/// The top of the git repository that a folder is in.
pub fn repository_of(folder: &Path) -> Option<PathBuf> {
    real(folder).ancestors().find(|outer| outer.join(".git").exists()).map(Path::to_path_buf)
}
