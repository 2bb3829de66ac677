//! The statements that open a scope or name a label.

use super::lower::{Context, Lowering, Role, Task};
use super::{Field, Syntax, SyntaxNode};
use crate::facts::{Kind, MAX_DEPTH};
use crate::source::Span;

impl<'a> Lowering<'a> {
    pub fn statement(&mut self, node: SyntaxNode<'a>, context: Context) {
        let mut open = |kind: Kind, span: Span| context.within(self.facts.block(context.scope, kind, span));
        match node.kind() {
            Syntax::Block | Syntax::SwitchBody => {
                let inner = open(if node.kind() == Syntax::Block { Kind::BLOCK } else { Kind::SWITCH }, node.span());
                self.children(node, inner);
            }
            Syntax::If | Syntax::With => {
                for child in node.children() {
                    let kind = match node.kind() {
                        Syntax::With => (child.field() == Field::Body).then_some(Kind::WITH),
                        // `if (c) function f() {}` means the same as with braces (B.3.3).
                        _ => (child.kind() == Syntax::FunctionDeclaration).then_some(Kind::BLOCK),
                    };
                    match kind {
                        Some(kind) => self.walk.then(Task::Open(child, kind, context)),
                        None => self.visit(child, context),
                    }
                }
            }
            Syntax::For | Syntax::ForIn => {
                let kind = node
                    .child(Field::Initializer)
                    .filter(|head| head.kind() == Syntax::Declaration)
                    .or(Some(node))
                    .and_then(|head| self.declared_kind(head));
                // The head of a `var` is a scope too: it is the rules that hoist the `var` out of it.
                let is_in_loop = self.facts.site(context.scope).kind == Kind::LOOP;
                let (start, outer) = (Span::at(node.span().start), context.scope);
                let inner = match kind {
                    None => context,
                    Some(_) if is_in_loop => context.within(self.facts.block(outer, Kind::LOOP, node.span())),
                    Some(_) => {
                        context.within(self.facts.fixed_scope(Some(outer), Kind::LOOP, None, start, node.span()))
                    }
                };
                if node.kind() == Syntax::For {
                    return self.children(node, inner);
                }
                self.pattern_and_value(
                    node,
                    node.child(Field::Left),
                    inner.with(kind.map_or(Role::Use(Kind::WRITE), Role::Declare)),
                    true,
                );
                self.visit(node.child(Field::Body), inner);
            }
            Syntax::Catch => {
                let inner = open(Kind::CATCH, node.span());
                let parameter = node.child(Field::Parameters);
                let kind = if parameter.is_some_and(SyntaxNode::is_leaf) {
                    Kind::CATCH_PARAMETER
                } else {
                    Kind::CATCH_PATTERN
                };
                self.pattern_and_value(node, parameter, inner.with(Role::Declare(kind)), true);
                node.child(Field::Body)
                    .into_iter()
                    .for_each(|body| self.walk.then(Task::Body(body, Kind::CATCH_BODY, inner)));
            }
            Syntax::Labelled => {
                let (Some(label), Some(body)) = (node.child(Field::Name), node.child(Field::Body)) else {
                    return self.children(node, context);
                };
                let labelled = std::iter::successors(Some(body), |inner| {
                    inner.child(Field::Body).filter(|_| inner.kind() == Syntax::Labelled)
                });
                let statement = labelled.take(MAX_DEPTH).last().map(SyntaxNode::kind);
                let name = self.name(label.span());
                let scope = self.facts.scope(context.scope, Kind::LABELLED, Some(name), label.span(), node.span());
                let is_loop = matches!(statement, Some(Syntax::For | Syntax::ForIn | Syntax::While));
                self.facts.declare(scope, if is_loop { Kind::LOOP_LABEL } else { Kind::LABEL }, name, label.span());
                // A labelled function is declared in the scope around its label.
                self.visit(
                    body,
                    if statement == Some(Syntax::FunctionDeclaration) { context } else { context.within(scope) },
                );
            }
            _ => {
                let kind = if node.kind() == Syntax::Break { Kind::BREAK } else { Kind::CONTINUE };
                node.child(Field::Name)
                    .into_iter()
                    .for_each(|label| _ = self.use_name(label.span(), kind, context.scope));
            }
        }
    }
}
