//! Compiles two parsers that the product's build generated, in the folder that `GENERATED_PARSERS` names.

fn main() {
    const SCANNER: &str = "../../tree-sitter-javascript/scanner.c";
    println!("cargo::rerun-if-env-changed=GENERATED_PARSERS");
    let folder = std::env::var("GENERATED_PARSERS").expect("tools/bench/run.js sets GENERATED_PARSERS");
    let sources = [format!("{folder}/decaf.c"), format!("{folder}/ecmascript.c"), SCANNER.to_string()];
    for source in &sources {
        println!("cargo::rerun-if-changed={source}");
    }
    cc::Build::new().warnings(false).include(&folder).files(sources).compile("parsers");
    // Cargo links a native library only into a package's library or binaries.
    println!("cargo::rustc-link-arg-examples={}/libparsers.a", std::env::var("OUT_DIR").expect("cargo sets OUT_DIR"));
}
