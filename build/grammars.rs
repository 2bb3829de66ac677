//! Turns each `grammar.js` into a compiled parser, so that no generated C is committed.

use std::fs;
use std::path::{Path, PathBuf};

use tree_sitter_generate::{PARSER_HEADER, load_grammar_file};

use crate::generate::parser_in_c;

pub fn entries(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The folder of each language's grammar, from the top of the project.
pub fn folders() -> Vec<PathBuf> {
    let names = entries(".").into_iter().filter_map(|path| Some(PathBuf::from(path.file_name()?)));
    names.filter(|name| name.to_string_lossy().starts_with("tree-sitter-")).collect()
}

/// Returns Rust that lists each grammar's folder and its parser.
pub fn generate(output: &Path) -> String {
    fs::create_dir_all(output.join("tree_sitter")).expect("OUT_DIR is writable");
    fs::write(output.join("tree_sitter/parser.h"), PARSER_HEADER).expect("OUT_DIR is writable");
    println!("cargo::rerun-if-changed=grammar-helpers.js");
    let (mut functions, mut list) = (String::new(), String::new());
    for folder in folders() {
        println!("cargo::rerun-if-changed={}", folder.display());
        // A dialect's grammar is in a folder inside its language's.
        for dialect in
            std::iter::once(folder.clone()).chain(entries(&folder)).filter(|path| path.join("grammar.js").exists())
        {
            let name = compile(&dialect, output);
            functions += &format!("fn tree_sitter_{name}() -> *const ();\n");
            list += &format!("({dialect:?}, unsafe {{ LanguageFn::from_raw(tree_sitter_{name}) }}),\n");
        }
    }
    format!(
        "unsafe extern \"C\" {{ {functions} }}
         // SAFETY: the build script generated these functions with tree-sitter.
         static PARSERS: &[(&str, LanguageFn)] = &[{list}];\n"
    )
}

fn compile(folder: &Path, output: &Path) -> String {
    let path = folder.join("grammar.js");
    let fail = |error: &dyn std::fmt::Display| -> ! { panic!("{}: {error}", path.display()) };
    let grammar = load_grammar_file(&path, Some("native")).unwrap_or_else(|error| fail(&error));
    // The script runs again whenever a rule changes, and generating a parser is the slow part of it.
    let stamp = output.join(folder.file_name().unwrap_or_default()).with_extension("stamp");
    let remembered = fs::read_to_string(&stamp).unwrap_or_default();
    let scanner = Some(folder.join("scanner.c")).filter(|scanner| scanner.exists());
    let scanner_text = scanner.as_ref().and_then(|scanner| fs::read_to_string(scanner).ok()).unwrap_or_default();
    let fingerprint = format!(
        "{}{}{grammar}{scanner_text}",
        include_str!("grammars.rs"),
        include_str!("../src/language/generate.rs")
    );
    if let Some((name, _)) = remembered.split_once('\n').filter(|(_, earlier)| *earlier == fingerprint) {
        println!(
            "cargo::rustc-link-search=native={}\ncargo::rustc-link-lib=static=tree-sitter-{name}",
            output.display()
        );
        return name.to_string();
    }
    let (name, source) = parser_in_c(&grammar).unwrap_or_else(|error| fail(&error));
    let parser = output.join(format!("{name}.c"));
    fs::write(&parser, source).expect("OUT_DIR is writable");
    let mut build = cc::Build::new();
    build
        .std("c11")
        .warnings(false)
        .include(output)
        .file(parser)
        .files(scanner)
        .compile(&format!("tree-sitter-{name}"));
    fs::write(stamp, format!("{name}\n{fingerprint}")).expect("OUT_DIR is writable");
    name
}
