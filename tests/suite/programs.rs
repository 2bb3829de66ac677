//! The annotated programs, and the harness that runs them.

use crate::support::{Folder, ROOT};

#[test]
fn every_program_meets_its_expectations_and_every_rule_is_exercised() {
    let output = Folder::new().run(&["test", "--coverage", &format!("{ROOT}/tests/programs")]);
    assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
}

#[test]
fn a_rule_that_no_program_exercises_is_reported() {
    let output = Folder::new().write("a.js", "let a;").run(&["test", "--coverage", "a.js"]);
    assert!(
        output.status == 1 && output.stdout.contains("no program exercises the rule `hoist-var`"),
        "{}",
        output.stdout
    );
}

#[test]
fn the_printed_rules_stand_alone() {
    let folder = Folder::new();
    for (language, programs) in [
        ("decaf", "decaf"),
        ("decaf-stanford", "stanford"),
        ("javascript", "javascript"),
        ("inger", "inger"),
        ("otil", "otil"),
    ] {
        folder.write("all.dl", folder.text(&["rules", "--lang", language]));
        for option in ["--only-rules", "--rules"] {
            let output = folder.run(&["test", option, "all.dl", &format!("{ROOT}/tests/programs/{programs}")]);
            assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
        }
    }
}
