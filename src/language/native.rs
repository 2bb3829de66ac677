//! Turns a loaded language's grammar into a parser: generates it and compiles it, once, into the user's cache.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use etcetera::BaseStrategy;
use tree_sitter_generate::{ALLOC_HEADER, ARRAY_HEADER, PARSER_HEADER};
use tree_sitter_language::LanguageFn;
use xxhash_rust::xxh3::Xxh3;

use super::generate::parser_in_c;
use super::load::{LoadError, Page};
use crate::datalog::program::RuleError;
use crate::source::{Files, normalise};

/// In an entry of the cache: the library, and the name of its grammar.
const LIBRARY: &str = "parser.so";
const NAME: &str = "name";

/// What went wrong, with what to do about it.
enum Failure {
    /// It is told at the manifest's line for the grammar.
    Building { message: String, detail: String, help: Option<String> },
    /// The generator's words, which are told at the place in the script that they name.
    Generating { script: PathBuf, report: String },
}

fn failure(message: impl Into<String>, detail: impl ToString) -> Failure {
    Failure::Building { message: message.into(), detail: detail.to_string(), help: None }
}

fn advised(message: impl Into<String>, detail: impl ToString, help: impl Into<String>) -> Failure {
    Failure::Building { message: message.into(), detail: detail.to_string(), help: Some(help.into()) }
}

/// The parser, and the highlights query that comes with it, if any.
pub fn grammar(
    manifest: &Page,
    folder: &Path,
    written: &toml::Spanned<String>,
    language: &str,
    files: &dyn Files,
) -> Result<(tree_sitter::Language, String), LoadError> {
    let path = normalise(&folder.join(written.as_ref()));
    let path = if path.as_os_str().is_empty() { ".".into() } else { path };
    let parser = parser(&path, language).map_err(|failure| match failure {
        Failure::Building { message, detail, help } => {
            manifest.mistake(RuleError { help, ..manifest.error(written.span(), message, detail) })
        }
        Failure::Generating { script, report } => match Page::read(files, &script) {
            Ok(script) => script.mistake(in_script(&script, &report)),
            Err(reason) => manifest.mistake(manifest.error(written.span(), "cannot read the grammar", reason)),
        },
    })?;
    let home = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
    let highlights = files.read(&home.join("queries/highlights.scm"));
    Ok((parser, highlights.map(|file| file.text.clone()).unwrap_or_default()))
}

fn parser(path: &Path, language: &str) -> Result<tree_sitter::Language, Failure> {
    const FORMS: &str = "`grammar` is a `grammar.js`, a grammar's folder, or a compiled library";
    fs::metadata(path).map_err(|error| advised(format!("cannot read {}", path.display()), error, FORMS))?;
    let source = match path.extension().and_then(|extension| extension.to_str()) {
        _ if path.is_dir() => {
            let mut candidates =
                ["src/parser.c", "grammar.js", "src/grammar.json"].map(|name| path.join(name)).into_iter();
            let lack = "it has neither `src/parser.c` nor `grammar.js`";
            candidates
                .find(|file| file.is_file())
                .ok_or_else(|| advised("this is not a grammar's folder", lack, FORMS))?
        }
        Some("js" | "json" | "c") => path.to_path_buf(),
        _ => {
            let stem = path.file_name().unwrap_or_default().to_string_lossy();
            let stem = stem.split('.').next().unwrap_or_default().trim_start_matches("lib");
            return open(path, &[stem.trim_start_matches("tree-sitter-"), language]);
        }
    };
    let entry = cache()?.join("grammars").join(format!("{:032x}", fingerprint(&source)));
    let cached = || {
        let name = fs::read_to_string(entry.join(NAME)).map_err(|error| failure("cannot read the cache", error))?;
        open(&entry.join(LIBRARY), &[&name])
    };
    cached().or_else(|_| build(&source, &entry).and_then(|()| cached()))
}

/// Where built grammars and the results of checks are kept.
pub fn cache_folder() -> Result<PathBuf, etcetera::HomeDirError> {
    if let Some(folder) = std::env::var_os("RESOLVE_CACHE_DIR").filter(|folder| !folder.is_empty()) {
        return Ok(folder.into());
    }
    Ok(etcetera::choose_base_strategy()?.cache_dir().join("resolve"))
}

fn cache() -> Result<PathBuf, Failure> {
    cache_folder()
        .map_err(|error| advised("there is no cache folder to build the grammar in", error, "set RESOLVE_CACHE_DIR"))
}

/// The external scanner that goes with a script or a generated parser.
fn scanner_of(source: &Path) -> Option<PathBuf> {
    ["scanner.c", "src/scanner.c"].map(|name| source.with_file_name(name)).into_iter().find(|path| path.is_file())
}

