//! Specifiers lead where Node and bundlers would take them, and are called missing only when that is certain.

use std::process::Command;

use crate::support::{Folder, RESOLVE};

const MODULE: &str = "export const x = 1;";

/// No error, and no origin: the file is opaque, or it is not known.
const UNCHECKED: &str = "-";
const MISSING: &str = "missing";

fn tree(modules: &[&str], others: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for name in modules {
        folder.write(name, MODULE);
    }
    for (name, text) in others {
        folder.write(name, text);
    }
    folder
}

#[cfg(unix)]
fn link(folder: &Folder, name: &str, target: &str) {
    let path = folder.path().join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(target, path).unwrap();
}

/// Imports `x` by each specifier, and requires the file of its origin. Gives the notes.
#[track_caller]
fn check(folder: &Folder, importer: &str, expected: &[(&str, &str)]) -> String {
    let line = |(index, (specifier, _)): (usize, &(&str, &str))| {
        format!("import {{ x as x{index} }} from \"{specifier}\"; x{index};\n")
    };
    folder.write(importer, expected.iter().enumerate().map(line).collect::<String>());
    let (bindings, output) = (folder.text(&["bindings", importer]), folder.run(&["--format", "short", importer]));
    let (root, messages) = (format!("{}/", folder.path().display()), output.stdout + &output.stderr);
    let mut actual = Vec::new();
    for (index, (specifier, _)) in expected.iter().enumerate() {
        let place = format!("{importer}:{}:", index + 1);
        let row = bindings.lines().find(|row| row.starts_with(&place)).unwrap();
        let origin = row.rsplit('\t').next().unwrap().trim_start_matches(&root).split(':').next().unwrap();
        let outcome = match messages.lines().find(|message| message.starts_with(&place)) {
            Some(message) if message.contains("missing-module") => MISSING,
            Some(message) => message,
            None => origin,
        };
        actual.push((*specifier, outcome));
    }
    assert_eq!(actual, expected);
    output.stderr
}

