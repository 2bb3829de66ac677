//! `resolve.toml`: a project's options, read and put under those of the command line.
//!
//! The file is part of the tree that is checked, so it is trusted no more than that is. It has a type of its own, and
//! not [`Options`], so that no option is open to it unless it is listed here. Above all, `--language` is not.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use toml::Spanned;

use super::arguments::Options;
use crate::datalog::program::{RuleError, RuleFile, Span, nearest};
use crate::language::{BadRules, LoadError, Settings, SourceType, analyses, variants};
use crate::project::disk::Disk;
use crate::project::inputs::Patterns;
use crate::project::{location, rulebook};
use crate::source::{Files, normalise};

/// The fields of [`Written`].
const KEYS: [&str; 15] = [
    "deny-warnings",
    "entry",
    "env",
    "exclude",
    "global",
    "include",
    "jobs",
    "lang",
    "max-tuples",
    "no-cache",
    "only-rules",
    "rules",
    "source-type",
    "warn",
    "without",
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    deny_warnings: Option<bool>,
    entry: Vec<Spanned<String>>,
    env: Vec<Spanned<String>>,
    exclude: Vec<Spanned<String>>,
    global: Vec<Spanned<String>>,
    include: Vec<PathBuf>,
    jobs: Option<NonZeroUsize>,
    lang: Option<Spanned<String>>,
    max_tuples: Option<u64>,
    no_cache: bool,
    only_rules: Option<Spanned<String>>,
    rules: Vec<Spanned<String>>,
    source_type: Option<Spanned<String>>,
    warn: Vec<String>,
    without: Vec<String>,
}

pub struct ProjectFile {
    /// As a user would write it, since paths that start from it are printed.
    folder: PathBuf,
    /// Its mistakes are drawn as those of a rule file are.
    page: RuleFile,
}

impl ProjectFile {
    pub fn read(path: &Path) -> Result<Self, LoadError> {
        let path = location::shown(path);
        let source = Disk.read(&path).map_err(|reason| format!("{}: {reason}", path.display()))?;
        let folder = path.parent().unwrap_or(Path::new("")).to_path_buf();
        Ok(Self { folder, page: RuleFile::added(path.to_string_lossy(), &source.text) })
    }

    /// The file's options, with the command line's added to its lists and in place of its single values.
    pub fn under(&self, given: &Options) -> Result<Options, LoadError> {
        self.check_keys()?;
        let written: Written = self.parse()?;
        self.check_names(&written)?;
        let mut options = given.clone();
        if let (None, Some(name)) = (&given.lang, &written.lang) {
            options.lang = Some(name.get_ref().clone());
            options.chosen().map_err(|reason| self.mistake(error(reason, name.span(), "named here")))?;
        }
        let source_type = written.source_type.as_ref().map(|name| self.source_type(name)).transpose()?;
        let only_rules = written.only_rules.as_ref().map(|name| self.rule_file(name)).transpose()?;
        options.source_type = given.source_type.or(source_type);
        options.only_rules = given.only_rules.clone().or(only_rules);
        options.deny_warnings = given.deny_warnings.or(written.deny_warnings);
        options.max_tuples = given.max_tuples.or(written.max_tuples);
        options.jobs = given.jobs.or(written.jobs);
        options.no_cache |= written.no_cache;

        // The command line has the last word. Among rules that means coming last, and among folders coming first.
        options.rules = Vec::new();
        for name in &written.rules {
            let name = self.rule_file(name)?;
            let is_same = |other: &String| location::real(Path::new(other)) == location::real(Path::new(&name));
            if !given.rules.iter().any(is_same) {
                options.rules.push(name);
            }
        }
        options.standing_edits = (options.rules.len(), written.without.len());
        options.rules.extend_from_slice(&given.rules);
        options.include.extend(written.include.iter().map(|folder| self.beside(folder)));
        options.env.splice(0..0, texts(&written.env));
        options.global.splice(0..0, texts(&written.global));
        options.warn.splice(0..0, written.warn);
        options.without.splice(0..0, written.without);
        options.selection.exclusions = self.patterns(&written.exclude)?;
        options.entries = self.patterns(&written.entry)?;
        Ok(options)
    }

