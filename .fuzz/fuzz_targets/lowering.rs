//! Any text in any language. The last byte chooses the language.
#![no_main]

use std::sync::LazyLock;

use resolve::Resolver;

static RESOLVERS: LazyLock<[Resolver; 5]> = LazyLock::new(|| {
    ["decaf", "decaf-stanford", "javascript", "inger", "otil"].map(|name| Resolver::new(name).unwrap())
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, text)) = bytes.split_last() else { return };
    let resolver = &RESOLVERS[usize::from(*choice) % RESOLVERS.len()];
    if let Ok(analysis) = resolver.analyse("input", &String::from_utf8_lossy(text)) {
        analysis.diagnostics();
        if let Some(binding) = analysis.bindings().last() {
            analysis.explain(binding.place.line, binding.place.column).unwrap();
        }
    }
});
