//! A whole file's explanation: its source, under the names of its functions, with what each name means.
//!
//! A name that means what anyone would expect gets a few characters beside its line. One that is in error, or that a
//! rule finds surprising, gets a line of its own with the reason.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::{Style, say};
use crate::analysis::{Binding, Diagnostic, Explainer, Severity, Words};
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Scope, Use};
use crate::source::{SourceFile, Span, printable};

/// The notes beside a line start in one column, unless the line is longer than this.
const MAX_CODE_WIDTH: usize = 64;

/// Notes that would run past this go under their line.
const PAGE_WIDTH: usize = 140;

/// A longer line, as in minified code, is cut short, and its names are given by their columns.
const LONG_LINE_BYTES: usize = 200;

const TAB: &str = "    ";

#[derive(Clone, Copy, PartialEq)]
enum Tone {
    Plain,
    Surprising,
    Wrong,
}

struct Note {
    span: Span,
    tone: Tone,
    text: String,
}

pub struct Listing<'a> {
    /// It must have `surprises` for every use.
    explainer: &'a Explainer<'a>,
    source: &'a SourceFile,
    style: Style,
    uses: BTreeMap<u32, Vec<Use>>,
    diagnostics: BTreeMap<u32, Vec<&'a Diagnostic>>,
    /// For each line, the innermost function or class that it is a part of.
    owners: Vec<Option<Scope>>,
    /// For each line, whether it has a word, or a later one has before the owner changes.
    has_more: Vec<bool>,
    /// The owner that was last named, and all that have been.
    heading: Option<Scope>,
    named: FxHashSet<Scope>,
    /// The surprises that have been told under this heading.
    told: FxHashSet<(Option<Decl>, String)>,
    code_width: usize,
}

fn shown(text: &str) -> String {
    printable(&text.replace('\t', TAB)).into_owned()
}

