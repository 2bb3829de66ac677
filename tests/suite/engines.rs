//! The implementations agree: ascent, the evaluator, the plain specification, and the classic symbol tables.

use std::collections::{BTreeMap, BTreeSet};

use resolve::{Resolver, Value};

use crate::random::{self, LANGUAGES};
use crate::support::{Case, Folder};

fn assert_engines_agree(folder: &Folder, arguments: &[&str]) {
    let dump = |output: &str, more: &[&str]| folder.dump(output, &[arguments, &["--explanations"], more].concat());
    let (compiled, evaluated) = (dump("compiled", &[]), dump("evaluated", &["--no-ascent"]));
    for relation in ["resolves", "shadows", "searched", "in_vain", "rejected"] {
        assert!(compiled[relation].len() > 20, "{relation} has too few rows for the comparison to mean anything");
    }
    for (relation, rows) in &compiled {
        assert_eq!(rows.symmetric_difference(&evaluated[relation]).next(), None, "in {relation}");
    }
}

#[test]
fn ascent_and_the_evaluator_agree_on_the_test_programs() {
    let folder = Folder::new();
    Case::write_all(&folder, "cases", |text| text.into());
    assert_engines_agree(&folder, &["cases", "--warn", "shadowing,unused"]);
}

#[test]
fn ascent_and_the_evaluator_agree_on_random_programs() {
    for (language, extension) in LANGUAGES {
        let folder = Folder::new();
        random::seeds(60).for_each(|seed| {
            _ = folder.write(&format!("programs/{seed}/main.{extension}"), random::program(language, seed))
        });
        assert_engines_agree(&folder, &["programs", "--lang", language]);
    }
}

#[test]
fn ascent_and_the_evaluator_agree_on_what_is_in_view() {
    let folder = Folder::new();
    folder.copy("examples");
    for (file, at) in [("examples/scopes.i", "12:9"), ("examples/counter.decaf", "13"), ("examples/hoisting.js", "5")] {
        let compiled = folder.text(&["symbols", file, "--at", at]);
        assert!(compiled.contains('#'));
        assert_eq!(folder.text(&["symbols", file, "--at", at, "--no-ascent"]), compiled);
    }
}

#[test]
fn the_fast_lookup_agrees_with_the_specification() {
    let assert_agrees = |folder: &Folder, arguments: &[&str]| {
        let dump = |output: &str, more: &[&str]| {
            folder.dump(output, &[arguments, &["--relation", "found,shadows"], more].concat())
        };
        let (fast, plain) = (dump("fast", &[]), dump("plain", &["--rules", "specification"]));
        for relation in ["found", "shadows"] {
            assert!(fast[relation].len() > 10, "{arguments:?} has too few rows of {relation}");
            assert_eq!(fast[relation].symmetric_difference(&plain[relation]).next(), None, "{relation}, {arguments:?}");
        }
    };
    let folder = Folder::new();
    Case::write_all(&folder, "cases", |text| text.into());
    assert_agrees(&folder, &["cases"]);
    for (language, extension) in LANGUAGES {
        for seed in random::seeds(60) {
            folder.write(&format!("{language}/{seed}/main.{extension}"), random::program(language, seed));
        }
        assert_agrees(&folder, &[language, "--lang", language]);
        assert_agrees(&folder, &[language, "--lang", language, "--rules", "declare-before-use"]);
    }
}

#[test]
fn the_rules_and_both_classic_tables_agree_on_lookup_duplicates_and_missing_names() {
    let folder = Folder::new();
    for (language, extension) in LANGUAGES {
        let (resolver, file) = (Resolver::new(language).unwrap(), format!("main.{extension}"));
        for seed in random::seeds(40) {
            let text = random::program(language, seed);
            let analysis = resolver.analyse(&file, &text).unwrap();
            let rows = |name: &str| analysis.relation(name).unwrap().rows;
            let id = |value: &Value| {
                if let Value::Node(id, _) = value { u64::from(*id) } else { panic!("{value:?} is not a node") }
            };
            let lexical = rows("asks").into_iter().filter(|row| row[1] != Value::Text("member".into()));
            let mut found: BTreeMap<u64, Option<u64>> = lexical.map(|row| (id(&row[3]), None)).collect();
            found.extend(rows("found").iter().map(|row| (id(&row[0]), Some(id(&row[1])))));
            // Reusing an inherited name is a matter of members, which the classic tables do not check.
            let inherited: BTreeSet<u64> = analysis
                .relation("redeclares")
                .map_or(Vec::new(), |relation| relation.rows)
                .iter()
                .map(|row| id(&row[0]))
                .collect();
            let duplicates: BTreeSet<u64> =
                rows("duplicate").iter().map(|row| id(&row[0])).filter(|decl| !inherited.contains(decl)).collect();
            for structure in ["list-of-tables", "table-of-lists"] {
                let events =
                    folder.write(&file, &text).json(&["symbols", &file, "--lang", language, "--trace", structure]);
                let of_kind = |kind: &'static str| {
                    events
                        .iter()
                        .filter(move |event| event["event"] == kind)
                        .map(|event| (event["id"].as_u64().unwrap(), event["declaration"]["id"].as_u64()))
                };
                assert_eq!(
                    BTreeMap::from_iter(of_kind("use")),
                    found,
                    "lookup by {structure}, {language} seed {seed}:\n{text}"
                );
                let traced: BTreeSet<u64> = of_kind("duplicate").map(|(decl, _)| decl).collect();
                let differing: Vec<_> = events
                    .iter()
                    .filter(|event| traced.symmetric_difference(&duplicates).any(|&decl| event["id"] == decl))
                    .map(ToString::to_string)
                    .collect();
                assert!(
                    differing.is_empty(),
                    "duplicates by {structure}, {language} seed {seed}: {differing:?}\n{text}"
                );
            }
        }
    }
}
