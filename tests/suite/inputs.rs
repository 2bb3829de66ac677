//! Silence means that everything was read and is right.

use crate::support::Folder;

/// The file and verdict of each row of a summary.
fn verdicts(folder: &Folder, arguments: &[&str]) -> Vec<String> {
    let rows = folder.run(&[&["--summary"], arguments].concat()).stdout;
    let cells = |row: &str| {
        row.split('\t')
            .enumerate()
            .filter(|(index, _)| [0, 2].contains(index))
            .map(|(_, cell)| cell)
            .collect::<Vec<_>>()
            .join(" ")
    };
    rows.lines().skip(1).map(cells).collect()
}

#[test]
fn ignore_files_apply_as_they_do_in_git() {
    let folder = Folder::new();
    folder
        .write(".gitignore", "*\n")
        .write("plain/a.js", "")
        .write("plain/b.js", "")
        .write("plain/.gitignore", "\u{feff}b.js\r\n");
    folder
        .write("repo/.git/info/exclude", "local.js\n")
        .write("repo/.gitignore", "*.gen.js\n/build\n!keep.gen.js\n[a.js\n*.{js,ts}");
    for file in [
        "src/a.js",
        "src/a.gen.js",
        "src/keep.gen.js",
        "src/local.js",
        "build/b.gen.js",
        "src/.hidden/c.js",
        "src/node_modules/d.js",
        "src/inner/.git",
        "src/inner/e.gen.js",
    ] {
        folder.write(&format!("repo/{file}"), "");
    }
    let listed = ["repo/src/a.js ok", "repo/src/inner/e.gen.js ok", "repo/src/keep.gen.js ok"];
    assert_eq!(verdicts(&folder, &["repo"]), listed);
    assert_eq!(verdicts(&folder, &["repo/src"]), listed);
    assert_eq!(
        verdicts(&folder, &["repo/build", "repo/src/.hidden"]),
        ["repo/build/b.gen.js ok", "repo/src/.hidden/c.js ok"]
    );
    assert_eq!(verdicts(&folder, &["plain"]), ["plain/a.js ok"]);
    assert!(folder.refusal(&["."]).contains("what .gitignore lists"));
}

/// An index as git writes it, with nothing in each entry but its path.
fn git_index(version: u8, paths: &[&str]) -> Vec<u8> {
    let mut index = [&b"DIRC"[..], &[0, 0, 0, version, 0, 0, 0, paths.len() as u8]].concat();
    let mut last = "";
    for path in paths {
        index.extend([0; 61].into_iter().chain([path.len() as u8]));
        if version == 4 {
            let shared = last.bytes().zip(path.bytes()).take_while(|(one, other)| one == other).count();
            index.extend([(last.len() - shared) as u8].into_iter().chain(path[shared..].bytes()).chain([0]));
        } else {
            index.extend(path.bytes().chain(vec![0; 8 - (62 + path.len()) % 8]));
        }
        last = path;
    }
    index
}

#[test]
fn a_file_that_git_tracks_is_not_ignored() {
    let folder = Folder::new();
    folder.write(".gitignore", "*.js\nout/");
    for file in ["hw.js", "scratch.js", "out/kept.mjs", "out/kept2.mjs", "out/made.mjs"] {
        folder.write(file, "");
    }
    for version in [2, 4] {
        folder.write(".git/index", git_index(version, &["hw.js", "out/kept.mjs", "out/kept2.mjs"]));
        assert_eq!(verdicts(&folder, &["."]), ["hw.js ok", "out/kept.mjs ok", "out/kept2.mjs ok"]);
    }
}

#[test]
fn a_broken_file_that_only_bears_on_the_inputs_is_told_of() {
    let folder = Folder::new();
    folder
        .write("a.js", "import { q } from './b.js'; q;")
        .write("b.js", "export let z = ;")
        .write("package.json", "{,}");
    let notes = folder.run(&["a.js"]).stderr;
    assert!(notes.contains("imports from b.js were not checked: it has a syntax error"), "{notes}");
    assert!(notes.contains("package.json was not read"), "{notes}");
}

