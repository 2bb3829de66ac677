//! Each grammar's corpus tests and queries, run by tree-sitter's own test runner.

use std::collections::BTreeMap;
use std::path::Path;

use tree_sitter_cli::test::{TestOptions, TestSummary, check_queries_at_path, run_tests_at_path};

use crate::support::ROOT;

#[test]
fn corpus_tests_pass_and_queries_compile() {
    for (name, folder) in
        [("decaf", "decaf"), ("decaf-stanford", "decaf/stanford"), ("inger", "inger"), ("otil", "otil")]
    {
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
