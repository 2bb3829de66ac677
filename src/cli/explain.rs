//! `resolve --explain FILE[:LINE[:COLUMN]]`

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::arguments::Options;
use super::check::{self, Format};
use super::console::Console;
use super::session::Session;
use super::{Outcome, Verdict};
use crate::analysis::{Analysis, Diagnostic, Explainer, Goals, Line, Severity, counted};
use crate::datalog::program::ColumnType;
use crate::facts::relations::*;
use crate::facts::{Decl, Node, Use};
use crate::output::explanation::Narrator;
use crate::output::listing::Listing;
use crate::output::proof::Extent;
use crate::output::{json, say};

/// Near misses are derived for this many uses at a time, which bounds the memory that they take.
const BATCH: usize = 512;
const MAX_NAME_WIDTH: usize = 20;

#[derive(Clone, Copy, Default)]
pub struct Position {
    pub line: Option<u32>,
    pub column: Option<u32>,
}

impl Position {
    pub fn check(self, analysis: &Analysis) -> Result<(), String> {
        if self.line == Some(0) || self.column == Some(0) {
            return Err("lines and columns count from 1".into());
        }
        let count =
            analysis.facts.files.first().map(|file| file.source.line_count()).filter(|&count| self.line > Some(count));
        count.map_or(Ok(()), |count| Err(format!("the file has only {}", counted(count as usize, "line"))))
    }

    pub fn fault(self, analysis: &Analysis, reason: &str) -> String {
        let numbers: String = self.line.iter().chain(&self.column).map(|number| format!(":{number}")).collect();
        format!("{}{numbers}: {reason}", analysis.facts.files.first().map_or("facts", |file| &file.source.name))
    }
}

/// Splits `FILE[:LINE[:COLUMN]]`. A file whose own name ends like a position is still found.
pub fn split_target(target: &str) -> (&str, Position) {
    let split = |text| {
        str::rsplit_once(text, ':')
            .filter(|_| !Path::new(text).exists())
            .and_then(|(file, number)| Some((file, number.parse().ok()?)))
    };
    match split(target).map(|(rest, last)| (rest, last, split(rest))) {
        None => (target, Position::default()),
        Some((file, line, None)) => (file, Position { line: Some(line), column: None }),
        Some((_, column, Some((file, line)))) => (file, Position { line: Some(line), column: Some(column) }),
    }
}

/// What is explained, in the order shown.
#[derive(Default)]
struct Subjects<'a> {
    uses: Vec<Use>,
    declarations: Vec<Decl>,
    diagnostics: Vec<&'a Diagnostic>,
}

pub fn run(target: &str, arguments: &check::Arguments, options: &Options, console: &mut Console) -> Outcome {
    if arguments.format == Format::Sarif {
        return Err("an explanation has no SARIF form".to_string().into());
    }
    let (file, position) = split_target(target);
    // With --facts, only the position in the target matters.
    let paths = if options.facts.is_some() || target.is_empty() { Vec::new() } else { vec![PathBuf::from(file)] };
    if paths.first().is_some_and(|path| path.is_dir()) {
        return Err(format!("{file}: --explain takes one file, and this is a folder").into());
    }
    let session = Session::open(&paths, options)?;
    let session = if position.line.is_none() { session.showing_diagnostics() } else { session };
    let Some(program) = session.only_program(&Goals::explanations(), console)? else { return Ok(Verdict::Incomplete) };
    print(&program.analysis, position, Look { format: arguments.format, proofs: arguments.proof }, console)?;
    session.release(program);
    Ok(console.verdict)
}

#[derive(Clone, Copy, Default)]
pub struct Look {
    format: Format,
    proofs: Option<Extent>,
}

pub fn print(analysis: &Analysis, position: Position, look: Look, console: &mut Console) -> Outcome<()> {
    let diagnostics = analysis.diagnostics();
    console.record(check::verdict(&diagnostics));
    let subjects = choose(analysis, &diagnostics, position).map_err(|reason| position.fault(analysis, &reason))?;
    if look.format == Format::Json {
        print_json(analysis, &subjects, position, console)
    } else {
        print_for_people(analysis, &subjects, position, look, console)
    }
}

