//! The places that a query names.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::analysis::{Analysis, NOWHERE};
use crate::datalog::program::{Constant, ConstantId, Premise, Program};
use crate::output::answers;
use crate::project::link::Roster;

fn constants(program: &Program) -> impl Iterator<Item = ConstantId> {
    let rules = program[answers::relation(program)].rules.iter();
    rules.flat_map(|&rule| &program[rule].body).flat_map(Premise::constants)
}

/// The file of each place; `None` for one that is bare, so that each file has its own node there.
pub fn files_named(program: &Program) -> BTreeSet<Option<String>> {
    let file = |id: ConstantId| {
        if let Constant::Place { file, .. } = &program.constants[id.0] { Some(file.clone()) } else { None }
    };
    constants(program).filter_map(file).collect()
}

/// A sentence for each place in the query at which there is no such node.
pub fn vacant_places(analysis: &Analysis) -> BTreeSet<String> {
    let (program, mut vacant) = (analysis.program(), BTreeSet::new());
    let is_known = |path: &str| analysis.has_file(path) || analysis.link().is_some_and(|link| link.has_file(path));
    for id in constants(program).filter(|id| analysis.database.constants()[id.0] == NOWHERE) {
        if let Constant::Place { file, line, column, column_type } = &program.constants[id.0] {
            vacant.insert(match file {
                Some(file) if !is_known(file) => format!("no program starts from {file}"),
                Some(file) => format!("no {} starts at {file}:{line}:{column}", column_type.name()),
                None => format!("no {} starts at {line}:{column}", column_type.name()),
            });
        }
    }
    vacant
}

/// Lets a place be pasted as `query` prints it, with its file. A bare one is in `only_file`, if there is that.
pub fn with_quoted_files(body: &str, only_file: Option<&str>, roster: &Roster) -> String {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        let untouched = r#""(?:[^"\\]|\\.)*"(?::\d+:\d+)?|[<>]=?\s*\d+:\d+|\d+:\d+\s*[<>]"#;
        let path = r#"[^\s(),"=<>]*[^\s(),"=<>:\d][^\s(),"=<>:]*"#;
        Regex::new(&format!(r"{untouched}|(?:({path}):)?(\d+:\d+)")).expect("the tests use this")
    });
    // The only input's name is not needed, and it may have any characters.
    let only_input = (roster.input_count == 1).then(|| &**roster.directory.path(0));
    let odd_name = only_file.or(only_input).filter(|path| path.contains([' ', '(', ')', ',', '<']));
    let body = odd_name.map_or(body.into(), |path| body.replace(&format!("{path}:"), ""));
    let quote = |found: &Captures| match (found.get(1).map(|path| path.as_str()).or(only_file), found.get(2)) {
        (Some(path), Some(place)) if Some(path) != only_input => format!("{path:?}:{}", place.as_str()),
        (_, Some(place)) => place.as_str().to_string(),
        (_, None) => found[0].to_string(),
    };
    PLACE.replace_all(&body, quote).into_owned()
}
