//! SARIF 2.1.0 for GitHub's code scanning, written as the results arrive.
//!
//! [`result`] gives what depends on one program alone, as text that can be stored. [`Log`] adds what depends on the
//! root or on other results.

mod codes;
mod fingerprint;

use std::collections::{BTreeMap, HashMap};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use fingerprint::{Fingerprint, Occurrences};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::analysis::{Analysis, Diagnostic, Label};
use crate::project::disk::STANDARD_INPUT;
use crate::project::location;

const START: &str = r#"{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"columnKind":"unicodeCodePoints","results":["#;

/// The name that relative paths give to the root.
const ROOT: &str = "%SRCROOT%";

/// What must be escaped in the path of a URI.
pub const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// What [`result`] hands to [`Log::add`].
#[derive(Serialize, Deserialize)]
struct Finding {
    code: String,
    level: String,
    message: String,
    rule: String,
    sentence: String,
    main: Spot,
    related: Vec<Spot>,
    /// Stored facts have no text to take one from.
    fingerprint: Option<Fingerprint>,
}

#[derive(Serialize, Deserialize)]
struct Spot {
    /// As it was given.
    file: String,
    region: Option<Json>,
    text: String,
}

impl Spot {
    fn of(analysis: &Analysis, label: &Label) -> Self {
        let region = if let Some(file) = analysis.facts.files.get(label.file as usize) {
            let (start, end) = (file.source.place(label.span.start), file.source.place(label.span.end));
            Some(
                json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column }),
            )
        } else if label.place.line > 0 {
            Some(json!({ "startLine": label.place.line, "startColumn": label.place.column.max(1) }))
        } else {
            None
        };
        Self { file: label.place.file.to_string(), region, text: label.text.clone() }
    }
}

/// Square brackets would make a link, and braces a placeholder.
fn message(text: &str) -> Json {
    json!({ "text": text.replace("](", "\\](").replace('{', "{{").replace('}', "}}") })
}

/// For [`Log::add`], and not yet SARIF.
pub fn result(analysis: &Analysis, diagnostic: &Diagnostic) -> String {
    let main = Label { span: diagnostic.anchor(analysis), ..diagnostic.labels[0].clone() };
    let source = analysis.facts.files.get(main.file as usize).map(|file| &file.source);
    let rule = diagnostic.cause.as_ref().map(|cause| &analysis.program()[cause.inference.rule]);
    super::json::text(&Finding {
        code: diagnostic.code.clone(),
        level: diagnostic.severity.to_string(),
        message: diagnostic.message.clone(),
        rule: diagnostic.rule.clone(),
        sentence: rule.map(|rule| codes::outline(&rule.sentence)).unwrap_or_default(),
        main: Spot::of(analysis, &main),
        related: diagnostic.labels[1..].iter().map(|label| Spot::of(analysis, label)).collect(),
        fingerprint: source.map(|source| Fingerprint::of(source, &source.place(main.span.start))),
    })
}

pub struct Log {
    root: PathBuf,
    /// By the path as it was given.
    artifacts: HashMap<String, Json>,
    occurrences: Occurrences,
    /// For each code, the sentence of each rule that has reported it.
    codes: BTreeMap<String, BTreeMap<String, String>>,
}

impl Log {
    /// `root` is the real path of the folder that paths are to start from.
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.into(),
            artifacts: HashMap::new(),
            occurrences: Occurrences::default(),
            codes: BTreeMap::new(),
        }
    }

    /// The text that adds a [`result`] to the log.
    pub fn add(&mut self, result: &str) -> String {
        let finding: Finding = serde_json::from_str(result).expect("`result` wrote it");
        let mut related = Vec::new();
        for (id, spot) in (1..).zip(&finding.related) {
            related.push(json!({ "physicalLocation": self.location(spot), "id": id, "message": message(&spot.text) }));
        }
        let mut result = json!({
            "ruleId": finding.code,
            "level": finding.level,
            "message": message(&finding.message),
            "locations": [{ "physicalLocation": self.location(&finding.main) }],
            "relatedLocations": related,
            "properties": { "rule": finding.rule },
        });
        if let Some(fingerprint) = finding.fingerprint {
            result["partialFingerprints"] = self.occurrences.number(&finding.main.file, fingerprint);
        }
        let before = if self.codes.is_empty() { START } else { "," };
        self.codes.entry(finding.code).or_default().insert(finding.rule, finding.sentence);
        format!("{before}\n{}", super::json::text(&result))
    }

    fn location(&mut self, spot: &Spot) -> Json {
        let artifact = self.artifacts.entry(spot.file.clone()).or_insert_with(|| artifact(&self.root, &spot.file));
        let mut location = json!({ "artifactLocation": artifact });
        if let Some(region) = &spot.region {
            location["region"] = region.clone();
        }
        location
    }

    pub fn close(self, is_complete: bool) -> String {
        let rules: Vec<Json> = self.codes.iter().map(|(code, rules)| codes::descriptor(code, rules)).collect();
        let tool = json!({ "driver": { "name": "resolve", "version": env!("CARGO_PKG_VERSION"), "rules": rules } });
        // The root's own path is left out, so that a log is the same wherever the checkout is.
        let bases = json!({ ROOT: { "description": { "text": "The top of the repository, or else of the project" } } });
        let start = if self.codes.is_empty() { START } else { "" };
        let invocations = json!([{ "executionSuccessful": is_complete }]);
        format!("{start}\n],\"tool\":{tool},\"originalUriBaseIds\":{bases},\"invocations\":{invocations}}}]}}\n")
    }
}

fn artifact(root: &Path, file: &str) -> Json {
    let encoded = |path: &Path| {
        utf8_percent_encode(&path.to_string_lossy().replace(MAIN_SEPARATOR, "/"), NOT_IN_PATH).to_string()
    };
    let given = Path::new(file);
    if file == STANDARD_INPUT {
        return json!({ "uri": encoded(given) });
    }
    // Git knows a file by its real path, unless a link in the repository leads out of it.
    let (real, absolute) = (location::real(given), location::absolute(given));
    match real.strip_prefix(root).or_else(|_| absolute.strip_prefix(root)) {
        Ok(relative) => json!({ "uri": encoded(relative), "uriBaseId": ROOT }),
        Err(_) => json!({ "uri": format!("file:///{}", encoded(&real).trim_start_matches('/')) }),
    }
}
