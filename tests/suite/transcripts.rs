//! Runs the `console` blocks of the README, the docs and `tests/snapshots`, and compares what they print.
//!
//! Each page runs in a fresh folder with a copy of `examples/`. A line of `...` stands for any lines, and a
//! status other than 0 is shown as `[exit N]`. A block marked `console tools` needs other programs, and runs
//! only if `WITH_TOOLS` is set. `UPDATE=1` rewrites the blocks that differ.
#![cfg(unix)]

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::support::{CACHE, Folder, RESOLVE, ROOT, files_under};

fn fits(expected: &[&str], actual: &[&str]) -> bool {
    match expected.split_first() {
        None => actual.is_empty(),
        Some((&"...", rest)) => (0..=actual.len()).any(|skipped| fits(rest, &actual[skipped..])),
        Some((line, rest)) => {
            actual.first().is_some_and(|first| first.trim_end() == line.trim_end()) && fits(rest, &actual[1..])
        }
    }
}

fn run(command: &str, folder: &Folder) -> String {
    let path = format!("{}:{}", Path::new(RESOLVE).parent().unwrap().display(), env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1\n{command}")]).current_dir(folder.path()).stdin(Stdio::null());
    shell.env("PATH", path).env("PROJECT", ROOT).env("RESOLVE_CACHE_DIR", CACHE).env("NO_COLOR", "1");
    let output = shell.output().unwrap();
    let status = output.status.code().filter(|&status| status != 0).map(|status| format!("[exit {status}]\n"));
    String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(|line| line.trim_end().to_string() + "\n")
        .chain(status)
        .collect()
}

/// The page with each output that differs replaced.
fn refresh(page: &str) -> String {
    let folder = Folder::new();
    folder.copy("examples");
    let (mut refreshed, mut lines) = (String::new(), page.lines().peekable());
    let mut is_running = false;
    while let Some(line) = lines.next() {
        refreshed += &format!("{line}\n");
        if line.starts_with("```") {
            is_running = line == "```console" || (line == "```console tools" && env::var_os("WITH_TOOLS").is_some());
        }
        let Some(mut command) = line.strip_prefix("$ ").filter(|_| is_running).map(str::to_string) else { continue };
        while let Some(more) = lines.next_if(|line| line.starts_with("> ") || *line == ">") {
            refreshed += &format!("{more}\n");
            command += &format!("\n{}", more.get(2..).unwrap_or_default());
        }
        let expected: Vec<&str> =
            std::iter::from_fn(|| lines.next_if(|line| !line.starts_with("$ ") && *line != "```")).collect();
        let actual = run(&command, &folder);
        refreshed += &if fits(&expected, &actual.lines().collect::<Vec<_>>()) {
            expected.iter().map(|line| format!("{line}\n")).collect()
        } else {
            actual
        };
    }
    refreshed
}

fn compare(path: &Path, fresh: &str) -> Option<String> {
    let old = fs::read_to_string(path).unwrap_or_default();
    if env::var_os("UPDATE").is_some() {
        fs::write(path, fresh).unwrap();
        return None;
    }
    let line = old.lines().zip(fresh.lines()).take_while(|(old, fresh)| old == fresh).count();
    let excerpt = |text: &str| text.lines().skip(line).take(8).collect::<Vec<_>>().join("\n");
    (old != fresh).then(|| {
        format!("{}:{} has\n{}\nbut should have\n{}\n", path.display(), line + 1, excerpt(&old), excerpt(fresh))
    })
}

#[test]
fn the_commands_in_the_docs_and_snapshots_print_what_is_shown() {
    let root = Path::new(ROOT);
    let pages =
        [vec![root.join("README.md")], files_under(&root.join("docs")), files_under(&root.join("tests/snapshots"))]
            .concat();
    let pages = pages.iter().filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let differences: String =
        pages.filter_map(|path| compare(path, &refresh(&fs::read_to_string(path).unwrap()))).collect();
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn the_reference_page_lists_the_rules() {
    let listing = Folder::new().text(&["rules", "--list", "--all"]);
    let page = format!(
        "# Every kind, relation and rule\n\nThis is what `resolve rules --list --all` prints. [Writing rules](rules.md) explains the slots in braces.\n\n{listing}"
    );
    assert_eq!(compare(&Path::new(ROOT).join("docs/reference.md"), &page), None);
}
