//! Users' rule files: whose each name is, what is said of slips, and what was stored by an earlier release.

use std::collections::BTreeSet;

use crate::random::{self, LANGUAGES};
use crate::support::{Case, Folder, Output};

const NOPE: &str = "a.js:1:13: error[missing-declaration]: cannot find `nope` in this scope\n";

fn folder(rules: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.js", "console.log(nope); let a; { let a; }").write("mine.dl", rules);
    folder
}

fn check(folder: &Folder, options: &[&str]) -> Output {
    folder.run(&[&["--format", "short", "--rules", "mine.dl", "a.js"], options].concat())
}

#[test]
fn a_lint_with_the_name_of_any_built_in_rule_replaces_nothing() {
    let listing = Folder::new().text(&["rules", "--lang", "javascript"]);
    let names: BTreeSet<&str> =
        listing.lines().filter_map(|line| line.strip_prefix("/// [")?.split([']', ',']).next()).collect();
    let lint = |name: &&str| format!("/// [{name}] mine\nwarning(decl, \"mine\") <-- shadows(decl, _);\n");
    let output = check(&folder(&names.iter().map(lint).collect::<String>()), &[]);
    assert!(names.len() > 100 && output.stdout.starts_with(NOPE), "{}", output.stdout);
    assert_eq!(output.stdout.matches("1:33: warning[mine]").count(), names.len());
    assert_eq!(output.stderr.matches("so both are in force").count(), names.len());
}

#[test]
fn a_rule_is_replaced_on_purpose() {
    let softer = "/// [not-defined] {use} is unknown\nwarning(use, \"missing-declaration\") <-- missing(use);";
    let output = check(&folder(softer), &[]);
    assert_eq!(output.stdout, "a.js:1:13: warning[missing-declaration]: `nope` is unknown\n");
    assert_eq!(output.stderr, "note: mine.dl replaces 1 built-in rule: `not-defined`\n");
    let output =
        check(&folder(&format!("#![without(not-defined)]\n{}", softer.replace("missing-declaration", "odd"))), &[]);
    assert_eq!((&output.stdout[..], &output.stderr[..]), ("a.js:1:13: warning[odd]: `nope` is unknown\n", ""));
    let lint = folder("/// [free] mine\nwarning(decl, \"mine\") <-- shadows(decl, _);");
    assert_eq!(check(&lint, &["--without", "free"]).stdout, NOPE);
}

#[test]
fn a_relation_that_a_user_declares_is_their_own() {
    let folder = folder(
        "relation free(Decl); free(decl) <-- shadows(decl, _);
         relation tested(Name);\n/// [tested] mine\ntested(name) <-- uses(_, name, _);
         relation uses(Decl); uses(decl) <-- free(decl);
         relation defined_by(Decl, Decl); defined_by(one, other) <-- shadows(other, one);"
            .replace("<-- uses(", "<-- builtin_uses(")
            .as_str(),
    );
    let output = check(&folder, &[]);
    assert_eq!(output.stdout, NOPE);
    assert!(output.stderr.contains("this `tested` is a relation of your own"), "{}", output.stderr);
    let rows = folder.text(&["query", "--rules", "mine.dl", "uses(decl), builtin_free(_, name)", "a.js"]);
    assert_eq!(rows, "decl\tname\na.js:1:33\tconsole\na.js:1:33\tnope\n");
    assert_eq!(folder.text(&["symbols", "--rules", "mine.dl", "a.js"]), folder.text(&["symbols", "a.js"]));
    assert!(
        folder
            .text(&["diff", "--rules", "mine.dl", "a.js"])
            .starts_with("0 bindings changed, 0 diagnostics added and 0")
    );

    folder.write("printed.dl", folder.text(&["rules", "--lang", "javascript", "--rules", "mine.dl"]));
    folder.dump("dump", &["--rules", "mine.dl", "a.js"]);
    for input in [&["--only-rules", "printed.dl", "a.js"][..], &["--rules", "printed.dl", "a.js"], &["--facts", "dump"]]
    {
        assert_eq!(folder.text(&[&["--format", "short"], input].concat()), NOPE, "{input:?}");
    }
}

