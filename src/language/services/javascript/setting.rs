//! Tells the rules what a file's tree does not: the options, its package, what its comments list, what its escapes
//! mean, and which environments list its names. `rules/javascript/setting.dl` says what follows from that.

use std::sync::{Arc, LazyLock};

use javascript_globals::GLOBALS;

use super::paths;
use crate::datalog::program::nearest;
use crate::facts::relations::*;
use crate::facts::{Facts, Kind, Name, Recorder};
use crate::language::services::record_file;
use crate::language::{Language, SourceType, Workspace};
use crate::source::SourceFile;

/// Aliases that the web's standards define, and the list for browsers leaves out.
const LEGACY_ALIASES: &[&str] = &["WebKitCSSMatrix", "webkitURL", "SVGMatrix", "SVGPoint", "SVGRect"];

/// The environment that the library lacks, and its one global that neither browsers nor Node have.
const DENO: (&str, &str) = ("deno", "Deno");

/// How a comment that is a directive starts, and what the rules call that.
const DIRECTIVES: [(&str, &str); 4] =
    [("global", "global"), ("globals", "global"), ("exported", "exported"), ("eslint-env", "eslint-env")];

pub fn check_environments(names: &[String]) -> Result<(), String> {
    let known = || GLOBALS.entries().map(|(name, _)| name).chain([DENO.0]);
    let Some(unknown) = names.iter().find(|name| known().all(|other| other != *name)) else { return Ok(()) };
    let advice = nearest(unknown, known()).map_or_else(
        || format!("there are {}", known().collect::<Vec<_>>().join(", ")),
        |name| format!("did you mean `{name}`?"),
    );
    Err(format!("there is no environment named `{unknown}`; {advice}"))
}

/// Refuses what could match no use, such as ESLint's `name:true`.
pub fn check_globals(names: &[String]) -> Result<(), String> {
    let is_foreign = |each: char| each.is_ascii() && !each.is_ascii_alphanumeric() && !"_$".contains(each);
    match names.iter().find(|name| name.is_empty() || name.contains(is_foreign)) {
        Some(name) => Err(format!("`{name}` cannot be a global, since it is not a name")),
        None => Ok(()),
    }
}

/// The facts of a file on its own.
pub fn read(language: &'static Language, file: &Arc<SourceFile>, workspace: &Workspace) -> Facts {
    let mut facts = record_file(language, file, workspace);
    note_directives(&mut facts, file);
    note_spellings(&mut facts);
    for environment in &workspace.settings.environments {
        add_directive(&mut facts, "eslint-env", environment, "");
    }
    for global in &workspace.settings.globals {
        let name = facts.name(global);
        facts.add(CHOSEN_GLOBAL, (name,));
    }
    let kind = |source_type| match source_type {
        SourceType::Script => Kind::SCRIPT,
        SourceType::Module => Kind::MODULE,
        SourceType::Commonjs => Kind::COMMONJS,
    };
    if let Some(chosen) = workspace.settings.source_type {
        facts.add(CHOSEN_TYPE, (kind(chosen),));
    }
    let package = paths::package_of(&file.path, workspace);
    if let Some(stated) = package.source_type {
        facts.add(PACKAGE_TYPE, (kind(stated),));
    }
    let path = format!("{}/{}", package.folder, file.path.file_name().unwrap_or_default().display());
    let path = facts.name(&path.to_lowercase());
    facts.add(PACKAGE_PATH, (path,));
    facts.finish()
}

fn add_directive(facts: &mut Recorder, keyword: &str, word: &str, setting: &str) {
    let [keyword, word, setting] = [keyword, word, setting].map(|text| facts.name(text));
    facts.add(DIRECTIVE, (Kind(keyword.0), word, Kind(setting.0)));
}

/// Reads comments such as `/* global a, b: writable -- why */`.
fn note_directives(facts: &mut Recorder, file: &SourceFile) {
    for comment in facts.comments() {
        let Some(text) = file.slice(comment).strip_prefix("/*").and_then(|rest| rest.strip_suffix("*/")) else {
            continue;
        };
        let Some((first, list)) = text.trim_start().split_once(char::is_whitespace) else { continue };
        let Some((_, keyword)) = DIRECTIVES.iter().find(|(written, _)| *written == first) else { continue };
        let list = list.split("--").next().unwrap_or_default().replace(',', " ").replace(':', " : ");
        let mut words = list.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let setting = words.next_if_eq(&":").and_then(|_| words.next());
            add_directive(facts, keyword, word, setting.unwrap_or_default());
        }
    }
}

/// Looks at each of the file's texts once, however many leaves have it.
fn note_spellings(facts: &mut Recorder) {
    for written in facts.leaf_texts() {
        let mut name = written;
        let text = facts.texts().text(written.0);
        if let Some(decoded) = decode(text) {
            // Most files have no name with an escape, and then the rules need not look for one.
            let is_string = text.starts_with(['"', '\'']);
            let is_word =
                text.chars().all(|each| !each.is_ascii() || each.is_ascii_alphanumeric() || "_$#\\{}".contains(each));
            if is_string || is_word {
                name = facts.name(&decoded);
                facts.add(if is_string { ESCAPED_STRING } else { SYNTAX_ESCAPED }, (written, name));
            }
        }
        note_globals(facts, name);
    }
}

/// Whether `math` is `Math` is for the rules to say, so they are told of each global that is this name but for case.
fn note_globals(facts: &mut Recorder, name: Name) {
    const LONGEST: usize = 64;
    fn key(name: &str) -> u64 {
        name.bytes()
            .fold(0, |hash: u64, byte| hash.wrapping_mul(0x100_0000_01b3) ^ u64::from(byte.to_ascii_lowercase()))
    }
    static BY_KEY: LazyLock<Vec<(u64, &str, &str)>> = LazyLock::new(|| {
        let mut keyed = Vec::from_iter(LEGACY_ALIASES.iter().map(|&name| (key(name), name, "browser")));
        keyed.push((key(DENO.1), DENO.1, DENO.0));
        for (environment, globals) in GLOBALS.entries() {
            keyed.extend(globals.keys().map(|&name| (key(name), name, environment)));
        }
        keyed.sort_unstable_by_key(|&(key, ..)| key);
        keyed
    });
    let text = facts.texts().text(name.0);
    if text.len() > LONGEST {
        return;
    }
    let wanted = key(text);
    let start = BY_KEY.partition_point(|&(key, ..)| key < wanted);
    for (_, global, environment) in BY_KEY[start..].iter().take_while(|&&(key, ..)| key == wanted) {
        let (global, environment) = (facts.name(global), facts.name(environment));
        facts.add(LISTED_GLOBAL, (global, Kind(environment.0)));
    }
}

/// A text with its `\u` escapes decoded, if it has any. One that stands for no character becomes U+FFFD.
fn decode(text: &str) -> Option<String> {
    if !text.as_bytes().contains(&b'\\') {
        return None;
    }
    let (start, rest) = text.split_once("\\u")?;
    // Two escapes may be the halves of one character.
    let mut units: Vec<u16> = start.encode_utf16().collect();
    for part in rest.split("\\u") {
        let (digits, rest) =
            part.strip_prefix('{').map_or(part.split_at_checked(4), |braced| braced.split_once('}'))?;
        let value = u32::from_str_radix(digits, 16).ok()?;
        match u16::try_from(value) {
            Ok(unit) => units.push(unit),
            Err(_) => {
                units.extend(&*char::from_u32(value).unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf16(&mut [0; 2]))
            }
        }
        units.extend(rest.encode_utf16());
    }
    Some(String::from_utf16_lossy(&units))
}
