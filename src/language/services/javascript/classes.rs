//! Classes. One scope holds a class's own name, and one inside it the private names, which `extends` cannot see.

use super::lower::{Context, Lowering, Task};
use super::{Field, Syntax, SyntaxNode};
use crate::facts::relations::*;
use crate::facts::{Kind, Name};
use crate::source::Span;

impl<'a> Lowering<'a> {
    pub fn class(&mut self, node: SyntaxNode<'a>, outer: Context) {
        let identifier = node.child(Field::Name);
        let name = identifier.map(|identifier| self.name(identifier.span()));
        let declared = identifier
            .filter(|_| node.kind() == Syntax::ClassDeclaration)
            .map(|identifier| self.declare(identifier, Kind::CLASS, outer));
        let span = identifier.map_or(Span::at(node.span().start), SyntaxNode::span);
        let scope = self.facts.scope(outer.scope, Kind::CLASS, name, span, node.span());
        let decl = declared.or_else(|| Some(self.facts.declare(scope, Kind::OWN_NAME, name?, span)));
        if let Some(decl) = decl {
            self.facts.site(decl).extent = node.span();
            self.facts.add(OPENS, (decl, scope));
        }
        self.walk.then(Task::StartValue(self.open.len()));
        self.open.extend(decl);
        for child in node.children() {
            match child.field() {
                Field::Name => {}
                Field::Body => self.walk.then(Task::Members(child, outer.within(scope))),
                _ => {
                    self.visit(child, outer.within(if child.kind() == Syntax::Decorator { outer.scope } else { scope }))
                }
            }
        }
        self.walk.then(Task::EndValue { is_whole: true });
    }

    pub fn members(&mut self, body: SyntaxNode<'a>, class: Context) {
        let name = self.facts.site(class.scope).name;
        let scope =
            self.facts.fixed_scope(Some(class.scope), Kind::CLASS_BODY, name, Span::at(body.span().start), body.span());
        self.children(body, class.within(scope));
    }

    /// Lowers a member's decorators and key, and returns the key if it is a name.
    pub fn key(&mut self, member: SyntaxNode<'a>, context: Context) -> Option<(Name, Span)> {
        let is_evaluated = |child: &SyntaxNode| matches!(child.kind(), Syntax::Decorator | Syntax::Computed);
        member.children().filter(is_evaluated).for_each(|child| self.visit(child, context));
        let key = member.child(Field::Name).filter(|key| matches!(key.kind(), Syntax::Property | Syntax::Private))?;
        let name = self.name(key.span());
        if key.kind() == Syntax::Private {
            let has = |kinds: &[Syntax]| member.children().any(|child| kinds.contains(&child.kind()));
            let kind = if has(&[Syntax::Get, Syntax::StaticGet]) {
                Kind::GETTER
            } else if has(&[Syntax::Set]) {
                Kind::SETTER
            } else {
                Kind::PRIVATE_MEMBER
            };
            let decl = self.facts.declare(context.scope, kind, name, key.span());
            if has(&[Syntax::Static, Syntax::StaticGet]) {
                self.facts.add(MODIFIER, (decl, Kind::STATIC));
            }
        }
        Some((name, key.span()))
    }

    pub fn field(&mut self, node: SyntaxNode<'a>, context: Context) {
        self.key(node, context);
        if let Some(value) = node.child(Field::Value) {
            self.walk.then(Task::Open(
                value,
                Kind::INITIALISER,
                Context { is_generator: false, is_in_function: true, ..context },
            ));
        }
    }

    pub fn static_block(&mut self, node: SyntaxNode<'a>, context: Context) {
        let scope = self.facts.block(context.scope, Kind::STATIC_BLOCK, node.span());
        let context = Context { is_generator: false, is_in_function: true, ..context.within(scope) };
        node.child(Field::Body).into_iter().for_each(|body| self.children(body, context));
    }
}