    fn parse<Form: DeserializeOwned>(&self) -> Result<Form, LoadError> {
        toml::from_str(&self.page.text).map_err(|fault: toml::de::Error| {
            let message = fault.message().replace("a sequence", "a list in square brackets");
            self.mistake(error(message, fault.span().unwrap_or(0..0), "here"))
        })
    }

    fn check_keys(&self) -> Result<(), LoadError> {
        let table: BTreeMap<Spanned<String>, IgnoredAny> = self.parse()?;
        let unknown = table.keys().filter(|key| !KEYS.contains(&key.get_ref().as_str()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else { return Ok(()) };
        let (name, file) = (key.get_ref(), location::PROJECT_FILE);
        if name == "language" {
            let help = "a grammar is native code, so only `--language` loads one; the key `lang` chooses among them";
            let refusal = error(format!("{file} cannot load a language"), key.span(), "not allowed here");
            return Err(self.mistake(refusal.help(help)));
        }
        let help = match nearest(name, KEYS.into_iter()) {
            Some(other) => format!("did you mean `{other}`?"),
            None => format!("the keys are {}", KEYS.join(", ")),
        };
        Err(self.mistake(error(format!("{file} has no key named `{name}`"), key.span(), "unknown key").help(help)))
    }

    /// One at a time, so that a refusal has its place.
    fn check_names(&self, written: &Written) -> Result<(), LoadError> {
        let check = |name: &Spanned<String>, settings: Settings| {
            settings.check().map_err(|reason| self.mistake(error(reason, name.span(), "named here")))
        };
        for name in &written.env {
            check(name, Settings { environments: vec![name.get_ref().clone()], ..Settings::default() })?;
        }
        for name in &written.global {
            check(name, Settings { globals: vec![name.get_ref().clone()], ..Settings::default() })?;
        }
        Ok(())
    }

    fn source_type(&self, name: &Spanned<String>) -> Result<SourceType, LoadError> {
        SourceType::from_str(name.get_ref(), false).map_err(|_| {
            let message = format!("there is no source type named `{}`", name.get_ref());
            self.mistake(error(message, name.span(), "expected `script`, `module` or `commonjs`"))
        })
    }

    /// A file beside this one, or else a variant.
    fn rule_file(&self, name: &Spanned<String>) -> Result<String, LoadError> {
        let path = self.beside(Path::new(name.get_ref()));
        if path.is_file() {
            return Ok(path.to_string_lossy().into());
        }
        if rulebook::built_in(name.get_ref()).is_some() {
            return Ok(name.get_ref().clone());
        }
        let known = variants().chain(analyses()).map(|(variant, _)| variant);
        Err(self.mistake(RuleError::unknown("rule file or variant", name.get_ref(), span(name.span()), known)))
    }

    fn patterns(&self, patterns: &[Spanned<String>]) -> Result<Patterns, LoadError> {
        let mut exclusions = Patterns::default();
        exclusions.add(&self.folder, &texts(patterns)).map_err(|bad| {
            let place = patterns.iter().find(|pattern| *pattern.get_ref() == bad.pattern).map_or(0..0, Spanned::span);
            self.mistake(error(bad.to_string(), place, "this pattern"))
        })?;
        Ok(exclusions)
    }

    fn beside(&self, path: &Path) -> PathBuf {
        normalise(&self.folder.join(path))
    }

    fn mistake(&self, error: RuleError) -> LoadError {
        BadRules::in_file(error, &self.page).into()
    }
}

fn span(Range { start, end }: Range<usize>) -> Span {
    Span { file: 0, start, end }
}

fn error(message: String, place: Range<usize>, label: &str) -> RuleError {
    RuleError::new(message, span(place), label)
}

fn texts(list: &[Spanned<String>]) -> Vec<String> {
    list.iter().map(|text| text.get_ref().clone()).collect()
}
