//! The requests that only read: each is a thin view of bindings, symbols or an explanation.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};

use super::documents::Documents;
use super::positions;
use crate::analysis::{Analysis, Symbol, SymbolTable};
use crate::datalog::program::ColumnType;
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Node, Scope, Use};
use crate::language::Language;
use crate::source::Place;

/// An outline nests no deeper than this, since editors and serialisers recurse on it.
const MAX_OUTLINE_DEPTH: usize = 16;

/// The name under the cursor, or just before it.
pub struct Target {
    pub language: &'static Language,
    pub analysis: Analysis,
    pub name: Node,
}

impl Target {
    pub fn of(documents: &mut Documents, parameters: &Json) -> Option<Self> {
        let (language, analysis) = documents.subject(parameters)?;
        let offset = positions::offset(&analysis.facts.files[0].source, &parameters["position"])?;
        let name = analysis.name_at(offset).or_else(|| analysis.name_at(offset.checked_sub(1)?));
        let closing_tag = || {
            analysis
                .rows(REPEATED_AT)
                .find(|(_, again)| analysis.site(*again).span.contains(offset))
                .map(|(id, _)| id.into())
        };
        Some(Self { name: name.or_else(closing_tag)?, language, analysis })
    }

    pub fn range(&self, node: Node) -> Json {
        positions::range(&self.analysis.facts.files[0].source, self.analysis.site(node).span)
    }

    /// This program and the others that could share the target's symbol, each with its declarations of it, if any.
    pub fn programs_with_symbol(&self, documents: &Documents) -> Option<Vec<(Analysis, BTreeSet<Decl>)>> {
        let mut places = BTreeSet::from([self.analysis.place(self.analysis.meaning_of(self.name)?)]);
        let mut programs = vec![self.analysis.clone()];
        if self.language.service.spans_files() {
            programs
                .extend(documents.other_programs(&self.analysis.facts.files[0].source.path, self.language, |_| true));
        }
        // A header's declaration ties together the modules that import it, and each may add declarations of its own.
        loop {
            let groups: Vec<BTreeSet<Decl>> = programs.iter().map(|program| program.namesakes(&places)).collect();
            let known = places.len();
            places.extend(
                programs.iter().zip(&groups).flat_map(|(program, group)| group.iter().map(|&decl| program.place(decl))),
            );
            if places.len() == known {
                return Some(programs.into_iter().zip(groups).collect());
            }
        }
    }
}

fn location(documents: &Documents, analysis: &Analysis, node: Node) -> Option<Json> {
    documents
        .location(&analysis.place(node), analysis.file_of(node).map(|file| (&*file.source, analysis.site(node).span)))
}

fn origin(analysis: &Analysis, decl: Decl) -> Node {
    analysis.rows_of(ORIGIN, decl).map(|(_, origin)| origin).min().unwrap_or(decl.into())
}

pub fn definition(documents: &mut Documents, parameters: &Json) -> Option<Json> {
    let Some(Target { analysis, name, .. }) = Target::of(documents, parameters) else {
        return linked_definition(documents, parameters);
    };
    let decl = analysis.meaning_of(name)?;
    location(
        documents,
        &analysis,
        origin(&analysis, analysis.rows_of(DEFINED_BY, decl).next().map_or(decl, |(_, definition)| definition)),
    )
}

/// For a name that is neither a use nor a declaration of this file, as in a re-export.
fn linked_definition(documents: &mut Documents, parameters: &Json) -> Option<Json> {
    let (_, analysis) = documents.subject(parameters)?;
    let offset = positions::offset(&analysis.facts.files[0].source, &parameters["position"])?;
    let is_there = |&(node, _): &(Node, Node)| {
        let site = analysis.site(node);
        site.file == 0 && (site.extent.start..=site.extent.end).contains(&offset)
    };
    let (_, origin) = analysis.rows(LINKS_TO).find(is_there)?;
    location(documents, &analysis, origin)
}

pub fn references(documents: &mut Documents, parameters: &Json) -> Option<Json> {
    let target = Target::of(documents, parameters)?;
    let (analysis, mut programs) = (&target.analysis, target.programs_with_symbol(documents)?);
    let decl = analysis.meaning_of(target.name)?;
    // An exported name goes on in each module that imports it, perhaps under another name.
    let is_outermost = |scope: Scope| analysis.rows_with(ENCLOSES, 1, scope).next().is_none();
    let (path, service) = (&analysis.facts.files[0].source.path, target.language.service);
    if service.may_link(&analysis.facts.files[0].source.text)
        && analysis.rows_with(BINDS, 3, decl).any(|(scope, ..)| is_outermost(scope))
    {
        let home = analysis.place(origin(analysis, decl));
        for other in documents.other_programs(path, target.language, |text| service.may_link(text)) {
            let imports =
                other.rows(ORIGIN).filter(|(_, origin)| other.place(*origin) == home).map(|(import, _)| import);
            let group = imports.chain(other.namesakes(&BTreeSet::from([home.clone()]))).collect();
            programs.push((other, group));
        }
    }
    let with_declarations = parameters["context"]["includeDeclaration"].as_bool().unwrap_or(true);
    let mut found: BTreeMap<Place, Json> = BTreeMap::new();
    for (program, group) in &programs {
        let nodes = program
            .occurrences(group)
            .into_iter()
            .filter(|&node| with_declarations || program.site(node).node_type != ColumnType::Decl);
        found.extend(nodes.filter_map(|node| Some((program.place(node), location(documents, program, node)?))));
    }
    Some(found.into_values().collect())
}

