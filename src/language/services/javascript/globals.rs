//! Which of a file's names its environments have.

use std::path::Path;
use std::sync::LazyLock;

use javascript_globals::{GLOBALS, GlobalSet};

use crate::datalog::program::nearest;
use crate::facts::relations::GLOBAL;
use crate::facts::{Kind, Name, Recorder};
use crate::language::Workspace;
use crate::source::SourceFile;

const DEFAULT: &[&str] = &["builtin", "es2026", "browser", "worker", "serviceworker", "audioworklet", "node"];
/// Aliases that the web's standards define, and the `globals` lists leave out.
const LEGACY_ALIASES: &[&str] = &["WebKitCSSMatrix", "webkitURL", "SVGMatrix", "SVGPoint", "SVGRect"];
const TEST_FRAMEWORKS: &[&str] = &["jest", "vitest", "mocha", "jasmine", "qunit"];
const TEST_FOLDERS: &[&str] = &["test", "tests", "spec", "specs", "__tests__", "__mocks__"];

pub fn check_environments(names: &[String]) -> Result<(), String> {
    let Some(unknown) = names.iter().find(|name| GLOBALS.get(name).is_none()) else { return Ok(()) };
    let known = || GLOBALS.entries().map(|(name, _)| name);
    let advice = nearest(unknown, known()).map_or_else(
        || format!("there are {}", known().collect::<Vec<_>>().join(", ")),
        |name| format!("did you mean `{name}`?"),
    );
    Err(format!("there is no environment named `{unknown}`; {advice}"))
}

pub struct Globals {
    environments: Vec<(Kind, &'static GlobalSet)>,
    browser: Kind,
    /// By name, whether it has been looked for.
    noted: Vec<bool>,
}

fn is_test(path: &Path, workspace: &Workspace) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.contains(".test.")
        || name.contains(".spec.")
        || super::paths::folders_in_package(path, workspace)
            .iter()
            .any(|folder| TEST_FOLDERS.contains(&folder.as_str()))
}

/// The words of each comment that starts with `keyword`, as in `/* global a, b: writable */`.
fn directives<'a>(text: &'a str, keyword: &'a str) -> impl Iterator<Item = &'a str> {
    let words = move |offset: usize| {
        let rest = text[..offset].trim_end().ends_with("/*").then(|| &text[offset + keyword.len()..])?;
        let list = rest
            .strip_prefix('s')
            .unwrap_or(rest)
            .strip_prefix(char::is_whitespace)?
            .split("*/")
            .next()?
            .split(" -- ")
            .next()?;
        let entries = list.split(',').filter(|entry| !entry.trim_end().ends_with("off") || !entry.contains(':'));
        Some(entries.flat_map(|entry| entry.split(':').next()).flat_map(str::split_whitespace))
    };
    memchr::memmem::find_iter(text.as_bytes(), keyword).filter_map(words).flatten()
}

impl Globals {
    pub fn new(file: &SourceFile, workspace: &Workspace, facts: &mut Recorder) -> Self {
        let comment = Kind(facts.name("/* global */").0);
        for name in directives(&file.text, "global") {
            let name = facts.name(name);
            facts.add(GLOBAL, (name, comment));
        }
        let mut names = [DEFAULT, if is_test(&file.path, workspace) { TEST_FRAMEWORKS } else { &[] }].concat();
        names.extend(
            workspace.settings.environments.iter().map(String::as_str).chain(directives(&file.text, "eslint-env")),
        );
        let environments =
            names.into_iter().filter_map(|name| Some((Kind(facts.name(name).0), GLOBALS.get(name)?))).collect();
        Self { environments, browser: Kind(facts.name("browser").0), noted: Vec::new() }
    }

    #[inline]
    pub fn note(&mut self, name: Name, facts: &mut Recorder) {
        if self.noted.len() <= name.0 as usize {
            self.noted.resize(2 * name.0 as usize + 1, false);
        }
        if std::mem::replace(&mut self.noted[name.0 as usize], true) {
            return;
        }
        let spelling = facts.texts().text(name.0);
        if let Some(environment) = self.environment_of(spelling) {
            return facts.add(GLOBAL, (name, environment));
        }
        // Whether `math` is `Math` is for the rules to say, so they are told of that global too.
        for other in spellings_of(spelling) {
            if let Some(environment) = self.environment_of(other) {
                let other = facts.name(other);
                facts.add(GLOBAL, (other, environment));
            }
        }
    }

    fn environment_of(&self, spelling: &str) -> Option<Kind> {
        let listed = self.environments.iter().find(|(_, globals)| globals.contains_key(spelling));
        listed.map(|(environment, _)| *environment).or(LEGACY_ALIASES.contains(&spelling).then_some(self.browser))
    }
}

/// The globals, of any environment, that are `name` but for case.
fn spellings_of(name: &str) -> impl Iterator<Item = &'static str> + use<> {
    fn key(name: &str) -> u64 {
        name.bytes()
            .fold(0, |hash: u64, byte| hash.wrapping_mul(0x100_0000_01b3) ^ u64::from(byte.to_ascii_lowercase()))
    }
    static BY_KEY: LazyLock<Vec<(u64, &str)>> = LazyLock::new(|| {
        let names = GLOBALS.entries().flat_map(|(_, globals)| globals.keys());
        let mut keyed: Vec<(u64, &str)> = names.chain(LEGACY_ALIASES).map(|&name| (key(name), name)).collect();
        keyed.sort_unstable_by_key(|(key, _)| *key);
        keyed
    });
    let wanted = key(name);
    let start = BY_KEY.partition_point(|(key, _)| *key < wanted);
    BY_KEY[start..].iter().take_while(move |(key, _)| *key == wanted).map(|(_, name)| *name)
}
