//! Rules, queries, proofs and dumps over several files.

use crate::support::Folder;

/// Three files in a cycle, and a barrel between `main.js` and the declaration that it imports.
fn project() -> Folder {
    let folder = Folder::new();
    folder
        .write("src/main.js", "import { area } from './index.js';\nlet size = area();\n")
        .write("src/index.js", "export * from './shapes.js';\n")
        .write("src/shapes.js", "import './main.js';\nexport function area() { let size; }\nexport const idle = 1;\n");
    folder
}

#[test]
fn a_query_has_one_set_of_answers_for_the_project() {
    let folder = project();
    let query = |body: &str| folder.text(&["query", body, "src"]);
    assert_eq!(query("agg n = count() in declares(_, _, _)"), "n\n5\n");
    assert_eq!(query("declares(_, name, _)"), "name\narea\nidle\nsize\n");
    assert_eq!(
        query("declares(_, \"size\", a), declares(_, \"size\", b), if a < b"),
        "a\tb\nsrc/main.js:2:5\tsrc/shapes.js:2:30\n"
    );
    assert_eq!(
        query("depends(a, b)"),
        "a\tb\nsrc/index.js\tsrc/shapes.js\nsrc/main.js\tsrc/index.js\nsrc/shapes.js\tsrc/main.js\n"
    );
    assert_eq!(query("depends(\"src/main.js\", other)"), "other\nsrc/index.js\n");
    assert_eq!(query("origin(src/main.js:1:10, _origin), decl_kind(_origin, kind)"), "kind\nfunction\n");
}

#[test]
fn a_total_takes_in_every_language() {
    let folder = project();
    folder.write("src/a.decaf", "class A { int size; void main() {} }");
    assert_eq!(folder.text(&["query", "agg n = count() in declares(_, \"size\", _)", "src"]), "n\n3\n");
}

#[test]
fn a_file_that_is_only_imported_gives_its_exports_and_nothing_else() {
    let folder = project();
    let query = |body: &str| folder.text(&["query", body, "src/main.js"]);
    assert_eq!(query("origin(_, origin), decl_kind(origin, kind)"), "origin\tkind\nsrc/shapes.js:2:17\tfunction\n");
    assert_eq!(query("depends(_, other), declares(_, \"size\", decl)"), "other\tdecl\nsrc/index.js\tsrc/main.js:2:5\n");
}

#[test]
fn a_rule_sees_the_project_only_if_it_reads_it_or_asks_to() {
    let folder = project();
    let rule = "relation sized(Number);\nsized(n) <-- agg n = count() in declares(_, \"size\", _);\n\
                /// [count] {n}\nwarning(decl, \"count\") <-- declares(_, \"size\", decl), sized(n);";
    for (mark, count) in [("", 1), ("#[project]\n", 2)] {
        folder.write("mine.dl", format!("{mark}{rule}"));
        let expected =
            format!("src/main.js:2:5: warning[count]: {count}\nsrc/shapes.js:2:30: warning[count]: {count}\n");
        assert_eq!(folder.text(&["--rules", "mine.dl", "--format", "short", "src"]), expected);
    }
}

#[test]
fn a_files_rules_go_on_from_what_the_project_gives_it() {
    let folder = Folder::new();
    folder.write("a.js", "var shared;").write("b.js", "shared; absent;").write(
        "scripts.dl",
        "#[project]\nrelation on_page(Name);\non_page(name) <-- declares(root, name, _), scope_kind(root, \"script\");\n\
         excused(use, \"on-page\") <-- free(use, name), on_page(name);",
    );
    let run = |command: &[&str]| folder.text(&[command, &["--rules", "scripts.dl", "."]].concat());
    assert_eq!(
        run(&["--format", "short"]),
        "b.js:1:9: error[missing-declaration]: cannot find `absent` in this scope\n"
    );
    assert_eq!(run(&["query", "agg n = count() in missing(_)"]), "n\n1\n");
}

#[test]
fn a_cycle_through_both_stages_is_refused() {
    let folder = project();
    folder.write(
        "mine.dl",
        "error(other, \"spread\") <-- error(node, _), depends(file_of(node), file), module_start(file, other);",
    );
    assert!(folder.refusal(&["--rules", "mine.dl", "src"]).contains("this rule sees the whole project"));
}

#[test]
fn a_proof_goes_from_file_to_file_down_to_the_syntax() {
    let proof = project().text(&["why", "origin(src/main.js:1:10, _)", "src"]);
    for step in [
        "[export-star] `src/index.js` has no `area`",
        "[export-name]",
        "syntax_node(src/shapes.js:2:1, \"export_statement\")",
    ] {
        assert!(proof.contains(step), "{step} is not in\n{proof}");
    }
    let absence = project().text(&["why", "provides(\"src/index.js\", \"size\", _)", "src"]);
    assert!(absence.starts_with("provides(\"src/index.js\", \"size\", _) does not hold"), "{absence}");
}

