//! `--language`: loading a folder, what is said of its author's mistakes, and the commands on what it loads.
#![cfg(unix)]

use std::process::Command;

use crate::editor::Editor;
use crate::random::LANGUAGES;
use crate::support::{Folder, RESOLVE, ROOT, files_under};

const ML: &str = "examples/languages/ml";

fn with_ml() -> Folder {
    let folder = Folder::new();
    folder.copy(ML).write("a.ml", "let a = 1\nlet f b = print (a + b)");
    folder
}

fn edited(file: &str, old: &str, new: &str) -> Folder {
    let (folder, path) = (with_ml(), format!("{ML}/{file}"));
    assert!(folder.read(&path).contains(old), "{file} has no {old}");
    folder.write(&path, folder.read(&path).replacen(old, new, 1));
    folder
}

#[test]
fn each_built_in_language_written_out_and_loaded_passes_its_programs() {
    let folder = Folder::new();
    for (language, _) in LANGUAGES {
        folder.text(&["language", language, "--output", language]);
        let programs = format!("{ROOT}/tests/programs/{}", language.trim_start_matches("decaf-"));
        let output = folder.run(&["test", "--language", language, &programs]);
        assert_eq!((output.status, &output.stderr[..]), (0, ""), "{language}: {}", output.stdout);
    }
}

#[test]
fn a_mistake_is_shown_at_its_place_with_a_suggestion() {
    for (file, old, new, expected) in [
        ("language.toml", "extensions", "extension", ["language.toml:3:1", "did you mean `extensions`?"]),
        ("language.toml", "grammar.js", "absent.js", ["language.toml:4:11", "cannot read"]),
        ("language.toml", "\"(*\"", "\"\"", ["language.toml:7:14", "a comment needs a mark"]),
        ("language.toml", "title = \"ML\"", "discipline = \"ML\"", ["language.toml:2:14", "decaf, inger, "]),
        (
            "language.toml",
            "[parser]",
            "[parser]\nwords = [{ node = \"nam\", called = \"\" }]",
            ["toml:7:19", "mean `name`?"],
        ),
        ("order.dl", "\"definition\"", "\"definiton\"", ["order.dl:5:29", "did you mean `\"definition\"`?"]),
        ("syntax.dl", "\"pattern\"", "\"patern\"", ["has no field `patern`", "did you mean `\"pattern\"`?"]),
        ("modules.dl", "#![include(\"core/edges\")]", "", ["modules.dl:", "add `#![include(\"core/edges\")]`"]),
        ("grammar.js", "$.number,", "$.numbr,", ["grammar.js:22:5", "did you mean `number`?"]),
        ("grammar.js", "prec.left(1, ", "seq(", ["grammar.js:33:5", "this grammar has a conflict"]),
    ] {
        let refusal = edited(file, old, new).refusal(&["--language", ML, "a.ml"]);
        assert!(expected.iter().all(|words| refusal.contains(words)), "{new}: {refusal}");
    }
}

#[test]
fn a_languages_own_kinds_may_be_nearly_alike() {
    let folder = edited(
        "scopes.dl",
        "namespace(",
        "namespace(\"modules\", \"value\"), namespace(\"names\", \"value\"), namespace(",
    );
    assert_eq!(folder.run(&["--language", ML, "a.ml"]).stderr, "");
}

