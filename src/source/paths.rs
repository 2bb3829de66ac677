//! Paths, without touching the disk. The build script includes this module too.

use std::path::{Component, Path, PathBuf};

/// Removes `.`, and each `..` that follows a name.
pub fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if matches!(normal.components().next_back(), Some(Component::Normal(_))) => {
                _ = normal.pop()
            }
            other => normal.push(other),
        }
    }
    normal
}

/// The way to a path from a folder. Both are absolute and normal.
pub fn relative(path: &Path, folder: &Path) -> PathBuf {
    for (steps, above) in folder.ancestors().enumerate() {
        if let Ok(rest) = path.strip_prefix(above) {
            return std::iter::repeat_n(Path::new(".."), steps).chain([rest]).collect();
        }
    }
    path.to_path_buf()
}

pub fn is_same_path(one: &str, other: &str) -> bool {
    one == other || normalise(Path::new(one)) == normalise(Path::new(other))
}
