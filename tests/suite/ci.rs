//! What a project's checks rely on: the exit status, exclusions, `resolve-ignore`, `resolve.toml` and SARIF.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};

use crate::editor::Editor;
use crate::support::{Case, Folder, ROOT, files_under};

/// The files that have diagnostics, in order.
fn reported(folder: &Folder, arguments: &[&str]) -> Vec<String> {
    folder.json(arguments).iter().map(|diagnostic| diagnostic["file"].as_str().unwrap().into()).collect()
}

fn sarif(folder: &Folder, arguments: &[&str]) -> Json {
    let log: Json = serde_json::from_str(&folder.text(&[arguments, &["--format", "sarif"]].concat())).unwrap();
    log["runs"][0].clone()
}

fn of_results(run: &Json, pointer: &str) -> Vec<Json> {
    run["results"].as_array().unwrap().iter().map(|result| result.pointer(pointer).unwrap().clone()).collect()
}

#[test]
fn a_warning_fails_a_check_only_if_warnings_are_denied() {
    let folder = Folder::new();
    folder.write("a.mjs", "let idle;").write("b.mjs", "let idle; // resolve-ignore: unused");
    let status = |arguments: &[&str]| folder.run(&[&["--warn", "unused"], arguments].concat()).status;
    for view in [&[][..], &["--summary"], &["--format", "sarif"], &["--explain"]] {
        assert_eq!(status(&[view, &["a.mjs"]].concat()), 0);
        assert_eq!(status(&[&["--deny-warnings"], view, &["a.mjs"]].concat()), 1);
        assert_eq!(status(&[&["--deny-warnings"], view, &["b.mjs"]].concat()), 0);
    }
    folder.write("resolve.toml", "deny-warnings = true");
    assert_eq!([status(&["a.mjs"]), status(&["--deny-warnings=false", "a.mjs"])], [1, 0]);
}

#[test]
fn exclusions_are_read_as_git_would_read_them() {
    let folder = Folder::new();
    for name in ["a.js", "a.min.js", "gen/b.js", "src/gen/c.js", "src/d.min.js"] {
        folder.write(name, "absent;");
    }
    let left = |patterns: &[&str]| {
        let options = patterns.iter().flat_map(|pattern| ["--exclude", pattern]);
        reported(&folder, &Vec::from_iter(options.chain(["."])))
    };
    assert_eq!(left(&["gen/", "*.min.js"]), ["a.js"]);
    assert_eq!(left(&["./gen", "*.min.js", "!a.min.js"]), ["a.js", "a.min.js", "src/gen/c.js"]);
    assert_eq!(left(&["src/**", "/a*"]), ["gen/b.js"]);
    assert!(folder.refusal(&["--exclude", "[a", "."]).contains("`[a` is not a pattern"));
    assert!(folder.refusal(&["--exclude", "*.js", "."]).contains("what `exclude` lists was passed over"));
}

#[test]
fn a_named_file_is_excluded_too_unless_the_command_is_about_one_file() {
    let folder = Folder::new();
    folder.write("resolve.toml", "exclude = ['/vendor']").write("vendor/a.js", "export let a = absent;");
    folder.write("b.js", "import { b } from './vendor/a.js';");
    let output = folder.run(&["vendor/a.js"]);
    assert_eq!((output.status, &*output.stderr), (0, "note: vendor/a.js is excluded, so it was not read\n"));
    assert_eq!(sarif(&folder, &["vendor/a.js"])["results"], json!([]));
    assert_eq!(reported(&folder, &["vendor/a.js", "b.js"]), ["b.js"]);
    assert_eq!(reported(&folder, &["--exclude", "!vendor", "vendor"]), ["vendor/a.js"]);
    assert_eq!(folder.run(&["--explain", "vendor/a.js"]).status, 1);
    assert!(folder.text(&["symbols", "vendor/a.js"]).contains("a#1"));
    folder.refusal(&["dump", "--output", "out", "vendor"]);
}

