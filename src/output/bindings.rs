//! Bindings as tab-separated rows.

use super::{say, tab_separated_field};
use crate::analysis::{Analysis, Binding};
use crate::facts::Node;

pub const HEADER: &str = "use\tname\tnamespace\tstatus\tdeclaration\torigin\n";

pub fn write_row(text: &mut String, analysis: &Analysis, binding: &Binding) {
    let place = |text: &mut String, node: Option<Node>| match node.map(|node| analysis.facts.place(node)) {
        Some(place) if place.line > 0 => {
            text.extend([
                &tab_separated_field(&place.file),
                ":",
                itoa::Buffer::new().format(place.line),
                ":",
                itoa::Buffer::new().format(place.column),
            ]);
        }
        Some(place) => text.push_str(&tab_separated_field(&place.file)),
        None => text.push('-'),
    };
    place(text, Some(binding.id.into()));
    let doubt = if binding.is_uncertain { " (uncertain)" } else { "" };
    text.extend([
        "\t",
        &tab_separated_field(analysis.facts.name(binding.id)),
        "\t",
        binding.namespace,
        "\t",
        binding.status,
        doubt,
        "\t",
    ]);
    place(text, binding.declaration().map(Node::from));
    text.push('\t');
    place(text, binding.origin);
    say!(text);
}
