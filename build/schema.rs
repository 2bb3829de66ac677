//! Gives Rust a typed handle for each built-in relation, and a constant for each kind.

use std::collections::BTreeMap;

use crate::datalog::program::{ColumnType, Layer};
use crate::rule_sets::RuleSet;

pub fn generate(sets: &[RuleSet]) -> String {
    let mut relations: BTreeMap<&str, Vec<ColumnType>> = BTreeMap::new();
    let literals = crate::rule_sets::literals(sets);
    for RuleSet { program, .. } in sets {
        // Rust has no business with a step of one language's lowering, so another may use its name.
        for relation in
            program.relations.iter().filter(|relation| relation.is_stable || relation.layer != Layer::Lowering)
        {
            let types: Vec<ColumnType> = relation.columns.iter().map(|column| column.column_type).collect();
            let known = relations.entry(&relation.name).or_insert(types.clone());
            assert!(*known == types, "two languages give `{}` different columns", relation.name);
        }
    }
    let constant = |name: &str| name.to_uppercase().replace('-', "_");
    let mut code = String::new();
    for (slot, (name, types)) in relations.iter().enumerate() {
        let row: String = types.iter().map(|column_type| format!("{},", column_type.name())).collect();
        code += &format!("pub const {}: Handle<({row})> = Handle::new({name:?}, {slot});\n", constant(name));
    }
    let entry = |(name, types): (&&str, &Vec<ColumnType>)| {
        let types: String = types.iter().map(|column_type| format!("ColumnType::{},", column_type.name())).collect();
        format!("({name:?}, &[{types}]),")
    };
    let list: String = relations.iter().map(entry).collect();
    code += &format!(
        "pub static RELATIONS: &[(&str, &[ColumnType])] = &[{list}];\npub static LITERALS: &[&str] = &{literals:?};\nimpl Kind {{\n"
    );
    let is_word = |text: &str| {
        text.starts_with(char::is_alphabetic) && text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
    };
    for (index, kind) in literals.iter().enumerate().filter(|(_, text)| is_word(text)) {
        code += &format!("pub const {}: Kind = Kind({index});\n", constant(kind));
    }
    code + "}\n"
}