impl<'a> Listing<'a> {
    pub fn new(
        explainer: &'a Explainer<'a>,
        source: &'a SourceFile,
        diagnostics: &[&'a Diagnostic],
        style: Style,
    ) -> Self {
        let analysis = explainer.analysis;
        let mut uses: BTreeMap<u32, Vec<Use>> = BTreeMap::new();
        for id in analysis.uses() {
            let site = analysis.facts.given_site(id);
            if site.file == 0 && site.span.start < site.span.end {
                uses.entry(source.line_of(site.span.start)).or_default().push(id);
            }
        }
        let mut by_line: BTreeMap<u32, Vec<&Diagnostic>> = BTreeMap::new();
        for &diagnostic in diagnostics.iter().filter(|diagnostic| diagnostic.labels[0].file == 0) {
            by_line.entry(diagnostic.place.line).or_default().push(diagnostic);
        }
        let widths = uses.keys().map(|&line| shown(source.slice(source.line(line)).trim_end()).width());
        let code_width = widths.filter(|&width| width <= MAX_CODE_WIDTH).max().unwrap_or(0);
        let (named, told, owners) = (FxHashSet::default(), FxHashSet::default(), owners(explainer, source));
        let mut has_more = vec![false; owners.len()];
        for line in (1..owners.len()).rev() {
            let goes_on = owners.get(line + 1) == Some(&owners[line]) && has_more[line + 1];
            has_more[line] = goes_on || source.slice(source.line(line as u32)).contains(char::is_alphanumeric);
        }
        let (diagnostics, heading) = (by_line, None);
        Self { explainer, source, style, uses, diagnostics, owners, has_more, heading, named, told, code_width }
    }

    /// Appends one line of the source, with any heading above it and any notes below.
    pub fn write_line(&mut self, text: &mut String, line: u32) {
        let span = self.source.line(line);
        let code = self.source.slice(span).trim_end();
        if code.is_empty() && span.start == self.source.whole().end {
            return;
        }
        if !code.is_empty() {
            self.write_heading(text, line);
        }
        let notes = self.notes(line);
        let width = self.source.line_count().to_string().len();
        let margin = self.style.dim(&format!("{:width$} |", ""));
        let is_long = code.len() > LONG_LINE_BYTES;
        let code = Span { end: span.start + code.floor_char_boundary(LONG_LINE_BYTES) as u32, ..span };
        let mut row = format!("{} {}", self.style.dim(&format!("{line:width$} |")), self.painted(code, &notes));
        if is_long {
            say!(text, "{row}…");
            for note in &notes {
                let (column, name) = (self.source.place(note.span.start).column, self.source.slice(note.span));
                let subject =
                    if note.tone == Tone::Surprising { format!("{} is ", shown(name)) } else { String::new() };
                say!(text, "{margin} column {column}: {}", self.paint(note.tone, &format!("{subject}{}", note.text)));
            }
            return;
        }
        let mut plain: Vec<&str> = Vec::new();
        for note in notes.iter().filter(|note| note.tone == Tone::Plain) {
            if !plain.contains(&note.text.as_str()) {
                plain.push(&note.text);
            }
        }
        let (beside, code_width) = (plain.join(", "), shown(self.source.slice(code)).width());
        let indent = self.code_width.max(code_width) + 2;
        if indent + beside.width() > PAGE_WIDTH && !plain.is_empty() {
            let start = shown(self.source.slice(code)).bytes().take_while(|&byte| byte == b' ').count();
            row += &format!("\n{margin} {:start$}{}", "", self.style.dim(&beside));
        } else if !plain.is_empty() {
            row += &format!("{:gap$}{}", "", self.style.dim(&beside), gap = indent - code_width);
        }
        say!(text, "{}", row.trim_end());
        for note in notes.iter().filter(|note| note.tone != Tone::Plain) {
            let start = note.span.start.clamp(code.start, code.end);
            let [before, marked] =
                [Span { end: start, ..code }, Span { start, end: note.span.end.clamp(start, code.end) }];
            let [before, marked] = [before, marked].map(|part| shown(self.source.slice(part)).width());
            let mark = if note.tone == Tone::Wrong { "^" } else { "-" }.repeat(marked.max(1));
            say!(text, "{margin} {:before$}{}", "", self.paint(note.tone, &format!("{mark} {}", note.text)));
        }
    }

    /// A function is named where it starts, and again where there is more to say of it after an inner one.
    fn write_heading(&mut self, text: &mut String, line: u32) {
        let owner = self.owners[line as usize];
        let is_new = owner.is_some_and(|scope| self.named.insert(scope));
        if owner == self.heading || !(is_new || self.has_more[line as usize]) {
            return;
        }
        let words = Words { analysis: self.explainer.analysis, focus: None };
        let title = match owner {
            Some(scope) if is_new => words.node(scope, ""),
            Some(scope) => format!("back in {}", words.node(scope, "")),
            None => "back at the top level".into(),
        };
        say!(text, "{}{}", if line > 1 { "\n" } else { "" }, self.style.bold(&title));
        self.heading = owner;
        self.told.clear();
    }

    fn notes(&mut self, line: u32) -> Vec<Note> {
        let (analysis, mut notes) = (self.explainer.analysis, Vec::new());
        let diagnostics = self.diagnostics.remove(&line).unwrap_or_default();
        let mut failed = FxHashSet::default();
        for diagnostic in diagnostics {
            let tone = if diagnostic.severity == Severity::Error { Tone::Wrong } else { Tone::Surprising };
            let text = format!("{}: {}", diagnostic.severity, diagnostic.message);
            // What is said of the whole program has no place among its lines.
            if diagnostic.labels[0].span != Span::at(0) {
                notes.push(Note { span: diagnostic.anchor(analysis), tone, text });
            }
            failed.extend(diagnostic.node());
        }
        for id in self.uses.remove(&line).unwrap_or_default() {
            let binding = analysis.binding(id);
            if binding.meaning.is_some() || !failed.contains(&id.into()) {
                notes.push(self.note_on(&binding));
            }
        }
        notes.sort_by_key(|note| note.span.start);
        notes
    }

    fn note_on(&mut self, binding: &Binding) -> Note {
        let (explainer, id) = (self.explainer, binding.id);
        let (analysis, words) = (explainer.analysis, explainer.analysis.words(id));
        let mut reasons: Vec<String> = explainer.surprises(id).into_iter().map(|told| told.sentence).collect();
        if binding.is_uncertain {
            reasons.push("it may mean something else when the program runs".into());
        }
        reasons.retain(|reason| self.told.insert((binding.meaning, reason.clone())));
        let span = analysis.facts.given_site(id).span;
        let is_known = binding.meaning.is_some() || binding.status == "built-in";
        if !reasons.is_empty() || !is_known {
            reasons.insert(0, explainer.meaning(binding).replace(" declared at ", " at "));
            let tone = if binding.status == Binding::MISSING { Tone::Wrong } else { Tone::Surprising };
            return Note { span, tone, text: reasons.join("; ") };
        }
        let meaning = match (binding.origin, binding.declaration()) {
            (Some(origin), _) => words.node(origin, "place"),
            (None, Some(decl)) => words.node(decl, "place"),
            (None, None) => binding.status.replace('-', " "),
        };
        // The dot tells the two names of `this.size = size` apart.
        let is_selected = binding.namespace == "member" && self.source.text[..span.start as usize].ends_with('.');
        let dot = if is_selected { "." } else { "" };
        Note { span, tone: Tone::Plain, text: format!("{dot}{} → {meaning}", shown(analysis.name(id))) }
    }

    fn painted(&self, code: Span, notes: &[Note]) -> String {
        let (mut text, mut copied) = (String::new(), code.start);
        for note in notes {
            if copied <= note.span.start && note.span.end <= code.end {
                text += &shown(self.source.slice(Span { start: copied, end: note.span.start }));
                text += &self.paint(note.tone, &shown(self.source.slice(note.span)));
                copied = note.span.end;
            }
        }
        text + &shown(self.source.slice(Span { start: copied, ..code }))
    }

    fn paint(&self, tone: Tone, text: &str) -> String {
        match tone {
            Tone::Plain => self.style.calm(text),
            Tone::Surprising => self.style.striking(text),
            Tone::Wrong => self.style.alarming(text),
        }
    }
}

/// For each line, from 1, the innermost scope that has a name, and is neither the whole file nor a small part of one line.
fn owners(explainer: &Explainer, source: &SourceFile) -> Vec<Option<Scope>> {
    let analysis = explainer.analysis;
    let mut groups = Vec::new();
    for (scope, _) in analysis.rows(SCOPE_KIND) {
        let site = analysis.site(scope);
        if site.file == 0 && site.name.is_some() && site.kind != Kind::BODY && site.extent != source.whole() {
            let [first, last] =
                [site.span.start.min(site.extent.start), site.extent.end].map(|offset| source.line_of(offset));
            let (line, start) = (source.line(first), site.span.start.min(site.extent.start));
            let fills_line = || {
                let [before, after] =
                    [Span { end: start, ..line }, Span { start: site.extent.end.min(line.end), ..line }];
                let after = source.slice(after).trim_matches([' ', '\t', ';', ',', '\r', '\n']);
                !source.slice(before).contains(['(', '{', '=', ';']) && (after.is_empty() || after.starts_with("//"))
            };
            if first < last || (line.range().len() <= LONG_LINE_BYTES && fills_line()) {
                groups.push((first, analysis.order(scope), last, scope));
            }
        }
    }
    groups.sort();
    let (mut owners, mut open, mut groups) = (vec![None], Vec::new(), groups.into_iter().peekable());
    for line in 1..=source.line_count() {
        while open.pop_if(|(last, _)| *last < line).is_some() {}
        while let Some((_, _, last, scope)) = groups.next_if(|&(first, ..)| first <= line) {
            open.push((last, scope));
        }
        owners.push(open.last().map(|&(_, scope)| scope));
    }
    owners
}