/// A hash of the source, its scanner, and every file that those name in quotes, as an import or an `#include` does.
fn fingerprint(source: &Path) -> u128 {
    let mut hasher = Xxh3::new();
    hasher
        .update(concat!(env!("CARGO_PKG_VERSION"), include_str!("native.rs"), include_str!("generate.rs")).as_bytes());
    hasher.update(std::env::consts::ARCH.as_bytes());
    let mut paths: Vec<PathBuf> = [source.to_path_buf()].into_iter().chain(scanner_of(source)).collect();
    let mut next = 0;
    while let Some(path) = paths.get(next).cloned() {
        next += 1;
        let mut bytes = Vec::new();
        let _ = fs::File::open(&path).and_then(|mut file| file.read_to_end(&mut bytes));
        hasher.update(&bytes.len().to_le_bytes());
        hasher.update(&bytes);
        // A generated parser names every token, and includes only its header.
        let text = if path.ends_with("parser.c") { &bytes[..bytes.len().min(1024)] } else { &bytes };
        for line in String::from_utf8_lossy(text).lines() {
            if !["import", "from", "require", "#include"].iter().any(|word| line.contains(word)) {
                continue;
            }
            for name in line.split(['"', '\'']).skip(1).step_by(2) {
                let candidates =
                    ["", ".js"].map(|extension| normalise(&path.with_file_name("").join(format!("{name}{extension}"))));
                paths.extend(candidates.into_iter().find(|other| other.is_file() && !paths.contains(other)));
            }
        }
    }
    hasher.digest128()
}

/// Builds in a folder of its own, and then moves that into place, so that runs side by side cannot meet.
fn build(source: &Path, entry: &Path) -> Result<(), Failure> {
    let grammars = entry.parent().unwrap_or(entry);
    let unwritable = |error: io::Error| {
        advised(format!("cannot write in {}", grammars.display()), error, "RESOLVE_CACHE_DIR chooses another folder")
    };
    fs::create_dir_all(grammars).map_err(unwritable)?;
    let draft = tempfile::tempdir_in(grammars).map_err(unwritable)?;
    let is_generated = source.extension().is_some_and(|extension| extension == "c");
    let (name, parser) = if is_generated {
        (name_in(source)?, source.to_path_buf())
    } else {
        let (name, code) = generate(source).map_err(|report| Failure::Generating { script: source.into(), report })?;
        fs::write(draft.path().join("parser.c"), code).map_err(unwritable)?;
        (name, draft.path().join("parser.c"))
    };
    let headers = draft.path().join("tree_sitter");
    fs::create_dir(&headers).map_err(unwritable)?;
    for (header, text) in [("parser.h", PARSER_HEADER), ("alloc.h", ALLOC_HEADER), ("array.h", ARRAY_HEADER)] {
        fs::write(headers.join(header), text).map_err(unwritable)?;
    }
    compile([parser].into_iter().chain(scanner_of(source)), draft.path())?;
    fs::write(draft.path().join(NAME), &name).map_err(unwritable)?;
    // Another run may have finished first. If what is there does not open, it makes way.
    if fs::rename(draft.path(), entry).is_err()
        && (!entry.join(NAME).is_file() || open(&entry.join(LIBRARY), &[&name]).is_err())
    {
        fs::remove_dir_all(entry).and_then(|()| fs::rename(draft.path(), entry)).map_err(unwritable)?;
    }
    Ok(())
}

fn name_in(parser: &Path) -> Result<String, Failure> {
    let code = fs::read(parser).map_err(|error| failure(format!("cannot read {}", parser.display()), error))?;
    let code = String::from_utf8_lossy(&code);
    let name = code.rsplit_once("TSLanguage *tree_sitter_").and_then(|(_, rest)| rest.split_once('('));
    Ok(name.ok_or_else(|| failure("this is not a parser that tree-sitter generated", parser.display()))?.0.to_string())
}

/// The grammar's name and its parser in C.
fn generate(script: &Path) -> Result<(String, String), String> {
    let grammar = tree_sitter_generate::load_grammar_file(script, Some("native")).map_err(|error| error.to_string())?;
    parser_in_c(&grammar)
}