#[test]
fn a_path_may_leave_out_its_extension_or_name_a_folder() {
    let folder = tree(
        &["a.js", "a/index.js", "b.jsx", "typed.ts", "index.mjs", "entered/lib/start.js", "entered/index.js"],
        &[("entered/package.json", r#"{"main": "lib/start"}"#), ("data.json", "{}"), ("empty/notes.txt", "")],
    );
    let expected = [
        ("./a", "a.js"),
        ("./a/", "a/index.js"),
        ("./a/.", "a/index.js"),
        ("./a/..", "index.mjs"),
        (".", "index.mjs"),
        ("./b", "b.jsx"),
        ("./b.js", "b.jsx"),
        ("./entered", "entered/lib/start.js"),
        ("./typed.js", UNCHECKED),
        ("./data", UNCHECKED),
        ("./a.js/", MISSING),
        ("./empty", MISSING),
        ("./nowhere/a.js", MISSING),
    ];
    check(&folder, "main.mjs", &expected);
}

#[cfg(unix)]
#[test]
fn a_specifier_is_a_url_or_else_a_literal_name() {
    let folder = tree(&["a b.js", "100%.js", "c%20d.js", "e#f.js", "g?.js", "h i.js", "h%20i.js", "j/k.js"], &[]);
    let expected = [
        ("./a%20b.js", "a b.js"),
        ("./100%.js", "100%.js"),
        ("./100%25.js", "100%.js"),
        ("./c%20d.js", "c%20d.js"),
        ("./e%23f.js", "e#f.js"),
        ("./e#f.js", "e#f.js"),
        ("./g%3F.js", "g?.js"),
        ("./h%20i.js", UNCHECKED),
        ("./j/k.js#part", "j/k.js"),
        ("./j/k.js?raw", UNCHECKED),
        ("./j%2Fk.js", MISSING),
        ("./gone.js?raw", MISSING),
        (&format!("file://{}/a%20b.js", folder.path().display()), "a b.js"),
    ];
    check(&folder, "main.mjs", &expected);
}

#[cfg(unix)]
#[test]
fn importers_and_their_targets_are_at_their_real_places() {
    let folder = tree(&["real/near.js", "real/deep/a.js", "near.js", "store/p/index.js"], &[("real/main.mjs", "")]);
    link(&folder, "main.mjs", "real/main.mjs");
    link(&folder, "shortcut", "real/deep");
    link(&folder, "real/roundabout.js", "../shortcut/../near.js");
    link(&folder, "real/node_modules/p", "../../store/p");
    let expected = [
        ("./near.js", "real/near.js"),
        ("../shortcut/a.js", "real/deep/a.js"),
        ("./roundabout.js", "real/near.js"),
        ("p", "store/p/index.js"),
    ];
    check(&folder, "main.mjs", &expected);
    check(&folder, "shortcut/main.mjs", &[("../near.js", "real/near.js")]);
}

#[test]
fn standard_input_imports_from_the_working_folder() {
    let folder = tree(&["a.js"], &[("input", "import { x } from './a.js'; x;")]);
    let output = Command::new(RESOLVE)
        .args(["bindings", "--lang", "javascript", "-"])
        .current_dir(folder.path())
        .stdin(std::fs::File::open(folder.path().join("input")).unwrap())
        .output()
        .unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().ends_with("a.js:1:14\n"));
}

#[test]
fn a_package_is_entered_by_its_exports_or_its_main() {
    let exports = r#"{"name": "@s/new", "main": "c.js", "exports": {
        ".": {"require": "./c.js", "import": "./m.js"}, "./parts/*": "./src/*.js", "./server": {"node": "./c.js"}}}"#;
    let folder = tree(
        &[
            "node_modules/old/lib.js",
            "node_modules/@s/new/m.js",
            "node_modules/@s/new/c.js",
            "node_modules/fs/index.js",
        ],
        &[
            ("node_modules/old/package.json", r#"{"name": "old", "main": "lib.js", "exports": null}"#),
            ("node_modules/@s/new/package.json", exports),
            ("node_modules/@s/new/src/a.js", MODULE),
        ],
    );
    let expected = [
        ("old", "node_modules/old/lib.js"),
        ("old/lib", "node_modules/old/lib.js"),
        ("@s/new", "node_modules/@s/new/m.js"),
        ("@s/new/parts/a", "node_modules/@s/new/src/a.js"),
        ("@s/new/server", "node_modules/@s/new/c.js"),
        ("@s/new/m.js", UNCHECKED),
        ("old/gone", UNCHECKED),
        ("fs", UNCHECKED),
        ("not-installed", UNCHECKED),
    ];
    check(&folder, "src/main.mjs", &expected);
}

