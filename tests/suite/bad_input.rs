//! Nothing panics, hangs or overflows the stack, and one bad file costs the others nothing.

use fastrand::Rng;

use crate::random;
use crate::support::{Case, Folder};

/// Truncates a text, or deletes, swaps or repeats some of its tokens.
fn mutate(text: &str, random: &mut Rng) -> String {
    let mut tokens: Vec<&str> = text.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
    for _ in 0..random.usize(1..4) {
        let (one, other) = (random.usize(..tokens.len().max(1)), random.usize(..tokens.len().max(1)));
        match random.u8(..7) {
            _ if tokens.is_empty() => {}
            0 => tokens.truncate(one),
            1 | 2 => _ = tokens.remove(one),
            3 | 4 => tokens.swap(one, other),
            _ => tokens.insert(one, tokens[other]),
        }
    }
    tokens.concat()
}

#[test]
fn mutated_programs_are_survived() {
    let (folder, mut random) = (Folder::new(), Rng::with_seed(1));
    for seed in random::seeds(8) {
        for (index, case) in Case::all().iter().enumerate() {
            case.files.iter().for_each(|(path, text)| {
                _ = folder.write(&format!("mutants/{seed}-{index}/{path}"), mutate(text, &mut random))
            });
        }
    }
    for command in [
        &["--warn", "shadowing,unused"][..],
        &["--format", "json", "--proof"],
        &["bindings"],
        &["diff", "--rules", "declare-before-use"],
        &["dump", "--output", "dump"],
    ] {
        assert!(folder.text(&[command, &["mutants"]].concat()).len() > 1000 || command[0] == "dump");
    }
    for (index, case) in Case::all().iter().enumerate() {
        let file = format!("mutants/0-{index}/{}", case.sources().next().unwrap_or(&case.files[0]).0);
        for command in
            [&["--explain"][..], &["symbols", "--annotate"], &["symbols", "--trace", "table-of-lists"], &["report"]]
        {
            folder.text(&[command, &[&file]].concat());
        }
    }
}

#[test]
fn mutated_rules_queries_and_facts_are_survived() {
    let (folder, mut random) = (Folder::new(), Rng::with_seed(2));
    folder.copy("examples").dump("dump", &["examples/counter.decaf"]);
    let rules = include_str!("../../rules/core/duplicates.dl");
    let query = r#"declares(scope, "count", decl), !resolves(_, decl), agg total = count() in uses(scope, _, _), (if total > 1 | resolves(13:20, decl))"#;
    let mut refusals = 0;
    for _ in random::seeds(25) {
        refusals += folder
            .write("mutant.dl", mutate(rules, &mut random))
            .run(&["--rules", "mutant.dl", "examples/mistakes.decaf"])
            .status
            / 2;
        refusals += folder.run(&["why", &mutate(query, &mut random), "examples/counter.decaf"]).status / 2;
        for (facts, tables) in [
            ("dump", &["scopes", "files", "encloses", "declares", "names"][..]),
            ("examples/facts", &["encloses", "declares", "uses"]),
        ] {
            let path = format!("{facts}/{}.tsv", tables[random.usize(..tables.len())]);
            let whole = folder.read(&path);
            refusals +=
                folder.write(&path, mutate(&whole, &mut random)).run(&["--facts", facts, "--explain"]).status / 2;
            folder.write(&path, whole);
        }
    }
    assert!(refusals > 25);
}

#[test]
fn inconsistent_facts_are_survived() {
    let (folder, mut random) = (Folder::new(), Rng::with_seed(3));
    let mut traced = 0;
    for _ in random::seeds(30) {
        // `s`, `d` and `u` stand for any scope, declaration and use.
        for (table, shapes) in [
            ("encloses", &["s s"][..]),
            ("declares", &["s x d", "s y d"]),
            ("implicit", &["s x d"]),
            ("uses", &["s x u"]),
            ("decl_kind", &["d var", "d class", "d function", "d label"]),
            ("opens", &["d s"]),
            ("complete_at", &["d s", "d d", "d u"]),
        ] {
            let mut rows = String::new();
            for _ in 0..random.usize(..3) {
                let cells = shapes[random.usize(..shapes.len())].split(' ');
                let cells: Vec<String> = cells
                    .map(|cell| if "sdu".contains(cell) { format!("{cell}{}", random.u8(..4)) } else { cell.into() })
                    .collect();
                rows += &(cells.join("\t") + "\n");
            }
            folder.write(&format!("facts/{table}.tsv"), rows);
        }
        let language = random::LANGUAGES[random.usize(..random::LANGUAGES.len())].0;
        for command in [&["--explain"][..], &["symbols"], &["--summary"], &["symbols", "--trace", "list-of-tables"]] {
            let output = folder.run(&[command, &["--facts", "facts", "--lang", language]].concat());
            traced += usize::from(output.stdout.contains("enter") || output.stderr.contains("cannot be traced"));
        }
    }
    assert!(traced > 10);
}

