//! `resolve bindings`

use std::path::PathBuf;

use super::Outcome;
use super::arguments::{Options, TextOrJson};
use super::console::Console;
use super::session::{Piece, Printed, Program, Session};
use crate::analysis::Goals;
use crate::facts::Use;
use crate::output::{bindings, json};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders; `-` is standard input
    paths: Vec<PathBuf>,

    /// Tab-separated rows, or JSON Lines
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub fn run(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let session = Session::open(&arguments.paths, options)?;
    let work = |program: Program| {
        let analysis = &program.analysis;
        let file = |uses: &[Use]| {
            let mut text = String::new();
            for binding in uses.iter().map(|&id| analysis.binding(id)) {
                match arguments.format {
                    TextOrJson::Human => bindings::write_row(&mut text, analysis, &binding),
                    TextOrJson::Json => text += &json::line(&json::Binding::of(analysis, &binding)),
                }
            }
            Piece { key: program.has_imports().then(|| analysis.facts.place(uses[0]).file.to_string()), text }
        };
        Ok(analysis
            .uses()
            .chunk_by(|&a, &b| analysis.facts.site(a).file == analysis.facts.site(b).file)
            .map(file)
            .collect())
    };
    let mut printed = Printed::default();
    let mut header = (arguments.format == TextOrJson::Human).then_some(bindings::HEADER);
    session.each_program(&Goals::bindings(), console, work, |pieces, console| {
        console.print(header.take().unwrap_or_default())?;
        printed.print(pieces, console)
    })
}
