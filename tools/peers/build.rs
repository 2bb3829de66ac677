//! Compiles the Decaf parser that the product's build generated, in the folder that `GENERATED_PARSERS` names.

fn main() {
    println!("cargo::rerun-if-env-changed=GENERATED_PARSERS");
    let folder = std::env::var("GENERATED_PARSERS").expect("tools/bench/run.js sets GENERATED_PARSERS");
    cc::Build::new().warnings(false).include(&folder).file(format!("{folder}/decaf.c")).compile("decaf");
    // Cargo links a native library only into a package's library or binaries.
    println!("cargo::rustc-link-arg-examples={}/libdecaf.a", std::env::var("OUT_DIR").expect("cargo sets OUT_DIR"));
}
