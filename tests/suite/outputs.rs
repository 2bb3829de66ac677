//! No output destroys what a user made.

use std::fs;

use rusqlite::Connection;

use crate::support::Folder;

const PAGE: &[&str] = &["report", "a.js", "--output", "out.html"];
const DATABASE: &[&str] = &["dump", "a.js", "--format", "sqlite", "--output", "out.db"];
const TABLES: &[&str] = &["dump", "a.js", "--format", "souffle", "--output", "out"];

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("a.js", "let a; { let a; a; }");
    folder
}

fn forced<'a>(command: &[&'a str]) -> Vec<&'a str> {
    [command, &["--force"]].concat()
}

#[test]
fn untouched_output_is_replaced() {
    let folder = folder();
    for (command, file) in [(PAGE, "out.html"), (DATABASE, "out.db"), (TABLES, "out/names.facts")] {
        for name in ["earlier_name", "later_name"] {
            folder.write("a.js", format!("let {name};")).text(command);
        }
        let text = String::from_utf8_lossy(&fs::read(folder.path().join(file)).unwrap()).into_owned();
        assert!(text.contains("later_name") && !text.contains("earlier_name"), "{file}");
    }
    assert_eq!(folder.names_in("."), ["a.js", "out", "out.db", "out.html"]);
    assert!(!folder.dump("out", &["a.js", "--relation", "uses"]).contains_key("declares"));
}

#[test]
fn what_resolve_did_not_write_is_replaced_only_by_force() {
    let folder = folder();
    for (command, file) in [(PAGE, "out.html"), (DATABASE, "out.db"), (TABLES, "out/uses.facts")] {
        folder.write(file, "<!doctype html> mine");
        assert!(folder.refusal(command).contains("nothing shows that resolve wrote"));
        assert_eq!(folder.read(file), "<!doctype html> mine");
        folder.write("out/plan.txt", "mine").text(&forced(command));
        assert_ne!(fs::read(folder.path().join(file)).unwrap(), b"<!doctype html> mine");
    }
    assert_eq!(folder.read("out/plan.txt"), "mine");
    assert!(folder.refusal(&["dump", "a.js", "--output", "out.db", "--force"]).contains("not a folder"));
    assert!(folder.refusal(&["dump", "a.js", "--output", "absent/out"]).contains("cannot write absent/out"));
}

#[test]
fn what_a_user_has_added_to_is_kept() {
    let folder = folder();
    for (command, file) in [(PAGE, "out.html"), (TABLES, "out/relations.dl")] {
        folder.text(command);
        assert!(folder.append(file, "mine").refusal(command).contains("has been changed since resolve wrote it"));
        assert!(folder.read(file).ends_with("mine"));
    }
    folder.text(DATABASE);
    let database = || Connection::open(folder.path().join("out.db")).unwrap();
    database().execute_batch("CREATE TABLE mine AS SELECT 7 AS number").unwrap();
    assert!(folder.refusal(DATABASE).contains("has been changed"));
    assert_eq!(database().query_row("SELECT number FROM mine", [], |row| row.get(0)), Ok(7));
}

#[test]
fn a_database_is_never_put_beside_another_ones_log() {
    let folder = folder();
    folder.text(DATABASE);
    let database = Connection::open(folder.path().join("out.db")).unwrap();
    database.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE mine (number)").unwrap();
    let log = fs::read(folder.path().join("out.db-wal")).unwrap();
    drop(database);
    fs::remove_file(folder.path().join("out.db")).unwrap();
    assert!(folder.write("out.db-wal", log).refusal(DATABASE).contains("out.db-wal may hold changes"));
    folder.text(&forced(DATABASE));
    assert_eq!(folder.names_in("."), ["a.js", "out.db"]);
    let database = Connection::open(folder.path().join("out.db")).unwrap();
    assert_eq!(database.query_row("PRAGMA integrity_check", [], |row| row.get(0)), Ok("ok".to_string()));
}

