//! `resolve bindings`

use std::path::PathBuf;

use super::Outcome;
use super::arguments::{Options, TextOrJson};
use super::console::Console;
use super::printed::{Piece, Printed};
use super::session::{Program, Session};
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
        let rows = |uses: &[Use]| {
            let mut text = String::new();
            for binding in uses.iter().map(|&id| analysis.binding(id)) {
                match arguments.format {
                    TextOrJson::Human => bindings::write_row(&mut text, analysis, &binding),
                    TextOrJson::Json => text += &json::line(&json::Binding::of(analysis, &binding)),
                }
            }
            text
        };
        let uses = analysis.uses();
        if !program.has_imports() || session.has_one_program() {
            return Ok(vec![Piece { key: None, text: rows(&uses) }]);
        }
        // A use in a shared header may mean something else in each module, and then has a row for each meaning.
        Ok(uses.chunks(1).map(rows).map(|text| Piece { key: Some(text.clone()), text }).collect())
    };
    let mut printed = Printed::default();
    let mut header = (arguments.format == TextOrJson::Human).then_some(bindings::HEADER);
    session.each_program(&Goals::bindings(), console, work, |pieces, console| {
        console.print(header.take().unwrap_or_default())?;
        printed.print(pieces, console)
    })
}