fn choose<'a>(
    analysis: &Analysis,
    diagnostics: &'a [Diagnostic],
    Position { line, column }: Position,
) -> Result<Subjects<'a>, String> {
    let facts = &analysis.facts;
    let source = facts.files.first().map(|file| &*file.source);
    let is_in_root = |file: u32| file == 0 || source.is_none();
    let Some(line) = line else {
        let uses = analysis.uses().into_iter().filter(|&id| is_in_root(analysis.site(id).file)).collect();
        return Ok(Subjects { uses, declarations: Vec::new(), diagnostics: diagnostics.iter().collect() });
    };
    Position { line: Some(line), column }.check(analysis)?;
    let line_span = source.map(|source| source.line(line));
    let is_on_line = |&node: &Node| {
        let site = facts.given_site(node);
        is_in_root(site.file)
            && site.span.start < site.span.end
            && line_span.map_or_else(|| analysis.place(node).line == line, |span| span.contains(site.span.start))
    };
    let mut names: Vec<Node> = analysis.names().filter(is_on_line).collect();
    names.sort_by_key(|&node| (analysis.site(node).span, node));
    names.dedup();
    let mut on_line: Vec<&Diagnostic> = diagnostics
        .iter()
        .filter(|diagnostic| is_in_root(diagnostic.labels[0].file) && diagnostic.place.line == line)
        .collect();
    let nearby: Vec<String> = names
        .iter()
        .take(8)
        .map(|&node| format!("`{}` at {line}:{}", analysis.name(node), analysis.place(node).column))
        .collect();
    if let Some(column) = column {
        let offset = source.map(|source| source.offset(line, column));
        names.retain(|&node| {
            offset.map_or_else(
                || analysis.place(node).column == column,
                |offset| analysis.site(node).span.contains(offset),
            )
        });
        let covers =
            |diagnostic: &Diagnostic| offset.is_some_and(|offset| diagnostic.anchor(analysis).contains(offset));
        on_line.retain(|diagnostic| {
            diagnostic.place.column == column
                || if names.is_empty() {
                    covers(diagnostic)
                } else {
                    diagnostic.node().is_some_and(|node| names.contains(&node))
                }
        });
    }
    if names.is_empty() && on_line.is_empty() {
        return Err(if nearby.is_empty() {
            "there is no name on this line".into()
        } else {
            format!("there is no name here; this line has {}", nearby.join(", "))
        });
    }
    let (uses, declarations): (Vec<Node>, Vec<Node>) =
        names.into_iter().partition(|&node| analysis.site(node).node_type == ColumnType::Use);
    Ok(Subjects {
        uses: uses.into_iter().map(|node| Use(node.0)).collect(),
        declarations: declarations.into_iter().map(|node| Decl(node.0)).collect(),
        diagnostics: on_line,
    })
}

/// The counts, and then the source with its notes, or a row for each use.
fn print_whole_file(analysis: &Analysis, subjects: &Subjects, look: Look, console: &mut Console) -> Outcome<()> {
    let (style, source) = (console.style, analysis.facts.files.first().map(|file| &*file.source));
    let count = |severity| subjects.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count();
    let mut text = style.bold(source.map_or("the facts", |source| &source.name));
    text +=
        &format!(": {} of names, {}", counted(subjects.uses.len(), "use"), counted(count(Severity::Error), "error"));
    if count(Severity::Warning) > 0 {
        text += &format!(", {}", counted(count(Severity::Warning), "warning"));
    }
    if let Some(source) = source
        && look.format == Format::Human
        && look.proofs.is_none()
    {
        let mut surprised = analysis.clone();
        surprised.derive(&Goals::of(&[SURPRISES.name]))?;
        let explainer = surprised.explainer();
        let mut listing = Listing::new(&explainer, source, &subjects.diagnostics, style);
        say!(text, "; beside a line, → gives the place of each name's declaration\n");
        for line in 1..=source.line_count() {
            listing.write_line(&mut text, line);
            console.print(&std::mem::take(&mut text))?;
        }
        return Ok(console.print(&text)?);
    }
    say!(text, "{}", if subjects.uses.is_empty() { "" } else { "\n" });
    let errors: HashMap<Node, &Diagnostic> =
        subjects.diagnostics.iter().filter_map(|&diagnostic| Some((diagnostic.node()?, diagnostic))).collect();
    let width =
        subjects.uses.iter().map(|&id| analysis.name(id).chars().count()).max().unwrap_or(0).min(MAX_NAME_WIDTH);
    let narrator = Narrator { explainer: analysis.explainer(), style, proofs: look.proofs };
    for &id in &subjects.uses {
        narrator.use_in_brief(&mut text, id, errors.get(&id.into()).copied(), width);
        console.print(&std::mem::take(&mut text))?;
    }
    Ok(console.print(&text)?)
}

