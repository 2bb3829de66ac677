//! A check with the cache gives what one without it gives, whatever has happened to the files or to the cache.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use fastrand::Rng;

use crate::support::{Folder, Output, files_under};

const MODULES: [&str; 7] = ["a.js", "b.js", "b/index.js", "c.js", "test/d.js", "e.cjs", "../outside.js"];

struct Project {
    folder: Folder,
}

impl Project {
    fn new() -> Self {
        let folder = Folder::new();
        for name in ["w", "x", "y", "z"] {
            folder.write(
                &format!("src/{name}.js"),
                format!("import {{ {name} }} from './w.js'; export const w2 = gone;"),
            );
        }
        Self { folder }
    }

    fn command(&self, options: &[&str]) -> Command {
        let mut command = self.folder.command(&[options, &["src"]].concat());
        command.env("RESOLVE_CACHE_DIR", self.folder.path().join("cache"));
        command
    }

    fn check(&self, options: &[&str]) -> Output {
        Folder::outcome(self.command(options))
    }

    #[track_caller]
    fn assert_same(&self, options: &[&str], after: &str) {
        assert_eq!(self.check(options), self.check(&[options, &["--no-cache"]].concat()), "after {after}");
    }

    fn packs(&self) -> Vec<PathBuf> {
        files_under(&self.folder.path().join("cache"))
    }

    /// Keeps the file's date, if it had one.
    fn rewrite(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        let date = fs::metadata(&path).and_then(|metadata| metadata.modified());
        self.folder.write(name, text);
        if let Ok(date) = date {
            File::options().write(true).open(path).unwrap().set_modified(date).unwrap();
        }
    }
}

/// Every text has the same size.
fn random_module(random: &mut Rng) -> String {
    let mut text = String::new();
    for _ in 0..3 {
        let (name, path) =
            (random.char('p'..='r'), ["./a", "./b", "./c", "./e.cjs", "../outside.js", "#own"][random.usize(..6)]);
        let line = match random.usize(..8) {
            0 => format!("import {{ {name} }} from '{path}';"),
            1 => format!("export * from '{path}';"),
            2 => format!("export {{ {name} }} from '{path}';"),
            3 => format!("export var {name};"),
            4 => format!("exports.{name} = 1;"),
            5 => format!("require('{path}').{name}();"),
            6 => format!("describe({name}, Deno);"),
            _ => format!("let {name} = (;"),
        };
        text += &format!("{line:50}\n");
    }
    text
}

#[test]
fn no_sequence_of_edits_makes_the_cache_give_another_result() {
    for seed in 0..4 {
        let (project, mut random) = (Project::new(), Rng::with_seed(seed));
        let mut options = vec!["--rules", "mine.dl"];
        project.rewrite("mine.dl", "");
        for step in 0..25 {
            let module = format!("src/{}", MODULES[random.usize(..MODULES.len())]);
            match random.usize(..10) {
                0 => _ = fs::remove_file(project.folder.path().join(&module)),
                1 => {
                    let (kind, own) = (["module", "commonjs", ""][random.usize(..3)], MODULES[random.usize(..4)]);
                    project.rewrite(
                        "package.json",
                        &format!(r##"{{ "type": "{kind}", "imports": {{ "#own": "./src/{own}" }} }}"##),
                    );
                }
                2 => {
                    let body = ["decl_kind(node, \"var\")", "imports(node, \"p\", _)", "uses(_, \"q\", node)"]
                        [random.usize(..3)];
                    project.rewrite("mine.dl", &format!("warning(node, \"mine\") <-- {body:30};"));
                }
                3 => {
                    let more: [&[&str]; 5] =
                        [&[], &["--env", "deno"], &["--format", "json"], &["--warn", "unused"], &["--format", "sarif"]];
                    options.splice(2.., more[random.usize(..5)].iter().copied());
                }
                _ => project.rewrite(&module, &random_module(&mut random)),
            }
            project.assert_same(&options, &format!("step {step} of seed {seed}"));
        }
        assert!(!project.packs().is_empty());
    }
}

#[test]
fn a_second_check_adds_nothing_and_no_cache_writes_nothing() {
    let project = Project::new();
    project.check(&["--no-cache"]);
    assert_eq!(project.folder.names_in("."), ["src"]);
    let first = project.check(&[]);
    let [pack] = &project.packs()[..] else { panic!("there should be one pack") };
    let bytes = fs::read(pack).unwrap();
    assert_eq!((first.status, project.check(&[]) == first, fs::read(pack).unwrap() == bytes), (1, true, true));
}

#[test]
fn a_damaged_cache_costs_only_time() {
    let (project, mut random) = (Project::new(), Rng::with_seed(1));
    let expected = project.check(&[]);
    let pack = project.packs().remove(0);
    let whole = fs::read(&pack).unwrap();
    for _ in 0..8 {
        let (mut bytes, position) = (whole.clone(), random.usize(..whole.len()));
        if random.bool() {
            bytes.truncate(position)
        } else {
            bytes[position] ^= 1
        }
        fs::write(&pack, bytes).unwrap();
        assert_eq!(project.check(&[]), expected);
    }
    fs::remove_file(&pack).unwrap();
    fs::create_dir(&pack).unwrap();
    assert_eq!(project.check(&[]), expected);
    fs::remove_dir_all(project.folder.path().join("cache")).unwrap();
    project.folder.write("cache", "a file, where no folder can be made");
    assert_eq!(project.check(&[]), expected);
}

#[test]
fn runs_that_overlap_or_are_killed_leave_a_cache_that_is_right() {
    let project = Project::new();
    for round in 0..6 {
        project.rewrite("src/w.js", &format!("export const {} = 1;", ["w", "x", "y"][round % 3]));
        let mut runs: Vec<_> = (0..3).map(|_| project.command(&[]).stdout(Stdio::null()).spawn().unwrap()).collect();
        std::thread::sleep(std::time::Duration::from_millis(15 * round as u64));
        runs[0].kill().unwrap();
        for mut run in runs {
            run.wait().unwrap();
        }
        project.assert_same(&[], &format!("round {round}"));
    }
}

#[cfg(unix)]
#[test]
fn the_cache_is_private_and_one_that_others_can_write_is_not_read() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::new();
    project.check(&[]);
    let pack = project.packs().remove(0);
    let mode = |path: &std::path::Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&pack), mode(pack.parent().unwrap())), (0o600, 0o700));
    fs::set_permissions(&pack, fs::Permissions::from_mode(0o666)).unwrap();
    project.check(&[]);
    assert_eq!(mode(&pack), 0o600, "it should have been replaced");
}

#[test]
fn the_packs_that_were_used_longest_ago_are_removed() {
    let project = Project::new();
    for (name, age) in [("old", 2000), ("recent", 1000)] {
        project.folder.write(&format!("cache/checks/{name}.pack"), "");
        let file =
            File::options().write(true).open(project.folder.path().join(format!("cache/checks/{name}.pack"))).unwrap();
        file.set_len(200 << 20).unwrap();
        file.set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(age)).unwrap();
    }
    project.check(&[]);
    let names = project.folder.names_in("cache/checks");
    assert_eq!((names.len(), names[1].as_str()), (2, "recent.pack"));
}
