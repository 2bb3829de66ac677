//! Any text as a rule file, and a run of whatever is accepted.
#![no_main]

use std::sync::LazyLock;

use resolve::Resolver;

static DECAF: LazyLock<Resolver> = LazyLock::new(|| Resolver::new("decaf").unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let program = "class A { int a; void main() { int a; int a; a = b; } }";
    if let Ok(analysis) =
        DECAF.clone().with_rules("input.dl", text).and_then(|edited| edited.analyse("a.decaf", program))
    {
        analysis.diagnostics();
        analysis.explain(1, 46).unwrap();
    }
});
