//! The program that declares a dump's tables to Soufflé.

use std::collections::HashSet;

use super::tables::{CellType, TableSchema};
use crate::output::say;

/// The words that Soufflé's scanner keeps, in any version up to 2.5, its preprocessor's macros, and our type.
pub const RESERVED: &str = "Id _ __FILE__ __INCL__ __LINE__ as autoinc band bnot bor brie bshl bshr bshru btree btree_delete bxor cat \
    choice contains count debug debug_delta eqrel false inline input land linux lnot lor lxor magic match max mean min nil \
    no_inline no_magic ord output overridable printsize range recursive_iteration_cnt stateful strlen substr sum to_float \
    to_number to_string to_unsigned true unix";

/// The options with which Soufflé reads a table whose texts are in quotes.
pub const QUOTED: &str = r#", rfc4180=true, delimiter="\t""#;

/// Each name as Soufflé can take it. One that it cannot gets `_` after it, as often as it takes to be unlike the rest.
fn spellings<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    let mut taken: HashSet<String> = names.clone().chain(RESERVED.split_whitespace()).map(str::to_string).collect();
    let spell = |name: &str| {
        let is_reserved = RESERVED.split_whitespace().any(|word| word == name);
        if name.is_ascii() && !name.starts_with(|c: char| c.is_ascii_digit()) && !is_reserved {
            return name.to_string();
        }
        let mut spelling = name.replace(|c: char| !c.is_ascii(), "_");
        if spelling.starts_with(|c: char| c.is_ascii_digit()) {
            spelling.insert(0, '_');
        }
        while !taken.insert(spelling.clone()) {
            spelling.push('_');
        }
        spelling
    };
    names.map(spell).collect()
}

/// Ids are symbols, since Soufflé's numbers have 32 bits unless it was built otherwise.
pub fn declarations(schemas: &[TableSchema]) -> String {
    let mut text = String::from(
        "// Run with `souffle -F . relations.dl`, or include this in a program of your own.\n.type Id <: symbol\n",
    );
    for (schema, relation) in schemas.iter().zip(spellings(schemas.iter().map(|schema| schema.name.as_str()))) {
        let mut columns = spellings(schema.columns.iter().map(|(name, _)| name.as_str()));
        for (column, (_, cell_type)) in columns.iter_mut().zip(&schema.columns) {
            column.push_str(match cell_type {
                CellType::Id => ": Id",
                CellType::Integer => ": number",
                CellType::Text | CellType::Path => ": symbol",
            });
        }
        say!(text, "\n.decl {relation}({})", columns.join(", "));
        let options = if schema.is_quoted() { QUOTED } else { "" };
        say!(text, ".input {relation}(IO=file, filename=\"{}.facts\"{options})", schema.name);
    }
    text
}
