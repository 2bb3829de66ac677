//! All that a test file expects, and how its programs differ from that.
//!
//! Besides tags and claims, `// error: a, b` says that its line has exactly these errors, each a code or a
//! rule. So does `// warning:`. A diagnostic that no comment expects is a failure. `// help: a, b` says that
//! exactly these rules give advice on the diagnostics of its line.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::claims::{self, Claim};
use super::comments::CommentMarks;
use super::tags::{self, Subject, Tags};
use crate::analysis::{Analysis, Diagnostic, Goals, Severity};
use crate::cli::session::Program;
use crate::facts::Use;
use crate::facts::relations::TYPED;
use crate::source::{Place, SourceFile};

type Failures = BTreeSet<(Place, String)>;

pub struct Expectations {
    marks: CommentMarks,
    tags: Tags,
    claims: Vec<Claim>,
    /// By the place of the start of their line.
    diagnostics: BTreeMap<Place, Vec<(Severity, String)>>,
    advisers: BTreeMap<Place, Vec<String>>,
}

impl Expectations {
    pub fn new(marks: CommentMarks) -> Self {
        Self {
            marks,
            tags: Tags::default(),
            claims: Vec::new(),
            diagnostics: BTreeMap::new(),
            advisers: BTreeMap::new(),
        }
    }

    /// Reads one of the case's files.
    pub fn read(&mut self, file: &SourceFile) {
        self.tags.read(file, &self.marks);
        for line in (1..=file.line_count()).map(|line| file.line(line)) {
            for (marker, severity) in [("error:", Severity::Error), ("warning:", Severity::Warning)] {
                let Some(rest) = self.marks.within(file.slice(line), marker) else { continue };
                let names = self.marks.before_next(rest).split(',');
                let expected = self.diagnostics.entry(file.place(line.start)).or_default();
                expected.extend(names.map(|name| (severity, name.trim().to_string())));
            }
            if let Some(rest) = self.marks.within(file.slice(line), "help:")
                && self.diagnostics.contains_key(&file.place(line.start))
            {
                let names = self.marks.before_next(rest).split(',').map(|name| name.trim().to_string());
                self.advisers.insert(file.place(line.start), names.collect());
            }
        }
    }

    /// Reads the claims of the whole case, which need all its labels and its rules.
    pub fn read_claims(&mut self, case: &SourceFile, programs: &[Program]) -> Result<(), String> {
        if let Some(program) = programs.first() {
            self.claims = claims::read(case, &self.marks, &self.tags, &program.analysis.rules)?;
        }
        Ok(())
    }

    /// What the programs must have derived before they are compared.
    pub fn goals(&self) -> Goals {
        let claimed: Vec<&str> = self.claims.iter().map(|claim| claim.relation.as_str()).collect();
        Goals::answers().and(&[TYPED.name]).and(&claimed)
    }

    pub fn failures(&self, programs: &[Program]) -> Result<Failures, String> {
        let mut failures = self.diagnostic_failures(programs);
        failures.extend(self.tags.slips.iter().cloned());
        let mut is_placed = vec![false; self.tags.list.len()];
        for program in programs {
            self.check_tags(&program.analysis, &mut is_placed, &mut failures)?;
        }
        for (tag, _) in self.tags.list.iter().zip(is_placed).filter(|(_, is_placed)| !is_placed) {
            failures.insert((tag.place.clone(), format!("this tag is not on {}", tag.subject.target())));
        }
        for claim in &self.claims {
            failures.extend(claim.check(programs).map(|message| (claim.place.clone(), message)));
        }
        Ok(failures)
    }

    /// A tag in a file that several programs share must be true in each.
    fn check_tags(&self, analysis: &Analysis, is_placed: &mut [bool], failures: &mut Failures) -> Result<(), String> {
        let uses: HashMap<Place, Use> = analysis.uses().into_iter().map(|id| (analysis.place(id), id)).collect();
        let to_explain = self.tags.list.iter().filter(|tag| tag.subject.needs_explanation());
        let explained: BTreeSet<Use> = to_explain.filter_map(|tag| uses.get(&tag.place)).copied().collect();
        let about = if explained.is_empty() { analysis.clone() } else { analysis.about(&Vec::from_iter(explained))? };
        let explainer = about.explainer();
        for (tag, is_placed) in self.tags.list.iter().zip(is_placed) {
            let outcome = match tag.subject {
                Subject::Type => tags::check_type(tag, analysis),
                Subject::Visible | Subject::Completes => self.tags.check_visible(tag, analysis)?,
                _ => uses.get(&tag.place).map(|&id| self.tags.check_use(tag, id, &explainer)),
            };
            *is_placed |= outcome.is_some();
            failures.extend(outcome.flatten().map(|message| (tag.place.clone(), message)));
        }
        Ok(())
    }

    fn diagnostic_failures(&self, programs: &[Program]) -> Failures {
        let (mut awaited, mut seen, mut failures) = (self.diagnostics.clone(), BTreeSet::new(), Failures::new());
        let mut given: BTreeMap<Place, Vec<String>> = BTreeMap::new();
        for Program { analysis, .. } in programs {
            for diagnostic in analysis.diagnostics() {
                if !seen.insert(diagnostic.identity()) {
                    continue;
                }
                let Diagnostic { severity, code, rule, message, place, labels, advisers, .. } = diagnostic;
                let source = analysis.facts.files.get(labels[0].file as usize).map(|file| &file.source);
                let start = source.map(|source| source.place(source.line(place.line).start));
                let line = start.as_ref().and_then(|start| awaited.get_mut(start));
                if let Some(start) = start {
                    given.entry(start).or_default().extend(advisers);
                }
                if !line.is_some_and(|line| cross_off(line, severity, &rule) || cross_off(line, severity, &code)) {
                    failures.insert((place, format!("unexpected {severity}[{code}]: {message} [{rule}]")));
                }
            }
        }
        for (place, wanted) in &self.advisers {
            let found = tags::sorted(&given.remove(place).unwrap_or_default());
            failures.extend(
                tags::differ("the advice on this line", &tags::sorted(wanted), &found)
                    .map(|fault| (place.clone(), fault)),
            );
        }
        for (place, line) in awaited {
            for (severity, name) in line {
                failures.insert((place.clone(), format!("expected the {severity} `{name}` on this line")));
            }
        }
        failures
    }
}

fn cross_off(awaited: &mut Vec<(Severity, String)>, severity: Severity, name: &str) -> bool {
    let position = awaited.iter().position(|each| each.0 == severity && each.1 == name);
    position.map(|position| awaited.remove(position)).is_some()
}
