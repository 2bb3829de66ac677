//! The options of the project that an editor has open.

use std::path::{Path, PathBuf};

use crate::language::LoadError;
use crate::project::{Config, location};

#[derive(Clone)]
pub struct Setup {
    pub config: Config,
    /// The real path of the `resolve.toml` that has gone into it.
    pub project_file: Option<PathBuf>,
}

/// Gives the options for a folder, from its `resolve.toml` as that now is.
pub type Configure = Box<dyn Fn(&Path) -> Result<Setup, LoadError>>;

/// What to tell of a document whose own `resolve.toml` is not the one in force.
pub fn stray(document: &Path, in_force: Option<&Path>) -> Option<String> {
    let own = location::project_file_for(document.parent().filter(|_| document.is_absolute())?);
    match (own.as_deref(), in_force) {
        (own, _) if own == in_force => None,
        (Some(own), _) => Some(format!("this file belongs to {}, whose options are not in force", own.display())),
        (None, other) => {
            other.map(|other| format!("this file has the options of {}, but is outside it", other.display()))
        }
    }
}
