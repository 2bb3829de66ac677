//! The walk over a Decaf program, and its statements.

use std::sync::Arc;

use super::expressions::Role;
use super::types::Types;
use super::{Dialect, Field, Syntax, SyntaxNode};
use crate::facts::relations::*;
use crate::facts::{Decl, Expr, Facts, Kind, Name, Recorder, Scope};
use crate::languages::Workspace;
use crate::source::{SourceFile, Span};
use crate::syntax::{Grammar, Seams, Walk};

/// What a node inherits from those around it.
#[derive(Clone, Copy)]
pub struct Context {
    pub scope: Scope,
    pub level: Level,
    pub is_breakable: bool,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Program,
    Class,
    Routine(Decl),
}

pub struct Lowering<'a> {
    pub file: &'a SourceFile,
    pub dialect: Dialect,
    pub facts: Recorder,
    pub types: Types,
    pub most_arguments: u32,
    walk: Walk<(SyntaxNode<'a>, Context)>,
}

pub fn lower(
    grammar: &Grammar<Syntax, Field>,
    file: &Arc<SourceFile>,
    workspace: &Workspace,
    dialect: Dialect,
) -> Result<Facts, String> {
    let in_halves = || grammar.parse_in_halves(&file.text, Seams { openers: &["class "], lists: &[] });
    let tree = workspace.settings.has_spare_core.then(in_halves).flatten().unwrap_or_else(|| grammar.parse(file));
    let mut facts = Recorder::default();
    facts.enter_file(file, &tree);
    let scope = facts.fixed_scope(None, Kind::PROGRAM, None, Span::at(0), file.whole());
    let mut lowering =
        Lowering { file, dialect, facts, types: Types::default(), most_arguments: 0, walk: Walk::default() };
    lowering.items(tree.root(), Context { scope, level: Level::Program, is_breakable: false, role: Role::None });
    while let Some((node, context)) = lowering.walk.take() {
        lowering.node(node, context);
    }
    lowering.facts.finish()
}

impl<'a> Lowering<'a> {
    pub fn visit(&mut self, node: Option<SyntaxNode<'a>>, context: Context, role: Role) {
        if let Some(node) = node {
            self.walk.then((node, Context { role, ..context }));
        }
    }

    pub fn name(&mut self, node: SyntaxNode) -> Name {
        self.facts.name(self.file.slice(node.span()))
    }

    /// A node that stands for an expression or statement with no name of its own.
    pub fn construct(&mut self, kind: Kind, span: Span, extent: Span) -> Expr {
        let expr = self.facts.expression(kind, None, span, extent);
        self.facts.add(EXPR_KIND, (expr, kind));
        expr
    }

    /// The children of a program, class or block, each told of the latest sort of item above it.
    pub fn items(&mut self, list: SyntaxNode<'a>, context: Context) {
        let rank = |item: SyntaxNode| match item.kind() {
            Syntax::Variable | Syntax::Other | Syntax::Class | Syntax::Interface => 0,
            Syntax::Constructor => 1,
            Syntax::Function => 2,
            _ => 3,
        };
        let is_ordered =
            matches!((context.level, self.dialect), (Level::Routine(_), _) | (Level::Class, Dialect::Cptr));
        let mut latest = 0;
        for item in list.children() {
            let is_late = is_ordered && rank(item) < latest;
            let role = if is_late {
                Role::After([Kind::CONSTRUCTOR, Kind::METHOD, Kind::STATEMENT][latest - 1])
            } else {
                Role::None
            };
            latest = latest.max(rank(item));
            self.visit(Some(item), context, role);
        }
    }

    fn node(&mut self, node: SyntaxNode<'a>, context: Context) {
        match node.kind() {
            Syntax::Class => self.class(node, context, Kind::CLASS),
            Syntax::Interface => self.class(node, context, Kind::INTERFACE),
            Syntax::Variable => self.variable(node, context),
            Syntax::Function | Syntax::Constructor => self.routine(node, context),
            Syntax::Block => {
                let scope = self.facts.block(context.scope, Kind::BLOCK, node.span());
                self.items(node, Context { scope, ..context });
            }
            Syntax::ExpressionStatement => {
                node.children().for_each(|child| self.visit(Some(child), context, Role::Discarded))
            }
            Syntax::If | Syntax::Loop => {
                let context = Context { is_breakable: context.is_breakable || node.kind() == Syntax::Loop, ..context };
                for child in node.children() {
                    let role = match child.field() {
                        Field::Condition => Role::Condition,
                        Field::Effect => Role::Discarded,
                        _ => Role::None,
                    };
                    self.visit(Some(child), context, role);
                }
            }
            Syntax::Switch | Syntax::Return => {
                let kind = if node.kind() == Syntax::Switch { Kind::SWITCH } else { Kind::RETURN };
                let statement = self.construct(kind, node.span(), node.span());
                if let (Syntax::Return, Level::Routine(routine)) = (node.kind(), context.level) {
                    self.facts.add(RETURNS_FROM, (statement, routine));
                }
                for child in node.children() {
                    let role = if child.field() == Field::Value { Role::Value(statement) } else { Role::None };
                    self.visit(Some(child), Context { is_breakable: true, ..context }, role);
                }
            }
            Syntax::Break => {
                let statement = self.construct(Kind::BREAK, node.span(), node.span());
                if context.is_breakable {
                    self.facts.add(BREAKABLE, (statement,));
                }
            }
            // In text that could not be parsed, a lone identifier is as likely a declaration as a use.
            Syntax::Other | Syntax::Case => {
                node.children()
                    .filter(|child| child.kind() != Syntax::Identifier)
                    .for_each(|child| self.visit(Some(child), context, Role::None));
            }
            _ => self.expression(node, context),
        }
    }
}
