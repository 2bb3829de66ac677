//! The rules that the options put in force, for each language.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::arguments::Options;
use super::{Outcome, Stop, disk};
use crate::datalog::program::{RuleFile, nearest};
use crate::languages::LANGUAGES;
use crate::rules::{self, BadRules, DEFAULT_BUDGET, Edits, RuleSet};

pub struct Rulebook {
    /// Built-in sets are added on first use, so that a run pays only for its own languages.
    sets: Mutex<BTreeMap<&'static str, Arc<RuleSet>>>,
    budget: u64,
    /// Which edits were left out for which languages.
    pub notes: Vec<String>,
}

/// A rule file on disk, or else the variant of that name.
pub fn load(name: &str) -> Outcome<RuleFile> {
    if let Some((_, file)) =
        rules::variants().find(|(variant, _)| *variant == name).filter(|_| !Path::new(name).is_file())
    {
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
    Ok(RuleFile { name: name.to_string(), text: file.text.clone().into() })
}

impl Rulebook {
    /// `languages` are those that the run may meet, and `further` are edits that come after the options'.
    pub fn new(options: &Options, further: &[RuleFile], languages: &[&'static str]) -> Outcome<Self> {
        let budget = options.max_tuples.unwrap_or(DEFAULT_BUDGET);
        let mut files =
            options.only_rules.iter().chain(&options.rules).map(|name| load(name)).collect::<Outcome<Vec<_>>>()?;
        let without =
            |rule: &String| RuleFile { name: format!("--without {rule}"), text: format!("#![without({rule})]").into() };
        files.extend(options.without.iter().map(without).chain(further.iter().cloned()));

        let mut notes = Vec::new();
        let mut sets = BTreeMap::new();
        let mut edits =
            vec![Edits { files: Vec::new(), stand_alone: options.only_rules.is_some(), budget }; languages.len()];
        for file in files {
            let mut refusals: Vec<(&str, BadRules)> = Vec::new();
            for (&language, edits) in languages.iter().zip(&mut edits) {
                edits.files.push(file.clone());
                match RuleSet::new(language, edits) {
                    Ok(set) => _ = sets.insert(language, Arc::new(set)),
                    Err(refusal) if refusal.error.is_unknown_name => {
                        refusals.extend(edits.files.pop().map(|_| (language, refusal)))
                    }
                    Err(refusal) => return Err(refusal.into()),
                }
            }
            let names: Vec<&str> = refusals.iter().map(|(language, _)| *language).collect();
            if names.len() == languages.len() {
                // The language that read furthest into the file is the one that it was written for.
                let furthest = refusals.into_iter().max_by_key(|(_, refusal)| refusal.error.labels[0].0);
                return furthest.map_or(Ok(Self { sets: Mutex::default(), budget, notes }), |(_, refusal)| {
                    Err(for_other_languages(refusal, &file))
                });
            }
            notes.extend(refusals.first().map(|(_, refusal)| {
                format!("{} does not apply to {}: {}", file.name, names.join(", "), refusal.error.message)
            }));
        }
        Ok(Self { sets: Mutex::new(sets), budget, notes })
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

/// Adds to a refusal the languages that the file would suit.
fn for_other_languages(mut refusal: BadRules, file: &RuleFile) -> Stop {
    let edits = Edits { files: vec![file.clone()], ..Edits::default() };
    let suited: Vec<&str> =
        LANGUAGES.iter().map(|language| language.name).filter(|name| RuleSet::new(name, &edits).is_ok()).collect();
    if !suited.is_empty() {
        refusal.error.help = Some(format!("this applies only to {}", suited.join(", ")));
    }
    refusal.into()
}
