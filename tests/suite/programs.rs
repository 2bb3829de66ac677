//! The annotated programs, and the harness that runs them.

use crate::support::{Folder, ROOT};

#[test]
fn every_program_meets_its_expectations_and_every_rule_and_guard_would_be_missed() {
    let output = Folder::new().run(&["test", "--coverage", "--mutate", &format!("{ROOT}/tests/programs")]);
    assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
}

/// ML is the language that has the core's edges, built-in names and plain errors.
#[test]
fn a_loaded_language_meets_its_expectations_and_the_core_rules_that_only_it_has_would_be_missed() {
    let [language, programs, own] =
        ["examples/languages/ml", "tests/programs", "tests/languages"].map(|path| format!("{ROOT}/{path}"));
    let output =
        Folder::new().run(&["test", "--language", &language, "--coverage", "--mutate", "--all-rules", &programs, &own]);
    assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
}

#[test]
fn coverage_and_mutation_take_a_researchers_own_rules() {
    let folder = Folder::new();
    folder.write("a.js", "var a; // warning: no-var\nlet b;").write(
        "mine.dl",
        "/// [no-var] no\nwarning(decl, \"no-var\") <-- declares(_, _, decl), !decl_kind(decl, \"let\"),\n !shadows(decl, _);\n\
         /// [idle] no\nwarning(decl, \"idle\") <-- decl_kind(decl, \"class\");",
    );
    let output = folder.run(&["test", "--coverage", "--mutate", "--rules", "mine.dl", "a.js"]);
    let expected = [
        "no program exercises the rule `idle`, at mine.dl:5",
        "no program misses the guard `!shadows(decl, _)` of the rule `no-var`, at mine.dl:3",
        "no program misses the rule `idle`, at mine.dl:5",
        "2 rules and 2 guards dropped in turn, 2 not missed",
        "1 passed, 0 failed",
    ];
    assert_eq!((output.status, Vec::from_iter(output.stdout.lines())), (1, expected.to_vec()));
    let output = folder.run(&["test", "--coverage", "--all-rules", "--rules", "mine.dl", "a.js"]);
    assert!(output.stdout.contains("no program exercises the rule `hoist-function`"), "{}", output.stdout);
}

#[test]
fn an_options_line_names_rule_files_from_its_own_folder() {
    let folder = Folder::new();
    folder
        .write("one/mine.dl", "/// [no-var] no\nwarning(decl, \"no-var\") <-- decl_kind(decl, \"var\");")
        .write("one/a.js", "// options: --rules mine.dl\nvar a; // warning: no-var")
        .write("two/b.js", "// options: --rules ../one/mine.dl\nlet b;");
    let report = folder.text(&["test", "--coverage", "--mutate", "one", "two"]);
    assert_eq!(report, "1 rule and 0 guards dropped in turn, 0 not missed\n2 passed, 0 failed\n");
    folder
        .write("two/all.dl", folder.text(&["rules", "--lang", "javascript", "--without", "not-defined"]))
        .write("two/c.js", "// options: --only-rules all.dl\nabsent;");
    assert_eq!(folder.text(&["test", "two/c.js"]), "1 passed, 0 failed\n");
}

#[test]
fn each_sort_of_annotation_fails_when_it_is_untrue() {
    let folder = Folder::new();
    let program =
        "class A { int /*def field*/size; void main() /*scope body*/{ int /*def local*/size; print(TAG size); } }\n";
    for (tag, complaint) in [
        ("/*use field*/", "should mean the declaration `field`"),
        ("/*status missing*/", "the status of `size` should be `missing`, not `resolved`"),
        ("/*type A*/", "the type of `size` should be `A`, not `int`"),
        ("/*searched method class*/", "should be `method class`, not `method`"),
        ("/*rejected none*/", "should be `none`, not `field:reject-hidden`"),
        ("/*suggests field*/", "should be `field`, not `none`"),
        ("/*steps climb*/", "should be `climb`, not `nearest`"),
        ("/*visible field*/", "should be `field`, not `local`"),
        ("/*status missing*/1 +", "this tag is not on a use of a name"),
        ("/* status missing */size +", "should be `missing`, not `resolved`"),
        ("/*stauts missing*/", "is not a tag; did you mean `status`?"),
        ("/*rejected*/", "`rejected` needs a word after it"),
        ("/*use field local*/", "`use` takes one label"),
        ("// holds: shadows (@field, _)\n", "should hold"),
        ("// holds: shadows(@field, @local)\n", "`shadows(@field, @local)` should hold"),
        ("// never: shadows(@local, _)\n", "`shadows(@local, _)` should not hold"),
        ("// never: missing(@local)\n", "no Use starts at"),
        ("// error: missing-declaration\n", "expected the error `missing-declaration`"),
    ] {
        let output = folder.write("a.decaf", program.replace("TAG", tag)).run(&["test", "a.decaf"]);
        assert!(output.status == 1 && output.stdout.contains(complaint), "{tag}: {}{}", output.stdout, output.stderr);
    }
    assert_eq!(
        folder.write("a.decaf", program.replace("TAG", "/* type of thing */")).text(&["test", "a.decaf"]),
        "1 passed, 0 failed\n"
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

#[test]
fn the_example_lints_meet_their_expectations_in_under_thirty_lines() {
    assert_eq!(Folder::new().text(&["test", &format!("{ROOT}/tests/lints")]), "2 passed, 0 failed\n");
    for name in ["prefer-const", "no-loop-func"] {
        assert!(std::fs::read_to_string(format!("{ROOT}/examples/lints/{name}.dl")).unwrap().lines().count() < 30);
    }
}
