//! Running the binaries, and the files to run them on.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value as Json;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const RESOLVE: &str = env!("CARGO_BIN_EXE_resolve");

/// Grammars are built here, and not in the cache of whoever runs the tests.
pub const CACHE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/cache");

#[derive(Debug, PartialEq)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A temporary folder in which commands run.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("resolve").tempdir().unwrap())
    }

    pub fn path(&self) -> PathBuf {
        self.0.path().canonicalize().unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn append(&self, name: &str, text: &str) -> &Self {
        self.write(name, self.read(name) + text)
    }

    /// The names of the entries of a folder in this one, sorted.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path().join(folder)).unwrap();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The message of a job that must be refused.
    pub fn refusal(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status, 2, "resolve {arguments:?} was not refused:\n{}{}", output.stdout, output.stderr);
        output.stderr
    }

    /// Copies a folder of the project.
    pub fn copy(&self, name: &str) -> &Self {
        for path in files_under(&Path::new(ROOT).join(name)) {
            self.write(path.strip_prefix(ROOT).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
        }
        self
    }

    /// Fails if `resolve` crashes, whatever its status.
    pub fn run(&self, arguments: &[&str]) -> Output {
        Self::outcome(self.command(arguments))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(RESOLVE);
        command.args(arguments).current_dir(self.path()).stdin(Stdio::null());
        command.env("RESOLVE_CACHE_DIR", CACHE).env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn outcome(mut command: Command) -> Output {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let status = output.status.code().filter(|status| *status <= 2 && !stderr.contains("panicked"));
        Output {
            status: status.unwrap_or_else(|| panic!("{command:?} crashed: {}\n{stderr}", output.status)),
            stdout,
            stderr,
        }
    }

    /// The output of a job that must get done.
    pub fn text(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert!(output.status < 2, "resolve {arguments:?} failed:\n{}", output.stderr);
        output.stdout
    }

    pub fn json(&self, arguments: &[&str]) -> Vec<Json> {
        self.text(&[arguments, &["--format", "json"]].concat())
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// Dumps to a folder, and gives the lines of each table.
    pub fn dump(&self, output: &str, arguments: &[&str]) -> BTreeMap<String, BTreeSet<String>> {
        self.text(&[&["dump", "--output", output], arguments].concat());
        let table = |path: PathBuf| {
            (
                path.file_stem().unwrap().to_str().unwrap().to_string(),
                fs::read_to_string(path).unwrap().lines().map(str::to_string).collect(),
            )
        };
        let files = files_under(&self.path().join(output)).into_iter();
        files.filter(|path| !path.ends_with(".resolve-dump")).map(table).collect()
    }
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] })
        .collect();
    files.sort();
    files
}

/// One of the annotated programs.
pub struct Case {
    pub name: String,
    pub options: Vec<String>,
    /// Each file's path and text.
    pub files: Vec<(String, String)>,
}

impl Case {
    pub fn all() -> Vec<Case> {
        let folder = Path::new(ROOT).join("tests/programs");
        let case = |path: PathBuf| {
            let (text, name) = (
                fs::read_to_string(&path).unwrap(),
                path.strip_prefix(&folder).unwrap().to_str().unwrap().replace(['/', '\\'], "-"),
            );
            let options = text
                .lines()
                .filter_map(|line| line.strip_prefix("// options:"))
                .flat_map(str::split_whitespace)
                .map(str::to_string)
                .collect();
            let parts = text
                .split("// file: ")
                .skip(1)
                .map(|part| part.split_once('\n').unwrap())
                .map(|(path, text)| (path.trim().to_string(), text.to_string()));
            let files = if text.contains("// file: ") { parts.collect() } else { vec![(name.clone(), text.clone())] };
            Case { name, options, files }
        };
        files_under(&folder).into_iter().filter(|path| path.extension().is_some()).map(case).collect()
    }

    /// The files that are source, and not merely imported.
    pub fn sources(&self) -> impl Iterator<Item = &(String, String)> {
        self.files
            .iter()
            .filter(|(path, _)| [".decaf", "js", ".jsx", ".i", ".otil"].iter().any(|ending| path.ends_with(ending)))
    }

    /// Writes every case into a folder of its own under `parent`, with each text changed by `change`.
    pub fn write_all(folder: &Folder, parent: &str, change: impl Fn(&str) -> Vec<u8>) {
        for case in Case::all() {
            for (path, text) in &case.files {
                folder.write(
                    &format!("{parent}/{}/{path}", case.name),
                    if path.ends_with(".json") { text.clone().into() } else { change(text) },
                );
            }
        }
    }
}
