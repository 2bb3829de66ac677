//! Functions, methods and arrows. Each has a scope for its parameters, and a second for its body.

use super::lower::{Context, Lowering, Role, Task};
use super::{Field, Syntax, SyntaxNode};
use crate::facts::relations::*;
use crate::facts::{Kind, Name, Scope};
use crate::source::Span;

impl<'a> Lowering<'a> {
    pub fn function(&mut self, node: SyntaxNode<'a>, mut context: Context) {
        let kind = if node.kind() == Syntax::Arrow { Kind::ARROW } else { Kind::FUNCTION };
        let Some(identifier) = node.child(Field::Name) else {
            self.callable(node, kind, None, context);
            return;
        };
        let name = self.name(identifier.span());
        let decl = if node.kind() == Syntax::FunctionDeclaration {
            let is_plain = !node.children().any(|child| matches!(child.kind(), Syntax::Async | Syntax::Star));
            self.declare(identifier, if is_plain { Kind::FUNCTION } else { Kind::GENERATOR_OR_ASYNC }, context)
        } else {
            context = context.within(self.facts.fixed_scope(
                Some(context.scope),
                Kind::FUNCTION_NAME,
                Some(name),
                Span::at(node.span().start),
                node.span(),
            ));
            self.facts.declare(context.scope, Kind::OWN_NAME, name, identifier.span())
        };
        self.facts.site(decl).extent = node.span();
        let scope = self.callable(node, kind, Some((name, identifier.span())), context);
        self.facts.add(OPENS, (decl, scope));
    }

    pub fn method(&mut self, node: SyntaxNode<'a>, context: Context) {
        let key = self.key(node, context);
        self.walk.then(Task::Callable(node, key, context));
    }

    pub fn callable(&mut self, node: SyntaxNode<'a>, kind: Kind, name: Option<(Name, Span)>, outer: Context) -> Scope {
        let (parameters, body) = (node.child(Field::Parameters), node.child(Field::Body));
        let extent =
            Span { start: parameters.map_or(node.span().start, |parameters| parameters.span().start), ..node.span() };
        let scope = self.facts.scope(
            outer.scope,
            kind,
            name.map(|(name, _)| name),
            name.map_or(Span::at(node.span().start), |(_, span)| span),
            extent,
        );
        if kind != Kind::ARROW {
            self.facts.imply(scope, Kind::ARGUMENTS, self.arguments);
        }
        let has = |kind: Syntax| node.child_of_kind(kind).is_some();
        let context = Context {
            is_async: has(Syntax::Async) || self.linkage.is_module,
            is_generator: has(Syntax::Star),
            is_in_function: true,
            ..outer.within(scope)
        };
        if let Some(parameters) = parameters {
            if parameters.children().any(|parameter| parameter.kind() != Syntax::Identifier) {
                self.facts.add(COMPLEX_PARAMETERS, (scope,));
                if parameters.descendants().any(|part| matches!(part.kind(), Syntax::Default | Syntax::Computed)) {
                    self.facts.add(PARAMETER_EXPRESSIONS, (scope,));
                }
            }
            let declaring = context.with(Role::Declare(Kind::PARAMETER));
            if parameters.kind() == Syntax::Identifier {
                self.visit(parameters, declaring)
            } else {
                self.children(parameters, declaring)
            }
            self.walk.then(Task::StartValue(self.open.len()));
            self.walk.then(Task::EndValue { is_whole: true });
        }
        match body {
            Some(block) if block.kind() == Syntax::Block => {
                self.note_directives(block, scope);
                self.walk.then(Task::Body(block, Kind::BODY, context));
            }
            expression => self.visit(expression, context),
        }
        scope
    }
}
