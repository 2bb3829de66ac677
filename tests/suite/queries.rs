//! Queries give right answers or clear errors.

use std::collections::BTreeSet;

use crate::support::{Case, Folder};

fn answers(folder: &Folder, arguments: &[&str]) -> Vec<String> {
    folder.text(&[&["query"], arguments].concat()).lines().skip(1).map(str::to_string).collect()
}

#[test]
fn a_query_sees_what_an_explanation_shows() {
    let folder = Folder::new();
    folder.write("a.js", "let a, total; { let a; a; totl; }");
    assert!(folder.text(&["why", "rejected(1:24, 1:5)", "a.js"]).starts_with("rejected(1:24, 1:5) holds"));
    assert_eq!(answers(&folder, &["rejected(use, decl)", "a.js"]), ["a.js:1:24\ta.js:1:5"]);
    assert_eq!(answers(&folder, &["suggests(use, decl)", "a.js"]), ["a.js:1:27\ta.js:1:8"]);
    folder.write("lint.dl", "/// [near] near\nwarning(use, \"near\") <-- rejected(use, _);");
    assert!(folder.text(&["--rules", "lint.dl", "--format", "short", "a.js"]).contains("1:24: warning[near]"));
    assert!(folder.text(&["--rules", "lint.dl", "--explain", "a.js:1:24"]).contains("hidden by"));
}

#[test]
fn no_relation_depends_on_what_else_is_asked_for() {
    let folder = Folder::new();
    folder.write(
        "a.js",
        "let a, total; function f(b, c) { { let a; a; totl; c; } with (a) b; }\nl: for (var i;;) break l;",
    );
    let everything = folder.dump("all", &["a.js", "--explanations"]);
    let mut compared = 0;
    let rules = folder.text(&["rules", "--lang", "javascript"]);
    for relation in rules.lines().filter_map(|line| line.strip_prefix("relation ")?.split('(').next()) {
        match everything.get(relation) {
            Some(rows) => {
                assert_eq!(&folder.dump("one", &["a.js", "--relation", relation])[relation], rows, "{relation}")
            }
            // A step from the syntax is dumped only on request.
            None => {
                let alone = folder.run(&["dump", "a.js", "--relation", relation]);
                assert!(alone.status == 0 || alone.stderr.contains("point of view"), "{relation}: {}", alone.stderr);
                continue;
            }
        }
        compared += 1;
    }
    assert!(compared > 80 && everything["rejected"].len() > 1 && everything["used_parameter"].len() > 1);
    assert!(!folder.dump("usual", &["a.js"]).contains_key("rejected"));
}

#[test]
fn a_relation_that_needs_a_viewpoint_says_so() {
    let folder = Folder::new();
    folder
        .write("a.js", "let a; { let b; } a;")
        .write("here.dl", "viewpoint(scope, use) <-- uses(scope, _, use), if use == 1:19;");
    assert!(folder.refusal(&["query", "visible(decl)", "a.js"]).contains("only from a point of view"));
    folder.write("unseen.dl", "relation unseen(Decl); unseen(decl) <-- declares(_, _, decl), !visible(decl);");
    assert!(folder.refusal(&["query", "--rules", "unseen.dl", "unseen(decl)", "a.js"]).contains("point of view"));
    assert_eq!(answers(&folder, &["--rules", "here.dl", "visible(decl), declares(_, _, decl)", "a.js"]), ["a.js:1:5"]);
}

#[test]
fn error_holds_exactly_what_a_check_prints() {
    let folder = Folder::new();
    Case::write_all(&folder, "cases", |text| text.replacen("; ", " ) ", 1).into());
    let places = |rows: Vec<serde_json::Value>, node: &str| -> BTreeSet<String> {
        let place = |row: &serde_json::Value| {
            let place = row.get(node).unwrap_or(row);
            format!("{} {} {}", place["file"], place["byte"], row["code"])
        };
        rows.iter().filter(|row| row["severity"] != "warning").map(place).collect()
    };
    let printed = places(folder.json(&["cases"]), "");
    assert!(printed.iter().filter(|line| line.ends_with("\"syntax\"")).count() > 10);
    assert_eq!(places(folder.json(&["query", "error(node, code)", "cases"]), "node"), printed);
    assert!(!answers(&folder, &["withheld(node)", "cases"]).is_empty());
}

