//! The rules in force, as a file that can be edited and read back, and as a reference in Markdown.

use std::collections::{BTreeSet, HashSet};

use super::say;
use crate::datalog::program::{BUILT_IN_PREFIX, Layer, Program, Rule, Span};

pub fn editable(program: &Program) -> String {
    let withdrawn = program.withdrawn.iter().map(|&span| (span, ""));
    let prefixed = program.hidden_mentions.iter().map(|&span| (Span { end: span.start, ..span }, BUILT_IN_PREFIX));
    let edits: BTreeSet<(Span, &str)> = withdrawn.chain(prefixed).collect();
    let mut text = String::new();
    for (index, file) in program.files.iter().enumerate() {
        let (mut kept, mut start) = (String::new(), 0);
        for (span, insertion) in edits.iter().filter(|(span, _)| span.file == index) {
            if start <= span.start {
                kept.extend([&file.text[start..span.start], insertion]);
            }
            start = start.max(file.text.len() - file.text[span.end..].trim_start().len());
        }
        kept += &file.text[start..];
        if !kept.trim().is_empty() {
            say!(text, "// ---- {} ----\n\n{}\n", file.name, kept.trim());
        }
    }
    text.truncate(text.trim_end().len());
    text + "\n"
}

/// One rule with its comment, as it would be written.
pub fn rule(program: &Program, rule: &Rule) -> String {
    format!("/// [{}] {}\n{}\n", rule.name, rule.sentence.text, program.text(rule.span))
}

fn cell(text: &str) -> String {
    text.replace('|', "\\|")
}

/// The kinds that each language's facts can hold.
fn kinds(programs: &[(&str, &Program)]) -> String {
    let mut rows = String::new();
    for (language, program) in programs {
        for relation in &program.relations {
            let Some(kinds) = relation.kinds.as_ref().filter(|_| relation.layer == Layer::Fact) else { continue };
            let kinds: Vec<String> = kinds.iter().map(|kind| format!("`{kind}`")).collect();
            let list = if kinds.is_empty() { "none".to_string() } else { kinds.join(", ") };
            say!(rows, "| {language} | `{}` | {list} |", relation.name);
        }
    }
    if rows.is_empty() {
        rows
    } else {
        format!("## Kinds\n\n| Language | Relation | Its kinds |\n|---|---|---|\n{rows}\n")
    }
}

/// `programs` are named by their languages. A file that several have is listed once.
pub fn reference(programs: &[(&str, &Program)]) -> String {
    let mut text = kinds(programs);
    let mut listed = HashSet::new();
    for (_, program) in programs {
        for (index, file) in program.files.iter().enumerate().filter(|(_, file)| listed.insert(&file.name)) {
            let mut relations = String::new();
            for relation in
                program.declared_relations().map(|id| &program[id]).filter(|relation| relation.span.file == index)
            {
                let columns: Vec<String> = relation
                    .columns
                    .iter()
                    .map(|column| format!("{}: {}", column.name, column.column_type.name()))
                    .collect();
                let standing = match (relation.is_stable, relation.layer) {
                    (false, _) => "helper",
                    (true, Layer::Fact) => "stable fact",
                    (true, _) => "stable",
                };
                let standing = format!("{standing}{}", if relation.is_project { ", the project's" } else { "" });
                let (name, sentence) = (&relation.name, cell(&relation.sentence.text));
                say!(relations, "| `{name}({})` | {standing} | {sentence} |", columns.join(", "));
            }
            let mut rules = String::new();
            for clauses in program
                .rules
                .chunk_by(|a, b| a.span == b.span)
                .filter(|clauses| clauses[0].span.file == index && !program.is_implied(&clauses[0]))
            {
                let mut heads: Vec<String> = clauses.iter().map(|clause| head(program, clause)).collect();
                heads.dedup();
                say!(rules, "| `{}` | {} | {} |", clauses[0].name, heads.join(", "), cell(&clauses[0].sentence.text));
            }
            if !(relations.is_empty() && rules.is_empty()) {
                say!(text, "## {}\n", file.name);
            }
            for (heading, rows) in [
                ("| Relation | It is | A row says |\n|---|---|---|", relations),
                ("| Rule | Derives | It says |\n|---|---|---|", rules),
            ] {
                if !rows.is_empty() {
                    say!(text, "{heading}\n{rows}");
                }
            }
        }
    }
    text.truncate(text.trim_end().len());
    text + "\n"
}

/// The relation that a clause derives, with the code if it is a diagnostic.
fn head(program: &Program, rule: &Rule) -> String {
    let attribute = program.relations.iter().find(|relation| relation.given == Some(rule.head.relation));
    let name = &attribute.unwrap_or(&program[rule.head.relation]).name;
    let code = rule
        .head
        .terms
        .get(1)
        .and_then(|&code| program.constant_text(code))
        .filter(|_| name == "error" || name == "warning");
    code.map_or(format!("`{name}`"), |code| format!("`{name}[{code}]`"))
}