#[test]
fn a_header_has_one_row_however_it_is_reached_and_even_if_its_importer_is_refused() {
    let folder = Folder::new();
    folder.write("p/h.ih", "int y = x;").write("p/b.i", "module b;\nint x;\n#import \"h.ih\"");
    folder.write("p/c.i", format!("module c;\n#import \"{}/p/h.ih\"", folder.path().display()));
    assert_eq!(verdicts(&folder, &["p"]), ["p/b.i ok", "p/c.i ok", "p/h.ih errors"]);
    let deep = format!("module d;\n#import \"h.ih\"\nf : void -> void {}{}", "{".repeat(1100), "}".repeat(1100));
    assert_eq!(
        verdicts(folder.write("q/h.ih", "").write("q/d.i", deep), &["q"]),
        ["q/d.i not-read", "q/h.ih not-read"]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf_8_keep_a_row_each() {
    let folder = Folder::new();
    for (name, text) in [(b"m\xf6ller.js", "absent;"), (b"m\xfcller.js", "")] {
        let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(name);
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(verdicts(&folder, &["."]), ["m\u{fffd}ller.js errors", "m\u{fffd}ller.js ok"]);
}

#[cfg(unix)]
#[test]
fn an_ignore_file_that_is_a_pipe_is_passed_over() {
    let folder = Folder::new();
    folder.write(".git/HEAD", "").write("src/a.js", "absent;");
    for name in [".gitignore", "src/.gitignore"] {
        assert!(std::process::Command::new("mkfifo").arg(folder.path().join(name)).status().unwrap().success());
    }
    assert_eq!(verdicts(&folder, &["src"]), ["src/a.js errors"]);
}

#[test]
fn what_looks_like_source_and_is_not_read_is_counted_and_has_a_row() {
    let folder = Folder::new();
    folder
        .write("a.decaf", "class A { void main() {} }")
        .write("binary.decaf", [0, 1, 2])
        .write("mit.decaf", "import printf; void main() {}");
    for name in
        ["b.svelte", "c.vue", "d.dcf", "e.js", "hw.decaf.txt", "hw.DECAF (1)", "e.js.map", "._a.decaf", "notes.txt"]
    {
        folder.write(name, "");
    }
    let unread = ["b.svelte", "binary.decaf", "c.vue", "d.dcf", "hw.DECAF (1)", "hw.decaf.txt", "mit.decaf"]
        .map(|name| format!("{name} not-read"));
    let mut rows = verdicts(&folder, &["."]);
    rows.retain(|row| !row.ends_with(" ok"));
    assert_eq!(rows, unread);
    let notes = folder.run(&["--lang", "decaf", "."]).stderr;
    for count in [
        "1 file in MIT's dialect",
        "1 file in Svelte",
        "1 file in Vue",
        "1 file in javascript",
        "2 files (hw.DECAF (1), hw.decaf.txt)",
    ] {
        assert!(notes.contains(count), "{notes}");
    }
    assert_eq!(verdicts(folder.write("only/a.vue", ""), &["only"]), ["only/a.vue not-read"]);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_elsewhere_is_not_passed_over_in_silence() {
    let folder = Folder::new();
    folder.write("class/a.js", "").write("late/b.js", "").write("class/.store/c.js", "");
    for (target, name) in [("../late", "late"), (".store", "stored"), ("nowhere", "gone"), (".", "again")] {
        std::os::unix::fs::symlink(target, folder.path().join("class").join(name)).unwrap();
    }
    assert_eq!(
        verdicts(&folder, &["class"]),
        ["class/a.js ok", "class/gone not-read", "class/late not-read", "class/stored not-read"]
    );
    assert!(folder.run(&["class"]).stderr.contains("3 links to a folder (class/gone, "));
}

#[test]
fn a_shared_header_is_shown_as_each_module_sees_it() {
    let folder = Folder::new();
    folder.write("shared.ih", "int copy = size;\nint other = copy;");
    folder.write("a.i", "module a;\nint size;\n#import \"shared.ih\"").write("b.i", "module b;\n#import \"shared.ih\"");
    assert_eq!(verdicts(&folder, &["."]), ["a.i ok", "b.i ok", "shared.ih errors"]);
    let rows = folder.text(&["bindings", "."]);
    assert_eq!(
        rows.lines().skip(1).collect::<Vec<_>>(),
        [
            "shared.ih:1:12\tsize\tvalue\tresolved\ta.i:2:5\t-",
            "shared.ih:2:13\tcopy\tvalue\tresolved\tshared.ih:1:5\t-",
            "shared.ih:1:12\tsize\tvalue\tmissing\t-\t-"
        ]
    );
}

#[test]
fn every_command_that_prints_no_diagnostics_tells_of_syntax_errors() {
    let folder = Folder::new();
    folder.write("a.js", "let a;\nlet b = ) a;").write("sound.js", "let a;");
    for command in [
        &["symbols"][..],
        &["bindings"],
        &["query", "uses(_, name, _)"],
        &["why", "declares(_, \"a\", _)"],
        &["diff", "--rules", "no-hoisting"],
        &["report"],
        &["dump", "--relation", "uses"],
        &["dump", "--output", "dump"],
    ] {
        assert_eq!(folder.run(&[command, &["sound.js"]].concat()).stderr, "");
        let note = folder.run(&[command, &["a.js"]].concat()).stderr;
        assert!(
            note.starts_with("note: a.js has 1 syntax error, so its results may be wrong; at 2:9"),
            "{command:?}: {note}"
        );
    }
    let check = |input: &[&str]| folder.text(&[&["--format", "short"], input].concat());
    assert!(check(&["a.js"]).contains("error[syntax]"));
    assert_eq!(check(&["--facts", "dump"]), check(&["a.js"]));
}