#[test]
fn a_global_from_an_option_is_not_said_to_come_from_a_comment() {
    let folder = Folder::new();
    folder.write("a.js", "mine;");
    let proof = folder.text(&["why", "--global", "mine", "global(\"mine\", _)", "a.js"]);
    assert!(proof.contains("[global-by-option]") && !proof.contains("comment"), "{proof}");
    let explanation = folder.text(&["--global", "mine", "--explain", "a.js:1", "--proof=full"]);
    assert!(explanation.contains("--global") && !explanation.contains("/*"), "{explanation}");
    assert!(folder.refusal(&["--global", "mine:true", "a.js"]).contains("is not a name"));
}

/// Each diagnostic of the annotated programs is given a comment at the start of the line that it is printed at.
#[test]
fn every_diagnostic_of_a_rule_can_be_silenced_at_its_line() {
    let folder = Folder::new();
    Case::write_all(&folder, "cases", |text| text.replace("resolve-ignore", "").into());
    let check = || {
        let output = folder.run(&["--warn", "unused,shadowing", "--format", "json", "cases"]);
        Vec::from_iter(output.stdout.lines().map(|line| serde_json::from_str::<Json>(line).unwrap()))
    };
    let text = |diagnostic: &Json, key: &str| diagnostic[key].as_str().unwrap().to_string();
    let mut before = check();
    // A comment would change how broken text is mended, or where a directive stands.
    let is_fragile =
        |diagnostic: &&Json| diagnostic["code"] == "syntax" || text(diagnostic, "code").contains("directive");
    let fragile: BTreeSet<String> = before.iter().filter(is_fragile).map(|each| text(each, "file")).collect();
    before.retain(|diagnostic| !fragile.contains(&text(diagnostic, "file")));
    assert!(before.len() > 300);
    for diagnostic in before.iter().rev() {
        let (file, code) = (text(diagnostic, "file"), text(diagnostic, "code"));
        let mut lines: Vec<String> = folder.read(&file).split('\n').map(str::to_string).collect();
        let line = &mut lines[diagnostic["line"].as_u64().unwrap() as usize - 1];
        let (open, close) = if file.ends_with(".otil") { ("(*", "*)") } else { ("/*", "*/") };
        let comment = format!("{open} resolve-ignore: {code} {close}");
        // A directive's token takes in all of its line.
        let gap = if line.starts_with('#') { "\n" } else { " " };
        *line = format!("{comment}{gap}{line}");
        folder.write(&file, lines.join("\n"));
    }
    let left = Vec::from_iter(check().into_iter().filter(|diagnostic| !fragile.contains(&text(diagnostic, "file"))));
    assert_eq!(left, Vec::<Json>::new());
}

#[test]
fn silence_is_a_fact_that_a_dump_keeps_and_a_rule_that_can_be_dropped() {
    let folder = Folder::new();
    folder.write("a.js", "var a = one; // resolve-ignore: missing-declaration, style/no-var\r\ntwo;\r\n");
    folder.write("mine.dl", "/// [no-var] no\nwarning(decl, \"style/no-var\") <-- decl_kind(decl, \"var\");");
    let check = |arguments: &[&str]| folder.json(&[&["--rules", "mine.dl"], arguments].concat());
    assert_eq!(check(&["a.js"]).len(), 1);
    folder.dump("out", &["a.js"]);
    assert_eq!(check(&["--facts", "out"]), check(&["a.js"]));
    assert_eq!(check(&["--without", "silence-by-comment", "a.js"]).len(), 3);
    folder.write("b.js", "let = = 1; // resolve-ignore: syntax");
    assert_eq!(folder.run(&["b.js"]).status, 1);
}