#[test]
fn declaring_a_built_in_only_to_read_it_or_report_restates_it() {
    let output = check(
        &folder(
            "relation shadows(Decl, Decl); relation warning(Node, Kind); warning(decl, \"mine\") <-- shadows(decl, _);",
        ),
        &[],
    );
    assert!(output.stdout.contains("warning[mine]") && output.stderr.is_empty(), "{}", output.stderr);
}

#[test]
fn a_users_table_of_facts_stays_their_own_when_a_release_takes_its_name() {
    let folder = folder("relation damaged(Node);\n/// [flag] flagged\nwarning(node, \"flag\") <-- damaged(node);");
    folder.copy("examples").write("examples/facts/damaged.tsv", "use2\n");
    let found = folder.run(&["--format", "short", "--facts", "examples/facts", "--rules", "mine.dl"]).stdout;
    assert!(found.contains("error[missing-declaration]") && found.contains("warning[flag]"), "{found}");
}

#[test]
fn a_users_kinds_are_judged_by_what_they_are_joined_with() {
    let own = "relation level(Kind, Kind); level(\"const\", \"set\"), level(\"functoinn\", \"odd\");
        warning(decl, code) <-- decl_kind(decl, kind), level(kind, code);
        moved(decl) <-- declares(scope, _, decl), (scope_kind(scpe, \"loop\") | scope_kind(scpe, \"with\")), strict(scope);";
    let advice = check(&folder(own), &[]).stderr;
    assert_eq!(advice.matches("warning: ").count(), 2, "{advice}");
    assert!(advice.contains("did you mean `\"function\"`?") && advice.contains("did you mean `scope`?"), "{advice}");
}

#[test]
fn every_slip_is_reported_in_one_run_with_a_suggestion() {
    let slips = "/// [mine] {decl:nmae}\nwarning(decl, \"mine\") <-- decl_kind(decl, \"lett\"), declares(scope, _, decl), scope_kind(scop, kind), if kind != \"blok\";
        has_dead_zone(\"varr\");";
    let advice = ["`{decl:name}`?", "`\"let\"`?", "`scop`?", "`scope`?", "`\"block\"`?", "`\"var\"`?"];
    for (more, status) in [("", 1), ("moved(decl) <-- declares(decl);\nmoved(decl) <-- uses(_, _, _);", 2)] {
        let output = check(&folder(&format!("{slips}\n{more}")), &[]);
        assert_eq!((output.status, output.stderr.matches("error: ").count()), (status, more.lines().count()));
        assert_eq!(output.stderr.matches("warning: ").count(), advice.len(), "{}", output.stderr);
        assert!(
            advice.iter().all(|advice| output.stderr.contains(&format!("did you mean {advice}"))),
            "{}",
            output.stderr
        );
    }
    assert!(
        folder("")
            .run(&["query", "error(_, \"missing-declaraton\")", "a.js"])
            .stderr
            .contains("`\"missing-declaration\"`?")
    );
}

#[test]
fn the_built_in_rules_and_variants_have_no_slip() {
    let folder = Folder::new();
    for (language, _) in LANGUAGES {
        folder.write("all.dl", folder.text(&["rules", "--lang", language]));
        for option in ["--only-rules", "--rules"] {
            assert_eq!(folder.run(&["rules", "--lang", language, option, "all.dl"]).stderr, "", "{language}");
        }
    }
}

#[test]
fn the_kinds_that_are_listed_are_those_that_programs_have() {
    let folder = Folder::new();
    Case::write_all(&folder, "cases", |text| text.into());
    for (language, extension) in LANGUAGES {
        for seed in random::seeds(10) {
            folder.write(&format!("cases/{language}/{seed}/main.{extension}"), random::program(language, seed));
        }
    }
    folder.text(&["dump", "cases", "--format", "sqlite", "--output", "all.db"]);
    let database = rusqlite::Connection::open(folder.path().join("all.db")).unwrap();
    let listing = folder.text(&["rules", "--list", "--all"]);
    let rows: Vec<Vec<&str>> =
        listing.lines().skip(4).take_while(|line| !line.is_empty()).map(|line| line.split(" | ").collect()).collect();
    assert!(rows.len() > 25);
    for row in rows {
        let (language, relation) = (row[0].trim_start_matches("| "), row[1].trim_matches('`'));
        let listed: BTreeSet<String> = row[2].split('`').skip(1).step_by(2).map(str::to_string).collect();
        let column = |condition: &str| -> String {
            let query = format!("SELECT name FROM pragma_table_info('{relation}') WHERE {condition}");
            database.query_row(&query, [], |row| row.get(0)).unwrap()
        };
        let (node, kind) = (column("cid = 0"), column("type = 'TEXT'"));
        // A module is the project's, and in no one program.
        let query = format!(
            "SELECT DISTINCT \"{kind}\" FROM {relation} AS own WHERE own.\"{node}\" IN (SELECT module FROM known_module) OR EXISTS \
             (SELECT * FROM files WHERE own.\"{node}\" BETWEEN files.program AND files.program + 100000 AND language = '{language}')"
        );
        let found: BTreeSet<String> =
            database.prepare(&query).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
        assert_eq!(found, listed, "{relation} in {language}");
    }
}

#[test]
fn warn_takes_a_users_own_lint() {
    let folder = folder("/// [mine] mine\nwarning(decl, \"hiding\") <-- warn(\"my-lint\"), shadows(decl, _);");
    assert_eq!(check(&folder, &[]).stdout, NOPE);
    assert!(check(&folder, &["--warn", "my-lint"]).stdout.contains("warning[hiding]"));
    assert!(folder.text(&["diff", "--rules", "mine.dl", "--warn", "my-lint", "a.js"]).contains("1 diagnostic added"));
    assert!(check(&folder, &["--warn", "my-lnit"]).stderr.contains("did you mean `my-lint`?"));
}

#[test]
fn a_use_with_two_declarations_is_ambiguous_in_every_view() {
    let folder = folder("resolves(use, decl) <-- uses(_, name, use), declares(_, name, decl);");
    folder.write("a.js", "let a; a; { let a; }");
    let text = |command: &[&str]| folder.text(&[command, &["--rules", "mine.dl"]].concat());
    assert!(text(&["bindings", "a.js"]).ends_with("a.js:1:8\ta\tvalue\tambiguous\ta.js:1:5, a.js:1:17\t-\n"));
    assert!(text(&["diff", "a.js"]).contains("at 1:5 -> ambiguous, between 1:5 and 1:17  [mine.dl:1]"));
    assert!(text(&["--explain", "a.js:1:8"]).starts_with("`a` is ambiguous"));
}

#[test]
fn folding_case_changes_nothing_where_no_names_differ_only_in_case() {
    let folder = Folder::new();
    folder.write("a.js", "import { Shape } from './b.js';\nif (typeof MaybeHere) Math.max(JSON, MaybeHere, new Shape(), NaN); Outer: for (;;) break Outer;");
    folder
        .write("b.js", "export class Shape { #Size; Grow() { this.#Size++; } }")
        .write("c.js", "let Lost = ) 1; let b Gone; Lost; Gone;");
    let changes = folder.text(&["diff", "--rules", "case-insensitive", "--warn", "unused", "."]);
    assert_eq!(changes, "0 bindings changed, 0 diagnostics added and 0 removed\n");
}

#[test]
fn a_rule_set_that_release_0_1_printed_still_runs() {
    let folder = Folder::new();
    folder.copy("tests/stored").copy("examples").write("broken.i", "module m;\nint a = ;");
    for command in [&["symbols", "examples/scopes.i"][..], &["--warn", "shadowing", "examples/scopes.i", "broken.i"]] {
        for option in ["--only-rules", "--rules"] {
            let output = folder.run(&[command, &[option, "tests/stored/inger-0.1.dl"]].concat());
            assert!(output.status < 2, "{}", output.stderr);
            assert!(option == "--rules" || !output.stderr.contains("warning"), "{}", output.stderr);
            let stored = output.stdout;
            assert!(stored.contains("shadow"));
            assert_eq!(stored, folder.text(command));
        }
    }
}
