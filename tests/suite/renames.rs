//! Rename never changes what a program does.

use resolve::Resolver;

use crate::editor::Editor;
use crate::properties::shape;
use crate::random::{self, LANGUAGES};

#[test]
fn rename_keeps_properties_imports_exports_and_closing_tags() {
    let mut editor = Editor::start(&[]);
    editor.open("a.jsx", "import { View } from 'ui';\nexport const size = 1, other = { size };\nconst { depth } = <View>{size}</View>;\nexport { depth };");
    let lines = |texts: Vec<String>| texts[0].lines().map(str::to_string).collect::<Vec<_>>();
    let view = lines(editor.renamed("a.jsx", "View", "Panel").unwrap());
    assert_eq!(
        [&view[0], &view[2]],
        ["import { View as Panel } from 'ui';", "const { depth } = <Panel>{size}</Panel>;"]
    );
    assert_eq!(
        lines(editor.renamed("a.jsx", "size", "width").unwrap())[1..3],
        ["const width = 1, other = { size: width };", "export { width as size, other };"]
    );
    assert_eq!(
        lines(editor.renamed("a.jsx", "depth", "level").unwrap())[2..],
        ["const { depth: level } = <View>{size}</View>;", "export { level as depth };"]
    );
    assert!(editor.renamed("a.jsx", "View", "panel").unwrap_err().contains("would no longer be a use"));
}

#[test]
fn rename_keeps_the_names_that_commonjs_modules_give_and_take() {
    let mut editor = Editor::start(&[]);
    editor.folder.write("lib.cjs", "exports.size = 1;");
    editor.open("a.cjs", "let { size } = require('./lib.cjs');\nmodule.exports = { size };");
    assert_eq!(
        editor.renamed("a.cjs", "size", "width").unwrap(),
        ["let { size: width } = require('./lib.cjs');\nmodule.exports = { size: width };"]
    );
}

