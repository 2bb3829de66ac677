//! Expressions. Each learns its role from its parent, and records that link itself.

use super::lower::{Context, Lowering};
use super::{Field, Syntax, SyntaxNode};
use crate::facts::relations::*;
use crate::facts::{Decl, Expr, Kind, Number, Use};

#[derive(Clone, Copy)]
pub enum Role {
    None,
    /// A declaration that stands below an item of this kind.
    After(Kind),
    Discarded,
    Condition,
    InitialValue(Decl),
    Object(Use),
    Indexed(Expr),
    Index(Expr),
    Size(Expr),
    Operand(Expr, u32),
    Target(Expr),
    Value(Expr),
    Argument(Expr, u32),
}

impl<'a> Lowering<'a> {
    pub fn expression(&mut self, mut node: SyntaxNode<'a>, context: Context) {
        let is_parenthesized = node.kind() == Syntax::Parenthesized;
        while node.kind() == Syntax::Parenthesized
            && let Some(inner) = node.children().find(|child| child.kind() != Syntax::Other)
        {
            node = inner;
        }
        let Some(expr) = self.form(node, context) else { return };
        if is_parenthesized {
            self.facts.add(PARENTHESIZED, (expr,));
        }
        match context.role {
            Role::None | Role::After(_) => {}
            Role::Discarded => self.facts.add(DISCARDED, (expr,)),
            Role::Condition => self.facts.add(CONDITION, (expr,)),
            Role::InitialValue(decl) => self.facts.add(INITIAL_VALUE, (decl, expr)),
            Role::Object(member) => self.facts.add(OBJECT, (member, expr)),
            Role::Indexed(element) => self.facts.add(INDEXED, (element, expr)),
            Role::Index(element) => self.facts.add(INDEX, (element, expr)),
            Role::Size(array) => self.facts.add(SIZE, (array, expr)),
            Role::Operand(operation, side) => self.facts.add(OPERAND, (operation, Number(side), expr)),
            Role::Target(assignment) => self.facts.add(TARGET, (assignment, expr)),
            Role::Value(parent) => self.facts.add(VALUE, (parent, expr)),
            Role::Argument(call, position) => self.facts.add(ARGUMENT, (call, Number(position), expr)),
        }
    }

    fn form(&mut self, node: SyntaxNode<'a>, context: Context) -> Option<Expr> {
        let span = node.span();
        Some(match node.kind() {
            Syntax::Identifier | Syntax::Member => {
                self.reference(node, node, context, [Kind::VARIABLE, Kind::MEMBER])?
            }
            Syntax::Call => {
                let callee = node.child(Field::Callee)?;
                let call = if matches!(callee.kind(), Syntax::Identifier | Syntax::Member) {
                    self.reference(callee, node, context, [Kind::CALL, Kind::MEMBER_CALL])?
                } else {
                    let call = self.construct(Kind::VALUE_CALL, span, span);
                    self.visit(Some(callee), context, Role::Value(call));
                    call
                };
                self.arguments(call, node, context)
            }
            Syntax::NewObject => {
                let class = self.reference(node.child(Field::Name)?, node, context, [Kind::NEW; 2])?;
                self.arguments(class, node, context)
            }
            Syntax::Print => {
                let print = self.construct(Kind::PRINT, span, span);
                let void = self.facts.type_named("void");
                self.facts.add(LITERAL, (print, void));
                self.arguments(print, node, context)
            }
            Syntax::NewArray => self.new_array(node, context),
            Syntax::Element => {
                let element = self.facts.expression(Kind::ELEMENT, None, span, span);
                self.visit(node.child(Field::Object), context, Role::Indexed(element));
                self.visit(node.child(Field::Index), context, Role::Index(element));
                element
            }
            Syntax::Operation | Syntax::Assignment => {
                let operator = node.child(Field::Operator)?;
                let kind = match operator.kind() {
                    Syntax::Arithmetic => Kind::ARITHMETIC,
                    Syntax::Ordering => Kind::ORDERING,
                    Syntax::Equality => Kind::EQUALITY,
                    Syntax::Logic => Kind::LOGIC,
                    _ => Kind::ASSIGNMENT,
                };
                let expr = self.construct(kind, operator.span(), span);
                let is_assignment = kind == Kind::ASSIGNMENT;
                self.visit(
                    node.child(Field::Left),
                    context,
                    if is_assignment { Role::Target(expr) } else { Role::Operand(expr, 1) },
                );
                self.visit(
                    node.child(Field::Right),
                    context,
                    if is_assignment { Role::Value(expr) } else { Role::Operand(expr, 2) },
                );
                expr
            }
            Syntax::This => {
                let this = self.facts.expression(Kind::THIS, None, span, span);
                self.facts.add(THIS_IN, (this, context.scope));
                this
            }
            Syntax::Null => self.literal(node, "null"),
            Syntax::Integer => self.literal(node, "int"),
            Syntax::Double => self.literal(node, "double"),
            Syntax::String => self.literal(node, "string"),
            Syntax::Boolean => self.literal(node, "bool"),
            _ => return None,
        })
    }

    /// A use of a name, plain or as a member, that stands for the expression `whole`.
    fn reference(
        &mut self,
        node: SyntaxNode<'a>,
        whole: SyntaxNode,
        context: Context,
        [plain, member]: [Kind; 2],
    ) -> Option<Expr> {
        let (identifier, kind) =
            if node.kind() == Syntax::Member { (node.child(Field::Name)?, member) } else { (node, plain) };
        let name = self.name(identifier);
        let reference = self.facts.use_name(context.scope, kind, name, identifier.span(), whole.span());
        self.visit(node.child(Field::Object), context, Role::Object(reference));
        Some(reference.into())
    }

    fn literal(&mut self, node: SyntaxNode, type_name: &str) -> Expr {
        let literal = self.facts.expression(Kind::LITERAL, None, node.span(), node.span());
        let literal_type = self.facts.type_named(type_name);
        self.facts.add(LITERAL, (literal, literal_type));
        literal
    }

    fn arguments(&mut self, call: Expr, node: SyntaxNode<'a>, context: Context) -> Expr {
        let mut count = 0;
        for argument in node.child(Field::Arguments).into_iter().flat_map(SyntaxNode::children) {
            count += 1;
            self.visit(Some(argument), context, Role::Argument(call, count));
        }
        self.facts.add(ARGUMENT_COUNT, (call, Number(count)));
        while self.most_arguments < count {
            self.facts.add(SUCCESSOR, (Number(self.most_arguments), Number(self.most_arguments + 1)));
            self.most_arguments += 1;
        }
        call
    }

    fn new_array(&mut self, node: SyntaxNode<'a>, context: Context) -> Expr {
        let array = self.construct(Kind::NEW_ARRAY, node.span(), node.span());
        let sizes = node.children().filter(|child| child.field() == Field::Size);
        let empty = node.children().filter(|child| child.kind() == Syntax::EmptyBrackets).count();
        self.facts.add(EMPTY_BRACKETS, (array, Number(empty as u32)));
        let dimensions = sizes.clone().count() + empty;
        if let Some(written) =
            node.child(Field::Type).and_then(|written| self.written_type(written, dimensions, context.scope))
        {
            self.annotate(array.into(), written);
        }
        sizes.for_each(|size| self.visit(Some(size), context, Role::Size(array)));
        array
    }
}
