//! Dumps, and facts that come back in.

use std::collections::BTreeSet;
use std::fs;

use parquet::file::reader::SerializedFileReader;
use parquet::record::Field;
use rusqlite::Connection;
use serde_json::Value as Json;

use crate::support::{Case, Folder};

const FORMATS: [&str; 6] = ["tsv", "csv", "json", "souffle", "parquet", "sqlite"];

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

type Table = Vec<Vec<String>>;

/// A table of a dump, as sorted rows of text, read by libraries and not by resolve.
fn read_table(folder: &Folder, format: &str, table: &str) -> Table {
    let path = |extension: &str| folder.path().join(format!("{format}/{table}.{extension}"));
    let separated = |extension: &str, delimiter: u8| -> Table {
        let is_plain = format == "souffle";
        let mut builder = csv::ReaderBuilder::new();
        let mut reader =
            builder.delimiter(delimiter).quoting(!is_plain).has_headers(!is_plain).from_path(path(extension)).unwrap();
        // A spreadsheet is kept from running a cell by a quote before it.
        let text = |cell: &str| {
            cell.strip_prefix('\'')
                .filter(|rest| !is_plain && rest.starts_with(['=', '+', '-', '@']))
                .unwrap_or(cell)
                .to_string()
        };
        reader.records().map(|record| record.unwrap().iter().map(text).collect()).collect()
    };
    let mut rows: Table = match format {
        "tsv" => separated("tsv", b'\t'),
        "csv" => separated("csv", b','),
        "souffle" => separated("facts", b'\t'),
        "json" => {
            let text = |cell: &Json| cell.as_str().map_or(cell.to_string(), str::to_string);
            let row = |line: &str| {
                serde_json::from_str::<Json>(line).unwrap().as_object().unwrap().values().map(text).collect()
            };
            fs::read_to_string(path("jsonl")).unwrap().lines().map(row).collect()
        }
        "parquet" => {
            let text = |(_, cell): (&String, &Field)| {
                if let Field::Str(text) = cell { text.clone() } else { cell.to_string() }
            };
            let reader = SerializedFileReader::new(fs::File::open(path("parquet")).unwrap()).unwrap();
            reader.into_iter().map(|row| row.unwrap().get_column_iter().map(text).collect()).collect()
        }
        _ => {
            let database = Connection::open(folder.path().join(format)).unwrap();
            let mut statement = database.prepare(&format!("SELECT * FROM \"{table}\"")).unwrap();
            let width = statement.column_count();
            let text = |row: &rusqlite::Row, column| {
                row.get::<_, i64>(column).map_or_else(|_| row.get(column).unwrap(), |number| number.to_string())
            };
            statement
                .query_map([], |row| Ok((0..width).map(|column| text(row, column)).collect()))
                .unwrap()
                .map(Result::unwrap)
                .collect()
        }
    };
    rows.retain(|row| row[0] != "seal");
    // Soufflé's files have no other way to hold a line break.
    for cell in rows.iter_mut().flatten() {
        *cell = cell.replace('\n', "\\n");
    }
    rows.sort();
    rows
}

