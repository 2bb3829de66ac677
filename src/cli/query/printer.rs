//! Prints a query's answers as they are found.

use std::collections::BTreeSet;

use super::{Answers, BATCH, vacant_places};
use crate::analysis::Analysis;
use crate::cli::arguments::TextOrJson;
use crate::cli::console::Console;
use crate::cli::printed::Printed;
use crate::cli::{Outcome, Verdict};
use crate::datalog::Value;
use crate::datalog::program::ColumnType;
use crate::facts::Node;
use crate::output::answers;

/// Prints the answers of one program after another.
pub struct Printer {
    format: TextOrJson,
    /// Whether there is another program that could repeat an answer.
    has_several_programs: bool,
    printed: Printed,
    /// The places in the query at which no program so far has a node.
    vacant: Option<BTreeSet<String>>,
}

impl Printer {
    pub fn new(format: TextOrJson, has_several_programs: bool) -> Self {
        Self { format, has_several_programs, printed: Printed::default(), vacant: None }
    }

    pub fn print(&mut self, answers: Option<Answers>, console: &mut Console) -> Outcome<()> {
        let Some(Answers { analysis, found, has_imports }) = answers else { return Ok(()) };
        let here = vacant_places(&analysis);
        self.vacant = Some(self.vacant.as_ref().map_or(here.clone(), |earlier| earlier & &here));
        let columns = &analysis.program()[answers::relation(analysis.program())].columns;
        let types: Vec<ColumnType> = columns.iter().map(|column| column.column_type).collect();
        let mut lines = answers::Lines::new(&analysis, self.format == TextOrJson::Json);
        let mut text = String::new();
        let mut print = |cells: Vec<Value>| -> Outcome<()> {
            for row in cells.chunks_exact(types.len()) {
                let shared =
                    if has_imports && self.has_several_programs { shared_key(&analysis, &types, row) } else { None };
                if self.printed.is_new(shared.as_deref()) {
                    lines.write(&mut text, row);
                }
                if text.len() > 1 << 16 {
                    console.print(&text)?;
                    text.clear();
                }
            }
            Ok(console.print(&std::mem::take(&mut text))?)
        };
        if let Some(cells) = found {
            return print(cells);
        }
        let mut stream = answers::stream(&analysis, BATCH);
        loop {
            match stream.next_batch() {
                Ok(Some(cells)) => print(cells)?,
                Ok(None) => return Ok(()),
                Err(runaway) => {
                    let file = analysis.facts.files.first().map_or("the project", |file| &file.source.name);
                    console.note(&format!("error: {file}: {}", analysis.describe_runaway(runaway)));
                    console.record(Verdict::Incomplete);
                    return Ok(());
                }
            }
        }
    }

    pub fn finish(self, console: &mut Console) {
        for complaint in self.vacant.unwrap_or_default() {
            console.note(&format!("note: {complaint}, so no row holds that place"));
        }
    }
}

/// What makes an answer the same in another program. A row with no place may rightly come from each of several.
fn shared_key(analysis: &Analysis, types: &[ColumnType], row: &[Value]) -> Option<String> {
    let is_imported =
        |(&value, column_type): (&Value, &ColumnType)| column_type.is_node() && analysis.site(Node(value)).file != 0;
    if !row.iter().zip(types).any(is_imported) {
        return None;
    }
    Some(row.iter().zip(types).map(|(&value, &column_type)| analysis.plain(value, column_type) + "\n").collect())
}
