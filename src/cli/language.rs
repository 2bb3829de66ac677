//! `resolve language`

use std::fs;
use std::path::{Path, PathBuf};

use super::console::Console;
use super::{Outcome, Verdict};
use crate::language::{Language, written_out};
use crate::project::disk;

#[derive(clap::Args)]
pub struct Arguments {
    /// The built-in language to write out
    #[arg(requires = "output")]
    name: Option<String>,

    /// The folder to write it in, which must be new or empty
    #[arg(long, short, value_name = "DIR", requires = "name")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Outcome {
    let (Some(name), Some(folder)) = (&arguments.name, &arguments.output) else {
        let width = Language::all().map(|language| language.name().len()).max().unwrap_or(0);
        for language in Language::all() {
            let extensions: Vec<String> = language.manifest.extensions.iter().map(|each| format!(".{each}")).collect();
            let source = if language.is_built_in() { "built in" } else { "loaded  " };
            console.print(&format!("{:width$}  {source}  {}\n", language.name(), extensions.join(" ")))?;
        }
        return Ok(Verdict::Clean);
    };
    let files = written_out(name)
        .ok_or_else(|| format!("there is no built-in language named `{name}`; `resolve language` lists them"))?;
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(format!("{} is not empty, so nothing was written", folder.display()).into());
    }
    for (path, text) in &files {
        let path = folder.join(path);
        let written = fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).and_then(|()| fs::write(&path, text));
        written.map_err(|error| format!("cannot write {}: {}", path.display(), disk::reason(&error)))?;
    }
    console.note(&format!("wrote {} files; `--language {}` loads them", files.len(), folder.display()));
    Ok(Verdict::Clean)
}