#[test]
fn a_project_file_is_found_from_the_inputs_and_its_paths_start_from_its_folder() {
    let folder = Folder::new();
    folder
        .write(
            "some/project/resolve.toml",
            "\u{feff}global = ['one']\r\nexclude = ['/src/gen']\r\nrules = ['lints/mine.dl', 'no-hoisting']\r\n\
             include = ['headers']\r\nsource-type = 'module'\r\nno-cache = true\r\n",
        )
        .write("some/project/lints/mine.dl", "/// [no-var] no\nwarning(decl, \"no-var\") <-- decl_kind(decl, \"var\");")
        .write("some/project/src/a.js", "var a = one + two; require;")
        .write("some/project/src/gen/b.js", "absent;")
        .write("some/project/headers/c.ih", "int c;")
        .write("some/project/src/c.i", "module m;\n#import \"c.ih\"\nstart main : void -> void { c = 1; }");
    let count = |arguments: &[&str]| folder.json(arguments).len();
    assert_eq!(count(&["some/project"]), 3);
    assert_eq!(count(&["some/project/src/a.js", "--global", "two"]), 2);
    assert_eq!(count(&["some/project/src", "--global", "two", "--source-type", "commonjs"]), 1);
    assert_eq!(count(&["some/project/src/a.js", "--rules", "some/project/lints/mine.dl"]), 3);
    assert_eq!(count(&["some/project/src/a.js", "--no-config"]), 2);
    assert_eq!(folder.json(&["bindings", "some/project/src/a.js"])[0]["status"], "built-in");
}

#[test]
fn no_input_is_checked_under_another_projects_options() {
    let folder = Folder::new();
    folder.write("one/resolve.toml", "global = ['one']").write("one/a.js", "one;").write("b.js", "one;");
    assert!(folder.refusal(&["one", "b.js"]).contains("one belongs to one/resolve.toml"));
    let output = folder.run(&["--format", "short", "."]);
    assert!(output.status == 2 && output.stderr.contains("one: it has a resolve.toml of its own"), "{}", output.stderr);
    assert!(output.stdout.starts_with("b.js:1:1"));
    assert_eq!(reported(&folder, &["--no-config", "."]), ["b.js", "one/a.js"]);
    folder.write("resolve.toml", "exclude = ['one']");
    assert_eq!(reported(&folder, &["."]), ["b.js"]);
    assert_eq!(reported(&folder, &["one/a.js", "b.js"]), ["b.js"]);
}

#[test]
fn standard_input_and_facts_take_the_current_folders_options_and_tests_take_none() {
    let folder = Folder::new();
    folder.write("a.mjs", "let idle;").dump("out", &["a.mjs"]);
    folder.write("resolve.toml", "lang = 'javascript'\nwarn = ['unused']");
    assert_eq!(folder.run(&["-"]).status, 0);
    assert_eq!(reported(&folder, &["--facts", "out"]), ["a.mjs"]);
    assert_eq!(folder.text(&["test", "a.mjs"]), "1 passed, 0 failed\n");
}

#[test]
fn a_mistake_in_a_project_file_is_refused_at_its_place() {
    let folder = Folder::new();
    folder.write("a.js", "");
    for (line, complaint) in [
        ("deny_warnings = true", "did you mean `deny-warnings`?"),
        ("[tool.resolve]", "the keys are deny-warnings"),
        ("language = ['ml']", "cannot load a language"),
        ("lang = 'ml'", "there is no language named `ml`"),
        ("env = ['dino']", "did you mean `deno`?"),
        ("global = 'one'", "expected a list"),
        ("global = ['one two']", "is not a name"),
        ("exclude = ['[a']", "is not a pattern"),
        ("rules = ['no-hosting']", "did you mean `no-hoisting`?"),
        ("source-type = 'esm'", "expected `script`"),
        ("jobs = 0", "nonzero"),
        ("warn = [", "error"),
    ] {
        let message = folder.write("resolve.toml", format!("\u{feff}# é\r\n{line}")).refusal(&["a.js"]);
        assert!(message.contains(complaint) && message.contains("resolve.toml:2:"), "{line}: {message}");
    }
    assert!(folder.write("resolve.toml", "warn = ['unsued']").refusal(&["a.js"]).contains("resolve.toml is in force"));
}

