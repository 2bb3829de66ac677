//! The layout that `docs/architecture.md` describes.

use std::fs;
use std::path::Path;

use crate::support::{ROOT, files_under};

const LAYERS: [&str; 12] =
    ["source", "syntax", "datalog", "facts", "language", "rules", "analysis", "project", "output", "api", "lsp", "cli"];

/// Each Rust file of a layer: its path from `src`, the position of its layer, and its lines of code.
fn sources() -> Vec<(String, usize, Vec<String>)> {
    let (root, mut sources) = (Path::new(ROOT).join("src"), Vec::new());
    for path in files_under(&root) {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        if !name.ends_with(".rs") || name == "lib.rs" || name.starts_with("bin/") {
            continue;
        }
        let top = name.split(['/', '.']).next().unwrap();
        let layer = LAYERS.iter().position(|layer| *layer == top).unwrap_or_else(|| panic!("{name} is in no layer"));
        let text = fs::read_to_string(&path).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).map(str::to_string).collect();
        sources.push((name, layer, code));
    }
    assert!(sources.len() > 100);
    sources
}

#[test]
fn imports_run_one_way() {
    for (name, layer, code) in sources() {
        for line in code {
            for path in line.split("crate::").skip(1) {
                let top = path.split(|c: char| !c.is_alphanumeric()).next().unwrap();
                assert!(LAYERS[..=layer].contains(&top), "{name} reaches up, in: {line}");
            }
        }
    }
}

#[test]
fn only_the_services_the_reference_algorithms_and_the_command_line_name_a_language() {
    let may_know = ["language/services/", "analysis/reference/disciplines/", "cli/decafc.rs", "cli/arguments.rs"];
    for (name, _, code) in sources() {
        if may_know.iter().any(|start| name.starts_with(start)) {
            continue;
        }
        for line in code {
            let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_lowercase);
            let named = words.find(|word| ["decaf", "stanford", "inger", "otil", "javascript"].contains(&&word[..]));
            assert_eq!(named, None, "{name}: {line}");
        }
    }
}
