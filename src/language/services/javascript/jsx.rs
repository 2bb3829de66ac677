//! The names in JSX tags.

use super::lower::{Context, Lowering};
use super::{Field, Syntax, SyntaxNode};
use crate::facts::Kind;
use crate::facts::relations::REPEATED_AT;

impl<'a> Lowering<'a> {
    /// `<X>` and `<x.y>` use `X` and `x`. Other tags are the host's elements.
    pub fn element(&mut self, node: SyntaxNode<'a>, context: Context) {
        let tag = if node.kind() == Syntax::Element { node.child_of_kind(Syntax::OpeningTag) } else { Some(node) };
        let Some(tag) = tag else { return self.children(node, context) };
        let component = |tag: SyntaxNode| {
            let name = tag.child(Field::Name)?;
            let root = name.descendants().find(|part| part.kind() == Syntax::Identifier)?;
            let text = self.file.slice(root.span());
            (text != "this"
                && (name.kind() == Syntax::Member || !(text.starts_with(char::is_lowercase) || text.contains('-'))))
            .then_some(root.span())
        };
        if let Some(opening) = component(tag) {
            let closing = node.child_of_kind(Syntax::ClosingTag).and_then(component);
            let id = self.use_name(opening, Kind::READ, context.scope);
            if let Some(closing) = closing {
                let point = self.facts.point(closing.start);
                self.facts.site(point).span = closing;
                self.facts.add(REPEATED_AT, (id, point));
            }
        }
        tag.children().filter(|child| child.field() != Field::Name).for_each(|child| self.visit(child, context));
        node.children().filter(|_| node.kind() == Syntax::Element).skip(1).for_each(|child| self.visit(child, context));
    }
}
