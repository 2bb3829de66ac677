//! The line comments that say whether a relation has some row. `@a` is the node labelled `a`.
//!
//! ```text
//! // holds: shadows(@inner, @outer)
//! // never: seeks(@top, "value", _)
//! ```

use std::path::Path;

use super::comments::CommentMarks;
use super::tags::Tags;
use crate::analysis::Analysis;
use crate::cli::session::Program;
use crate::datalog::Value;
use crate::datalog::program::{Constant, Premise, RuleFile, Term};
use crate::facts::{Name, Node};
use crate::output::answers;
use crate::rules::RuleSet;
use crate::source::{Place, SourceFile};

pub struct Claim {
    pub place: Place,
    written: String,
    should_hold: bool,
    pub relation: String,
    /// `None` is any value.
    pattern: Vec<Option<Constant>>,
}

pub fn read(file: &SourceFile, marks: &CommentMarks, tags: &Tags, rules: &RuleSet) -> Result<Vec<Claim>, String> {
    let mut claims = Vec::new();
    for line in (1..=file.line_count()).map(|line| file.line(line)) {
        for (marker, should_hold) in [("holds:", true), ("never:", false)] {
            let Some(written) = marks.within(file.slice(line), marker) else { continue };
            let (place, written) = (file.place(line.start), written.trim());
            // Anything else after these words is prose.
            if written.split_once('(').is_some_and(|(name, _)| !name.trim_end().contains(' ')) {
                let (relation, pattern) =
                    parse(written, tags, rules).map_err(|reason| format!("line {}: {reason}", place.line))?;
                claims.push(Claim { place, written: written.into(), should_hold, relation, pattern });
            }
        }
    }
    Ok(claims)
}

fn parse(written: &str, tags: &Tags, rules: &RuleSet) -> Result<(String, Vec<Option<Constant>>), String> {
    let query = RuleFile::added("claim", with_places(written, tags)?);
    let program = rules.program.with_query(&query).map_err(|error| error.message)?;
    // A misspelt kind would make a `never` pass for no reason.
    if let Some(warning) = program.warnings.first() {
        return Err(warning.message.clone());
    }
    let malformed = || "a claim is one atom, of labels such as `@a`, strings, numbers and `_`".to_string();
    let [rule] = program[answers::relation(&program)].rules[..] else { return Err(malformed()) };
    let [Premise::Holds(atom)] = &program[rule].body[..] else { return Err(malformed()) };
    let name = &program[atom.relation].name;
    rules.check_readable(atom.relation)?;
    let cell = |term: &Term| match term {
        Term::Wildcard => Ok(None),
        Term::Constant(constant) => Ok(Some(program.constants[constant.0].clone())),
        Term::Variable(_) => Err(malformed()),
    };
    Ok((name.clone(), atom.terms.iter().map(cell).collect::<Result<_, _>>()?))
}

/// Puts a place for each label.
fn with_places(written: &str, tags: &Tags) -> Result<String, String> {
    let mut parts = written.split('@');
    let mut text = parts.next().unwrap_or_default().to_string();
    for part in parts {
        if text.matches('"').count() % 2 == 1 {
            text.extend(["@", part]);
            continue;
        }
        let (label, rest) = part.split_at(part.find([',', ')', ' ']).unwrap_or(part.len()));
        let mut places = tags.labels.iter().filter(|(_, labels)| labels.iter().any(|own| own == label));
        match (places.next(), places.next()) {
            (Some((place, _)), None) => text += &format!("{}:{}{rest}", place.line, place.column),
            (None, _) => return Err(format!("nothing is labelled `{label}`")),
            _ => return Err(format!("several things are labelled `{label}`")),
        }
    }
    Ok(text)
}

impl Claim {
    /// What is wrong, if anything. It holds if it does in any of the programs.
    pub fn check(&self, programs: &[Program]) -> Option<String> {
        let analyses = || programs.iter().map(|program| &program.analysis);
        for constant in self.pattern.iter().flatten() {
            if let Constant::Place { file: None, line, column, column_type } = *constant
                && analyses().all(|analysis| analysis.node_at(line, column, column_type).is_none())
            {
                return Some(format!("in `{}`, no {} starts at {line}:{column}", self.written, column_type.name()));
            }
        }
        let holds = analyses().any(|analysis| self.holds_in(analysis));
        (holds != self.should_hold)
            .then(|| format!("`{}` should {}hold", self.written, if holds { "not " } else { "" }))
    }

    fn holds_in(&self, analysis: &Analysis) -> bool {
        let Some(relation) = analysis.program().relation_named(&self.relation) else { return false };
        let analysis = &analysis.holder_of(relation);
        let fits = |(cell, &value): (&Option<Constant>, &Value)| match cell {
            None => true,
            Some(Constant::Number(number)) => *number == value,
            Some(Constant::Text(text)) => text == analysis.text(Name(value)),
            Some(Constant::Place { file, line, column, .. }) => {
                let place = analysis.place(Node(value));
                let is_in_file = file.as_ref().is_none_or(|file| Path::new(&*place.file).ends_with(file));
                is_in_file && (place.line, place.column) == (*line, *column)
            }
        };
        analysis.table(relation).rows().any(|row| self.pattern.iter().zip(row).all(fits))
    }
}
