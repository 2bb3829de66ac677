//! Rename, which runs the rules on the edited text and refuses if the program would do something else.

use std::sync::Arc;

use serde_json::{Map, Value as Json, json};

use super::documents::Documents;
use super::positions;
use super::requests::Target;
use crate::analysis::{Edits, Goals, check_linkage};

fn target(documents: &mut Documents, parameters: &Json) -> Result<Target, String> {
    let target = Target::of(documents, parameters).ok_or("there is no name here")?;
    match target.analysis.meaning_of(target.name) {
        Some(_) => Ok(target),
        None => {
            Err(format!("no source text declares `{}`, so it cannot be renamed", target.analysis.name(target.name)))
        }
    }
}

pub fn prepare(documents: &mut Documents, parameters: &Json) -> Result<Option<Json>, String> {
    let target = target(documents, parameters)?;
    Ok(Some(target.range(target.name)))
}

pub fn perform(documents: &mut Documents, parameters: &Json) -> Result<Option<Json>, String> {
    let target = target(documents, parameters)?;
    let (old, typed) = (target.analysis.name(target.name), parameters["newName"].as_str().unwrap_or_default());
    let new = if old.starts_with('#') { format!("#{}", typed.trim_start_matches('#')) } else { typed.to_string() };
    let refusal = |reason: String| format!("cannot rename `{old}` to `{new}`: {reason}");
    // Which other characters are letters is for the language's parser to say.
    let ends_a_name = |c: char| c.is_whitespace() || c.is_ascii() && !c.is_alphanumeric() && !"_$#-".contains(c);
    if typed.is_empty() || typed.contains(ends_a_name) {
        return Err(refusal("that is not a name".into()));
    }
    let mut programs = target.programs_with_symbol(documents).unwrap_or_default();
    check_linkage(&programs, old, &new).map_err(refusal)?;
    programs.retain(|(_, group)| !group.is_empty());
    let mut edits = Edits::default();
    for (program, group) in &programs {
        edits.rename(program, group, &new).map_err(refusal)?;
    }

    let mut overlay = documents.overlay.clone();
    for file in edits.edited_files() {
        overlay.insert(Arc::new(file));
    }
    let workspace = documents.workspace_over(overlay);
    for (before, renamed) in &programs {
        let after =
            documents.analyse(&before.facts.files[0].source.path, target.language, &workspace, &Goals::answers())?;
        edits.verify(before, &after, renamed, &new).map_err(refusal)?;
    }
    let changes = edits.0.values().map(|(file, edits)| {
        (
            documents.uri_of(&file.path),
            edits
                .values()
                .map(|edit| json!({ "range": positions::range(file, edit.span), "newText": edit.text }))
                .collect(),
        )
    });
    Ok(Some(json!({ "changes": Map::from_iter(changes) })))
}
