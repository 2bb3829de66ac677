//! Generates a parser. The build does so for the built-in languages, and `--language` for the rest.

use tree_sitter_generate::{OptLevel, generate_parser_for_grammar};

/// The name of a grammar that is given as JSON, and its parser in C.
pub fn parser_in_c(grammar: &str) -> Result<(String, String), String> {
    // States are not merged, so each lists exactly the tokens that may follow. Syntax errors quote that list.
    generate_parser_for_grammar(grammar, Some((0, 1, 0)), OptLevel::empty(), &mut Vec::new())
        .map_err(|error| error.to_string())
}