pub fn highlights(documents: &mut Documents, parameters: &Json) -> Option<Json> {
    const READ: u8 = 2;
    const WRITE: u8 = 3;
    let target = Target::of(documents, parameters)?;
    let analysis = &target.analysis;
    let group = target.analysis.namesakes(&BTreeSet::from([analysis.place(target.analysis.meaning_of(target.name)?)]));
    let kind = |node: Node| {
        if analysis.site(node).node_type == ColumnType::Decl || analysis.site(node).kind == Kind::WRITE {
            WRITE
        } else {
            READ
        }
    };
    let own = target.analysis.occurrences(&group).into_iter().filter(|&node| analysis.site(node).file == 0);
    Some(own.map(|node| json!({ "range": target.range(node), "kind": kind(node) })).collect())
}

/// The protocol's numbers for a kind: as a symbol, and as a completion.
fn protocol_kinds(analysis: &Analysis, kind: Kind) -> (u8, u8) {
    let like = analysis.rows_of(EDITOR_KIND, kind).next().map_or(kind, |(_, like)| like);
    match analysis.text(like) {
        "class" => (5, 7),
        "interface" => (11, 8),
        "method" => (6, 2),
        "constructor" => (9, 4),
        "function" => (12, 3),
        "field" => (8, 5),
        "constant" => (14, 21),
        "enum-member" => (22, 20),
        "type" => (23, 22),
        "module" => (2, 9),
        _ => (13, 6),
    }
}

pub fn outline(documents: &mut Documents, parameters: &Json) -> Option<Json> {
    let (_, analysis) = documents.subject(parameters)?;
    let (facts, table) = (&analysis.facts, SymbolTable::of(&analysis));
    let own = |symbol: &Symbol| {
        [symbol.decl].iter().chain(&symbol.declarations).copied().find(|&decl| analysis.site(decl).file == 0)
    };
    let mut declarations: Vec<Decl> =
        table.symbols.iter().filter_map(own).filter(|&decl| analysis.site(decl).kind != Kind::PARAMETER).collect();
    declarations.sort_by_key(|&decl| {
        (analysis.site(decl).extent.start, std::cmp::Reverse(analysis.site(decl).extent.end), decl)
    });
    // Each open entry is where it ends, and its JSON.
    let mut open = vec![(u32::MAX, json!({ "children": [] }))];
    let close = |open: &mut Vec<(u32, Json)>, before: u32| {
        while let Some((_, finished)) = open.len().checked_sub(2).and_then(|_| open.pop_if(|(end, _)| *end <= before)) {
            open.last_mut()
                .and_then(|(_, parent)| parent["children"].as_array_mut())
                .into_iter()
                .for_each(|children| children.push(finished.clone()));
        }
    };
    for decl in declarations {
        let (site, source) = (analysis.site(decl), &facts.files[0].source);
        close(&mut open, site.span.start);
        let holds_others = analysis.rows_of(OPENS, decl).next().is_some() && open.len() < MAX_OUTLINE_DEPTH;
        let entry = json!({
            "name": analysis.name(decl),
            "detail": analysis.detail(decl).unwrap_or_default(),
            "kind": protocol_kinds(&analysis, site.kind).0,
            "range": positions::range(source, site.extent),
            "selectionRange": positions::range(source, site.span),
            "children": [],
        });
        open.push((if holds_others { site.extent.end } else { 0 }, entry));
    }
    close(&mut open, u32::MAX);
    Some(open.pop()?.1["children"].take())
}

pub fn hover(documents: &mut Documents, parameters: &Json) -> Option<Json> {
    let target = Target::of(documents, parameters)?;
    let (analysis, name) = (&target.analysis, target.name);
    let (headline, steps, advice) = if analysis.site(name).node_type == ColumnType::Decl {
        let (headline, steps) = analysis.explainer().declaration(Decl(name.0));
        (headline, steps, Vec::new())
    } else {
        let about = analysis.about(&[Use(name.0)]).ok()?;
        let (explanation, words) = (about.explainer().explain(Use(name.0)), analysis.words(name));
        let misses = explanation
            .near_misses
            .rejected
            .iter()
            .take(3)
            .map(|(decl, reason)| format!("Not {}: {reason}.", words.node(*decl, "")));
        let advice = misses
            .chain(explanation.near_misses.suggestion.map(|each| format!("Did you mean `{}`?", each.name(analysis))))
            .collect();
        (explanation.headline, explanation.steps, advice)
    };
    let signature = analysis
        .meaning_of(name)
        .and_then(|decl| Some(format!("```\n{}: {}\n```", analysis.name(decl), analysis.detail(decl)?)));
    let list: Vec<String> =
        steps.iter().take(12).enumerate().map(|(index, told)| format!("{}. {}", index + 1, told.sentence)).collect();
    let paragraphs: Vec<String> = signature
        .into_iter()
        .chain([headline, list.join("\n")])
        .chain(advice)
        .filter(|text| !text.is_empty())
        .collect();
    Some(json!({ "contents": { "kind": "markdown", "value": paragraphs.join("\n\n") }, "range": target.range(name) }))
}

pub fn completion(documents: &mut Documents, parameters: &Json) -> Option<Json> {
    let (_, analysis) = documents.subject(parameters)?;
    let source = &analysis.facts.files[0].source;
    let offset = positions::offset(source, &parameters["position"])?;
    let before = source.text[..offset as usize].trim_end_matches(|c: char| c.is_alphanumeric() || "_$#".contains(c));
    let start = before.len() as u32;
    let candidates = analysis.completions_at(start, start).ok()?;
    let mut offered = BTreeSet::new();
    let item = |decl: Decl| {
        let kind = analysis.site(decl).kind;
        json!({ "label": analysis.name(decl), "kind": protocol_kinds(&analysis, kind).1, "detail": analysis.detail(decl).unwrap_or(analysis.noun(kind)) })
    };
    Some(candidates.into_iter().filter(|&decl| offered.insert(analysis.name(decl))).map(item).collect())
}
