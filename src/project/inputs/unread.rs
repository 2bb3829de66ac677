//! Files that look like source and were not read, which the user must hear of.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use crate::analysis::counted;
use crate::language::Language;

/// After a source file's name, these say that the file was made from it, and is not the source in disguise.
const COMPANIONS: &[&str] = &["map", "snap", "flow", "json", "out", "err", "expected", "log", "swp", "lock"];

/// How many paths the note gives for each reason.
const EXAMPLES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// It is in this language, which we cannot read.
    Unsupported(&'static str),
    /// It is in this language, and `--lang` chose another.
    NotChosen(&'static str),
    /// Its name has a source file's extension and then more, as `hw.decaf.txt` has.
    Disguised,
    /// It is a symbolic link to a folder.
    Link,
    Failed(String),
}

#[derive(Clone, Debug)]
pub struct Unread {
    pub path: PathBuf,
    pub reason: Reason,
}

impl Reason {
    /// For a file that is not to be read, why not; `None` if it does not look like source.
    pub fn for_name(path: &Path) -> Option<Self> {
        if let Some(language) = Language::claiming(path) {
            return Some(Self::NotChosen(language.name()));
        }
        if let Some(name) = Language::unsupported(path) {
            return Some(Self::Unsupported(name));
        }
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let (_, extensions) = name.split_once('.')?;
        let words: Vec<&str> = extensions.split(|c: char| !c.is_alphanumeric()).collect();
        let is_extension = |word: &&str| {
            let path = PathBuf::from(format!("name.{word}"));
            name.contains(&format!(".{word}"))
                && (Language::claiming(&path).is_some() || Language::unsupported(&path).is_some())
        };
        let after = &words[words.iter().position(is_extension)? + 1..];
        // Bundlers put a file's copyright notices in `main.js.LICENSE.txt`.
        if after.last().is_some_and(|word| COMPANIONS.contains(word)) || after.contains(&"license") {
            None
        } else {
            Some(Self::Disguised)
        }
    }

    pub fn language(&self) -> Option<&'static str> {
        if let Self::Unsupported(name) | Self::NotChosen(name) = self { Some(name) } else { None }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unsupported(name) => write!(formatter, "{name} is not supported"),
            Self::NotChosen(_) => formatter.write_str("--lang chose another language"),
            Self::Disguised => formatter.write_str("its name goes on after the extension"),
            Self::Link => formatter.write_str("a link to a folder is not followed"),
            Self::Failed(reason) => formatter.write_str(reason),
        }
    }
}

impl Unread {
    /// The notes that count these files, apart from those that failed and so have an error each.
    pub fn notes(files: &[Unread]) -> Vec<String> {
        let mut by_reason: BTreeMap<&Reason, Vec<&Path>> = BTreeMap::new();
        for Unread { path, reason } in files {
            by_reason.entry(reason).or_default().push(path);
        }
        let (mut unsupported, mut not_chosen, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for (reason, paths) in by_reason {
            let files = counted(paths.len(), "file");
            let mut examples: Vec<String> =
                paths.iter().take(EXAMPLES).map(|path| path.display().to_string()).collect();
            if paths.len() > EXAMPLES {
                examples.push("…".into());
            }
            let examples = examples.join(", ");
            match reason {
                Reason::Unsupported(name) => unsupported.push(format!("{files} in {name}")),
                Reason::NotChosen(name) => not_chosen.push(format!("{files} in {name}")),
                Reason::Disguised => {
                    others.push(format!("note: more follows the extension, so not read: {files} ({examples})"))
                }
                Reason::Link => others.push(format!(
                    "note: not followed, so not read: {} to a folder ({examples})",
                    counted(paths.len(), "link")
                )),
                Reason::Failed(_) => {}
            }
        }
        let mut notes = Vec::new();
        for (cause, counts) in [("not supported", unsupported), ("left out by --lang", not_chosen)] {
            if !counts.is_empty() {
                notes.push(format!("note: {cause}, so not read: {}", counts.join(", ")));
            }
        }
        notes.extend(others);
        notes
    }
}
