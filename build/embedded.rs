//! Embeds the files of the built-in languages: their manifests, rules, grammars and queries.

use std::path::PathBuf;

use crate::grammars::{entries, folders};

/// The paths of the files, from the top of the project, in order.
pub fn paths() -> Vec<String> {
    let mut pending: Vec<PathBuf> =
        folders().into_iter().chain(["rules".into(), "grammar-helpers.js".into()]).collect();
    let mut paths = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() && !path.ends_with("node_modules") {
            pending.extend(entries(path));
        } else if path
            .extension()
            .is_some_and(|extension| ["dl", "toml", "js", "c", "scm"].iter().any(|known| extension == *known))
        {
            paths.push(path.to_string_lossy().replace('\\', "/"));
        }
    }
    paths.sort();
    paths
}

pub fn generate() -> String {
    let embed =
        |path: &String| format!("({path:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{path}\"))),\n");
    format!("static FILES: &[(&str, &str)] = &[{}];\n", paths().iter().map(embed).collect::<String>())
}
