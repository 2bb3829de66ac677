//! Every test, in one binary so that it links once. Nearly all go through the commands or the library.

/// All that the rule parser, which `proofs` shares, needs of the rest.
#[path = "../../src/source"]
mod source {
    mod characters;

    pub use characters::describe_character;
}

mod bad_input;
mod cache;
mod ci;
mod dumps;
mod editor;
mod engines;
mod grammars;
mod inputs;
mod languages;
mod layers;
mod mistakes;
mod modules;
mod outputs;
mod parallel;
mod programs;
mod projects;
mod proofs;
mod properties;
mod queries;
mod random;
mod renames;
mod rule_files;
mod rule_language;
mod support;
mod transcripts;
