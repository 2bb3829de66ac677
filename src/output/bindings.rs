//! Bindings as tab-separated rows.

use super::{say, tab_separated_field};
use crate::analysis::{Analysis, Binding};
use crate::facts::Node;

pub const HEADER: &str = "use\tname\tnamespace\tstatus\tdeclaration\torigin\n";

pub fn write_row(text: &mut String, analysis: &Analysis, binding: &Binding) {
    let place = |text: &mut String, node: Option<Node>| match node.map(|node| analysis.place(node)) {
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
        &tab_separated_field(analysis.name(binding.id)),
        "\t",
        binding.namespace,
        "\t",
        binding.status,
        doubt,
        "\t",
    ]);
    let is_ambiguous = binding.meaning.is_none();
    for (one, has_several) in [(binding.declaration().map(Node::from), is_ambiguous), (binding.origin, !is_ambiguous)] {
        let several = if has_several { &binding.candidates[..] } else { &[] };
        place(text, one.or(several.first().copied()));
        for &other in several.iter().skip(1) {
            text.push_str(", ");
            place(text, Some(other));
        }
        text.push('\t');
    }
    text.pop();
    say!(text);
}
