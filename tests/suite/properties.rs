//! What must hold of any program.

use std::collections::BTreeMap;

use resolve::{Analysis, Resolver, Value};

use crate::random::{self, LANGUAGES};
use crate::support::{Case, Folder};

/// Each use's status and the declaration that it means, by their positions among the names and not in the text.
pub fn shape(analysis: &Analysis) -> Vec<(String, Option<usize>)> {
    let place = |row: &Vec<Value>| {
        if let Value::Node(_, place) = &row[2] { place.clone() } else { panic!("a declaration is a node") }
    };
    let mut declarations: Vec<_> = analysis.relation("declares").unwrap().rows.iter().map(place).collect();
    declarations.sort();
    let position = |declared| declarations.binary_search(&declared).unwrap();
    analysis
        .bindings()
        .into_iter()
        .map(|binding| (binding.status.to_string(), binding.declaration.map(position)))
        .collect()
}

fn each_random_program(check: impl Fn(&dyn Fn(&str) -> Analysis, &str, u64)) {
    for (language, extension) in LANGUAGES {
        let resolver = Resolver::new(language).unwrap();
        for seed in random::seeds(40) {
            check(
                &|text| resolver.analyse(&format!("main.{extension}"), text).unwrap(),
                &random::program(language, seed),
                seed,
            );
        }
    }
}

#[test]
fn layout_and_comments_change_no_binding() {
    each_random_program(|analyse, text, seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut gap = || [" ", "\t", "\r\n", " // a b { é\n", "\n\n\x0c"][random.usize(..5)];
        let changed: String = text
            .replace('\n', " ")
            .split_inclusive([';', '{', '}', ',', '('])
            .flat_map(|piece| [piece, gap()])
            .collect();
        assert_eq!(shape(&analyse(text)), shape(&analyse(&changed)), "{text}\n{changed}");
    });
}

#[test]
fn every_use_has_exactly_one_status() {
    each_random_program(|analyse, text, _| {
        let analysis = analyse(text);
        let rows = |name: &str| analysis.relation(name).unwrap().rows;
        let mut counts: BTreeMap<Value, usize> = rows("uses").into_iter().map(|row| (row[2].clone(), 0)).collect();
        ["resolves", "excused", "missing"]
            .into_iter()
            .flat_map(rows)
            .for_each(|row| *counts.get_mut(&row[0]).unwrap() += 1);
        assert_eq!(counts.iter().find(|(_, count)| **count != 1), None, "{text}");
        assert!(analysis.diagnostics().iter().all(|diagnostic| diagnostic.rule != "parser"), "{text}");
    });
}

#[test]
fn output_depends_on_neither_jobs_nor_the_order_of_paths() {
    let folder = Folder::new();
    Case::write_all(&folder, "cases", |text| text.into());
    let mut paths: Vec<String> = Case::all().iter().map(|case| format!("cases/{}", case.name)).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut paths);
    let shuffled: Vec<&str> = paths.iter().map(String::as_str).collect();
    for command in [
        &["--format", "human"][..],
        &["--summary"],
        &["bindings"],
        &["query", "shadows(inner, outer)"],
        &["diff", "--rules", "declare-before-use"],
    ] {
        let expected = folder.text(&[command, &["--jobs", "1", "cases"]].concat());
        assert!(expected.lines().count() > 10);
        assert_eq!(folder.text(&[command, &["--jobs", "7"], &shuffled].concat()), expected, "{command:?}");
    }
}

#[test]
fn a_module_gets_the_same_results_alone_as_in_its_folder() {
    let folder = Folder::new();
    Case::write_all(&folder, "cases", |text| text.into());
    let file = "cases/javascript-modules-vite-project.js/src/main.jsx";
    for command in [&["--format", "short"][..], &["bindings"]] {
        let about_file = |path: &str| {
            folder
                .text(&[command, &[path]].concat())
                .lines()
                .filter(|line| line.starts_with(file))
                .map(str::to_string)
                .collect::<Vec<_>>()
        };
        assert!(!about_file(file).is_empty());
        assert_eq!(about_file(file), about_file("cases"));
    }
}

#[test]
fn files_as_people_save_them_give_the_same_results() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
    type Form<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let forms: [(&str, Form); 7] = [
        ("CRLF", &|text| text.replace('\n', "\r\n").into()),
        ("a BOM", &|text| format!("\u{feff}{text}").into()),
        ("UTF-16LE", &|text| utf16(text, u16::to_le_bytes)),
        ("UTF-16BE", &|text| utf16(text, u16::to_be_bytes)),
        ("tabs and form feeds", &|text| text.replace("\n    ", "\n\t\x0c  ").into()),
        ("no last newline", &|text| text.trim_end().into()),
        ("Latin-1 in comments", &|text| {
            text.split("\n// ").map(str::as_bytes).collect::<Vec<_>>().join(&b"\n// caf\xe9 "[..])
        }),
    ];
    let results = |change: Form| {
        let folder = Folder::new();
        Case::write_all(&folder, "my cases", change);
        folder.write("style.dl", change("// A comment.\n/// [shout] {decl:name} hides\n/// another\nwarning(decl, \"shout\") <--\n    shadows(decl, _);\n"));
        [folder.text(&["bindings", "my cases"]), folder.text(&["--format", "short", "--rules", "style.dl", "my cases"])]
    };
    let clean = results(&|text| text.into());
    for (name, change) in forms {
        assert_eq!(results(change), clean, "with {name}");
    }
}