fn print_for_people(
    analysis: &Analysis,
    subjects: &Subjects,
    position: Position,
    look: Look,
    console: &mut Console,
) -> Outcome<()> {
    let (style, proofs) = (console.style, look.proofs);
    let narrator = Narrator { explainer: analysis.explainer(), style, proofs };
    let mut gap = if position.line.is_none() { "\n" } else { "" };
    let mut paragraph = |text: String, console: &mut Console| {
        console.print(std::mem::replace(&mut gap, "\n")).and_then(|()| console.print(&text))
    };
    let mut told = HashMap::new();
    if position.line.is_none() {
        print_whole_file(analysis, subjects, look, console)?;
    } else {
        // A name with an error of its own is explained by that error.
        let failed: Vec<Node> = subjects.diagnostics.iter().filter_map(|diagnostic| diagnostic.node()).collect();
        for &decl in subjects.declarations.iter().filter(|&&decl| !failed.contains(&decl.into())) {
            paragraph(narrator.declaration_in_full(decl), console)?;
        }
        let is_missing = |id: Use| analysis.binding(id).meaning.is_none() && failed.contains(&id.into());
        for uses in subjects.uses.chunks(BATCH) {
            let about = analysis.about(uses)?;
            let narrator = Narrator { explainer: about.explainer(), style, proofs };
            for &id in uses.iter().filter(|&&id| !is_missing(id)) {
                paragraph(narrator.use_in_full(id), console)?;
                if failed.contains(&id.into()) {
                    told.insert(Some(id.into()), narrator.explainer.explain(id).steps);
                }
            }
        }
    }
    for diagnostics in subjects.diagnostics.chunks(BATCH) {
        let mut failed: Vec<Use> =
            diagnostics.iter().filter_map(|diagnostic| Explainer::failed_use(analysis, diagnostic)).collect();
        failed.dedup();
        let about = analysis.about(&failed)?;
        let narrator = Narrator { explainer: about.explainer(), style, proofs };
        for diagnostic in diagnostics {
            let told = told.get(&diagnostic.node()).map_or(&[][..], Vec::as_slice);
            paragraph(narrator.diagnostic_in_full(diagnostic, told), console)?;
        }
    }
    Ok(())
}

/// One object for each use. A position with no use gives its declarations and diagnostics instead.
fn print_json(analysis: &Analysis, subjects: &Subjects, position: Position, console: &mut Console) -> Outcome<()> {
    for uses in subjects.uses.chunks(BATCH) {
        let about = analysis.about(uses)?;
        let explainer = about.explainer();
        let prove = |tuple| {
            if position.column.is_some() {
                Line::derivation(&explainer.prover, tuple, None)
            } else {
                Line::abridged(&explainer.prover, tuple)
            }
        };
        for &id in uses {
            let explanation = explainer.explain(id);
            let lines = explanation.conclusion.map(prove).unwrap_or_default();
            console.print(&json::line_with_proof(
                &json::Explanation::of(&about, &explanation),
                &explainer,
                about.words(id),
                &lines,
            ))?;
        }
    }
    if position.line.is_none() || !subjects.uses.is_empty() {
        return Ok(());
    }
    let explainer = analysis.explainer();
    for &decl in &subjects.declarations {
        let places =
            |handle| analysis.rows_of(handle, decl).map(|(_, other): (Decl, Decl)| analysis.place(other)).min();
        let mut object = json!(analysis.place(decl));
        object["name"] = analysis.name(decl).into();
        object["namespace"] = analysis.namespace(decl).into();
        object["status"] = "declaration".into();
        (object["declaration"], object["shadows"], object["repeats"]) =
            (json!(analysis.place(decl)), json!(places(SHADOWS)), json!(places(DUPLICATE)));
        let lines = explainer
            .about_declaration(decl)
            .last()
            .map(|&tuple| Line::derivation(&explainer.prover, tuple, None))
            .unwrap_or_default();
        console.print(&json::line_with_proof(&object, &explainer, analysis.words(decl), &lines))?;
    }
    for diagnostic in subjects.diagnostics.iter().filter(|_| subjects.declarations.is_empty()) {
        console.print(&json::diagnostic_with_proof(&explainer, diagnostic))?;
    }
    Ok(())
}
