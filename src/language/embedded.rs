//! The folders that are compiled in: `rules`, and the grammars with their parsers.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tree_sitter_language::LanguageFn;

use super::listing::{Listing, RuleFiles, Shelf};
use super::{Home, Language, Manifest, manifest, services};
use crate::datalog::program::{Origin, RuleFile, nearest};
use crate::source::normalise;

// `FILES` has the path and text of each file, in order of path. `PARSERS` has the folder and parser of each grammar.
include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The name of the rules for facts that come from no language.
pub const CORE: &str = "core";

fn text_of(path: &Path) -> Option<&'static str> {
    let path = normalise(path).to_string_lossy().replace('\\', "/");
    Some(FILES[FILES.binary_search_by_key(&path.as_str(), |(path, _)| path).ok()?].1)
}

pub struct Embedded;

impl Shelf for Embedded {
    fn built_in(&self, path: &str) -> Result<RuleFile, String> {
        if let Some(text) = text_of(Path::new(path)) {
            return Ok(RuleFile { name: path.to_string(), text: text.into(), origin: Origin::BuiltIn });
        }
        let short = |path: &'static str| path.strip_prefix("rules/")?.strip_suffix(".dl");
        let wanted = path.trim_start_matches("rules/").trim_end_matches(".dl");
        Err(match nearest(wanted, FILES.iter().filter_map(|(path, _)| short(path))) {
            Some(other) => format!("no built-in rule file has this name; did you mean `{other}`?"),
            None => "no built-in rule file has this name, and the name of one of your own ends in `.dl`".into(),
        })
    }

    fn beside(&self, path: &Path) -> Result<RuleFile, String> {
        self.built_in(&path.to_string_lossy().replace('\\', "/"))
    }
}

/// The built-in files, and those that a function reads for a user.
pub struct WithUsers<Read>(pub Read);

impl<Read: Fn(&Path) -> Result<RuleFile, String>> Shelf for WithUsers<Read> {
    fn built_in(&self, path: &str) -> Result<RuleFile, String> {
        Embedded.built_in(path)
    }

    fn beside(&self, path: &Path) -> Result<RuleFile, String> {
        self.0(path)
    }
}

pub fn core_rules() -> RuleFiles {
    rules_in(Path::new(""), &Listing::default())
}

pub(super) fn rules_in(folder: &Path, listing: &Listing) -> RuleFiles {
    listing.files(folder, &[], &Embedded).expect("the build checked the built-in rules")
}

/// Each line of each built-in rule file, without its indentation.
pub fn built_in_rule_lines() -> impl Iterator<Item = &'static str> {
    FILES.iter().filter(|(path, _)| path.ends_with(".dl")).flat_map(|(_, text)| text.lines()).map(str::trim)
}

pub fn core_files() -> impl Iterator<Item = RuleFile> {
    FILES
        .iter()
        .filter(|(path, _)| path.starts_with("rules/core/"))
        .filter_map(|(path, _)| Embedded.built_in(path).ok())
}

/// What to include for a relation that only some languages ask for, such as `core/edges` for `import_edge`.
pub fn core_file_declaring(relation: &str) -> Option<&'static str> {
    let declaration = format!("\nrelation {relation}(");
    let (path, _) = FILES.iter().find(|(path, text)| path.starts_with("rules/core/") && text.contains(&declaration))?;
    path.strip_prefix("rules/")?.strip_suffix(".dl")
}

/// The variants that ship, as the name that chooses each and its file.
pub fn variants() -> impl Iterator<Item = (&'static str, RuleFile)> {
    named_files("rules/variants/")
}

/// Likewise the analyses.
pub fn analyses() -> impl Iterator<Item = (&'static str, RuleFile)> {
    named_files("rules/analyses/")
}

fn named_files(folder: &'static str) -> impl Iterator<Item = (&'static str, RuleFile)> {
    FILES.iter().filter_map(move |(path, _)| {
        Some((path.strip_prefix(folder)?.strip_suffix(".dl")?, Embedded.built_in(path).ok()?))
    })
}

fn manifests() -> impl Iterator<Item = (&'static Path, &'static str, Manifest)> {
    FILES.iter().filter(|(path, _)| path.ends_with(manifest::FILE_NAME)).map(|&(path, text)| {
        let folder = Path::new(path).parent().unwrap_or(Path::new(""));
        (folder, text, toml::from_str(text).expect("the tests read every built-in manifest"))
    })
}

/// Each of the classic symbol tables is that of a built-in language.
pub(super) fn disciplines() -> Vec<String> {
    manifests().filter_map(|(.., manifest)| manifest.discipline).collect()
}

pub(super) fn languages() -> Vec<Language> {
    let mut languages = Vec::new();
    for (folder, _, manifest) in manifests() {
        let service = services::of(&manifest).expect("the tests read every built-in manifest");
        let grammar = normalise(&folder.join(manifest.grammar.as_ref().map_or("", |path| path.as_ref())));
        let (_, parser) = PARSERS.iter().find(|(path, _)| Path::new(path) == grammar).expect("the build compiled it");
        let highlights = text_of(&grammar.join("queries/highlights.scm")).unwrap_or_default().into();
        let (parser, grammar) = ((*parser).into(), OnceLock::new());
        languages.push(Language { manifest, home: Home::BuiltIn(folder), service, parser, highlights, grammar });
    }
    // Of two dialects, the one with the shorter name is the default.
    languages.sort_by(|a, b| a.name().cmp(b.name()));
    languages
}

/// The files of a folder that `--language` loads as this built-in language: each one's path in it, and its text.
pub fn written_out(name: &str) -> Option<Vec<(PathBuf, String)>> {
    let (folder, text, manifest) = manifests().find(|(.., manifest)| manifest.name == name)?;
    // What lay beside or above the folder goes inside it.
    let text = text.replace("\"../../", "\"").replace("\"../", "\"");
    let mut files = vec![(PathBuf::from(manifest::FILE_NAME), text)];
    let Listing { grammar, syntax, rules, .. } = manifest.listing();
    for name in syntax.iter().chain(&rules).flatten().filter(|name| name.ends_with(".dl")) {
        files.push((name.trim_start_matches("../").into(), text_of(&folder.join(name))?.to_string()));
    }
    if let Some(grammar) = grammar.map(|grammar| normalise(&folder.join(grammar))) {
        let is_needed = |path: &Path| {
            let is_script_above = path.extension().is_some_and(|extension| extension == "js")
                && !path.ends_with("grammar.js")
                && path.parent().is_some_and(|parent| grammar.starts_with(parent));
            is_script_above || path.parent() == Some(&grammar) || path.starts_with(grammar.join("queries"))
        };
        let needed = FILES.iter().filter(|(path, _)| is_needed(Path::new(path)));
        files.extend(needed.map(|(path, text)| (PathBuf::from(path), text.to_string())));
    }
    Some(files)
}
