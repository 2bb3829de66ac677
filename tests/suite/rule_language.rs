//! Values, aggregates, inherited attributes, includes and the syntax relations, as a user's rules see them.

use crate::support::Folder;

const DECAF: &str = "class Main { /* why */ int size; void main() { size = 1 + 2; } }";

/// The answers to a query, without the heading or the file's name. Both engines must give them.
fn answers(folder: &Folder, query: &str, arguments: &[&str]) -> Vec<String> {
    let text = folder.text(&[&["query", query], arguments].concat());
    assert_eq!(text, folder.text(&[&["query", query, "--no-ascent"], arguments].concat()), "{query}");
    let file = format!("{}:", arguments[0]);
    text.lines().skip(1).map(|row| row.replace(&file, "").replace('\t', " ")).collect()
}

#[test]
fn functions_give_their_values_or_none() {
    let folder = Folder::new();
    folder.write("a.js", "");
    for (expression, value) in [
        ("2 + 3 * 4", Some("14")),
        ("(2 + 3) * 4", Some("20")),
        ("9 - 4 - 3", Some("2")),
        ("7 / 2 + 7 % 2", Some("4")),
        ("0 - 1", None),
        ("1 / 0", None),
        ("4294967295 + 1", None),
        (r#"length("größe")"#, Some("5")),
        (r#"concat(upper("ab"), lower("CD"), text(12))"#, Some("ABcd12")),
        (r#"repeat("ab", 2)"#, Some("abab")),
        (r#"replace("get_size", r"^get_(\w+)$", "$1")"#, Some("size")),
        (r#"number(decimal("0x1F")) + 1"#, Some("32")),
        (r#"number("x")"#, None),
    ] {
        let query = format!("let value = {expression}");
        assert_eq!(answers(&folder, &query, &["a.js"]), Vec::from_iter(value), "{expression}");
    }
}

#[test]
fn texts_can_be_tested() {
    let folder = Folder::new();
    folder.write("a.js", "let getA, b_get, Forget;");
    for (test, names) in [
        (r#"starts_with(name, "get")"#, &["getA"][..]),
        (r#"!ends_with(name, "get")"#, &["getA"]),
        (r#"contains(name, "_")"#, &["b_get"]),
        (r#"matches(name, "^[A-Z]")"#, &["Forget"]),
    ] {
        assert_eq!(answers(&folder, &format!("declares(_, name, _), if {test}"), &["a.js"]), names, "{test}");
    }
}

#[test]
fn aggregates_fold_the_rows_that_fit() {
    let folder = Folder::new();
    folder.write("a.js", "let bb, a, cc;").write(
        "mine.dl",
        "relation size(Decl, Name, Number); size(decl, name, length(name)) <-- declares(_, name, decl);",
    );
    let ask = |query: &str| answers(&folder, query, &["a.js", "--rules", "mine.dl"]);
    assert_eq!(ask("agg total = sum(each) in size(_, _, each)"), ["5"]);
    assert_eq!(ask(r#"agg total = sum(each) in size(_, "none", each)"#), ["0"]);
    assert_eq!(ask(r#"agg all = join(each, "+") in size(_, each, _)"#), ["bb+a+cc"]);
    assert_eq!(ask(r#"size(decl, "cc", _), agg n = rank(decl) in size(decl, _, 2)"#), ["1:12 2"]);
    assert_eq!(ask("let size = 9, agg n = rank(size) in size(_, _, size)"), ["9 3"]);
}

#[test]
fn a_rule_that_invents_values_for_ever_is_stopped_and_named() {
    let folder = Folder::new();
    folder.write("a.js", "let a;");
    for (column, first, next) in [
        ("Number", "0", "value + 1"),
        ("Name", r#""a""#, "concat(value, value)"),
        ("Name", r#""a""#, r#"repeat(value, 4000000000)"#),
        ("Number", "0", r#"value + 1 + length(repeat("a", 10000)) / 20000"#),
        ("Node", "decl", r#"new_node(value, "next")"#),
    ] {
        folder.write(
            "mine.dl",
            format!(
                "relation more({column}); more({first}) <-- declares(_, _, decl), decl_kind(decl, _);\n\
                 /// [endless] more\nmore({next}) <-- more(value);"
            ),
        );
        let refusal = folder.refusal(&["query", "more(x)", "--rules", "mine.dl", "--max-tuples", "10000", "a.js"]);
        assert!(refusal.contains("the rule `endless` ran past the budget"), "{next}: {refusal}");
    }
}

#[test]
fn a_node_inherits_all_its_parents_rows_unless_it_is_given_some() {
    let folder = Folder::new();
    folder.write("a.js", "a; if (b) { c; while (d) e; }").write(
        "mine.dl",
        r#"#[inherited] relation under(Node, Name);
        under(node, "if"), under(node, "branch") <-- syntax_child(_, "consequence", node);
        under(node, "while") <-- syntax_node(node, "while_statement");"#,
    );
    let rows = answers(&folder, "uses(_, name, _use), under(_use, what)", &["a.js", "--rules", "mine.dl"]);
    let mut rows: Vec<String> =
        rows.iter().map(|row| row.replace(|c: char| c.is_ascii_digit() || c == ':', "")).collect();
    rows.iter_mut().for_each(|row| *row = Vec::from_iter(row.split_whitespace()).join(" "));
    rows.sort();
    assert_eq!(rows, ["c branch", "c if", "d while", "e while"]);
}

#[test]
fn a_file_is_included_once_from_the_folder_of_its_includer() {
    let folder = Folder::new();
    folder
        .write("a.js", "var a;")
        .write("lints/all.dl", "#![include(\"parts/one.dl\")]\n#![include(\"parts/two.dl\")]")
        .write("lints/parts/one.dl", "#![include(\"two.dl\")]\n/// [old] old\nwarning(decl, \"old\") <-- old(decl);")
        .write(
            "lints/parts/two.dl",
            "#![include(\"../all.dl\")]\nrelation old(Decl); old(decl) <-- decl_kind(decl, \"var\");",
        );
    let output = folder.run(&["--format", "short", "--rules", "lints/all.dl", "a.js"]);
    assert_eq!((&output.stdout[..], &output.stderr[..]), ("a.js:1:5: warning[old]: old\n", ""));
    let refusal = folder.write("lost.dl", "\n#![include(\"absent.dl\")]").refusal(&["--rules", "lost.dl", "a.js"]);
    assert!(refusal.contains("cannot include `absent.dl`") && refusal.contains("lost.dl:2:12"), "{refusal}");
}

#[test]
fn the_tree_has_its_tokens_order_and_extents() {
    let folder = Folder::new();
    folder.write("a.decaf", DECAF);
    let ask = |query: &str| answers(&folder, query, &["a.decaf"]);
    assert_eq!(ask(r#"syntax_text(plus, "+"), syntax_token(plus), syntax_next(plus, next)"#), ["1:57 1:59"]);
    assert_eq!(ask(r#"syntax_text(two, "2"), syntax_position(two, n), syntax_child(_, field, two)"#), ["1:59 2 right"]);
    assert_eq!(ask(r#"syntax_node(n, "comment"), syntax_extent(n, from, to)"#), ["1:14 13 22"]);
    assert_eq!(
        ask(r#"syntax_node(n, "block"), syntax_place(n, a, b, c, d), syntax_last(n, last)"#),
        ["1:46 1 46 1 63 1:62"]
    );
    assert!(ask(r#"syntax_node(n, "comment"), (syntax_next(_, n) | syntax_position(n, _))"#).is_empty());
}

#[test]
fn in_every_language_a_name_is_the_node_where_it_is_written() {
    let folder = Folder::new();
    folder.copy("examples");
    for file in ["counter.decaf", "animals.decaf", "hoisting.js", "scopes.i", "otil/demo.otil"] {
        let ask = |query: &str| answers(&folder, query, &[&format!("examples/{file}")]);
        for named in ["uses(_, name, node)", "declares(_, name, node)"] {
            assert!(ask(&format!("{named}, syntax_text(node, name)")).len() > 3, "{file}");
            assert_eq!(ask(&format!("{named}, !syntax_text(node, name)")), [""; 0], "{file}");
        }
    }
}

#[test]
fn a_decision_of_lowering_can_be_moved_and_followed_to_the_syntax() {
    let folder = Folder::new();
    folder.write("a.decaf", DECAF);
    let changes = folder.text(&["diff", "--without", "declare-variable", "a.decaf"]);
    assert!(changes.contains("`size`: the field at 1:28 -> missing  [declare-variable]"), "{changes}");
    let proof = folder.text(&["why", "decl_kind(1:28, _)", "a.decaf"]);
    assert!(
        proof.contains("[be-variable]") && proof.contains(r#"syntax_node(1:24, "variable_declaration")"#),
        "{proof}"
    );
    assert!(!folder.text(&["--explain", "a.decaf:1:48", "--proof"]).contains("syntax_"));
}

#[test]
fn ascent_runs_what_an_edit_cannot_affect() {
    let folder = Folder::new();
    folder.write("a.decaf", DECAF).write("empty.dl", "");
    folder.write("edit.dl", "moved(decl) <-- declares(_, \"size\", decl);");
    let engines = |file: &str| {
        let profile = folder.run(&["--profile", "--rules", file, "a.decaf"]).stderr;
        profile.lines().find(|line| line.contains("ascent runs")).unwrap().to_string()
    };
    assert!(!engines("empty.dl").contains("evaluator"), "{}", engines("empty.dl"));
    assert!(engines("edit.dl").ends_with("and the evaluator moved."), "{}", engines("edit.dl"));
}

#[test]
fn a_mistake_in_a_value_or_an_attribute_is_shown_at_its_place() {
    let folder = Folder::new();
    folder.write("a.js", "let a;");
    for (rules, complaint) in [
        ("relation r(Number); r(x) <-- let x = x + 1;", "mine.dl:1:38"),
        ("relation r(Number); r(x) <-- let x = 1, if x == 1 || x == 2;", "alternatives go in parentheses"),
        ("relation r(Name); r(lower(1)) <-- uses(_, _, _);", "`lower` takes a text here, not a number"),
        ("#[inherited] relation r(Node, Number); r(c, n + 1) <-- r(p, n), syntax_child(p, _, c);", "`r` is inherited"),
    ] {
        let refusal = folder.write("mine.dl", rules).refusal(&["--rules", "mine.dl", "a.js"]);
        assert!(refusal.contains(complaint), "{rules}: {refusal}");
    }
}

#[test]
fn a_rule_may_add_to_the_syntax() {
    let folder = Folder::new();
    folder.write("a.decaf", DECAF).write("mine.dl", r#"syntax_node(n, "block") <-- syntax_node(n, "class_body");"#);
    let output = folder.run(&["query", r#"syntax_node(n, "block")"#, "--rules", "mine.dl", "a.decaf"]);
    assert_eq!((&output.stdout[..], &output.stderr[..]), ("n\na.decaf:1:12\na.decaf:1:46\n", ""));
}

#[test]
fn the_cores_edges_can_be_included_in_every_language() {
    let folder = Folder::new();
    folder.copy("examples").write("mine.dl", r#"#![include("core/edges")]"#);
    for file in ["counter.decaf", "hoisting.js", "scopes.i", "otil/demo.otil"] {
        let output = folder.run(&["diff", "--rules", "mine.dl", &format!("examples/{file}")]);
        assert!(output.stdout.starts_with("0 bindings changed") && output.stderr.is_empty(), "{}", output.stderr);
    }
}
