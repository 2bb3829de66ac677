//! Each grammar's corpus tests and queries, run by tree-sitter's own test runner, and our trees against tree-sitter's.

use std::collections::BTreeMap;
use std::path::Path;

use tree_sitter_cli::test::{TestOptions, TestSummary, check_queries_at_path, run_tests_at_path};

use crate::support::{Folder, ROOT, files_under};

#[test]
fn corpus_tests_pass_and_queries_compile() {
    for (name, folder) in [
        ("decaf", "decaf"),
        ("decaf-stanford", "decaf/stanford"),
        ("inger", "inger"),
        ("otil", "otil"),
        ("javascript", "javascript"),
    ] {
        let (language, folder) =
            (resolve::Resolver::new(name).unwrap().grammar(), Path::new(ROOT).join(format!("tree-sitter-{folder}")));
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&language).unwrap();
        let options = TestOptions {
            path: folder.join("test/corpus"),
            languages: BTreeMap::from([(name, &language)]),
            update: std::env::var_os("UPDATE").is_some(),
            debug: false,
            debug_graph: false,
            include: None,
            exclude: None,
            file_name: None,
            open_log: false,
            show_fields: false,
            overview_only: false,
        };
        let mut summary = TestSummary::default();
        let outcome = run_tests_at_path(&mut parser, &options, &mut summary);
        assert!(outcome.is_ok() && summary.parse_stats.total_parses > 0, "{name}: {summary}");
        check_queries_at_path(&language, &folder.join("queries")).unwrap();
    }
}

/// Each node that is not empty, in order: its kind, field, start and length.
fn nodes_of(tree: &tree_sitter::Tree) -> Vec<(String, String, u64, u64)> {
    let (mut nodes, mut cursor) = (Vec::new(), tree.walk());
    for index in 1..tree.root_node().descendant_count() {
        cursor.goto_descendant(index);
        let (node, field) = (cursor.node(), cursor.field_name().unwrap_or_default());
        if !node.byte_range().is_empty() {
            let kind = node.kind().trim_matches('\'').to_string();
            nodes.push((kind, field.to_string(), node.start_byte() as u64, node.byte_range().len() as u64));
        }
    }
    nodes
}

#[test]
fn a_valid_text_has_the_tree_that_tree_sitter_gives_it() {
    let (folder, mut compared) = (Folder::new(), 0);
    for (language, programs) in [("javascript", "javascript"), ("decaf", "decaf/scopes"), ("otil", "otil/names")] {
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&resolve::Resolver::new(language).unwrap().grammar()).unwrap();
        for path in files_under(&Path::new(ROOT).join("tests/programs").join(programs)) {
            let tree = parser.parse(std::fs::read(&path).unwrap(), None).unwrap();
            if tree.root_node().has_error() {
                continue;
            }
            let rows = folder.json(&["syntax", "--lang", language, path.to_str().unwrap()]);
            let ours = rows.iter().skip(1).map(|row| {
                let (text, number) = (|key| row[key].as_str().unwrap(), |key| row[key].as_u64().unwrap());
                (
                    text("kind").trim_matches('\'').to_string(),
                    text("field").to_string(),
                    number("byte"),
                    number("length"),
                )
            });
            assert_eq!(Vec::from_iter(ours), nodes_of(&tree), "{}", path.display());
            compared += 1;
        }
    }
    assert!(compared > 180, "{compared}");
}