#[test]
fn no_input_is_replaced_even_by_force() {
    let folder = folder();
    let whole = folder.write("mine.dl", "// mine").dump("d", &["a.js"]);
    folder.text(DATABASE);
    folder.write("b.i", "module b;\n#import \"b.ih\"").write("b.ih", "extern int x;");
    for command in [
        &["dump", "--facts", "d", "--relation", "shadows", "--output", "./d/"][..],
        &["dump", "--facts", "out.db", "--format", "sqlite", "--output", "out.db"],
        &["dump", "b.i", "--format", "sqlite", "--output", "b.ih"],
        &["report", "a.js", "--output", "a.js"],
        &["report", "a.js", "--rules", "mine.dl", "--output", "mine.dl"],
    ] {
        folder.refusal(command);
        assert!(folder.refusal(&forced(command)).contains("is an input of this command"), "{command:?}");
    }
    assert_eq!(folder.dump("again", &["--facts", "d"])["declares"], whole["declares"]);
}

#[test]
fn a_partial_dump_does_not_replace_an_earlier_one_and_says_what_it_is() {
    let folder = folder();
    let whole = folder.write("b.js", "let b;").dump("d", &["a.js", "b.js"]);
    assert!(folder.refusal(&["dump", "a.js", "bb.js", "--output", "d"]).contains("left as it was"));
    assert_eq!(folder.read("d/declares.tsv").lines().count(), whole["declares"].len());
    folder.refusal(&["dump", "a.js", "bb.js", "--output", "new"]);
    assert!(folder.refusal(&["--facts", "new"]).contains("new: this is a partial dump"));
    assert!(folder.refusal(&["dump", "--facts", "new", "--output", "d"]).contains("left as it was"));
}

#[cfg(unix)]
#[test]
fn private_output_stays_private() {
    use std::os::unix::fs::PermissionsExt;
    let folder = folder();
    for (command, file, mode) in [
        (PAGE, "out.html", 0o600),
        (DATABASE, "out.db", 0o600),
        (TABLES, "out/uses.facts", 0o640),
        (TABLES, "out", 0o700),
    ] {
        folder.text(command);
        fs::set_permissions(folder.path().join(file), fs::Permissions::from_mode(mode)).unwrap();
        folder.text(command);
        assert_eq!(fs::metadata(folder.path().join(file)).unwrap().permissions().mode() & 0o777, mode, "{file}");
    }
    fs::set_permissions(folder.path().join("out.db"), fs::Permissions::from_mode(0o444)).unwrap();
    assert!(folder.refusal(DATABASE).contains("out.db is write-protected"));
}

#[cfg(unix)]
#[test]
fn an_interrupt_at_any_moment_leaves_one_whole_dump_and_no_litter() {
    use std::process::Command;
    const TRIES: u32 = 24;
    let folder = folder();
    let started = std::time::Instant::now();
    folder.text(TABLES);
    let (length, files) = (started.elapsed(), folder.names_in("out"));
    for attempt in 0..TRIES {
        let name = format!("name{attempt}");
        folder.write("a.js", format!("let {name};"));
        let mut run = Command::new(crate::support::RESOLVE).args(TABLES).current_dir(folder.path()).spawn().unwrap();
        std::thread::sleep(length * attempt / TRIES);
        let is_killed = attempt % 4 == 1;
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -{} {}", if is_killed { "KILL" } else { "TERM" }, run.id()))
            .status()
            .unwrap();
        let has_succeeded = run.wait().unwrap().success();
        assert_eq!(folder.names_in("out"), files);
        assert!(!has_succeeded || folder.read("out/names.facts").contains(&name));
        if is_killed {
            // It had no chance to tidy up, so the next run does. That is refused if any table is not whole.
            folder.text(TABLES);
            // An empty folder might be a live run's, so it is left for a minute.
            for name in folder.names_in(".") {
                let _ = fs::remove_dir(folder.path().join(name));
            }
        }
        assert_eq!(folder.names_in("."), ["a.js", "out"]);
    }
}
