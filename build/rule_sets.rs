//! Reads and checks the rules of each built-in language, and compiles their strata.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::datalog::program::{Constant, Origin, Program, RuleError, RuleFile};
use crate::listing::{Listing, Shelf};

pub struct RuleSet {
    pub name: String,
    pub program: Program,
}

struct Checkout;

impl Shelf for Checkout {
    fn built_in(&self, path: &str) -> Result<RuleFile, String> {
        let text = fs::read_to_string(path).map_err(|error| error.to_string())?;
        Ok(RuleFile { name: path.to_string(), text: text.into(), origin: Origin::BuiltIn })
    }

    fn beside(&self, path: &Path) -> Result<RuleFile, String> {
        self.built_in(&path.to_string_lossy())
    }
}

/// A set has the name of its folder. The core's has no manifest, and is what a manifest with no keys gives.
pub fn read() -> Vec<RuleSet> {
    println!("cargo::rerun-if-changed=rules");
    let mut sets = Vec::new();
    for folder in crate::grammars::entries("rules") {
        let listing: Listing = match fs::read_to_string(folder.join("language.toml")) {
            Ok(text) => toml::from_str(&text).unwrap_or_else(|error| panic!("{}: {error}", folder.display())),
            Err(_) if folder.ends_with("core") => Listing::default(),
            Err(_) => continue,
        };
        let files =
            listing.files(&folder, &[], &Checkout).unwrap_or_else(|error| panic!("{}: {error:?}", folder.display()));
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        sets.push(RuleSet { name, program: check(&files.with(&[])) });
    }
    sets
}

fn check(files: &[RuleFile]) -> Program {
    Program::assemble(files, None).unwrap_or_else(|mistakes| {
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

pub fn generate(sets: &[RuleSet], output: &Path) -> String {
    let literals = literals(sets);
    // By signature, so that languages share the code of the strata that they have in common.
    let mut modules: BTreeMap<String, (String, String)> = BTreeMap::new();
    let mut list = String::new();
    for RuleSet { name, program } in sets {
        let mut strata = String::new();
        for stratum in program.strata.iter().chain(&program.project_strata) {
            let first = stratum.relations.iter().map(|&id| &program[id]).min_by_key(|relation| &relation.name);
            // An inherited attribute is handed down in one pass, with no join.
            let Some(first) = first.filter(|relation| !stratum.rules.is_empty() && relation.given.is_none()) else {
                strata += "None,";
                continue;
            };
            let (module, _) = modules.entry(program.signature(stratum)).or_insert_with(|| {
                (
                    format!("{}_{}_{:?}", name.replace('-', "_"), first.name, program[stratum.rules[0]].stage)
                        .to_lowercase(),
                    crate::ascent::generate(program, &literals, stratum),
                )
            });
            strata += &format!("Some({module}::run),\n");
        }
        let checked = output.join(format!("{name}.program"));
        fs::write(&checked, postcard::to_vec(program).expect("a program is plain data")).expect("OUT_DIR is writable");
        list += &format!("Set {{ name: {name:?}, program: include_bytes!({checked:?}), strata: &[{strata}] }},\n");
    }
    let code: String = modules.values().map(|(module, code)| format!("mod {module} {{\n{code}}}\n")).collect();
    let index: String =
        modules.iter().map(|(signature, (module, _))| format!("({signature:?}, {module}::run),\n")).collect();
    format!(
        "{code}
         pub static SETS: &[Set] = &[{list}];
         pub static BY_SIGNATURE: &[(&str, Run)] = &[{index}];\n"
    )
}

/// Every string in the built-in rules, sorted. A string's position here is its value in every database.
pub fn literals(sets: &[RuleSet]) -> Vec<&str> {
    let texts = sets.iter().flat_map(|set| &set.program.constants).filter_map(|constant| match constant {
        Constant::Text(text) => Some(text.as_str()),
        _ => None,
    });
    Vec::from_iter(BTreeSet::from_iter(texts))
}