#[test]
fn a_place_divides_the_text_whatever_starts_there() {
    let folder = Folder::new();
    // The member is numbered before its object, and the scope of the file starts where `a` does.
    folder.write("a.js", "a; b;\n  c;").write("a.decaf", "class A { A f; void main() {\nf.f = f; } }");
    for (file, condition, names) in [
        ("a.js", "use < 2:1", &["1:1", "1:4"][..]),
        ("a.js", "use > 1:1", &["1:4", "2:3"]),
        ("a.js", "use >= 1:4", &["1:4", "2:3"]),
        ("a.js", "1:4 >= use", &["1:1", "1:4"]),
        ("a.js", "use > 9:1", &[]),
        ("a.decaf", "use <= 2:1", &["1:11", "2:1"]),
    ] {
        let found = answers(&folder, &[&format!("uses(_, _, use), if {condition}"), file]);
        assert_eq!(found, names.iter().map(|place| format!("{file}:{place}")).collect::<Vec<_>>(), "{condition}");
    }
    assert!(folder.run(&["query", "resolves(2:1, decl)", "a.js"]).stderr.contains("no Use starts at 2:1"));
    assert!(folder.run(&["why", "uses(_, \"c\", use), if use < 2:1", "a.js"]).stdout.contains("(2:3 < 2:1) is false"));
    folder.write("a.i", "module a;\n#import \"a.ih\"\nint own;").write("a.ih", "\n\n\n\nextern int early;");
    assert_eq!(answers(&folder, &["declares(_, _, decl), if decl > 3:1", "a.i"]), ["a.i:3:5"]);
}

#[test]
fn spellings_are_compared_only_for_rules_that_read_them() {
    let folder = Folder::new();
    let text: String = (0..300).map(|number| format!("let value_{number}_zebra; value_{number}_zerba;\n")).collect();
    folder.write("a.js", text).write("mine.dl", "warning(use, \"near\") <-- warn(\"near\"), rejected(use, _);");
    let check = folder.run(&["--format", "short", "--max-tuples", "20000", "--rules", "mine.dl", "a.js"]);
    assert_eq!((check.status, check.stdout.lines().count()), (1, 300), "{}", check.stderr);
    assert!(folder.refusal(&["query", "--max-tuples", "20000", "suggests(use, _)", "a.js"]).contains("nearly alike"));
}

#[test]
fn aggregates_may_come_in_any_order_and_repeat_their_variable() {
    let folder = Folder::new();
    folder
        .write("a.js", "")
        .write("numbers.dl", "relation edge(Number, Number); edge(1, 2), edge(3, 3), edge(4, 4), edge(5, 4);");
    for (body, answer) in [
        ("agg n = count() in edge(_, _top), agg _top = max(x) in edge(_, x)", "2"),
        ("agg n = count() in edge(_, _b), agg _b = min(x) in edge(_a, x), agg _a = max(x) in edge(x, _)", "2"),
        ("agg n = min(x) in edge(x, x)", "3"),
        ("agg n = max(x) in edge(x, x)", "4"),
    ] {
        assert_eq!(answers(&folder, &["--rules", "numbers.dl", body, "a.js"]), [answer], "{body}");
    }
    let cycle = "agg a = count() in edge(b, _), agg b = count() in edge(a, _)";
    assert!(folder.refusal(&["query", "--rules", "numbers.dl", cycle, "a.js"]).contains("is not bound"));
}

#[test]
fn more_answers_than_are_held_at_once_come_sorted_and_distinct() {
    const USES: usize = 1100;
    let folder = Folder::new();
    folder.write("a", "x;\n".repeat(USES));
    // The first column has one value, so the answers must be divided twice.
    let body = "use_kind(one, kind), (uses(_, _, other) | use_kind(other, _))";
    let text = folder.text(&[
        "query",
        "--lang",
        "javascript",
        "--max-tuples",
        "1000000",
        &format!("scope_kind(_, top), {body}"),
        "a",
    ]);
    let mut lines = text.lines().skip(1);
    for (one, other) in (1..=USES).flat_map(|one| (1..=USES).map(move |other| (one, other))) {
        let line = lines.next().unwrap();
        assert!(line.ends_with(&format!("\ta:{one}:1\tread\ta:{other}:1")), "{line}");
    }
    assert_eq!(lines.next(), None);
}

#[test]
fn why_not_follows_the_search_that_won_and_stops_at_the_facts() {
    let folder = Folder::new();
    folder.write("a.i", "module m;\nint n;\nf : void -> void {\n  n = 0;\n  { int n; }\n}");
    let why = folder.text(&["why", "resolves(4:3, 5:9)", "a.i"]);
    assert!(why.contains("module `m` declares `n` above function `f`") && !why.contains("scope_at"), "{why}");
    assert!(folder.text(&["why", r#"decl_kind(2:5, "local")"#, "a.i"]).contains("[declare-variable] fails"));
}