fn compile(sources: impl Iterator<Item = PathBuf>, folder: &Path) -> Result<(), Failure> {
    let chosen = std::env::var("CC").unwrap_or_default();
    let mut words = chosen.split_whitespace();
    let compiler = words.next().unwrap_or("cc");
    let mut command = Command::new(compiler);
    command.args(words).args(["-shared", "-fPIC", "-O2", "-w", "-I"]).arg(folder);
    let output = command.args(sources).arg("-o").arg(folder.join(LIBRARY)).output().map_err(|error| {
        let help = "install one, such as gcc or clang, or name it in CC; a compiled library needs none";
        advised("a C compiler is needed to build this grammar, once", format!("cannot run `{compiler}`: {error}"), help)
    })?;
    if !output.status.success() {
        let said: Vec<String> = String::from_utf8_lossy(&output.stderr).lines().take(20).map(String::from).collect();
        let detail = format!("`{compiler}` failed, with {}", output.status);
        return Err(advised("this grammar does not compile", detail, format!("it said:\n{}", said.join("\n"))));
    }
    Ok(())
}

/// `names` are those that the grammar may have.
fn open(library: &Path, names: &[&str]) -> Result<tree_sitter::Language, Failure> {
    let unloadable = |error: libloading::Error| {
        let cause = std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
        advised("cannot load this grammar", cause, "a grammar with `externals` needs its `scanner.c` beside it")
    };
    let path = std::path::absolute(library).map_err(|error| failure("cannot load this grammar", error))?;
    // SAFETY: the user has asked, with --language, for this native code to be run. It is never unloaded.
    let library = Box::leak(Box::new(unsafe { libloading::Library::new(&path) }.map_err(unloadable)?));
    let symbols: Vec<String> = names.iter().map(|name| format!("tree_sitter_{}", name.replace('-', "_"))).collect();
    // SAFETY: a function of this name is one that tree-sitter generated, and has this type.
    let function = symbols
        .iter()
        .find_map(|symbol| unsafe { library.get::<unsafe extern "C" fn() -> *const ()>(symbol.as_str()) }.ok());
    let Some(function) = function else {
        let help = "name the file after its grammar, as in `libtree-sitter-lua.so`";
        return Err(advised("this library has no such grammar", format!("it has no function `{}`", symbols[0]), help));
    };
    // SAFETY: as above.
    let language = tree_sitter::Language::new(unsafe { LanguageFn::from_raw(*function) });
    let too_old = |error| {
        advised(
            "this parser is for another version of tree-sitter",
            error,
            "name its `grammar.js`, to generate it anew",
        )
    };
    tree_sitter::Parser::new().set_language(&language).map_err(too_old)?;
    Ok(language)
}

/// Puts the generator's report at the line that it gives, or else at the first rule that it names.
fn in_script(script: &Page, report: &str) -> RuleError {
    let mut report = report.trim();
    for preamble in ["Failed to load grammar.js -- ", "QuickJS error: ", "Message: "] {
        report = report.trim_start_matches(preamble);
    }
    let (headline, rest) = report.split_once('\n').unwrap_or((report, ""));
    let text = &script.0.text;
    let file_name = Path::new(&script.0.name).file_name().unwrap_or_default().to_string_lossy();
    let by_line = report.split(&format!("{file_name}:")).nth(1).and_then(|after| {
        let line: usize = after.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        let line = text.lines().nth(line.checked_sub(1)?)?.trim();
        let start = line.as_ptr() as usize - text.as_ptr() as usize;
        Some(start..start + line.len())
    });
    let names = || {
        report
            .split(['`', '\''])
            .skip(1)
            .step_by(2)
            .filter(|name| name.starts_with(char::is_alphabetic) || name.starts_with('_'))
    };
    let resolutions = report.split_once("Possible resolutions").map_or("", |(_, after)| after);
    let by_name = || {
        let written = resolutions.split('`').skip(1).step_by(2).chain(names());
        let mut places =
            written.flat_map(|name| [format!("{name}:"), format!("$.{name}")]).map(|word| script.find(&word));
        places.find(|place| !place.is_empty())
    };
    let headline = match headline.strip_prefix("Unresolved conflict for symbol sequence:") {
        Some(_) => "this grammar has a conflict: some text can be read in two ways",
        None => headline.trim_end_matches(':'),
    };
    let mut error = script.error(by_line.or_else(by_name).unwrap_or(0..0), headline, "in this rule");
    let is_trace = |line: &str| ["at ", "Stack:", "Type:"].iter().any(|start| line.trim().starts_with(start));
    let details: Vec<&str> = rest.lines().filter(|line| !line.trim().is_empty() && !is_trace(line)).collect();
    error.help = if details.is_empty() {
        let rules = text.lines().filter_map(|line| Some(line.split_once(':')?.0.trim()));
        let other =
            names().next().and_then(|name| crate::datalog::program::nearest(name, rules.filter(|rule| *rule != name)));
        other.map(|other| format!("did you mean `{other}`?"))
    } else {
        Some(details.join("\n").trim_start().to_string())
    };
    error
}
