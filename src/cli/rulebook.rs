//! The rules that the options put in force, for each language.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::arguments::Options;
use super::{Outcome, Stop, console, disk};
use crate::analysis::counted;
use crate::datalog::program::{Origin, Program, RuleError, RuleFile, nearest};
use crate::languages::LANGUAGES;
use crate::output::rule_error;
use crate::rules::{self, BadRules, DEFAULT_BUDGET, Edits, RuleSet};

pub struct Rulebook {
    /// Built-in sets are added on first use, so that a run pays only for its own languages.
    sets: Mutex<BTreeMap<&'static str, Arc<RuleSet>>>,
    budget: u64,
    /// What the user should be told about their edits, in full.
    pub notes: Vec<String>,
}

/// The variant that a name means, unless a file on disk has that name.
pub fn variant(name: &str) -> Option<RuleFile> {
    let (_, file) = rules::variants().find(|(variant, _)| *variant == name)?;
    if Path::new(name).is_file() { None } else { Some(file) }
}

/// A rule file on disk, or else the variant of that name.
pub fn load(name: &str) -> Outcome<RuleFile> {
    if let Some(file) = variant(name) {
        return Ok(file);
    }
    let file = disk::read_named(Path::new(name)).map_err(|reason| {
        let variants: Vec<&str> = rules::variants().map(|(variant, _)| variant).collect();
        match nearest(name, variants.iter().copied()) {
            Some(variant) => format!("{name}: {reason}; did you mean the variant `{variant}`?"),
            None if name.contains(['.', '/']) => format!("{name}: {reason}"),
            None => format!("{name}: {reason}, and it is not a variant ({})", variants.join(", ")),
        }
    })?;
    Ok(RuleFile::added(name, &file.text))
}

impl Rulebook {
    /// `languages` are those that the run may meet, and `further` are edits that come after the options'.
    pub fn new(options: &Options, further: &[RuleFile], languages: &[&'static str]) -> Outcome<Self> {
        let budget = options.max_tuples.unwrap_or(DEFAULT_BUDGET);
        let mut files = Vec::new();
        if let Some(name) = &options.only_rules {
            files.push(RuleFile { origin: Origin::StandAlone, ..load(name)? });
        }
        for name in &options.rules {
            files.push(load(name)?);
        }
        for rule in &options.without {
            files.push(RuleFile::added(format!("--without {rule}"), format!("#![without({rule})]")));
        }
        files.extend_from_slice(further);

        let mut notes = Vec::new();
        let mut sets = BTreeMap::new();
        let mut edits = vec![Edits { files: Vec::new(), budget }; languages.len()];
        for file in files {
            let mut refusals: Vec<(&str, BadRules)> = Vec::new();
            for (&language, edits) in languages.iter().zip(&mut edits) {
                edits.files.push(file.clone());
                match RuleSet::new(language, edits) {
                    Ok(set) => _ = sets.insert(language, Arc::new(set)),
                    Err(refusal) if refusal.first().is_unknown_name => {
                        edits.files.pop();
                        refusals.push((language, refusal));
                    }
                    Err(refusal) => return Err(refusal.into()),
                }
            }
            let names: Vec<&str> = refusals.iter().map(|(language, _)| *language).collect();
            // The language that read furthest into the file is the one that it was written for.
            let Some((_, furthest)) = refusals.into_iter().max_by_key(|(_, refusal)| refusal.first().labels[0].0.start)
            else {
                continue;
            };
            if names.len() == languages.len() {
                return Err(for_other_languages(furthest, &file));
            }
            notes.push(format!(
                "note: {} does not apply to {}: {}",
                file.name,
                names.join(", "),
                furthest.first().message
            ));
        }
        let programs: Vec<&Program> = sets.values().map(|set| &set.program).collect();
        notes.extend(replacements(&programs));
        notes.extend(warnings(&programs));
        let rulebook = Self { sets: Mutex::new(sets), budget, notes };
        rulebook.check_lints(&options.warn, languages)?;
        Ok(rulebook)
    }

    fn check_lints(&self, chosen: &[String], languages: &[&'static str]) -> Result<(), String> {
        if chosen.is_empty() || languages.is_empty() {
            return Ok(());
        }
        let sets: Vec<Arc<RuleSet>> = languages.iter().map(|language| self.rules_for(language)).collect();
        // These two may be named even when their rules have been switched off.
        let mut known = BTreeSet::from(["shadowing", "unused"]);
        for set in &sets {
            let Some(lints) = set.lints() else { return Ok(()) };
            known.extend(lints);
        }
        let Some(unknown) = chosen.iter().find(|lint| !known.contains(lint.as_str())) else { return Ok(()) };
        let advice = match nearest(unknown, known.iter().copied()) {
            Some(lint) => format!("did you mean `{lint}`?"),
            None => format!("there are {}", Vec::from_iter(known).join(", ")),
        };
        Err(format!("there is no lint named `{unknown}`; {advice}"))
    }

    pub fn rules_for(&self, language: &'static str) -> Arc<RuleSet> {
        let built_in = || {
            RuleSet::new(language, &Edits { budget: self.budget, ..Edits::default() })
                .expect("the build checked the built-in rules")
        };
        self.sets
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(language)
            .or_insert_with(|| Arc::new(built_in()))
            .clone()
    }
}

/// A built-in rule is never replaced in silence, since a later release may bring one with a name that a user has.
fn replacements(programs: &[&Program]) -> Vec<String> {
    let mut by_file: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for program in programs {
        for (file, rule) in &program.replaced {
            by_file.entry(&program.files[*file].name).or_default().insert(format!("`{rule}`"));
        }
    }
    let note = |(file, rules): (&str, BTreeSet<String>)| {
        format!("note: {file} replaces {}: {}", counted(rules.len(), "built-in rule"), Vec::from_iter(rules).join(", "))
    };
    by_file.into_iter().map(note).collect()
}

/// Each warning once. One about a kind is given only if it holds in every language that took its file.
pub fn warnings(programs: &[&Program]) -> Vec<String> {
    let key = |program: &Program, warning: &RuleError| {
        let span = warning.labels[0].0;
        (program.files[span.file].name.clone(), span.start, warning.message.clone())
    };
    let mut told = BTreeMap::new();
    for program in programs {
        for warning in &program.warnings {
            let own = key(program, warning);
            let agrees = |other: &&Program| {
                other.files.iter().all(|file| file.name != own.0)
                    || other.warnings.iter().any(|each| key(other, each) == own)
            };
            if !warning.is_about_a_kind || programs.iter().all(agrees) {
                told.entry(own).or_insert_with(|| rule_error::warning(warning, &program.files, console::error_style()));
            }
        }
    }
    told.into_values().collect()
}

/// Adds to a refusal the languages that the file would suit.
fn for_other_languages(mut refusal: BadRules, file: &RuleFile) -> Stop {
    let edits = Edits { files: vec![file.clone()], ..Edits::default() };
    let suited: Vec<&str> =
        LANGUAGES.iter().map(|language| language.name).filter(|name| RuleSet::new(name, &edits).is_ok()).collect();
    if !suited.is_empty() {
        refusal.mistakes.errors.truncate(1);
        refusal.mistakes.warnings.clear();
        refusal.mistakes.errors[0].help = Some(format!("this applies only to {}", suited.join(", ")));
    }
    refusal.into()
}
