//! SARIF 2.1.0, written as the results arrive.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};

use crate::analysis::{Analysis, Diagnostic, Label};

const START: &str = r#"{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"columnKind":"unicodeCodePoints","results":["#;

/// What must be escaped in the path of a URI.
pub const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

fn location(analysis: &Analysis, label: &Label) -> Json {
    let scheme = if label.place.file.starts_with('/') { "file://" } else { "" };
    let path = label.place.file.replace(std::path::MAIN_SEPARATOR, "/");
    let mut physical =
        json!({ "artifactLocation": { "uri": format!("{scheme}{}", utf8_percent_encode(&path, NOT_IN_PATH)) } });
    if let Some(file) = analysis.facts.files.get(label.file as usize) {
        let (start, end) = (file.source.place(label.span.start), file.source.place(label.span.end));
        physical["region"] = json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column });
    } else if label.place.line > 0 {
        physical["region"] = json!({ "startLine": label.place.line, "startColumn": label.place.column.max(1) });
    }
    json!({ "physicalLocation": physical })
}

/// Square brackets would make a link, and braces a placeholder.
fn message(text: &str) -> Json {
    json!({ "text": text.replace("](", "\\](").replace('{', "{{").replace('}', "}}") })
}

pub fn result(analysis: &Analysis, diagnostic: &Diagnostic) -> String {
    let related = diagnostic.labels.iter().enumerate().skip(1).map(|(id, label)| {
        let mut location = location(analysis, label);
        (location["id"], location["message"]) = (id.into(), message(&label.text));
        location
    });
    // `Log::add` relies on `ruleId` being first.
    super::json::text(&json!({
        "ruleId": diagnostic.code,
        "level": diagnostic.severity,
        "message": message(&diagnostic.message),
        "locations": [location(analysis, &Label { span: diagnostic.anchor(analysis), ..diagnostic.labels[0].clone() })],
        "relatedLocations": related.collect::<Vec<_>>(),
        "properties": { "rule": diagnostic.rule },
    }))
}

#[derive(Default)]
pub struct Log {
    codes: std::collections::BTreeSet<String>,
}

impl Log {
    /// The text that adds a [`result`] to the log.
    pub fn add(&mut self, result: &str) -> String {
        let before = if self.codes.is_empty() { START } else { "," };
        let code = serde_json::Deserializer::from_str(&result[r#"{"ruleId":"#.len()..]).into_iter::<String>().next();
        self.codes.insert(code.and_then(Result::ok).unwrap_or_default());
        format!("{before}\n{result}")
    }

    pub fn close(self, is_complete: bool) -> String {
        let rules: Vec<Json> = self
            .codes
            .iter()
            .map(|code| json!({ "id": code, "shortDescription": { "text": code.replace('-', " ") } }))
            .collect();
        let tool = json!({ "driver": { "name": "resolve", "version": env!("CARGO_PKG_VERSION"), "rules": rules } });
        let start = if self.codes.is_empty() { START } else { "" };
        format!("{start}\n],\"tool\":{tool},\"invocations\":[{{\"executionSuccessful\":{is_complete}}}]}}]}}\n")
    }
}