#[test]
fn a_file_is_relied_on_only_if_node_and_bundlers_do_not_disagree() {
    let folder = tree(&["own.js", "own-browser.js", "other.js"], &[]);
    folder
        .write("package.json", r#"{"browser": {"./own.js": "./own-browser.js", "shimmed": false, "./off.js": false}}"#);
    for (name, fields) in [
        ("field", r#""main": "a.js", "module": "b.js""#),
        ("condition", r#""exports": {"browser": "./b.js", "default": "./a.js"}"#),
        ("server", r#""exports": {"node": "./a.js", "default": "./b.js"}"#),
        ("same", r#""main": "a.js", "module": "a.js""#),
        ("bundled", r#""module": "b.js""#),
        ("shimmed", r#""main": "a.js""#),
    ] {
        folder.write(&format!("node_modules/{name}/package.json"), format!(r#"{{"name": "{name}", {fields}}}"#));
        folder.write(&format!("node_modules/{name}/a.js"), MODULE).write(&format!("node_modules/{name}/b.js"), MODULE);
    }
    let expected = [
        ("field", UNCHECKED),
        ("./node_modules/field", UNCHECKED),
        ("condition", UNCHECKED),
        ("server", UNCHECKED),
        ("same", "node_modules/same/a.js"),
        ("bundled", "node_modules/bundled/b.js"),
        ("shimmed", UNCHECKED),
        ("./own.js", UNCHECKED),
        ("./off.js", UNCHECKED),
        ("./other.js", "other.js"),
    ];
    check(&folder, "main.mjs", &expected);
    folder.write("package.json", "{}");
    check(&folder, "main.mjs", &expected[..6]);
}

#[test]
fn a_package_has_its_imports_and_its_own_name() {
    let manifest = r##"{"name": "me", "exports": {".": "./src/a.js"},
        "imports": {"#a": "./src/a.js", "#src/*": "./src/*.js", "#other": "other"}}"##;
    let folder = tree(&["src/a.js", "node_modules/other/index.js"], &[("package.json", manifest)]);
    let expected = [
        ("me", "src/a.js"),
        ("#a", "src/a.js"),
        ("#src/a", "src/a.js"),
        ("#other", "node_modules/other/index.js"),
        ("#a?raw", UNCHECKED),
        ("#src/generated", UNCHECKED),
        ("#unlisted", UNCHECKED),
    ];
    check(&folder, "test/main.mjs", &expected);
}

#[test]
fn the_packages_of_a_workspace_need_not_be_installed() {
    for listing in [
        ("package.json", r#"{"workspaces": ["packages/*", "./tools/**", "!packages/left-out"]}"#),
        ("package.json", r#"{"workspaces": {"packages": ["{packages,tools}/**", "!**/left-out/**"]}}"#),
        (
            "pnpm-workspace.yaml",
            "packages:\n  - packages/* # all\n  - 'tools/**'\n  - '!**/left-out'\ncatalog:\n  a: 1\n",
        ),
    ] {
        let folder = tree(
            &["packages/a/src/a.js", "tools/deep/b/index.js", "packages/left-out/index.js", "packages/newer/index.js"],
            &[
                listing,
                ("packages/a/package.json", r#"{"name": "@w/a", "exports": {"./sub": "./src/a.js"}}"#),
                ("tools/deep/b/package.json", r#"{"name": "b"}"#),
                ("packages/left-out/package.json", r#"{"name": "left-out"}"#),
                ("packages/unbuilt/package.json", r#"{"name": "unbuilt", "main": "out/index.js"}"#),
                ("packages/newer/package.json", r#"{"name": "newer", "version": "2.0.0"}"#),
                ("packages/app/package.json", r#"{"dependencies": {"b": "workspace:*", "newer": "^1.0.0"}}"#),
            ],
        );
        let expected = [
            ("@w/a/sub", "packages/a/src/a.js"),
            ("b", "tools/deep/b/index.js"),
            ("b/index.js", "tools/deep/b/index.js"),
            ("@w/a/src/a.js", UNCHECKED),
            ("left-out", UNCHECKED),
            ("unbuilt", UNCHECKED),
            ("../unbuilt", UNCHECKED),
            ("newer", UNCHECKED),
        ];
        assert!(!check(&folder, "packages/app/main.mjs", &expected).contains("note"));
    }
}

#[test]
fn aliases_come_from_the_tsconfig_or_jsconfig_and_what_it_extends() {
    let base = r#"{"compilerOptions": {"baseUrl": "..", // comments are allowed
        "paths": {"@/*": ["src/*"], "one": ["src/a.js"], "gone": ["src/gone.js"], "@made/*": ["made/*"], "@s/*": ["src/*"]}}}"#;
    for (root, name) in [("app", "tsconfig.json"), ("app", "jsconfig.json"), ("c#", "tsconfig.json")] {
        let folder = Folder::new();
        for module in ["src/a.js", "both.js", "node_modules/both/index.js", "node_modules/@s/installed/index.js"] {
            folder.write(&format!("{root}/{module}"), MODULE);
        }
        folder
            .write(&format!("{root}/settings/base.json"), base)
            .write(&format!("{root}/{name}"), r#"{"extends": "./settings/base"}"#)
            .write(&format!("{root}/package.json"), r#"{"dependencies": {"@s/listed": "1"}}"#);
        let source = &format!("{root}/src/a.js")[..];
        let expected = [
            ("@/a", source),
            ("one", source),
            ("src/a", source),
            ("@s/installed", &format!("{root}/node_modules/@s/installed/index.js")),
            ("@/gone", MISSING),
            ("@s/listed", UNCHECKED),
            ("gone", UNCHECKED),
            ("src/gone", UNCHECKED),
            ("@made/a", UNCHECKED),
            ("both", UNCHECKED),
        ];
        check(&folder, &format!("{root}/src/main.mjs"), &expected);
    }
}

#[test]
fn a_tsconfig_that_cannot_all_be_read_costs_only_what_is_unread() {
    let partial = r#"{"extends": "@tsconfig/absent", "compilerOptions": {"paths": {"@/*": ["./*"]}}}"#;
    let folder = tree(&["a.js"], &[("tsconfig.json", partial)]);
    let notes = check(&folder, "main.mjs", &[("./a", "a.js"), ("@/a", "a.js"), ("@/gone", UNCHECKED)]);
    assert!(notes.contains("@tsconfig/absent was not found"), "{notes}");
    folder.write("tsconfig.json", "{ broken").write("node_modules/p/index.js", MODULE);
    let notes = check(&folder, "main.mjs", &[("./a", "a.js"), ("@/a", UNCHECKED), ("p", "node_modules/p/index.js")]);
    assert!(notes.contains("tsconfig.json was not read"), "{notes}");
}

#[test]
fn what_a_build_or_a_plugin_may_supply_is_not_missing() {
    let specifiers = [
        "/src/main.js",
        "virtual:routes",
        "~icons/home",
        "$lib/a",
        "node:fs/promises",
        "npm:react@18",
        "https://example.com/a.js",
        "./dist/index.js",
        "./node_modules/p/index.js",
        "./button",
        "./pages/*.js",
        "./template.html!text",
    ];
    check(&tree(&["button.ios.js"], &[]), "main.mjs", &specifiers.map(|specifier| (specifier, UNCHECKED)));
}

#[test]
fn texts_in_memory_are_found_as_files_are() {
    let case = r#"// file: package.json
{"workspaces": ["packages/*"]}
// file: jsconfig.json
{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}
// file: packages/p/package.json
{"name": "p"}
// file: packages/p/index.js
export const /*def a*/a = 1;
// file: src/b.js
export const /*def b*/b = 1;
// file: main.js
import { a } from "p";
import { b } from "@/b";
import "../outside.js"; // error: no-such-module
/*origin a*/a, /*origin b*/b;
"#;
    let output = tree(&[], &[("case.js", case)]).run(&["test", "case.js"]);
    assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
}

#[cfg(unix)]
#[test]
fn bad_files_and_specifiers_neither_hang_nor_crash() {
    let deep = "a/".repeat(100_000);
    let folder = tree(
        &["a.js", "piped/index.js", "broken/a.js", "broken/index.js", "node_modules/nested/index.js"],
        &[
            ("broken/package.json", "{"),
            ("node_modules/nested/package.json", &format!(r#"{{"exports": {}"#, "[".repeat(100_000))),
            ("node_modules/deep/package.json", &format!(r#"{{"main": "{deep}"}}"#)),
            ("tsconfig.json", &format!(r#"{{"extends": "./{deep}"}}"#)),
            ("pnpm-workspace.yaml", "packages: ["),
            ("package.json", r#"{"workspaces": ["**", "[", 1]}"#),
            ("node_modules/huge/package.json", ""),
        ],
    );
    let huge = std::fs::File::create(folder.path().join("node_modules/huge/package.json")).unwrap();
    huge.set_len(1 << 30).unwrap();
    link(&folder, "loop.js", "loop.js");
    link(&folder, "round", ".");
    link(&folder, "node_modules/loop", "loop");
    for name in ["pipe.js", "piped/package.json"] {
        assert!(Command::new("mkfifo").arg(folder.path().join(name)).status().unwrap().success());
    }
    let expected = [
        ("./round/round/a.js", "a.js"),
        ("./piped", "piped/index.js"),
        ("./broken/a.js", "broken/a.js"),
        ("./broken", UNCHECKED),
        ("./loop.js", UNCHECKED),
        ("./pipe.js", UNCHECKED),
        ("loop", UNCHECKED),
        ("nested", UNCHECKED),
        ("deep", UNCHECKED),
        ("huge", UNCHECKED),
        ("./a%00.js", UNCHECKED),
        ("\\0virtual", UNCHECKED),
        ("", UNCHECKED),
        ("#", UNCHECKED),
        ("?", UNCHECKED),
        ("@", UNCHECKED),
        (&format!("./{deep}"), UNCHECKED),
    ];
    let notes = check(&folder, "main.mjs", &expected);
    for name in
        ["nested/package.json", "deep/package.json", "huge/package.json", "tsconfig.json", "pnpm-workspace.yaml"]
    {
        assert!(notes.contains(name), "{name}: {notes}");
    }
}
