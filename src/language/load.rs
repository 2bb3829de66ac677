//! `--language DIR`: a language from a folder on disk.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::listing::Unlisted;
use super::registry::LOADED;
use super::{BadRules, CORE, Home, Language, Manifest, WithUsers, embedded, manifest, native, services};
use crate::datalog::program::{Origin, RuleError, RuleFile, Span, nearest};
use crate::source::{Files, normalise};

/// Why a language, or a user's rules for one, cannot be used.
pub enum LoadError {
    /// There is no text to point into.
    Unreadable(String),
    /// A mistake at a place in the manifest, the grammar or a rule file.
    Mistake(BadRules),
}

impl From<String> for LoadError {
    fn from(reason: String) -> Self {
        Self::Unreadable(reason)
    }
}

impl From<BadRules> for LoadError {
    fn from(rules: BadRules) -> Self {
        Self::Mistake(rules)
    }
}

/// A file of a language's folder.
fn read_own(files: &dyn Files, path: &Path) -> Result<RuleFile, String> {
    let file = files.read(path)?;
    Ok(RuleFile { name: file.name.to_string(), text: file.text.clone().into(), origin: Origin::Language })
}

/// A file that is not made of rules, but whose mistakes are drawn in the same way.
pub(super) struct Page(pub RuleFile);

impl Page {
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, String> {
        read_own(files, path).map(Self)
    }

    pub fn error(&self, at: Range<usize>, message: impl Into<String>, label: impl Into<String>) -> RuleError {
        RuleError::new(message, Span { file: 0, start: at.start, end: at.end }, label)
    }

    /// The first place that has this text.
    pub fn find(&self, text: &str) -> Range<usize> {
        self.0.text.find(text).map_or(0..0, |start| start..start + text.len())
    }

    /// The first place that has this string, with its quotes.
    fn find_string(&self, value: &str) -> Range<usize> {
        self.find(&format!("\"{value}\""))
    }

    pub fn mistake(&self, error: RuleError) -> LoadError {
        LoadError::Mistake(BadRules::in_file(error, &self.0))
    }
}

impl Language {
    /// Loads these languages for the rest of the process. Only the first call counts.
    pub fn load_all(folders: &[PathBuf], files: &dyn Files) -> Result<(), LoadError> {
        let mut languages: Vec<Language> = Vec::new();
        for (position, folder) in folders.iter().enumerate() {
            if folders[..position].iter().any(|earlier| files.identity(earlier) == files.identity(folder)) {
                continue;
            }
            let language = load(folder, files)?;
            if languages.iter().any(|other| other.name() == language.name()) {
                return Err(LoadError::Unreadable(format!("two folders hold a language named `{}`", language.name())));
            }
            languages.push(language);
        }
        LOADED.get_or_init(|| languages);
        Ok(())
    }
}

fn load(folder: &Path, files: &dyn Files) -> Result<Language, LoadError> {
    let path = if folder.ends_with(manifest::FILE_NAME) { folder.into() } else { folder.join(manifest::FILE_NAME) };
    let path = normalise(&path);
    let folder = path.parent().unwrap_or(Path::new(""));
    let page = Page::read(files, &path).map_err(|reason| {
        let advice = "--language takes a folder with this file in it, and --lang the name of a language";
        LoadError::Unreadable(format!("{}: {reason}; {advice}", path.display()))
    })?;
    let manifest = read_manifest(&page)?;
    let service = services::of(&manifest).map_err(|error| page.mistake(error))?;
    let Some(grammar) = &manifest.grammar else {
        let error = page.error(0..0, "this manifest names no grammar", "expected the key `grammar`");
        return Err(page.mistake(error.help("add `grammar = \"grammar.js\"`")));
    };
    let (parser, mut highlights) = native::grammar(&page, folder, grammar, &manifest.name, files)?;
    if let Some(query) = &manifest.highlights {
        let unreadable = |reason| page.mistake(page.error(query.span(), "cannot read the highlights query", reason));
        highlights = files.read(&folder.join(query.as_ref())).map_err(unreadable)?.text.clone();
    }
    let names = files.list(folder).into_iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_string()));
    let present: Vec<String> = names.filter(|name| name.ends_with(".dl") && !name.starts_with('.')).collect();
    let shelf = WithUsers(|path: &Path| read_own(files, path));
    let rules = manifest.listing().files(folder, &present, &shelf).map_err(|unlisted| match unlisted {
        Unlisted::Rules(rules) => LoadError::Mistake(rules),
        Unlisted::Absent { name, reason } => {
            let mut error = page.error(page.find_string(&name), format!("cannot read `{name}`"), reason);
            error.help =
                nearest(&name, present.iter().map(String::as_str)).map(|other| format!("did you mean `{other}`?"));
            page.mistake(error)
        }
    })?;
    let (highlights, grammar) = (highlights.into(), OnceLock::new());
    let language = Language { manifest, home: Home::Loaded(rules), service, parser, highlights, grammar };
    service.check(&language).map_err(|error| page.mistake(error))?;
    let kinds = language.grammar().visible_kinds();
    for word in &language.manifest.parser.words {
        // The usual words are there by default, whether or not the grammar has them.
        let place = page.find_string(&word.node);
        if !place.is_empty() && !kinds.contains(&word.node) {
            let mut error = page.error(place, format!("the grammar has no kind of node `{}`", word.node), "unknown");
            error.help =
                nearest(&word.node, kinds.iter().map(String::as_str)).map(|other| format!("did you mean `{other}`?"));
            return Err(page.mistake(error));
        }
    }
    Ok(language)
}

fn read_manifest(page: &Page) -> Result<Manifest, LoadError> {
    let mut manifest: Manifest = toml::from_str(&page.0.text).map_err(|error: toml::de::Error| {
        let (at, message) = (error.span().unwrap_or(0..0), error.message().replace("field", "key"));
        let Some((complaint, known)) = message.split_once(", expected ").filter(|_| message.starts_with("unknown key"))
        else {
            return page.mistake(page.error(at, message, "here"));
        };
        let help = match nearest(&page.0.text[at.clone()], known.split('`').skip(1).step_by(2)) {
            Some(other) => format!("did you mean `{other}`?"),
            None => format!("expected {known}"),
        };
        page.mistake(page.error(at, complaint, "not a key of a manifest").help(help))
    })?;
    let name = &manifest.name;
    if name.is_empty() || name == CORE || name.contains(|c: char| !c.is_alphanumeric() && !"-_+#".contains(c)) {
        let (at, label) = (page.find_string(name), format!("expected one word, other than `{CORE}`"));
        return Err(page.mistake(page.error(at, "a language cannot have this name", label)));
    }
    let marks = manifest.parser.comments.iter().flat_map(|(open, close)| [open, close]);
    if marks.chain(&manifest.parser.line_comment).any(String::is_empty) {
        return Err(page.mistake(page.error(page.find_string(""), "a comment needs a mark", "this is empty")));
    }
    if let Some(name) = &manifest.discipline {
        let known = embedded::disciplines();
        if !known.contains(name) {
            let error = page.error(page.find_string(name), format!("there is no discipline `{name}`"), "unknown");
            return Err(page.mistake(error.help(format!("there are {}", known.join(", ")))));
        }
    }
    for extension in &mut manifest.extensions {
        *extension = extension.trim_start_matches(['*', '.']).to_string();
    }
    Ok(manifest)
}
