//! The editor's open buffers, their analyses, and the diagnostics that it has been told.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::positions::{self, path_of};
use super::project::{self, Configure, Setup};
use crate::analysis::{Analysis, Diagnostic, Goals, Severity};
use crate::language::{Language, LoadError, Workspace};
use crate::output::{Style, rule_error};
use crate::project::disk::Disk;
use crate::project::inputs::{Input, Inputs};
use crate::project::{Config, Pipeline, Rulebook, location, roots};
use crate::source::{Files, Overlay, Place, SourceFile, Span, normalise};

/// An editor cannot usefully show more than this many for one file.
const MAX_DIAGNOSTICS: usize = 1000;

/// Each keystroke adds to what is remembered of the files' exports, so that is dropped when it comes to this.
const MAX_CACHED_BYTES: usize = 64 << 20;

struct Document {
    uri: String,
    version: Json,
    /// What the editor calls its language.
    language_id: String,
    analysis: Option<(&'static Language, Analysis)>,
    /// The other files that its diagnostics were last published for.
    told_of: BTreeSet<PathBuf>,
}

pub struct Documents {
    pub root: Option<PathBuf>,
    pub overlay: Overlay,
    workspace: Arc<Workspace>,
    config: Config,
    /// `None` if the user wants no `resolve.toml` read.
    configure: Option<Configure>,
    project_file: Option<PathBuf>,
    pipeline: Pipeline,
    log: fn(&str),
    open: BTreeMap<PathBuf, Document>,
    /// The documents whose diagnostics are out of date, the most urgent first.
    stale: VecDeque<PathBuf>,
    farewells: Vec<Json>,
}

/// Editors keep a server's standard error as its log, which has no colours.
const LOG_STYLE: Style = Style { is_coloured: false };

fn rulebook(config: &Config, log: fn(&str)) -> Result<Rulebook, LoadError> {
    let is_chosen = |name: &&str| config.chosen.is_none_or(|chosen| chosen.name() == *name);
    let rulebook = Rulebook::new(config, &[], &Vec::from_iter(Language::all().map(Language::name).filter(is_chosen)))?;
    for remark in rule_error::remarks(&rulebook, LOG_STYLE) {
        log(&remark);
    }
    Ok(rulebook)
}

/// Information about a whole file, in the form of a diagnostic.
fn remark(text: &str) -> Json {
    let start = json!({ "line": 0, "character": 0 });
    json!({ "range": { "start": start, "end": start }, "severity": 3, "source": "resolve", "message": text })
}

fn workspace(config: &Config, overlay: &Overlay) -> Result<Arc<Workspace>, LoadError> {
    let mut settings = config.settings.clone();
    // The editor's paths are absolute, and one file must have one name.
    for folder in &mut settings.include_folders {
        *folder = location::absolute(folder);
    }
    Ok(Arc::new(Workspace::new(Arc::new(overlay.clone()), settings)?))
}

fn pipeline(config: &Config, log: fn(&str)) -> Result<Pipeline, LoadError> {
    Ok(Pipeline {
        rulebook: rulebook(config, log)?,
        lints: config.lints.clone().into(),
        entries: config.entries.clone(),
        cache: Some(Arc::default()),
    })
}

impl Documents {
    pub fn new(config: Config, configure: Option<Configure>, log: fn(&str)) -> Result<Self, LoadError> {
        let overlay = Overlay::over(Arc::new(Disk));
        let workspace = workspace(&config, &overlay)?;
        Ok(Self {
            root: None,
            overlay,
            workspace,
            pipeline: pipeline(&config, log)?,
            config,
            configure,
            project_file: None,
            log,
            open: BTreeMap::new(),
            stale: VecDeque::new(),
            farewells: Vec::new(),
        })
    }

    /// Takes the options of the root's `resolve.toml`, if there is one.
    pub fn enter_project(&mut self) {
        if self.configure.is_some() && location::project_file_for(self.folder()).is_some() {
            self.reload();
        }
    }

    fn folder(&self) -> &Path {
        self.root.as_deref().unwrap_or(Path::new("."))
    }

    /// Reads the project's options and the rule files again. While one has a mistake, all stays as it was.
    fn reload(&mut self) {
        match self.try_to_reload() {
            Ok(()) => {}
            Err(LoadError::Unreadable(reason)) => (self.log)(&format!("error: {reason}")),
            Err(LoadError::Mistake(rules)) => (self.log)(&rule_error::render(&rules, LOG_STYLE)),
        }
    }

    fn try_to_reload(&mut self) -> Result<(), LoadError> {
        let Setup { config, project_file } = match &self.configure {
            Some(configure) => configure(self.folder())?,
            None => Setup { config: self.config.clone(), project_file: None },
        };
        let pipeline = pipeline(&config, self.log)?;
        self.workspace = workspace(&config, &self.overlay)?;
        (self.config, self.project_file, self.pipeline) = (config, project_file, pipeline);
        Ok(())
    }

