//! The explorer: one HTML page that needs nothing else.
//!
//! The source is written as markup. Everything else is JSON, which `page.js` turns into text nodes.

mod data;
mod listing;

use crate::analysis::Analysis;

/// Text as HTML that shows it.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// JSON that cannot end the element that holds it.
fn data_block(id: &str, json: &str) -> String {
    format!("<script type=\"application/json\" id=\"{id}\">{}</script>\n", json.replace('<', "\\u003c"))
}

pub fn render(analysis: &Analysis, language: &str) -> Result<String, String> {
    let source = &analysis.facts.files[0].source;
    let diagnostics = analysis.diagnostics();
    let blocks: String = data::blocks(analysis, &diagnostics)?.iter().map(|(id, json)| data_block(id, json)).collect();
    let fill = |part: &str| match part {
        "TITLE" => escape(&source.name),
        "SEAL" => super::BLANK_SEAL.to_string(),
        "LANGUAGE" => escape(language),
        "STYLE" => include_str!("page.css").to_string(),
        "SCRIPT" => include_str!("page.js").to_string(),
        "LISTING" => listing::render(analysis, &diagnostics),
        "DATA" => blocks.clone(),
        markup => markup.to_string(),
    };
    // One pass over the template, so that nothing in a user's text is taken for a slot.
    Ok(include_str!("page.html").split('@').map(fill).collect())
}
