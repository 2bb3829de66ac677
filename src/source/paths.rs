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