#[test]
fn a_grammar_is_built_once_and_again_when_it_changes() {
    let folder = with_ml();
    let check = |compiler: &str| {
        let mut command = Command::new(RESOLVE);
        command.args(["--language", ML, "a.ml"]).current_dir(folder.path());
        let output = command.env("RESOLVE_CACHE_DIR", "cache").env("CC", compiler).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    };
    let (status, refusal) = check("no-such-compiler");
    assert!(
        status == 2 && refusal.contains("a C compiler is needed") && refusal.contains("language.toml:4"),
        "{refusal}"
    );
    assert_eq!([check("cc"), check("no-such-compiler")], [(0, String::new()), (0, String::new())]);
    folder.append(&format!("{ML}/grammar.js"), "// changed\n");
    assert_eq!(check("no-such-compiler").0, 2);

    // A compiled library needs no compiler.
    let built = files_under(&folder.path().join("cache")).into_iter().find(|path| path.ends_with("parser.so")).unwrap();
    folder.write(&format!("{ML}/libtree-sitter-ml.so"), std::fs::read(built).unwrap());
    let manifest = format!("{ML}/language.toml");
    folder.write(&manifest, folder.read(&manifest).replace("grammar.js", "libtree-sitter-ml.so"));
    assert_eq!(check("no-such-compiler"), (0, String::new()));
}

#[test]
fn nothing_in_the_checked_tree_loads_a_language() {
    let folder = with_ml();
    assert!(folder.refusal(&[&format!("{ML}/samples")]).contains("no source file"));
    folder.write("case.js", format!("// options: --language {ML}\n"));
    assert!(folder.refusal(&["test", "case.js"]).contains("cannot have --facts, --language"));
}

#[test]
fn a_dump_of_a_loaded_language_gives_the_same_answers() {
    let folder = with_ml();
    folder.copy("tests/languages");
    let text = |arguments: &[&str]| {
        let output = folder.run(&[&["--language", ML], arguments].concat());
        assert_eq!(output.stderr, "", "{arguments:?}");
        output.stdout
    };
    for more in [&[][..], &["--syntax"]] {
        text(&[&["dump", "tests/languages", "--output", "d"], more].concat());
        for command in [&["bindings"][..], &["query", "error(node, code)"]] {
            let direct = text(&[command, &["tests/languages"]].concat());
            assert!(direct.lines().count() > 10);
            assert_eq!(text(&[command, &["--facts", "d"]].concat()), direct);
        }
    }
}

#[test]
fn the_trace_of_a_loaded_language_finds_what_its_rules_find() {
    let (folder, sample) = (with_ml(), format!("{ML}/samples/lists.ml"));
    let bindings = folder.json(&["bindings", "--language", ML, &sample]);
    let events = folder.json(&["symbols", "--language", ML, &sample, "--trace", "table-of-lists"]);
    let uses = Vec::from_iter(events.iter().filter(|event| event["event"] == "use"));
    assert!(uses.len() > 15 && events.iter().all(|event| event["event"] != "duplicate"));
    for event in uses {
        let binding = bindings.iter().find(|binding| binding["byte"] == event["byte"]).unwrap();
        if binding["status"] == "resolved" {
            assert_eq!(event["declaration"]["byte"], binding["declaration"]["byte"], "{event}");
        }
    }
}

#[test]
fn the_page_shows_a_loaded_language_and_stored_facts() {
    let folder = with_ml();
    assert!(folder.text(&["report", "--language", ML, "a.ml"]).contains("the latest declaration in view"));
    folder.copy("examples/facts");
    assert!(folder.text(&["report", "--facts", "examples/facts"]).contains("the nearest declaration wins"));
    folder.write("one.js", "let first;").write("two.js", "let second;").dump("d", &["one.js", "two.js"]);
    let page = folder.text(&["report", "--facts", "d", "two.js"]);
    assert!(page.contains("second") && !page.contains("one.js"));
}

#[test]
fn the_server_serves_a_loaded_language() {
    let mut editor = Editor::start(&["--language", &format!("{ROOT}/{ML}")]);
    editor.open("a.ml", "let old = 1\nlet old = old + lost\nlet other = old");
    assert_eq!(editor.messages("a.ml"), ["cannot find `lost` in this scope"]);
    assert_eq!(editor.renamed("a.ml", "old +", "one").unwrap(), ["let one = 1\nlet old = one + lost\nlet other = old"]);
    assert!(editor.renamed("a.ml", "old +", "lost").unwrap_err().contains("would be captured"));
    assert!(editor.renamed("a.ml", "other", "then").unwrap_err().contains("a meaning of its own"));
}
