//! Functions and procedures.

use super::lower::{Context, Lowering, Task};
use super::{Field, Syntax, SyntaxNode};
use crate::facts::relations::*;
use crate::facts::{Kind, Number};
use crate::source::Span;

impl<'a> Lowering<'a> {
    pub fn routine(&mut self, node: SyntaxNode<'a>, context: Context) -> Option<()> {
        let (result, body) = (node.child(Field::Type), node.child(Field::Body));
        let decl =
            self.declare(node, if result.is_some() { Kind::FUNCTION } else { Kind::PROCEDURE }, context).pop()?;
        if body.is_some() {
            self.facts.add(HAS_BODY, (decl,))
        } else {
            self.facts.add(MODIFIER, (decl, Kind::FORWARD))
        }

        // The heading's types are looked up from outside the routine, before it is visible.
        let groups = node.child_of_kind(Syntax::Parameters).into_iter().flat_map(SyntaxNode::children);
        let groups: Vec<_> = groups
            .filter_map(|group| {
                Some((group, group.child(Field::Type)?, self.named_type(group.child(Field::Type)?, context.scope)?))
            })
            .collect();
        let result = result.and_then(|written| Some((written, self.named_type(written, context.scope)?)));
        let site = *self.facts.site(decl);
        self.complete(&[decl], site.span.end);
        let scope = self.facts.scope(
            context.scope,
            Kind::LOCAL,
            site.name,
            site.span,
            Span { start: site.span.end, ..node.span() },
        );
        self.facts.add(OPENS, (decl, scope));
        let inner = Context { scope, is_among_statements: false };

        let (mut spellings, mut shape) = (Vec::new(), String::new());
        let lists = |written: SyntaxNode| {
            "LIST OF ".repeat(written.descendants().filter(|part| part.kind() == Syntax::List).count())
        };
        for (group, written, (expr, base)) in groups {
            let parameters = self.declare(group, Kind::PARAMETER, inner);
            self.give_type(&parameters, written, expr);
            let mode = if group.child_of_kind(Syntax::Var).is_some() { "VAR " } else { "" };
            for parameter in parameters {
                spellings.push(format!("{mode}{}", self.spelling(written)));
                shape += &format!("{mode}{}_; ", lists(written));
                self.facts.add(HEADING_TYPE, (decl, Number(spellings.len() as u32), base));
                if !mode.is_empty() {
                    self.facts.add(MODIFIER, (parameter, Kind::BY_REFERENCE));
                }
            }
        }
        let mut detail = format!("({})", spellings.join(", "));
        if let Some((written, (expr, base))) = result {
            detail += &format!(" -> {}", self.spelling(written));
            shape += &format!("-> {}_", lists(written));
            self.facts.add(HEADING_TYPE, (decl, Number(0), base));
            self.facts.add(HAS_TYPE, (decl, expr));
        }
        let (detail, shape) = (self.facts.type_named(&detail), self.facts.type_named(&shape));
        self.facts.add(DETAIL, (decl, detail));
        self.facts.add(HEADING, (decl, shape));
        let is_inside = |child: &SyntaxNode| {
            !matches!(child.field(), Field::Name | Field::Type) && child.kind() != Syntax::Parameters
        };
        node.children().filter(is_inside).for_each(|child| self.walk.then(Task::Visit(child, inner)));
        Some(())
    }
}
