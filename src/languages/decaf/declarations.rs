//! Classes, routines and variables.

use super::expressions::Role;
use super::lower::{Context, Level, Lowering};
use super::{Dialect, Field, Syntax, SyntaxNode};
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Number, Scope, Type};
use crate::source::Span;

/// Shorter names are not worth a fact: no dialect limits them.
const LONG_NAME: u32 = 16;

impl<'a> Lowering<'a> {
    /// Declares a node's name, with its type if it has one.
    fn declare(&mut self, node: SyntaxNode, scope: Scope, kind: Kind, role: Role) -> Option<(Decl, Option<Type>)> {
        let identifier = node.child(Field::Name)?;
        let written = node.child(Field::Type).and_then(|written| self.written_type(written, 0, scope));
        let (name, span) = (self.name(identifier), identifier.span());
        let decl = self.facts.declare(scope, kind, name, span);
        self.facts.site(decl).extent = node.span();
        if let Role::After(earlier) = role {
            self.facts.add(COMES_AFTER, (decl, earlier));
        }
        if span.end - span.start > LONG_NAME {
            self.facts.add(NAME_LENGTH, (decl.into(), Number(span.end - span.start)));
        }
        Some((decl, written.map(|written| self.annotate(decl.into(), written))))
    }

    fn open(&mut self, decl: Decl, outer: Scope, kind: Kind, extent: Span) -> Scope {
        let owner = *self.facts.site(decl);
        let scope =
            self.facts.fixed_scope(Some(outer), kind, owner.name, owner.span, Span { start: owner.span.end, ..extent });
        self.facts.add(OPENS, (decl, scope));
        scope
    }

    pub fn class(&mut self, node: SyntaxNode<'a>, context: Context, kind: Kind) {
        let mut scope = context.scope;
        if let Some((class, _)) = self.declare(node, context.scope, kind, Role::None) {
            let name = self.facts.site(class).span;
            let class_type = self.facts.type_named(self.file.slice(name));
            self.facts.add(SPELLS_TYPE, (class.into(), class_type));
            scope = self.open(class, context.scope, kind, node.span());
            for supertype in
                node.children().filter(|child| matches!(child.field(), Field::Superclass | Field::Interface))
            {
                let kind = if supertype.field() == Field::Superclass { Kind::EXTENDS } else { Kind::IMPLEMENTS };
                let name = self.name(supertype);
                let named = self.facts.use_name(context.scope, kind, name, supertype.span(), supertype.span());
                self.facts.add(SUPERTYPE, (class, named));
            }
        }
        if let Some(body) = node.child(Field::Body) {
            self.items(body, Context { scope, level: Level::Class, ..context });
        }
    }

    pub fn variable(&mut self, node: SyntaxNode<'a>, context: Context) {
        let kind = match (context.level, self.dialect) {
            (Level::Routine(_), _) => Kind::LOCAL,
            (Level::Program, Dialect::Stanford) => Kind::GLOBAL,
            _ => Kind::FIELD,
        };
        if let Some((decl, written)) = self.declare(node, context.scope, kind, context.role) {
            written.into_iter().for_each(|written| self.facts.add(DETAIL, (decl, written)));
            self.visit(node.child(Field::Value), context, Role::InitialValue(decl));
        }
    }

    pub fn routine(&mut self, node: SyntaxNode<'a>, context: Context) {
        let kind = match (node.kind(), context.level, self.dialect) {
            (Syntax::Constructor, ..) => Kind::CONSTRUCTOR,
            (_, Level::Program, Dialect::Stanford) => Kind::FUNCTION,
            _ => Kind::METHOD,
        };
        let Some((routine, result)) = self.declare(node, context.scope, kind, context.role) else { return };
        let mut scope = self.open(routine, context.scope, kind, node.span());
        let mut types = Vec::new();
        for parameter in node.child(Field::Parameters).into_iter().flat_map(SyntaxNode::children) {
            if let Some((decl, Some(written))) = self.declare(parameter, scope, Kind::PARAMETER, Role::None) {
                types.push(written);
                self.facts.add(DETAIL, (decl, written));
                self.facts.add(PARAMETER, (routine, Number(types.len() as u32), decl));
            }
        }
        self.signature(routine, &types, result);
        let Some(body) = node.child(Field::Body) else { return };
        // In CPTR 415 the outermost block is not a scope apart from the parameters.
        if self.dialect == Dialect::Stanford {
            let name = self.facts.site(routine).name;
            scope = self.facts.fixed_scope(Some(scope), Kind::BODY, name, Span::at(body.span().start), body.span());
        }
        self.items(body, Context { scope, level: Level::Routine(routine), is_breakable: false, role: Role::None });
    }
}
