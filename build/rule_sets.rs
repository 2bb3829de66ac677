//! Reads and checks the rule sets that `rules/sets.txt` lists, and embeds their text.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::program::{Constant, Origin, Program, RuleError, RuleFile};

pub struct RuleSet {
    pub name: String,
    pub program: Program,
}

/// A set that only serves as a part of others is not compiled.
pub fn read() -> Vec<RuleSet> {
    println!("cargo::rerun-if-changed=rules");
    let listing = fs::read_to_string("rules/sets.txt").expect("rules/sets.txt is readable");
    let mut sets: Vec<(&str, Vec<RuleFile>, bool)> = Vec::new();
    for word in listing.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace) {
        if let Some(name) = word.strip_suffix(':') {
            sets.push((name, Vec::new(), false));
            continue;
        }
        let files = if let Some((_, files, is_part)) = sets.iter_mut().find(|(name, ..)| *name == word) {
            *is_part = true;
            files.clone()
        } else {
            let name = format!("rules/{word}.dl");
            let text = fs::read_to_string(&name).unwrap_or_else(|error| panic!("{name}: {error}"));
            vec![RuleFile { name, text: text.into(), origin: Origin::BuiltIn }]
        };
        sets.last_mut().expect("the listing starts with a set's name").1.extend(files);
    }
    let whole = sets.into_iter().filter(|(.., is_part)| !is_part);
    whole.map(|(name, files, _)| RuleSet { name: name.to_string(), program: check(&files) }).collect()
}

fn check(files: &[RuleFile]) -> Program {
    Program::assemble(files).unwrap_or_else(|mistakes| {
        let mut report = String::new();
        for RuleError { message, labels, help, .. } in mistakes.errors {
            report += &message;
            for (span, label) in labels {
                let RuleFile { name, text, .. } = &files[span.file];
                report += &format!("\n  {name}:{}: {label}", text[..span.start].matches('\n').count() + 1);
            }
            report += &format!("\n{}\n", help.unwrap_or_default());
        }
        panic!("{report}")
    })
}

pub fn generate(sets: &[RuleSet]) -> String {
    let embed = |name: &str| format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{name}\"))),");
    let literals = literals(sets);
    let mut modules = BTreeMap::new();
    let mut list = String::new();
    for RuleSet { name, program } in sets {
        let mut strata = String::new();
        for stratum in &program.strata {
            let first = stratum.relations.iter().map(|&id| &program[id]).min_by_key(|relation| &relation.name);
            let Some(first) = first.filter(|relation| !relation.rules.is_empty()) else {
                strata += "None,";
                continue;
            };
            let (code, relations) = crate::ascent::generate(program, &literals, stratum);
            let module = modules.entry(code).or_insert_with(|| format!("{}_{}", name.replace('-', "_"), first.name));
            strata += &format!("Some(({module}::run, &{:?})),\n", Vec::from_iter(relations.iter().map(|id| id.0)));
        }
        let files: String = program.files.iter().map(|file| embed(&file.name)).collect();
        list += &format!("BuiltIn {{ name: {name:?}, files: &[{files}], strata: &[{strata}] }},\n");
    }
    let code: String = modules.iter().map(|(code, module)| format!("mod {module} {{\n{code}}}\n")).collect();
    let variants = crate::grammars::entries("rules/variants");
    let names = variants.iter().filter_map(|path| path.file_name()?.to_str());
    let variants: String = names.map(|name| embed(&format!("rules/variants/{name}"))).collect();
    code + &format!("pub static SETS: &[BuiltIn] = &[{list}];\npub static VARIANTS: &[(&str, &str)] = &[{variants}];\n")
}

/// Every string in the built-in rules, sorted. A string's position here is its value in every database.
pub fn literals(sets: &[RuleSet]) -> Vec<&str> {
    let texts = sets.iter().flat_map(|set| &set.program.constants).filter_map(|constant| match constant {
        Constant::Text(text) => Some(text.as_str()),
        _ => None,
    });
    Vec::from_iter(BTreeSet::from_iter(texts))
}
