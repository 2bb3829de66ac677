//! The rules that a user puts in force, for each language.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Config, disk};
use crate::analysis::counted;
use crate::datalog::program::{Origin, Program, RuleError, RuleFile, nearest};
use crate::language::{Embedded, Language, LoadError, Shelf, WithUsers, analyses, variants, with_includes};
use crate::rules::{BadRules, Edits, RuleSet};

pub struct Rulebook {
    /// Built-in sets are added on first use, so that a run pays only for its own languages.
    sets: Mutex<BTreeMap<&'static str, Arc<RuleSet>>>,
    /// With no files.
    unedited: Edits,
    /// What the user should be told about their edits, apart from warnings.
    pub notes: Vec<String>,
}

fn read_named(path: &Path) -> Result<RuleFile, String> {
    Ok(RuleFile::added(path.to_string_lossy(), &disk::read_named(path)?.text))
}

/// The variant, analysis or other built-in rule file that a name means, unless a file on disk has that name.
pub fn built_in(name: &str) -> Option<RuleFile> {
    let mut paths = ["variants/", "analyses/", ""].into_iter().map(|folder| format!("rules/{folder}{name}.dl"));
    let file = paths.find_map(|path| Embedded.built_in(&path).ok())?;
    if Path::new(name).is_file() { None } else { Some(file) }
}

/// A rule file on disk, or else the variant of that name.
pub fn load(name: &str) -> Result<RuleFile, String> {
    if let Some(file) = built_in(name) {
        return Ok(file);
    }
    read_named(Path::new(name)).map_err(|reason| {
        let variants: Vec<&str> = variants().chain(analyses()).map(|(variant, _)| variant).collect();
        match nearest(name, variants.iter().copied()) {
            Some(variant) => format!("{name}: {reason}; did you mean `{variant}`?"),
            None if name.contains(['.', '/']) => format!("{name}: {reason}"),
            None => format!("{name}: {reason}, and it is no variant or analysis ({})", variants.join(", ")),
        }
    })
}

impl Rulebook {
    /// For one language whose rules are settled.
    pub fn of(language: &'static str, rules: Arc<RuleSet>) -> Self {
        Self { sets: Mutex::new([(language, rules)].into()), unedited: Edits::default(), notes: Vec::new() }
    }

    /// `languages` are those that the run may meet, and `further` are edits that come after those of `config`.
    pub fn new(config: &Config, further: &[RuleFile], languages: &[&'static str]) -> Result<Self, LoadError> {
        let unedited = Edits { files: Vec::new(), budget: config.budget, uses_ascent: config.uses_ascent };
        let mut files = Vec::new();
        if let Some(name) = &config.only_rules {
            files.push(RuleFile { origin: Origin::StandAlone, ..load(name)? });
        }
        for name in &config.rules {
            files.push(load(name)?);
        }
        for rule in &config.without {
            files.push(RuleFile::added(format!("--without {rule}"), format!("#![without({rule})]")));
        }
        files.extend_from_slice(further);

        let (mut notes, mut sets) = (Vec::new(), BTreeMap::new());
        for &name in languages {
            if Language::named(name).is_some_and(|language| !language.is_built_in()) {
                sets.insert(name, Arc::new(RuleSet::new(name, &unedited)?));
            }
        }
        let mut edits = vec![unedited.clone(); languages.len()];
        for file in files {
            let whole = with_includes(file.clone(), &WithUsers(read_named))?;
            let mut refusals: Vec<(&str, BadRules)> = Vec::new();
            for (&language, edits) in languages.iter().zip(&mut edits) {
                let before = edits.files.len();
                edits.files.extend_from_slice(&whole);
                match RuleSet::new(language, edits) {
                    Ok(set) => _ = sets.insert(language, Arc::new(set)),
                    Err(refusal) if refusal.first().is_unknown_name => {
                        edits.files.truncate(before);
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
                return Err(for_other_languages(furthest, whole).into());
            }
            notes.push(format!(
                "note: {} does not apply to {}: {}",
                file.name,
                names.join(", "),
                furthest.first().message
            ));
        }
        notes.extend(replacements(&Vec::from_iter(sets.values().map(|set| &set.program))));
        let rulebook = Self { sets: Mutex::new(sets), unedited, notes };
        rulebook.check_lints(&config.lints, languages)?;
        Ok(rulebook)
    }

    /// The rule sets that have been needed so far, which include every one that a user has a hand in.
    pub fn sets(&self) -> Vec<Arc<RuleSet>> {
        self.sets.lock().unwrap_or_else(PoisonError::into_inner).values().cloned().collect()
    }

    /// The rule files that were read from disk.
    pub fn paths(&self) -> BTreeSet<String> {
        let sets = self.sets();
        let files = sets.iter().flat_map(|set| &set.program.files);
        files.filter(|file| file.origin != Origin::BuiltIn).map(|file| file.name.clone()).collect()
    }

    fn check_lints(&self, chosen: &[String], languages: &[&'static str]) -> Result<(), String> {
        if chosen.is_empty() || languages.is_empty() {
            return Ok(());
        }
        let sets: Vec<Arc<RuleSet>> = languages.iter().map(|language| self.rules_for(language)).collect();
        // A built-in lint may be named even when its rule has been switched off.
        let core = RuleSet::new(crate::rules::CORE, &self.unedited).expect("the build checked the built-in rules");
        let mut known = core.lints().unwrap_or_default();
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
        let built_in = || RuleSet::new(language, &self.unedited).expect("the build checked the built-in rules");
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
pub fn warnings<'a>(programs: &[&'a Program]) -> Vec<(&'a RuleError, &'a [RuleFile])> {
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
                told.entry(own).or_insert((warning, &program.files[..]));
            }
        }
    }
    told.into_values().collect()
}

/// Adds to a refusal the languages that the file would suit.
fn for_other_languages(mut refusal: BadRules, files: Vec<RuleFile>) -> BadRules {
    let edits = Edits { files, ..Edits::default() };
    let suited: Vec<&str> =
        Language::all().map(Language::name).filter(|name| RuleSet::new(name, &edits).is_ok()).collect();
    if !suited.is_empty() {
        refusal.mistakes.errors.truncate(1);
        refusal.mistakes.warnings.clear();
        refusal.mistakes.errors[0].help = Some(format!("this applies only to {}", suited.join(", ")));
    }
    refusal
}