#[test]
fn rename_refuses_a_capture_and_says_why() {
    let mut editor = Editor::start(&[]);
    editor.open("a.js", "let outer, spare;\nfunction f(inner) { return outer + inner + Math.PI; }");
    let refusal = editor.renamed("a.js", "inner", "outer").unwrap_err();
    assert!(refusal.ends_with("`outer` at 2:28 is the `let` variable declared at 1:5, and would be captured: it would be the parameter declared at 2:12"), "{refusal}");
    for (marker, new, reason) in [
        ("outer", "inner", "captured"),
        ("spare", "Math", "captured"),
        ("spare", "outer", "already declared"),
        ("spare", "class", "a meaning of its own"),
        ("Math", "M", "no source text"),
    ] {
        let refusal = editor.renamed("a.js", marker, new).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn rename_reaches_constructors_and_every_module_that_shares_a_header() {
    let mut editor = Editor::start(&[]);
    editor.folder.write("a.ih", "extern int size;").write("c.i", "module c;\n#import \"a.ih\"\nint size = 1;");
    let renamed =
        editor.open("b.i", "module b;\n#import \"a.ih\"\nint other = size;").renamed("b.i", "size", "width").unwrap();
    assert!(
        renamed.len() == 3 && renamed.iter().all(|text| text.contains("width") && !text.contains("size")),
        "{renamed:?}"
    );
    let renamed = editor
        .open("a.decaf", "class A { A() {} void main() { A a; a = new A(); } }")
        .renamed("a.decaf", "A()", "Box")
        .unwrap();
    assert_eq!(renamed, ["class Box { Box() {} void main() { Box a; a = new Box(); } }"]);
}

#[test]
fn a_rename_that_is_accepted_changes_no_binding() {
    let (mut accepted, mut refused) = (0, 0);
    for (language, extension) in LANGUAGES {
        let (mut editor, resolver, file) =
            (Editor::start(&["--lang", language]), Resolver::new(language).unwrap(), format!("a.{extension}"));
        for seed in random::seeds(25) {
            let text = random::program(language, seed);
            let before = resolver.analyse(&file, &text).unwrap();
            let bindings = before.bindings();
            let Some(binding) = fastrand::Rng::with_seed(seed)
                .choice(bindings.iter().filter(|binding| binding.declaration.is_some()).collect::<Vec<_>>())
            else {
                continue;
            };
            // A fresh name can be refused only where a duplicate would take the old one's place, or a library has the old one.
            let has_errors = before.diagnostics().iter().any(|diagnostic| diagnostic.code != "missing-declaration");
            for new in ["fresh", "a", "b"] {
                match editor.open(&file, &text).renamed(&file, &text[binding.place.byte as usize..], new) {
                    Ok(texts) => {
                        assert_eq!(
                            shape(&resolver.analyse(&file, &texts[0]).unwrap()),
                            shape(&before),
                            "{text}\n{}",
                            texts[0]
                        );
                        accepted += 1;
                    }
                    Err(refusal) => {
                        assert!(
                            refusal.starts_with("cannot rename")
                                && (new != "fresh" || has_errors || refusal.contains("is external")),
                            "{refusal}\n{text}"
                        );
                        refused += 1;
                    }
                }
            }
        }
    }
    assert!(accepted > 30 && refused > 30, "{accepted} accepted, {refused} refused");
}

#[test]
fn a_rename_that_would_change_more_than_where_uses_lead_is_refused() {
    let mut editor = Editor::start(&[]);
    let pets = "class Pet { void speak() {} } class Dog extends Pet { void bark() {} } void main() {}";
    for (file, text, marker, new, reason) in [
        ("a.js", "function price(total) { var spare = 9; return total; }", "spare", "total", "it would make this true"),
        (
            "a.js",
            "var code; try {} catch (err) { var code = 2; err; }",
            "code",
            "err",
            "assigns to the `catch` parameter",
        ),
        ("a.js", "function f(a, b = 1) { var c; return c; }", "c;", "a", "starts with the value of the parameter"),
        ("a.js", "function f() { var c; return c; }", "c;", "arguments", "a meaning of its own"),
        ("a.js", "function f() { var arguments; return arguments; }", "arguments", "c", "which no text declares"),
        ("a.js", "var a; if (a) { function b() {} }", "b()", "a", "it would make this true"),
        ("a.js", "function read() { var n = 1; return eval('n'); }", "n =", "m", "can reach"),
        ("a.mjs", "const n = 1; export function read() { return (eval)('n'); }", "n =", "m", "can reach"),
        ("a.js", "function f(o) { with (o) { var n = 1; } }", "n =", "m", "may have a property"),
        ("a.js", "const run = f; run('1');", "run", "eval", "a meaning of its own"),
        ("a.cjs", "var mine; mine;", "mine", "exports", "has its own `exports` before"),
        ("a.mjs", "const shape = 1; shape;", "shape", "interface", "a meaning of its own"),
        ("a.js", "function* f() { let a; }", "a;", "yield", "a meaning of its own"),
        ("a.js", "let a;", "a;", "a×b", "not a valid name"),
        ("a.js", "var a = 1; window.a;", "a =", "b", "property of the global object"),
        ("a.js", "var a; typeof a;", "a;", "Math", "is the global `Math`"),
        ("a.js", "function f() { { function a() {} { function b() {} } } }", "b()", "a", "V8 hoists it"),
        ("a.decaf", pets, "bark", "speak", "overrides"),
        ("a.decaf", pets, "main", "start", "the program starts at"),
        (
            "a.i",
            "module a; extern print : int n -> void; start main : void -> void { print(1); }",
            "print",
            "show",
            "is external",
        ),
    ] {
        let refusal = editor.open(file, text).renamed(file, marker, new).unwrap_err();
        assert!(refusal.contains(reason), "{text}: {refusal}");
    }
    editor.folder.write("c.i", "module c; extern int size; int taken;");
    assert!(editor.open("d.i", "module d; int own;").renamed("d.i", "own", "taken").unwrap_err().contains("defines"));
    assert!(
        editor
            .open("b.i", "module b; int size = 1;")
            .renamed("b.i", "size", "width")
            .unwrap_err()
            .contains("the linker")
    );
}

#[test]
fn declarations_that_are_one_variable_are_renamed_together() {
    let mut editor = Editor::start(&[]);
    for (file, text) in [
        ("a.js", "if (false) { function old() {} } else { function old() {} } old();"),
        ("a.js", "var old; try {} catch (old) { var old = 2; }"),
        ("a.js", "function f(old, b = 1) { var old; return old; }"),
        ("a.js", "\u{feff}let old = 1; console.log(old);"),
        ("a.decaf", "class A { void old() {} } class B extends A { void old() {} } void main() {}"),
    ] {
        assert_eq!(editor.open(file, text).renamed(file, "old", "fresh"), Ok(vec![text.replace("old", "fresh")]));
    }
}

#[test]
fn one_overload_or_one_of_two_duplicates_can_be_renamed() {
    let mut editor = Editor::start(&[]);
    for (file, text, marker, renamed) in [
        ("a.js", "let a; let a = 1;", "a =", "let a; let b = 1;"),
        (
            "a.decaf",
            "class A { void a() {} void a(int n) {} void main() { a(); this.a(1); } }",
            "a(int",
            "class A { void a() {} void b(int n) {} void main() { a(); this.b(1); } }",
        ),
        (
            "a.decaf",
            "class A { void a() {} void b(int n) {} void main() { a(); b(1); } }",
            "a()",
            "class A { void b() {} void b(int n) {} void main() { b(); b(1); } }",
        ),
        (
            "a.decaf",
            "class A { void main() { int a; { int a ; } } }",
            "a ;",
            "class A { void main() { int a; { int b ; } } }",
        ),
        (
            "a.decaf",
            "void a() {} void a(int n) {} void main() {}",
            "a(int",
            "void a() {} void b(int n) {} void main() {}",
        ),
    ] {
        assert_eq!(editor.open(file, text).renamed(file, marker, "b"), Ok(vec![renamed.to_string()]));
    }
}

#[test]
fn a_rename_may_cure_what_a_users_lint_reports() {
    let mut editor = Editor::start(&[]);
    let rules = "relation hides(Decl); hides(decl) <-- shadows(decl, _); warning(decl, \"hiding\") <-- hides(decl);";
    let path = editor.folder.write("mine.dl", rules).path().join("mine.dl");
    let mut linting = Editor::start(&["--rules", path.to_str().unwrap()]);
    let renamed = linting.open("a.js", "let a; { let a = 1; }").renamed("a.js", "a =", "b");
    assert_eq!(renamed.unwrap(), ["let a; { let b = 1; }"]);
    assert_eq!(editor.open("a.js", "let a;").renamed("a.js", "a;", "नमस्ते").unwrap(), ["let नमस्ते;"]);
}