#[test]
fn every_format_has_the_same_rows() {
    let folder = with_cases();
    folder.write(
        "mine.dl",
        "relation mine(Decl, usize); mine(d, n) <-- declares(_, _, d), agg n = count() in resolves(_, d);",
    );
    for format in FORMATS {
        folder.text(&["dump", "cases", "--rules", "mine.dl", "--format", format, "--output", format]);
    }
    assert!(read_table(&folder, "json", "mine").len() > 100);
    for table in folder.names_in("json").iter().filter_map(|name| name.strip_suffix(".jsonl")) {
        let expected = read_table(&folder, "json", table);
        for format in FORMATS {
            assert!(read_table(&folder, format, table) == expected, "{table} differs in {format}");
        }
    }
    let database = Connection::open(folder.path().join("sqlite")).unwrap();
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
fn a_dump_in_any_format_read_back_gives_the_same_relations() {
    let folder = with_cases();
    let first = folder.dump("first", &["cases"]);
    // The text of an expression is not a fact, so only the wording of messages may differ.
    let without_wording = |rows: &BTreeSet<String>| -> BTreeSet<String> {
        rows.iter().map(|row| row.rsplit_once('\t').unwrap().0.into()).collect()
    };
    for format in FORMATS {
        folder.text(&["dump", "cases", "--format", format, "--output", format]);
        let second = folder.dump("second", &["--facts", format]);
        for (table, rows) in first.iter().filter(|(table, _)| *table != "messages") {
            assert_eq!(rows.symmetric_difference(&second[table]).next(), None, "in {table}, from {format}");
        }
        assert_eq!(without_wording(&second["messages"]), without_wording(&first["messages"]), "from {format}");
    }
    folder.dump("with-syntax", &["cases", "--syntax"]);
    let errors = |facts: &str| folder.text(&["query", "error(node, code)", "--facts", facts]);
    assert_eq!(errors("with-syntax"), errors("first"));
    assert!(!folder.text(&["--facts", "first", "--format", "short"]).contains(" `` "));
    assert_eq!(folder.dump("again", &["cases"]), first);
}

#[test]
fn a_dump_that_lacks_some_facts_says_so() {
    let folder = Folder::new();
    folder.write("a.js", "Math;").dump("d", &["a.js", "--relation", "declares,encloses,uses,decl_kind,use_kind"]);
    let note = folder.run(&["--facts", "d"]).stderr;
    assert!(note.contains("lacks these facts") && note.contains("`global`"), "{note}");
    folder.dump("whole", &["a.js"]);
    assert_eq!(folder.run(&["--facts", "whole"]).stderr, "");
    let note = folder.write("whole/uses.tsv", "").run(&["--facts", "whole"]).stderr;
    assert!(note.contains("not as resolve wrote them: uses.tsv"), "{note}");
    folder.dump("again", &["--facts", "d"]);
    assert!(folder.refusal(&["--facts", "again"]).contains("partial dump"));
}

#[test]
fn a_damaged_parquet_file_is_named() {
    let folder = Folder::new();
    folder.write("a.js", "a; b; c;").text(&["dump", "a.js", "--format", "parquet", "--output", "d"]);
    let whole = fs::read(folder.path().join("d/uses.parquet")).unwrap();
    for position in 20..45 {
        let mut bytes = whole.clone();
        bytes[position] = if bytes[position] == 0 { 0xff } else { 0 };
        assert!(folder.write("d/uses.parquet", bytes).run(&["--facts", "d"]).stderr.contains("uses.parquet"));
    }
}

#[test]
fn a_dump_in_format_1_is_read() {
    let folder = Folder::new();
    let bindings = folder.copy("tests/stored").text(&["bindings", "--facts", "tests/stored/format-1"]);
    assert_eq!(
        bindings.lines().skip(1).collect::<Vec<_>>(),
        ["a.js:2:1\ta\tvalue\tresolved\ta.js:1:7\t-", "a.js:2:3\tb\tvalue\tmissing\t-\t-"]
    );
    // Its `error` table also has a duplicate in the damaged line, which a check of the source did not print.
    assert_eq!(
        folder.text(&["--format", "short", "--facts", "tests/stored/format-1-broken"]),
        "broken.js:2:11: error[syntax]: expected `{` or an expression, found `)`\n\
         broken.js:3:1: error[missing-declaration]: cannot find `absent` in this scope\n"
    );
}

/// The stored file has every table of release 0.1's dump of these examples, each after a line with its name.
/// Writes a stored dump, whose tables each start with `== NAME`, to the folder `old`.
fn unpack(folder: &Folder, tables: &str) {
    for table in tables.split("== ").skip(1) {
        let (name, rows) = table.split_once('\n').unwrap();
        folder.write(&format!("old/{name}"), rows);
    }
}

#[test]
fn a_dump_in_format_1_keeps_its_imports_even_when_it_is_dumped_again() {
    let folder = Folder::new();
    unpack(&folder, include_str!("../stored/format-1-modules.txt"));
    folder.dump("new", &["--facts", "old"]);
    for dump in ["old", "new"] {
        let bindings = folder.run(&["bindings", "--facts", dump]);
        let origins = Vec::from_iter(bindings.stdout.lines().filter_map(|row| row.rsplit('\t').next()));
        assert_eq!(origins, ["origin", "shapes.js:1:10", "shapes.js:3:14", "shapes.js:1:1", "-", "-"], "{dump}");
        assert_eq!(bindings.stderr, "");
        let expected = "main.js:1:23: error[missing-export]: `index.js` does not export `absent`\n\
                        main.js:4:8: error[missing-module]: cannot find the module `./gone.js`\n";
        assert_eq!(folder.text(&["--format", "short", "--facts", dump]), expected, "{dump}");
    }
}

#[test]
fn a_dump_in_format_1_of_the_teaching_languages_gives_what_their_source_gives() {
    let folder = Folder::new();
    unpack(&folder, include_str!("../stored/format-1-languages.txt"));
    let sources = ["examples/animals.decaf", "examples/mistakes.decaf", "examples/otil", "examples/scopes.i"];
    folder.copy("examples");
    for command in [&["bindings"][..], &["query", "error(node, code)"]] {
        let stored = folder.run(&[command, &["--facts", "old"]].concat());
        assert!(stored.stdout.lines().count() > 6 && stored.stderr.is_empty(), "{}", stored.stderr);
        assert_eq!(stored.stdout, folder.text(&[command, &sources].concat()));
    }
}

#[test]
fn souffle_is_given_none_of_its_keywords_as_a_name() {
    let folder = Folder::new();
    folder.write("a.js", "").write(
        "mine.dl",
        "/// (to_string, count, count_) mine\nrelation stateful(Decl, Decl, Decl); relation größe(Decl);",
    );
    folder.dump("d", &["a.js", "--rules", "mine.dl", "--format", "souffle"]);
    let program = folder.read("d/relations.dl");
    assert!(program.contains(".decl stateful_(to_string_: Id, count__: Id, count_: Id)\n.input stateful_(IO=file, filename=\"stateful.facts\")"));
    assert!(program.contains(".decl gr__e(decl: Id)"), "{program}");
}

#[test]
fn dumps_of_different_folders_share_no_id_of_a_file_or_a_node() {
    let ids = |folder: Folder| {
        let dump = folder.write("src/a.js", "let a; a;").dump("dump", &["src"]);
        let rows = ["files", "scopes", "declarations", "use_sites"].into_iter().flat_map(|table| &dump[table]);
        rows.filter_map(|row| row.split('\t').next()?.parse::<u64>().ok()).collect::<BTreeSet<_>>()
    };
    let (one, other) = (ids(Folder::new()), ids(Folder::new()));
    assert!(one.len() >= 4 && one.is_disjoint(&other));
}

#[test]
fn one_spelling_is_one_name_in_every_file() {
    let folder = Folder::new();
    folder.write("src/a.js", "let shared; Math;").write("src/b.js", "let shared; (");
    folder.text(&["dump", "src", "--format", "sqlite", "--output", "d.db"]);
    let database = Connection::open(folder.path().join("d.db")).unwrap();
    let counts = |query: &str| Vec::from_iter(pairs(&database, query));
    let shared = "SELECT count(*), count(DISTINCT name) FROM declares JOIN names ON id = name WHERE text = 'shared'";
    assert_eq!(counts(shared), [(2, 1)]);
    let math = "SELECT count(*), path = 'src/a.js' FROM global JOIN names ON names.id = name JOIN files USING (program)
                WHERE text = 'Math'";
    assert_eq!(counts(math), [(1, 1)]);
    let errors =
        "SELECT count(*), files.path = 'src/b.js' FROM places JOIN files USING (program) WHERE kind = 'syntax-error'";
    assert_eq!(counts(errors), [(1, 1)]);
}

#[test]
fn a_row_with_no_node_is_read_back_into_its_own_program() {
    let folder = Folder::new();
    folder.write("src/a.js", "/* global mine */ mine;").write("src/b.js", "mine;");
    for format in FORMATS {
        folder.text(&["dump", "src", "--format", format, "--output", format]);
        assert_eq!(folder.text(&["bindings", "--facts", format]), folder.text(&["bindings", "src"]), "from {format}");
    }
}

#[test]
fn a_table_says_its_program_unless_it_is_only_stated() {
    let folder = Folder::new();
    let rules = "/// (program) mine\nrelation kinds_used(Kind); kinds_used(kind) <-- decl_kind(_, kind);";
    folder.write("a.js", "let a;").write("mine.dl", rules).dump("d", &["a.js", "--rules", "mine.dl"]);
    assert!(folder.read("d/kinds_used.tsv").starts_with("program\tprogram_\n"));
    assert!(folder.read("d/namespace.tsv").starts_with("kind\tspace\n"));
    assert_eq!(folder.text(&["dump", "a.js", "--rules", "mine.dl", "--relation", "kinds_used"]), "program\nlet\n");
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
fn columns_are_found_by_name_in_any_order() {
    let folder = Folder::new();
    folder.write("facts/declares.jsonl", "{\"decl\":\"x1\",\"name\":\"x\",\"scope\":\"top\"}\n");
    folder.write("facts/uses.csv", "Use,note,scope,name\nuse1,mine,top,x\n");
    assert!(folder.text(&["bindings", "--facts", "facts"]).ends_with("use1\tx\tvalue\tresolved\tx1\t-\n"));
    folder.write("facts/declares.jsonl", "{\"a\":\"x1\",\"b\":\"x\",\"c\":\"top\"}");
    assert!(
        folder
            .refusal(&["--facts", "facts"])
            .contains("declares.jsonl:1: `declares` needs the fields scope, name, decl")
    );
}
