//! Generates the parsers from their grammars, and an ascent program for each language from `rules/`.

#[path = "build/ascent.rs"]
mod ascent;
#[path = "build/grammars.rs"]
mod grammars;
#[allow(dead_code, unused_imports, reason = "the library uses the rest")]
#[path = "src/datalog/program/mod.rs"]
mod program;
#[path = "build/rule_sets.rs"]
mod rule_sets;
#[path = "build/schema.rs"]
mod schema;

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let sets = rule_sets::read();
    let generated = [
        ("grammars.rs", grammars::generate(&output)),
        ("rule_sets.rs", rule_sets::generate(&sets)),
        ("schema.rs", schema::generate(&sets)),
    ];
    for (name, text) in generated {
        fs::write(output.join(name), text).expect("OUT_DIR is writable");
    }
}