    pub fn notice(&mut self, method: &str, parameters: &Json) {
        let document = &parameters["textDocument"];
        let uri = document["uri"].as_str().unwrap_or_default();
        let path = path_of(uri);
        match method {
            "textDocument/didOpen" => {
                let language_id = document["languageId"].as_str().unwrap_or_default().to_string();
                self.open.insert(
                    path.clone(),
                    Document {
                        uri: uri.into(),
                        version: document["version"].clone(),
                        language_id,
                        analysis: None,
                        told_of: BTreeSet::new(),
                    },
                );
                self.overlay.insert(Arc::new(SourceFile::new(&path, document["text"].as_str().unwrap_or_default())));
            }
            "textDocument/didChange" => {
                let (Some(open), Ok(mut file)) = (self.open.get_mut(&path), self.overlay.read(&path)) else { return };
                open.version = document["version"].clone();
                for change in parameters["contentChanges"].as_array().into_iter().flatten() {
                    file = Arc::new(SourceFile::new(&path, positions::edited(&file, change)));
                }
                self.overlay.insert(file);
            }
            "textDocument/didClose" => {
                let told_of = self.open.remove(&path).map(|closed| closed.told_of).unwrap_or_default();
                let uris = told_of.iter().map(|other| positions::uri_of(other)).chain([uri.to_string()]);
                self.farewells.extend(uris.map(|uri| json!({ "uri": uri, "diagnostics": [] })));
                self.overlay.remove(&path);
            }
            // A rule file or `resolve.toml` may be what was saved.
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => self.reload(),
            _ => return,
        }
        self.workspace = self.workspace_over(self.overlay.clone());
        if self.pipeline.cache.as_ref().is_some_and(|cache| cache.added_bytes() > MAX_CACHED_BYTES) {
            self.pipeline.cache = Some(Arc::default());
        }
        self.open.values_mut().for_each(|document| document.analysis = None);
        self.stale = self
            .open
            .get_key_value(&path)
            .into_iter()
            .chain(self.open.iter().filter(|(other, _)| **other != path))
            .map(|(path, _)| path.clone())
            .collect();
    }

    /// A workspace that sees other texts.
    pub fn workspace_over(&self, overlay: Overlay) -> Arc<Workspace> {
        Arc::new(self.workspace.over(Arc::new(overlay)))
    }

    pub fn analyse(
        &self,
        path: &Path,
        language: &'static Language,
        workspace: &Arc<Workspace>,
        goals: &Goals,
    ) -> Result<Analysis, String> {
        let mut paths = BTreeSet::from([path.to_path_buf()]);
        if self.pipeline.rulebook.rules_for(language.name()).needs_all_inputs() {
            paths.extend(self.other_files(path, language));
        }
        let position = paths.iter().position(|other| other == path).unwrap_or_default();
        self.pipeline.link(language, &Vec::from_iter(paths), workspace, goals)?.file(position as u32, goals)
    }

    fn language_of(&self, path: &Path) -> Result<&'static Language, String> {
        // An editor's name for a dialect starts with that of its language.
        let id = self.open.get(path).map_or("", |document| &document.language_id);
        let by_editor = || {
            Language::named(id)
                .or_else(|| Language::all().find(|language| id.starts_with(language.name()) && language.is_built_in()))
        };
        self.config.language_of(&*self.overlay.read(path)?).or_else(|unknown| by_editor().ok_or(unknown.to_string()))
    }

    fn analysis(&mut self, path: &Path) -> Result<(&'static Language, Analysis), String> {
        if let Some(known) = self.open.get(path).and_then(|document| document.analysis.clone()) {
            return Ok(known);
        }
        let language = self.language_of(path)?;
        let analysed = (language, self.analyse(path, language, &self.workspace, &Goals::diagnostics())?);
        self.open.get_mut(path).into_iter().for_each(|document| document.analysis = Some(analysed.clone()));
        Ok(analysed)
    }

    /// The document that a request is about, with everything derived that a request may read.
    pub fn subject(&mut self, parameters: &Json) -> Option<(&'static Language, Analysis)> {
        let path = path_of(parameters["textDocument"]["uri"].as_str()?);
        let (language, analysis) = self.analysis(&path).ok()?;
        let analysed = (language, analysis.under(analysis.rules.clone(), &Goals::symbols()).ok()?);
        self.open.get_mut(&path).into_iter().for_each(|document| document.analysis = Some(analysed.clone()));
        Some(analysed)
    }

