//! The expectations in a test program's comments, and how an analysis differs from them.
//!
//! ```text
//! /*def a*/x      a declaration, labelled `a`
//! /*use a*/x      a use that must mean a declaration labelled `a`; `none` for no declaration
//! /*origin a*/x   a use of an import whose origin is labelled `a`
//! // error: a, b  this line has exactly these errors, each a code or a rule; likewise `warning:`
//! ```

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::analysis::{Analysis, Diagnostic, Severity};
use crate::source::{Place, SourceFile};

#[derive(Clone, Copy, PartialEq)]
enum Tag {
    Use,
    Origin,
}

#[derive(Default)]
pub struct Expectations {
    declarations: HashMap<Place, String>,
    uses: BTreeMap<Place, Vec<(Tag, String)>>,
    /// By the place of the start of their line.
    diagnostics: BTreeMap<Place, Vec<(Severity, String)>>,
    failures: Vec<(Place, String)>,
    /// The diagnostics already seen in a program that shares a file with another.
    seen: Vec<(Place, String)>,
}

impl Expectations {
    pub fn read(&mut self, file: &SourceFile) {
        for (open, close) in [("/*", "*/"), ("(*", "*)")] {
            for (start, _) in file.text.match_indices(open) {
                let Some((comment, mut rest)) = file.text[start + 2..].split_once(close) else { continue };
                // A tag applies to the next name, past any other tags.
                while let Some((_, after)) =
                    rest.trim_start().strip_prefix(open).and_then(|next| next.split_once(close))
                {
                    rest = after;
                }
                let place = file.place((file.text.len() - rest.trim_start().len()) as u32);
                match comment.split_whitespace().take(3).collect::<Vec<_>>()[..] {
                    ["def", label] => _ = self.declarations.insert(place, label.to_string()),
                    ["use", label] => self.uses.entry(place).or_default().push((Tag::Use, label.to_string())),
                    ["origin", label] => self.uses.entry(place).or_default().push((Tag::Origin, label.to_string())),
                    _ => {}
                }
            }
        }
        for line in (1..=file.line_count()).map(|line| file.line(line)) {
            for (marker, severity) in [("// error:", Severity::Error), ("// warning:", Severity::Warning)] {
                let Some((_, rest)) = file.slice(line).split_once(marker) else { continue };
                let names = rest
                    .split("//")
                    .next()
                    .unwrap_or_default()
                    .split(',')
                    .map(|name| (severity, name.trim().to_string()));
                self.diagnostics.entry(file.place(line.start)).or_default().extend(names);
            }
        }
    }

    /// Crosses off what one program of the case bears out, and notes what it contradicts.
    pub fn compare(&mut self, analysis: &Analysis, diagnostics: &[Diagnostic]) {
        let facts = &analysis.facts;
        for id in analysis.uses() {
            let (place, binding) = (facts.place(id), analysis.binding(id));
            for (tag, label) in self.uses.remove(&place).unwrap_or_default() {
                let found = if tag == Tag::Use {
                    binding.declaration().map(|decl| facts.place(decl))
                } else {
                    binding.origin.map(|origin| facts.place(origin))
                };
                let found_label =
                    found.as_ref().map_or(Some("none"), |found| self.declarations.get(found).map(String::as_str));
                if found_label != Some(&label) {
                    let meaning = found.map_or(format!("has none ({})", binding.status), |found| {
                        format!("means {found} ({})", found_label.unwrap_or("no label"))
                    });
                    self.failures.push((
                        place.clone(),
                        format!("`{}` should mean the declaration `{label}`, but {meaning}", facts.name(id)),
                    ));
                }
            }
        }
        for Diagnostic { severity, code, rule, message, place, labels, .. } in diagnostics {
            let key = (place.clone(), rule.clone());
            if self.seen.contains(&key) {
                continue;
            }
            self.seen.push(key);
            let source: Option<&Arc<SourceFile>> = facts.files.get(labels[0].file as usize).map(|file| &file.source);
            let expected =
                source.and_then(|source| self.diagnostics.get_mut(&source.place(source.line(place.line).start)));
            let crossed_off = expected.and_then(|expected| {
                let position = |name: &String| expected.iter().position(|each| each == &(*severity, name.clone()));
                position(rule).or_else(|| position(code)).map(|position| expected.remove(position))
            });
            if crossed_off.is_none() {
                self.failures.push((place.clone(), format!("unexpected {severity}[{code}]: {message} [{rule}]")));
            }
        }
    }

    pub fn into_failures(mut self) -> Vec<(Place, String)> {
        self.failures
            .extend(self.uses.into_keys().map(|place| (place, "this tag is not on a use of a name".to_string())));
        for (place, expected) in self.diagnostics {
            self.failures.extend(
                expected
                    .into_iter()
                    .map(|(severity, name)| (place.clone(), format!("expected the {severity} `{name}` on this line"))),
            );
        }
        self.failures.sort();
        self.failures
    }
}