#[test]
fn deep_syntax_needs_no_deep_stack() {
    const DEPTH: usize = 20_000;
    let expressions =
        [format!("{}a{}", "(".repeat(DEPTH), ")".repeat(DEPTH)), format!("a{}", " + a".repeat(DEPTH / 4))];
    let programs = [
        ("a.decaf", "class M { void main() { int a; a = @; } }"),
        ("b.decaf", "void main() { int a; Print(@ + 1.0); }"),
        ("a.js", "let a; @;"),
        ("a.i", "module m; int a; f : void -> void { a = @; }"),
        ("a.otil", "PROGRAM p; VAR a : bit; BEGIN a <- @ END"),
    ];
    let folder = Folder::new();
    for (file, template) in programs {
        for expression in &expressions {
            folder.write(file, template.replace('@', expression));
            assert!(folder.text(&["bindings", file]).contains("resolved"));
            folder.text(&["--format", "json", "--proof", file]);
        }
    }
    folder.write("chain.js", format!("let a; {}a;", "if (a) a; else ".repeat(DEPTH / 4)));
    assert_eq!(folder.text(&["chain.js"]), "");
}

#[test]
fn a_file_past_a_limit_is_refused_and_the_rest_are_checked() {
    let folder = Folder::new();
    let nested = |depth: usize| format!("let a; {}a{}", "{".repeat(depth), "}".repeat(depth));
    let classes = |count: usize| {
        (0..count).map(|index| format!("class C{} extends C{index} {{}}\n", index + 1)).collect::<String>()
            + "class C0 {} void main() {}"
    };
    folder.write("deep.js", nested(1001)).write("deep.decaf", classes(1001)).write("wrong.js", "absent;");
    std::fs::File::create(folder.path().join("large.js")).unwrap().set_len(65 << 20).unwrap();
    let output = folder.run(&["."]);
    assert_eq!((output.status, output.stderr.matches("the limit of").count()), (2, 3), "{}", output.stderr);
    assert!(output.stdout.contains("cannot find `absent`"));
    assert_eq!(folder.write("deep.js", nested(1000)).text(&["deep.js"]), "");
}

#[cfg(unix)]
#[test]
fn strange_entries_in_a_folder_cost_only_themselves() {
    let folder = Folder::new();
    folder.write("WRONG.JS", "absent;").write("binary.js", [0, 1, 2, 255]);
    for (target, name) in [("nowhere", "broken.js"), ("loop.js", "loop.js"), (".", "around")] {
        std::os::unix::fs::symlink(target, folder.path().join(name)).unwrap();
    }
    assert!(std::process::Command::new("mkfifo").arg(folder.path().join("pipe.js")).status().unwrap().success());
    let output = folder.run(&["--format", "short", "."]);
    assert_eq!(
        (output.status, output.stdout.lines().count(), output.stderr.lines().count()),
        (2, 1, 4),
        "{}{}",
        output.stdout,
        output.stderr
    );
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let folder = Folder::new();
    folder.write("a.js", "import a from './\x1b]0;title\x07'; /* \x1b[2J \u{9b} \x08 */ a\u{9b}b; \x1b");
    for command in [
        &["a.js"][..],
        &["--explain", "a.js"],
        &["--format", "json", "a.js"],
        &["bindings", "a.js"],
        &["symbols", "--annotate", "a.js"],
        &["query", "uses(_, name, _)", "a.js"],
    ] {
        let output = folder.text(command);
        assert!(
            !output.is_empty() && !output.contains(|c: char| c.is_control() && !"\n\t".contains(c)),
            "{command:?}: {output:?}"
        );
    }
}