    /// The project's other files in a language.
    fn other_files(&self, of: &Path, language: &'static Language) -> BTreeSet<PathBuf> {
        let folder =
            self.root.as_deref().filter(|root| of.starts_with(root)).or(of.parent()).filter(|folder| folder.is_dir());
        let on_disk = Inputs::find(&Vec::from_iter(folder.map(Path::to_path_buf)), Some(language))
            .files
            .into_iter()
            .map(|input| input.path);
        on_disk
            .chain(self.open.keys().filter(|path| language.claims(path)).cloned())
            .filter(|path| path != of)
            .collect()
    }

    /// The other programs of a language in the project whose text `may_matter`.
    pub fn other_programs(
        &self,
        of: &Path,
        language: &'static Language,
        may_matter: impl Fn(&str) -> bool,
    ) -> Vec<Analysis> {
        let inputs = self
            .other_files(of, language)
            .into_iter()
            .filter(|path| self.overlay.read(path).is_ok_and(|file| may_matter(&file.text)))
            .map(|path| Input { path, is_named: true });
        let (roots, _) = roots::choose(inputs.collect(), Some(language), &self.workspace, 1);
        let paths: Vec<PathBuf> = roots.into_iter().map(|root| root.path).collect();
        let goals = Goals::symbols();
        let Ok(link) = self.pipeline.link(language, &paths, &self.workspace, &goals) else { return Vec::new() };
        (0..paths.len() as u32).filter_map(|file| link.file(file, &goals).ok()).collect()
    }

    pub fn uri_of(&self, path: &Path) -> String {
        self.open.get(&normalise(path)).map_or_else(|| positions::uri_of(path), |document| document.uri.clone())
    }

    /// The name that starts at a place in any file.
    pub fn location(&self, place: &Place, file: Option<(&SourceFile, Span)>) -> Option<Json> {
        let path = Path::new(&*place.file);
        let range = match file {
            Some((source, span)) => positions::range(source, span),
            None => {
                let source = self.overlay.read(path).ok()?;
                let start = source.offset(place.line, place.column) as usize;
                let length = source.text[start..]
                    .find(|c: char| !c.is_alphanumeric() && !"_$".contains(c))
                    .unwrap_or(source.text.len() - start);
                positions::range(&source, Span::new(start..start + length))
            }
        };
        Some(json!({ "uri": self.uri_of(path), "range": range }))
    }

    /// What to publish for the most urgent document; `None` when all are up to date.
    pub fn next_diagnostics(&mut self) -> Option<Vec<Json>> {
        if !self.farewells.is_empty() {
            return Some(std::mem::take(&mut self.farewells));
        }
        let path = self.stale.pop_front()?;
        let mut by_file: BTreeMap<PathBuf, Vec<Json>> =
            self.open[&path].told_of.iter().chain([&path]).map(|file| (file.clone(), Vec::new())).collect();
        match self.analysis(&path) {
            Ok((_, analysis)) => {
                for diagnostic in analysis.diagnostics() {
                    let list = by_file.entry(normalise(Path::new(&*diagnostic.place.file))).or_default();
                    list.extend((list.len() < MAX_DIAGNOSTICS).then(|| self.diagnostic(&analysis, &diagnostic)));
                }
            }
            Err(reason) => _ = by_file.insert(path.clone(), vec![remark(&reason)]),
        }
        if self.configure.is_some()
            && let Some(text) = project::stray(&path, self.project_file.as_deref())
        {
            by_file.entry(path.clone()).or_default().push(remark(&text));
        }
        // An open file speaks for itself.
        by_file.retain(|file, _| *file == path || !self.open.contains_key(file));
        let document = self.open.get_mut(&path)?;
        document.told_of = by_file
            .iter()
            .filter(|(file, list)| **file != path && !list.is_empty())
            .map(|(file, _)| file.clone())
            .collect();
        let publication = |(file, list): (PathBuf, Vec<Json>)| match file == path {
            true => json!({ "uri": document.uri, "version": document.version, "diagnostics": list }),
            false => json!({ "uri": positions::uri_of(&file), "diagnostics": list }),
        };
        Some(by_file.into_iter().map(publication).collect())
    }

    fn diagnostic(&self, analysis: &Analysis, diagnostic: &Diagnostic) -> Json {
        let location = |label: &crate::analysis::Label, span: Span| {
            self.location(&label.place, analysis.facts.files.get(label.file as usize).map(|file| (&*file.source, span)))
        };
        let related = diagnostic.labels[1..]
            .iter()
            .filter_map(|label| Some(json!({ "location": location(label, label.span)?, "message": label.text })));
        json!({
            "range": location(&diagnostic.labels[0], diagnostic.anchor(analysis)).unwrap_or_default()["range"],
            "severity": if diagnostic.severity == Severity::Error { 1 } else { 2 },
            "code": diagnostic.code,
            "source": "resolve",
            "message": diagnostic.help.iter().fold(diagnostic.message.clone(), |text, help| text + "\n" + help),
            "relatedInformation": related.collect::<Vec<_>>(),
        })
    }
}
