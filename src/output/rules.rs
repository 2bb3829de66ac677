//! The rules in force, as a file that can be edited and read back, and as a reference in Markdown.

use std::collections::HashSet;

use super::say;
use crate::datalog::program::{Program, Rule};

pub fn editable(program: &Program) -> String {
    let mut withdrawn = program.withdrawn.clone();
    withdrawn.sort();
    let mut text = String::new();
    for (index, file) in program.files.iter().enumerate() {
        let (mut kept, mut start) = (String::new(), 0);
        for span in withdrawn.iter().filter(|span| span.file == index) {
            kept += &file.text[start.min(span.start)..span.start];
            start = file.text.len() - file.text[span.end..].trim_start().len();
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

/// A file that several programs have is listed once.
pub fn reference(programs: &[&Program]) -> String {
    let mut text = String::new();
    let mut listed = HashSet::new();
    for program in programs {
        for (index, file) in program.files.iter().enumerate().filter(|(_, file)| listed.insert(&file.name)) {
            let mut relations = String::new();
            for relation in program.relations.iter().filter(|relation| relation.span.file == index) {
                let columns: Vec<String> = relation
                    .columns
                    .iter()
                    .map(|column| format!("{}: {}", column.name, column.column_type.name()))
                    .collect();
                say!(relations, "| `{}({})` | {} |", relation.name, columns.join(", "), cell(&relation.sentence.text));
            }
            let mut rules = String::new();
            for clauses in
                program.rules.chunk_by(|a, b| a.span == b.span).filter(|clauses| clauses[0].span.file == index)
            {
                let mut heads: Vec<String> = clauses.iter().map(|clause| head(program, clause)).collect();
                heads.dedup();
                say!(rules, "| `{}` | {} | {} |", clauses[0].name, heads.join(", "), cell(&clauses[0].sentence.text));
            }
            if !(relations.is_empty() && rules.is_empty()) {
                say!(text, "## {}\n", file.name);
            }
            for (heading, rows) in [
                ("| Relation | A row says |\n|---|---|", relations),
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
    let name = &program[rule.head.relation].name;
    let code = rule
        .head
        .terms
        .get(1)
        .and_then(|&code| program.constant_text(code))
        .filter(|_| name == "error" || name == "warning");
    code.map_or(format!("`{name}`"), |code| format!("`{name}[{code}]`"))
}
