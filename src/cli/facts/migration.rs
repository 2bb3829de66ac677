//! Gives a dump in an earlier format the facts that the present one has.

use std::collections::HashSet;

use super::dumped::{Dump, headings};
use super::sheet::Heading;
use crate::datalog::program::ColumnType;
use crate::facts::relations::*;
use crate::facts::{Kind, LEXER, Node, PARSER, Recorder};
use crate::output::dump::tables::MESSAGES;
use crate::source::Place;

/// The facts that format 2 added.
const SINCE_2: [&str; 17] = [
    RUNS_AT_ONCE.name,
    CALLED_OPTIONALLY.name,
    ILL_FORMED.name,
    SLOPPY_FORM.name,
    KEYWORD_AS_NAME.name,
    FEEDS.name,
    DEFINED_AS.name,
    NAMED_BESIDE.name,
    REQUIRED.name,
    PLAIN_PARAMETER.name,
    MODULE_KEEPS.name,
    HABIT.name,
    HABIT_PART.name,
    SYNTAX_ERROR.name,
    SYNTAX_ERROR_NOTE.name,
    DAMAGED.name,
    ENTERED_AFTER.name,
];

/// Whether a whole dump in this format has a table for a relation.
pub fn has_table(version: u32, relation: &str) -> bool {
    version >= 2 || !SINCE_2.contains(&relation)
}

/// `recorders` has the facts of each of the dump's programs.
pub fn upgrade(dump: &Dump, version: u32, recorders: &mut [Recorder]) -> Result<(), String> {
    if version < 2 { recover_syntax_errors(dump, recorders) } else { Ok(()) }
}

/// In format 1, a syntax error is only a message, and a diagnostic in damaged text is a row that has no message.
fn recover_syntax_errors(dump: &Dump, recorders: &mut [Recorder]) -> Result<(), String> {
    let (mut reported, mut broken) = (HashSet::new(), HashSet::new());
    dump.sheets.read(MESSAGES, &headings(MESSAGES), |row| {
        let (file, program) =
            dump.files.get(&row.number(0)?).cloned().ok_or_else(|| row.fault("there is no such file"))?;
        let place = Place { file, line: row.number(1)?, column: row.number(2)?, byte: row.number(3)? };
        let rule = row.text(6);
        if [LEXER, PARSER].contains(&&*rule) {
            let facts = &mut recorders[program];
            let node = facts.node_elsewhere(ColumnType::Node, Kind::SYNTAX_ERROR, None, place, 1);
            facts.describe_syntax_error(node, &rule, &row.dumped_text(7), "here");
            broken.insert(program);
        } else {
            reported.insert((program, place));
        }
        Ok(())
    })?;
    for table in [ERROR.name, WARNING.name] {
        dump.sheets.read(table, &Heading::named(["node", "code"]), |row| {
            let (program, node) = dump.node(&row, 0)?;
            let facts = &mut recorders[program];
            if broken.contains(&program) && !reported.contains(&(program, facts.place_elsewhere(Node(node)).clone())) {
                facts.add(DAMAGED, (Node(node),));
            }
            Ok(())
        })?;
    }
    Ok(())
}
