//! Generates the parsers from their grammars, and an ascent program for each stratum of the rules in `rules/`.

#[path = "build/ascent.rs"]
mod ascent;
#[path = "build/embedded.rs"]
mod embedded;
#[path = "build/grammars.rs"]
mod grammars;
#[path = "build/rule_sets.rs"]
mod rule_sets;
#[path = "build/schema.rs"]
mod schema;

// The parts of the library that read rules and grammars, under the paths by which they know each other.

#[allow(dead_code, unused_imports, reason = "the library uses the rest")]
#[path = "src/datalog"]
mod datalog {
    pub mod program;
}
#[path = "src/language/generate.rs"]
mod generate;
#[allow(dead_code, reason = "the library uses the rest")]
#[path = "src/language/listing.rs"]
mod listing;
#[allow(dead_code, reason = "the library uses the rest")]
#[path = "src/source"]
mod source {
    mod characters;
    mod paths;
    pub use characters::describe_character;
    pub use paths::normalise;
}

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let sets = rule_sets::read();
    let generated = [
        ("embedded.rs", embedded::generate() + &grammars::generate(&output)),
        ("rule_sets.rs", rule_sets::generate(&sets, &output)),
        ("schema.rs", schema::generate(&sets)),
    ];
    for (name, text) in generated {
        fs::write(output.join(name), text).expect("OUT_DIR is writable");
    }
}
