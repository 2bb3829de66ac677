//! Lists a language's rule files in order, with the core's and those that they include.
//!
//! The build script includes this module too, so it may use only `datalog::program` and `normalise`.

use std::path::Path;

use crate::datalog::program::{Mistakes, Origin, Outline, RuleError, RuleFile};
use crate::source::normalise;

/// The core's files that say what the facts are, which come before any of a language's own.
const FACTS: [&str; 2] = ["core/facts", "core/syntax"];

/// What follows from the facts that a language's rules give. A language with no grammar of its own has no use for it.
const LOWERING: &str = "core/lowering";

const SCOPING: [&str; 12] = [
    "core/lookup",
    "core/order",
    "core/duplicates",
    "core/answers",
    "core/silence",
    "core/shadowing",
    "core/explanation",
    "core/symbols",
    "core/rebinding",
    "core/renaming",
    "lints/shadowing",
    "lints/unused",
];

const STATUS: &str = "core/status";
const PLAIN_ERRORS: &str = "core/errors";
const SLIPS: &str = "core/slips";

/// The keys of a manifest that bear on its rules.
#[derive(Default, serde::Deserialize)]
pub struct Listing {
    pub grammar: Option<String>,
    pub syntax: Option<Vec<String>>,
    pub rules: Option<Vec<String>>,
    pub plain_errors: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct RuleFiles {
    /// These take the syntax to the facts.
    lowering: Vec<RuleFile>,
    scoping: Vec<RuleFile>,
    status: RuleFile,
}

/// Mistakes in rules, with the files that their places are in.
#[derive(Clone, Debug)]
pub struct BadRules {
    pub mistakes: Mistakes,
    pub files: Vec<RuleFile>,
}

impl BadRules {
    pub fn in_file(error: RuleError, file: &RuleFile) -> Self {
        Self { mistakes: error.into(), files: vec![file.clone()] }
    }

    pub fn first(&self) -> &RuleError {
        &self.mistakes.errors[0]
    }
}

/// Where rule files come from. Each fails with words that can follow the file's name.
pub trait Shelf {
    /// One of ours, by its path from the top of the project.
    fn built_in(&self, path: &str) -> Result<RuleFile, String>;

    fn beside(&self, path: &Path) -> Result<RuleFile, String>;

    /// A name that ends in `.dl` is a path from `folder`. Any other is one of ours, such as `core/members`.
    fn find(&self, folder: &Path, name: &str) -> Result<RuleFile, String> {
        if name.ends_with(".dl") {
            self.beside(&normalise(&folder.join(name)))
        } else {
            self.built_in(&format!("rules/{name}.dl"))
        }
    }
}

/// A file, after all that it includes. Each is listed once.
pub fn with_includes(file: RuleFile, shelf: &dyn Shelf) -> Result<Vec<RuleFile>, BadRules> {
    let (mut seen, mut ordered) = (vec![normalise(Path::new(&file.name))], Vec::new());
    let mut path = vec![(includes_of(&file)?, file)];
    while let Some((includes, includer)) = path.last_mut() {
        let Some((name, span)) = includes.pop() else {
            ordered.extend(path.pop().map(|(_, finished)| finished));
            continue;
        };
        let folder = Path::new(&includer.name).parent().unwrap_or(Path::new(""));
        let mut included = shelf.find(folder, &name).map_err(|reason| {
            BadRules::in_file(
                RuleError::new(format!("cannot include `{name}`: {reason}"), span, "named here"),
                includer,
            )
        })?;
        if included.origin != Origin::BuiltIn {
            included.origin = includer.origin;
        }
        if !seen.contains(&normalise(Path::new(&included.name))) {
            seen.push(normalise(Path::new(&included.name)));
            path.push((includes_of(&included)?, included));
        }
    }
    Ok(ordered)
}

/// The last is first.
fn includes_of(file: &RuleFile) -> Result<Vec<(String, crate::datalog::program::Span)>, BadRules> {
    if !file.text.contains("include") {
        return Ok(Vec::new());
    }
    let Outline { mut includes, .. } = Outline::of(file).map_err(|error| BadRules::in_file(error, file))?;
    includes.reverse();
    Ok(includes)
}

/// Why the files of a listing cannot be had.
#[derive(Debug)]
pub enum Unlisted {
    Absent { name: String, reason: String },
    Rules(BadRules),
}

impl Listing {
    /// `present` are the names of the rule files in `folder`, which stand in for the lists that are left out.
    pub fn files(&self, folder: &Path, present: &[String], shelf: &dyn Shelf) -> Result<RuleFiles, Unlisted> {
        let (own_syntax, own_rules) = present.iter().cloned().partition(|name| name == "syntax.dl");
        let syntax = self.syntax.clone().unwrap_or(own_syntax);
        let rules: Vec<String> = self.rules.clone().unwrap_or(own_rules);
        let mut lowering = FACTS.to_vec();
        lowering.extend(self.grammar.as_ref().map(|_| LOWERING));
        lowering.extend(syntax.iter().map(String::as_str));
        let mut scoping = SCOPING.to_vec();
        if self.plain_errors != Some(false) {
            scoping.push(PLAIN_ERRORS);
            scoping.extend(self.grammar.as_ref().map(|_| SLIPS));
        }
        scoping.extend(rules.iter().filter(|name| !syntax.contains(name)).map(String::as_str));
        let list = |names: &[&str]| {
            let mut files = Vec::new();
            for &name in names {
                let file = shelf.find(folder, name).map_err(|reason| Unlisted::Absent { name: name.into(), reason })?;
                files.extend(with_includes(file, shelf).map_err(Unlisted::Rules)?);
            }
            Ok(files)
        };
        Ok(RuleFiles { lowering: list(&lowering)?, scoping: list(&scoping)?, status: list(&[STATUS])?.remove(0) })
    }
}

impl RuleFiles {
    /// The files of a program: these and then a user's `edits`.
    ///
    /// An edit that stands alone takes the place of these. It still gets its facts, and the statuses of its answers,
    /// unless it derives those too.
    pub fn with(&self, edits: &[RuleFile]) -> Vec<RuleFile> {
        let alone: Vec<&RuleFile> = edits.iter().filter(|file| file.origin == Origin::StandAlone).collect();
        let derived: Vec<String> =
            alone.iter().flat_map(|file| Outline::of(file).unwrap_or_default().derives).collect();
        let lacks = |relation: &str| derived.iter().all(|name| name != relation);
        let mut files: Vec<&RuleFile> = Vec::new();
        if lacks("uses") {
            files.extend(&self.lowering);
        }
        if alone.is_empty() {
            files.extend(&self.scoping);
        }
        if lacks("binding_status") {
            files.push(&self.status);
        }
        // The core comes first, since a language's rule may replace one of its rules.
        files.sort_by_key(|file| !file.name.starts_with("rules/core/") && !file.name.starts_with("rules/lints/"));
        let mut distinct: Vec<RuleFile> = Vec::new();
        for file in files.into_iter().chain(edits) {
            if distinct.iter().all(|other| other.name != file.name || other.text != file.text) {
                distinct.push(file.clone());
            }
        }
        distinct
    }
}
