//! Dumps, and facts that come back in.

use std::collections::BTreeSet;
use std::fs;

use parquet::file::reader::{FileReader, SerializedFileReader};
use rusqlite::Connection;

use crate::support::{Case, Folder};

fn with_cases() -> Folder {
    let folder = Folder::new();
    Case::write_all(&folder, "cases", |text| text.into());
    folder
}

fn pairs(database: &Connection, query: &str) -> BTreeSet<(i64, i64)> {
    database
        .prepare(query)
        .unwrap()
        .query_map([], |row| Ok((row.get(0)?, row.get(1)?)))
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn every_format_has_the_same_rows() {
    let folder = with_cases();
    folder.write(
        "mine.dl",
        "relation mine(Decl, usize); mine(d, n) <-- declares(_, _, d), agg n = count() in resolves(_, d);",
    );
    let arguments = |format| ["cases", "--rules", "mine.dl", "--format", format];
    let [tsv, csv, json, souffle] =
        ["tsv", "csv", "json", "souffle"].map(|format| folder.dump(format, &arguments(format)));
    for format in ["parquet", "sqlite"] {
        folder.text(&[&["dump", "--output", format], &arguments(format)[..]].concat());
    }
    let database = Connection::open(folder.path().join("sqlite")).unwrap();
    assert!(tsv["mine"].len() > 100);
    for (table, lines) in json.iter().filter(|(table, _)| !table.starts_with('.')) {
        let parquet =
            SerializedFileReader::new(fs::File::open(folder.path().join(format!("parquet/{table}.parquet"))).unwrap())
                .unwrap();
        let in_sqlite: i64 =
            database.query_row(&format!("SELECT count(*) FROM \"{table}\""), [], |row| row.get(0)).unwrap();
        let counts = [
            tsv[table].len() - 1,
            csv[table].len() - 1,
            souffle[table].len(),
            parquet.metadata().file_metadata().num_rows() as usize,
            in_sqlite as usize,
        ];
        assert_eq!(counts, [lines.len(); 5], "{table}");
    }
    let statuses: Vec<String> = database
        .prepare("SELECT status FROM bindings")
        .unwrap()
        .query_map([], |row| row.get(0))
        .unwrap()
        .map(Result::unwrap)
        .collect();
    assert_eq!(
        BTreeSet::from_iter(statuses),
        folder
            .json(&["bindings", "cases"])
            .iter()
            .map(|binding| binding["status"].as_str().unwrap().to_string())
            .collect()
    );
}

#[test]
fn recursive_sql_over_the_base_tables_finds_what_the_rules_find() {
    let folder = Folder::new();
    folder.copy("tests/programs/decaf").text(&["dump", "--format", "sqlite", "--output", "decaf.db", "tests"]);
    let database = Connection::open(folder.path().join("decaf.db")).unwrap();
    let recomputed = "
        WITH RECURSIVE
            declared AS (SELECT scope, name, space, min(decl) AS decl FROM declares JOIN decl_kind USING (decl)
                         JOIN namespace USING (kind) GROUP BY 1, 2, 3),
            search(use, name, space, scope) AS (
                SELECT use, name, space, scope FROM uses JOIN use_kind USING (use) JOIN namespace USING (kind) WHERE kind IN ('variable', 'type')
                UNION SELECT use, name, space, encloses.\"outer\" FROM search JOIN encloses ON encloses.\"inner\" = scope
                WHERE (scope, name, space) NOT IN (SELECT scope, name, space FROM declared))
        SELECT use, decl FROM search JOIN declared USING (scope, name, space)";
    let ours =
        pairs(&database, "SELECT use, decl FROM resolves JOIN use_kind USING (use) WHERE kind IN ('variable', 'type')");
    assert!(ours.len() > 100);
    assert_eq!(pairs(&database, recomputed), ours);
}

#[test]
fn a_dump_read_back_gives_the_same_relations() {
    let folder = with_cases();
    let first = folder.dump("first", &["cases"]);
    let second = folder.dump("second", &["--facts", "first"]);
    // Syntax errors and the text of expressions are not facts, so messages are the one table that may differ.
    for (table, rows) in first.iter().filter(|(table, _)| *table != "messages") {
        assert_eq!(rows.symmetric_difference(&second[table]).next(), None, "in {table}");
    }
    assert_eq!(folder.dump("again", &["cases"]), first);
}

#[test]
fn a_dump_in_format_1_is_read() {
    let folder = Folder::new();
    let bindings = folder.copy("tests/dumps").text(&["bindings", "--facts", "tests/dumps/format-1"]);
    assert_eq!(
        bindings.lines().skip(1).collect::<Vec<_>>(),
        ["a.js:2:1\ta\tvalue\tresolved\ta.js:1:7\t-", "a.js:2:3\tb\tvalue\tmissing\t-\t-"]
    );
}

#[test]
fn dumps_of_different_folders_share_no_id() {
    let ids = |folder: Folder| {
        let dump = folder.write("src/a.js", "let a; a;").dump("dump", &["src"]);
        let rows = ["files", "names", "scopes", "declarations", "use_sites"].into_iter().flat_map(|table| &dump[table]);
        rows.filter_map(|row| row.split('\t').next()?.parse::<u64>().ok()).collect::<BTreeSet<_>>()
    };
    let (one, other) = (ids(Folder::new()), ids(Folder::new()));
    assert!(one.len() >= 5 && one.is_disjoint(&other));
}

#[cfg(unix)]
#[test]
fn awkward_paths_stay_text() {
    let (folder, name) = (Folder::new(), "=SUM(\"a\",\tb).js");
    folder.write(name, "absent;");
    assert!(
        folder.dump("csv", &["--format", "csv", name])["files"]
            .iter()
            .any(|row| row.contains(",\"./=SUM(\"\"a\"\",\tb).js\","))
    );
    folder.dump("tsv", &[name]);
    assert_eq!(folder.json(&["--facts", "tsv"])[0]["file"], name);
}

#[test]
fn only_our_own_dumps_are_replaced() {
    let folder = Folder::new();
    folder.write("a.js", "let a;").write("notes/plan.txt", "mine").write("notes.db", "mine");
    for (format, output) in [("tsv", "notes"), ("sqlite", "notes.db"), ("tsv", "notes.db"), ("tsv", "absent/folder")] {
        assert_eq!(folder.run(&["dump", "a.js", "--format", format, "--output", output]).status, 2);
    }
    let earlier = folder.dump("dump", &["a.js"]);
    assert_eq!(folder.run(&["dump", "absent.js", "--output", "dump"]).status, 2);
    assert_eq!(folder.read("dump/declares.tsv").lines().count(), earlier["declares"].len());
    assert!(!folder.dump("dump", &["a.js", "--relation", "uses"]).contains_key("declares"));
    assert!(folder.dump("notes", &["a.js", "--force"]).contains_key("declares"));
    assert_eq!([folder.read("notes/plan.txt"), folder.read("notes.db")], ["mine", "mine"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4, "a temporary folder was left behind");
}
