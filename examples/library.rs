//! Explains every name of a small program through the library: `cargo run --example library`.

fn main() -> Result<(), resolve::Error> {
    let analysis = resolve::Resolver::new("javascript")?.analyse("hoisting.js", include_str!("hoisting.js"))?;
    for binding in analysis.bindings() {
        let explanation = analysis.explain(binding.place.line, binding.place.column)?;
        println!("{}: {}", binding.place, explanation.summary);
        for step in explanation.steps {
            println!("    {} [{}]", step.sentence, step.rule);
        }
    }
    Ok(())
}