#[test]
fn the_server_follows_the_project_file_of_its_root_and_tells_of_any_other() {
    let mut editor = Editor::start(&[]);
    assert_eq!(editor.open("a.js", "mine;").messages("a.js").len(), 1);
    editor.folder.write("resolve.toml", "global = ['mine']").write("inner/resolve.toml", "");
    editor.notify("textDocument/didSave", json!({ "textDocument": { "uri": editor.uri("resolve.toml") } }));
    assert_eq!(editor.messages("a.js"), Vec::<String>::new());
    let messages = editor.open("inner/b.js", "").messages("inner/b.js");
    assert!(messages[0].ends_with("inner/resolve.toml, whose options are not in force"), "{messages:?}");
}

#[test]
fn sarif_paths_start_from_the_repository_or_else_the_project_or_else_the_current_folder() {
    let folder = Folder::new();
    folder.write("top/app/src/a b.js", "absent;");
    let whole = folder.path().join("top/app/src");
    let expect = |uri: &str| {
        for input in ["./top/app/../app/src", whole.to_str().unwrap()] {
            let artifacts = of_results(&sarif(&folder, &[input]), "/locations/0/physicalLocation/artifactLocation");
            assert_eq!(artifacts, [json!({ "uri": uri, "uriBaseId": "%SRCROOT%" })]);
        }
    };
    expect("top/app/src/a%20b.js");
    folder.write("top/app/resolve.toml", "");
    expect("src/a%20b.js");
    folder.write("top/.git/HEAD", "");
    expect("app/src/a%20b.js");
}

#[test]
fn fingerprints_outlast_new_lines_above_and_tell_equal_lines_apart() {
    let folder = Folder::new();
    let hashes = |text: &str| {
        of_results(&sarif(folder.write("a.js", text), &["a.js"]), "/partialFingerprints/primaryLocationLineHash")
    };
    let text = "absent();\n".repeat(30);
    let before = hashes(&text);
    assert_eq!(BTreeSet::from_iter(before.iter().map(Json::to_string)).len(), 30);
    assert_eq!(hashes(&format!("let a;\n\n{}", text.replace('\n', "\r\n  ").trim_end_matches(' '))), before);
    // These are what GitHub's upload action gives for this text.
    let theirs = ["271789c17abda88f:1", "54703d4cd895b18:1", "180aee12dab6264:1", "a23a3dc5e078b07b:1"];
    assert_eq!(hashes(" a\nb\n  \t\tc\n d"), theirs);
}

#[test]
fn every_code_has_a_description_and_help() {
    let table: toml::Table = fs::read_to_string(Path::new(ROOT).join("rules/codes.toml")).unwrap().parse().unwrap();
    let head = regex::Regex::new(r#"\b(?:error|warning)\(\w+, "([^"]+)"\)"#).unwrap();
    let mut codes = BTreeSet::new();
    for path in files_under(&Path::new(ROOT).join("rules")) {
        codes.extend(head.captures_iter(&fs::read_to_string(path).unwrap()).map(|found| found[1].to_string()));
    }
    assert_eq!(BTreeSet::from_iter(table.keys().cloned()), codes);

    let folder = Folder::new();
    folder.write("a.js", "var a = absent;");
    folder
        .write("mine.dl", "/// [var] {decl:name} is a `var`\nwarning(decl, \"no-var\") <-- decl_kind(decl, \"var\");");
    let rules = &sarif(&folder, &["--rules", "mine.dl", "a.js"])["tool"]["driver"]["rules"];
    assert_eq!(rules[0]["shortDescription"]["text"], "Name is not declared");
    assert!(rules[0]["help"]["text"].as_str().unwrap().contains("`resolve-ignore: missing-declaration`"));
    assert_eq!(rules[1]["fullDescription"]["text"], "The rule `var` reports: … is a `var`.");
}

#[test]
fn a_diff_has_the_projects_own_rules_on_both_sides() {
    let folder = Folder::new();
    folder.write("resolve.toml", "rules = ['no-hoisting']").write("a.js", "f(); function f() {} { let f; }");
    let changes = folder.text(&["diff", "--rules", "no-shadowing", "."]);
    assert!(changes.ends_with("0 bindings changed, 1 diagnostic added and 0 removed, in 1 program\n"), "{changes}");
}
