//! Gives a dump in an earlier format the facts that the present one has.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::dumped::{Dump, headings};
use super::sheet::Heading;
use crate::datalog::program::{ColumnType, Layer, Relation};
use crate::facts::relations::*;
use crate::facts::{Kind, LEXER, Node, PARSER, Recorder};
use crate::output::dump::tables::MESSAGES;
use crate::source::Place;

/// The facts that format 2 added.
const SINCE_2: &[&str] = &[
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
    SPECIFIES.name,
    REQUESTS.name,
    REQUESTS_ALL.name,
    EXPORTS_NODE.name,
    EXPORTS_LOCAL.name,
    EXPORTS_ALL.name,
    MODULE_LEVEL.name,
    LISTS_EXPORTS.name,
    FILE_START.name,
    TRIED.name,
    PATCHES.name,
    IMPORT_HOLDER.name,
    EXPECTED_EXPORT.name,
    COMMONJS_MODULE.name,
    LOCATED.name,
    KNOWN_MODULE.name,
    INPUT_FILE.name,
    ENTRY_FILE.name,
    FROM_PACKAGE.name,
    MODULE_START.name,
    HABIT.name,
    HABIT_PART.name,
    SYNTAX_ERROR.name,
    SYNTAX_ERROR_NOTE.name,
    DAMAGED.name,
    ENTERED_AFTER.name,
    SILENCED.name,
];

/// Whether a whole dump in this format has a table for a relation.
pub fn has_table(version: u32, relation: &str) -> bool {
    version >= 2 || !SINCE_2.contains(&relation)
}

/// `recorders` has the facts of each of the dump's programs.
pub fn upgrade(dump: &Dump, version: u32, recorders: &mut [Recorder]) -> Result<(), String> {
    if version >= 2 {
        return Ok(());
    }
    for facts in recorders.iter_mut() {
        complete_modules(facts);
    }
    recover_syntax_errors(dump, recorders)
}

/// In format 1, each program has its own copy of what the modules that it reaches import and export, and so it has in
/// a dump that is made from one. Those rows are the ones that hold none of the project's modules.
pub fn may_be_copied(relation: &Relation) -> bool {
    relation.is_project && relation.layer == Layer::Fact
}

/// In format 1, a module is the node at its start, and an exported name has not been looked up.
fn complete_modules(facts: &mut Recorder) {
    for module in BTreeSet::from_iter(facts.rows(IMPORTS_ALL).into_iter().map(|(_, module)| module)) {
        facts.add(MODULE_START, (module, module));
    }
    let mut first_declared = HashMap::new();
    for (module, name, decl) in facts.rows(MODULE_DECLARES) {
        first_declared.entry((module, name)).and_modify(|first: &mut Node| *first = decl.min(*first)).or_insert(decl);
    }
    for (module, name, local) in facts.rows(MODULE_EXPORTS_LOCAL) {
        if let Some(&decl) = first_declared.get(&(module, local)) {
            facts.add(MODULE_EXPORTS, (module, name, decl));
        }
    }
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