#[test]
fn an_edit_to_a_rule_reaches_into_other_files() {
    let folder = project();
    for input in ["src", "src/main.js"] {
        let changes = folder.text(&["diff", "--without", "export-star", input]);
        assert!(changes.contains("does not export `area`  [export-star]"), "{changes}");
    }
    folder.write("src/shapes.js", "{ var area; }\nexport { area };");
    assert!(folder.text(&["diff", "--without", "hoist-var", "src/main.js"]).contains("[hoist-var]"));
}

#[test]
fn a_dump_joins_across_files_and_gives_the_same_answers_again() {
    let folder = project();
    folder.append(
        "src/main.js",
        "import { absent } from './index.js';\nimport React from 'react';\nimport './gone.js';\n",
    );
    for input in ["src", "src/main.js"] {
        let tables = folder.dump("out", &[input]);
        for command in
            [&["bindings"][..], &["--format", "short"], &["query", "depends(a, b)"], &["query", "package(a, b)"]]
        {
            assert_eq!(
                folder.text(&[command, &["--facts", "out"]].concat()),
                folder.text(&[command, &[input]].concat())
            );
        }
        let origin =
            tables["origin"].iter().find_map(|row| row.split('\t').nth(1).filter(|id| *id != "origin")).unwrap();
        assert!(tables["decl_kind"].contains(&format!("{origin}\tfunction")));
    }
}

#[test]
fn the_files_beyond_the_inputs_are_read_only_for_the_names_that_are_asked() {
    let folder = Folder::new();
    folder
        .write("main.js", "import { a } from './index.js';")
        .write("index.js", "export { a } from './a.js';\nexport { b } from './b.js';\nimport './c.js';");
    for name in ["a", "b", "c"] {
        folder.write(&format!("{name}.js"), format!("export const {name} = 1;"));
    }
    assert_eq!(folder.text(&["query", "module_start(file, _)", "main.js"]), "file\nmain.js\nindex.js\na.js\n");
}

#[test]
fn an_answer_can_be_pasted_into_why_in_any_language() {
    let folder = project();
    folder.copy("examples/otil").write("src/listed.js", "/* global page */ page;").write("src/plain.js", "page;");
    let why = |body: &str| folder.text(&["why", body, "examples", "src"]);
    assert!(why("free(src/plain.js:1:1, name), !global(name, _)").starts_with("in src/plain.js:\nthe query holds\n"));
    assert!(why("free(use, name), !global(name, _)").starts_with("in src/plain.js:\nthe query holds\n"));
    let found = folder.text(&["query", "declares(_, name, examples/otil/tally.otil:6:9)", "examples", "src"]);
    assert_eq!(found.lines().count(), 2, "{found}");
}

#[test]
fn a_file_that_is_left_out_still_uses_what_it_imports() {
    let folder = project();
    let options =
        ["--rules", "unused-exports", "--entry", "main.js", "--exclude", "index.js", "--format", "short", "src"];
    assert_eq!(folder.text(&options), "src/shapes.js:3:14: warning[unused-export]: no file takes the export `idle`\n");
    let part = folder.run(&["--rules", "unused-exports", "--entry", "main.js", "src/shapes.js"]);
    assert!(part.stdout.is_empty() && part.stderr.contains("no input is among the entries"), "{part:?}");
}

#[test]
fn a_dump_has_the_rows_that_a_files_own_rules_derive_about_other_files() {
    let dump = project().dump("d", &["--rules", "call-graph", "src"]);
    let area = dump["declarations"].iter().find(|row| row.contains("\tfunction\tarea\t")).unwrap();
    let callees = dump["call_edge"].iter().filter_map(|row| row.split('\t').nth(1));
    assert_eq!(Vec::from_iter(callees), [area.split('\t').next().unwrap(), "callee"]);
}

#[test]
fn an_analysis_runs_on_a_dump_that_was_made_with_it_and_is_refused_on_another() {
    let folder = project();
    folder.append("src/main.js", "import { useState } from 'react';").dump("plain", &["src"]);
    for (name, body) in [
        ("call-graph", "call_edge(a, b)"),
        ("unused-exports", "unused_export(a, b)"),
        ("package-use", "takes(a, b, c)"),
    ] {
        let query = ["query", "--rules", name, body];
        let expected = folder.text(&[&query[..], &["src"]].concat());
        folder.dump("full", &["--rules", name, "src"]);
        assert_eq!(
            (expected.lines().count(), folder.text(&[&query[..], &["--facts", "full"]].concat())),
            (2, expected)
        );
        assert!(
            folder.refusal(&[&query[..], &["--facts", "plain"]].concat()).contains("make the dump with those rules")
        );
    }
}

#[test]
fn the_rules_that_the_first_release_printed_still_link() {
    let folder = project();
    folder
        .write("old.dl", include_str!("../stored/javascript-0.1.dl"))
        .append("src/main.js", "import { absent } from './index.js';");
    for option in ["--only-rules", "--rules"] {
        for command in [&["bindings", "src"][..], &["--format", "short", "src"]] {
            assert_eq!(folder.text(&[command, &[option, "old.dl"]].concat()), folder.text(command), "{option}");
        }
    }
}
