//! The walk over the files of an OTIL program.

use std::sync::Arc;

use super::units::{self, Parsed};
use super::{Field, GRAMMAR, Syntax, SyntaxNode};
use crate::facts::relations::*;
use crate::facts::{Decl, Expr, Facts, Kind, Name, Recorder, Scope, Use};
use crate::languages::Workspace;
use crate::source::{SourceFile, Span};
use crate::syntax::Walk;

const PREDEFINED_TYPES: &str =
    "bit sint8 sint16 sint32 sint64 uint8 uint16 uint32 uint64 real32 real64 char string slice";

#[derive(Clone, Copy)]
pub struct Context {
    pub scope: Scope,
    pub is_among_statements: bool,
}

pub enum Task<'a> {
    Visit(SyntaxNode<'a>, Context),
    /// These declarations are complete at this offset.
    Complete(Vec<Decl>, u32),
}

pub struct Lowering<'a> {
    pub file: &'a SourceFile,
    pub facts: &'a mut Recorder,
    pub walk: Walk<Task<'a>>,
    workspace: &'a Workspace,
}

pub fn lower(root: &Arc<SourceFile>, workspace: &Workspace) -> Result<Facts, String> {
    let parsed = workspace.parse(&GRAMMAR, root.clone());
    let mut facts = Recorder::default();
    facts.enter_file(root, &parsed.tree);
    let predefined = facts.fixed_scope(None, Kind::PREDEFINED, None, Span::at(0), Span::at(0));
    for (kind, names) in [(Kind::BUILT_IN_TYPE, PREDEFINED_TYPES), (Kind::BUILT_IN_CONSTANT, "true false")] {
        for name in names.split(' ') {
            let name = facts.name(name);
            facts.imply(predefined, kind, name);
        }
    }
    for unit in units::in_order(parsed.clone(), workspace) {
        if Arc::ptr_eq(&unit, &parsed) {
            facts.file = 0;
        } else {
            facts.enter_file(&unit.source, &unit.tree);
        }
        Lowering { file: &unit.source, facts: &mut facts, walk: Walk::default(), workspace }.file(&unit, predefined);
    }
    facts.finish()
}

impl<'a> Lowering<'a> {
    fn file(&mut self, parsed: &'a Parsed, predefined: Scope) {
        let imports = self.facts.fixed_scope(Some(predefined), Kind::IMPORTS, None, Span::at(0), Span::at(0));
        let scope = match parsed.heading() {
            Some((identifier, version)) => {
                let name = self.name(identifier);
                let unit = self.facts.declare(
                    imports,
                    if version.is_some() { Kind::LIBRARY } else { Kind::MODULE },
                    name,
                    identifier.span(),
                );
                self.version(unit, version);
                let interface = self.facts.fixed_scope(
                    Some(imports),
                    Kind::INTERFACE,
                    Some(name),
                    identifier.span(),
                    self.file.whole(),
                );
                self.facts.add(OPENS, (unit, interface));
                interface
            }
            None => self.facts.fixed_scope(
                Some(imports),
                Kind::PROGRAM,
                None,
                Span::at(parsed.tree.root().span().start),
                self.file.whole(),
            ),
        };
        self.parts(parsed.tree.root(), Context { scope, is_among_statements: false });
        while let Some(task) = self.walk.take() {
            match task {
                Task::Visit(node, context) => _ = self.node(node, context),
                Task::Complete(declarations, offset) => self.complete(&declarations, offset),
            }
        }
    }

    pub fn name(&mut self, identifier: SyntaxNode) -> Name {
        self.facts.name(self.file.slice(identifier.span()))
    }

    /// The children that are more than a name.
    fn parts(&mut self, node: SyntaxNode<'a>, context: Context) {
        node.children()
            .filter(|child| !child.is_leaf() || child.kind() == Syntax::Implementation)
            .for_each(|child| self.walk.then(Task::Visit(child, context)));
    }

    pub fn complete(&mut self, declarations: &[Decl], offset: u32) {
        let end = self.facts.point(offset);
        declarations.iter().for_each(|&decl| self.facts.add(COMPLETE_AT, (decl, end)));
    }

    fn version(&mut self, decl: Decl, version: Option<SyntaxNode>) {
        if let Some(version) = version.map(|version| self.facts.type_named(self.file.slice(version.span()))) {
            self.facts.add(VERSION, (decl, version));
            self.facts.add(ATTRIBUTE, (decl, Kind::VERSION, version));
        }
    }

    /// Declares each of a node's names.
    pub fn declare(&mut self, node: SyntaxNode, kind: Kind, context: Context) -> Vec<Decl> {
        let section = self.facts.site(context.scope).kind;
        let declare = |identifier: SyntaxNode| {
            let name = self.name(identifier);
            let decl = self.facts.declare(context.scope, kind, name, identifier.span());
            self.facts.site(decl).extent = node.span();
            if kind != Kind::UNIT && [Kind::INTERFACE, Kind::IMPLEMENTATION].contains(&section) {
                self.facts.add(MODIFIER, (decl, if section == Kind::INTERFACE { Kind::PUBLIC } else { Kind::PRIVATE }));
            }
            if context.is_among_statements {
                self.facts.add(AMONG_STATEMENTS, (decl,));
            }
            decl
        };
        node.children().filter(|child| child.field() == Field::Name).map(declare).collect()
    }

    /// A type as it is written, with its spaces made regular.
    pub fn spelling(&self, written: SyntaxNode) -> String {
        match written.kind() {
            Syntax::Record => "RECORD".to_string(),
            Syntax::Enumeration => format!(
                "({})",
                written.children().map(|member| self.file.slice(member.span())).collect::<Vec<_>>().join(", ")
            ),
            _ => written
                .descendants()
                .filter_map(|part| match part.kind() {
                    Syntax::List => Some("LIST OF ".to_string()),
                    Syntax::Identifier => Some(
                        self.file.slice(part.span()).to_string() + if part.field() == Field::Unit { "." } else { "" },
                    ),
                    _ => None,
                })
                .collect(),
        }
    }

    pub fn give_type(&mut self, declarations: &[Decl], written: SyntaxNode, expr: Expr) {
        let detail = self.facts.type_named(&self.spelling(written));
        for &decl in declarations {
            self.facts.add(HAS_TYPE, (decl, expr));
            self.facts.add(DETAIL, (decl, detail));
        }
    }

    /// A name or a list of one. Returns the whole type, and the name that it is built on.
    pub fn named_type(&mut self, mut written: SyntaxNode, scope: Scope) -> Option<(Expr, Use)> {
        let mut lists = Vec::new();
        while written.kind() == Syntax::List {
            lists.push(self.facts.expression(Kind::LIST, None, written.span(), written.span()));
            written = written.child(Field::Type)?;
        }
        let base = self.reference(written, Kind::TYPE, scope)?;
        let wrap = |element: Expr, list: Expr| {
            self.facts.add(LIST_OF, (list, element));
            list
        };
        Some((lists.into_iter().rev().fold(base.into(), wrap), base))
    }

    fn use_name(&mut self, identifier: SyntaxNode, whole: SyntaxNode, kind: Kind, role: Kind, scope: Scope) -> Use {
        let name = self.name(identifier);
        let id = self.facts.use_name(scope, kind, name, identifier.span(), whole.span());
        self.facts.add(STANDS_AS, (id, role));
        id
    }

    /// A plain or qualified name.
    fn reference(&mut self, node: SyntaxNode, role: Kind, scope: Scope) -> Option<Use> {
        if node.kind() == Syntax::Identifier {
            return Some(self.use_name(node, node, Kind::NAME, role, scope));
        }
        let (unit, member) = (node.child(Field::Unit)?, node.child(Field::Name)?);
        let unit = self.use_name(unit, unit, Kind::NAME, Kind::QUALIFIER, scope);
        let member = self.use_name(member, node, Kind::MEMBER, role, scope);
        self.facts.add(QUALIFIER, (member, unit));
        Some(member)
    }

    /// `a OF b OF c[i]`. To assign to a part of something is to assign to it, so every link has the same role.
    fn designator(&mut self, mut node: SyntaxNode<'a>, role: Kind, context: Context) -> Option<()> {
        let mut outer: Option<(Expr, Syntax)> = None;
        let mut indexes = Vec::new();
        loop {
            let expr = match node.kind() {
                Syntax::FieldAccess => {
                    self.use_name(node.child(Field::Name)?, node, Kind::MEMBER, role, context.scope).into()
                }
                Syntax::Element => self.facts.expression(Kind::ELEMENT, None, node.span(), node.span()),
                _ => self.reference(node, role, context.scope)?.into(),
            };
            match outer.replace((expr, node.kind())) {
                Some((element, Syntax::Element)) => self.facts.add(INDEXED, (element, expr)),
                Some((field, _)) => self.facts.add(OBJECT, (Use(field.0), expr)),
                None => {}
            }
            indexes.extend(node.child(Field::Index));
            let Some(object) = node.child(Field::Object) else { break };
            node = object;
        }
        indexes.into_iter().rev().for_each(|index| self.walk.then(Task::Visit(index, context)));
        Some(())
    }

    fn data(&mut self, node: SyntaxNode<'a>, kind: Kind, context: Context) -> Option<()> {
        let mut declarations = self.declare(node, kind, context);
        let written = node.child(Field::Type)?;
        let expr = match written.kind() {
            Syntax::Enumeration | Syntax::Record => self.facts.expression(
                if written.kind() == Syntax::Record { Kind::RECORD } else { Kind::ENUMERATION },
                None,
                written.span(),
                written.span(),
            ),
            _ => self.named_type(written, context.scope)?.0,
        };
        self.give_type(&declarations, written, expr);
        let owner = *self.facts.site(*declarations.first()?);
        if written.kind() == Syntax::Enumeration {
            self.facts.add(ENUMERATION, (expr,));
            for member in self.declare(written, Kind::ENUMERATOR, Context { is_among_statements: false, ..context }) {
                let detail = self.facts.type_named(self.file.slice(owner.span));
                self.facts.add(DETAIL, (member, detail));
                self.facts.add(HAS_TYPE, (member, expr));
                declarations.push(member);
            }
        } else if written.kind() == Syntax::Record {
            // Fields are in no lexical scope, so their types are looked up from outside the record.
            let scope =
                self.facts.fixed_scope(Some(context.scope), Kind::RECORD, owner.name, owner.span, written.span());
            self.facts.add(RECORD_FIELDS, (expr, scope));
            self.facts.add(OPENS, (declarations[0], scope));
            for (fields, written) in written.children().filter_map(|fields| Some((fields, fields.child(Field::Type)?)))
            {
                let declared = self.declare(fields, Kind::FIELD, Context { scope, is_among_statements: false });
                self.named_type(written, context.scope)
                    .into_iter()
                    .for_each(|(expr, _)| self.give_type(&declared, written, expr));
            }
        }
        node.child(Field::Value).into_iter().for_each(|value| self.walk.then(Task::Visit(value, context)));
        self.walk.then(Task::Complete(declarations, node.span().end));
        Some(())
    }

    fn node(&mut self, node: SyntaxNode<'a>, context: Context) -> Option<()> {
        match node.kind() {
            Syntax::Program | Syntax::Unit | Syntax::Error => self.parts(node, context),
            Syntax::Implementation => {
                let name = self.facts.site(context.scope).name;
                let extent = Span { start: node.span().start, ..self.file.whole() };
                let scope = self.facts.fixed_scope(
                    Some(context.scope),
                    Kind::IMPLEMENTATION,
                    name,
                    Span::at(extent.start),
                    extent,
                );
                self.parts(node, Context { scope, ..context });
            }
            Syntax::Uses => {
                let clause = self.declare(node, Kind::UNIT, context).pop()?;
                self.version(clause, node.child(Field::Version));
                let reason = Kind(self.facts.name(&units::unreadable(self.file, self.workspace)?).0);
                self.facts.add(UNREADABLE_UNIT, (clause, reason));
            }
            Syntax::Constant => self.data(node, Kind::CONSTANT, context)?,
            Syntax::Variables => self.data(node, Kind::VARIABLE, context)?,
            Syntax::TypeDeclaration => self.data(node, Kind::TYPE, context)?,
            Syntax::Routine => self.routine(node, context)?,
            Syntax::Block => self.parts(node, Context { is_among_statements: true, ..context }),
            Syntax::Identifier | Syntax::Qualified | Syntax::Element | Syntax::FieldAccess => {
                self.designator(node, Kind::VALUE, context)?
            }
            // Pieces of a declaration that the parser could not finish.
            Syntax::Fields | Syntax::Parameters | Syntax::Enumeration | Syntax::Record | Syntax::List => {}
            other => {
                let role = match other {
                    Syntax::Assignment => Some(Kind::TARGET),
                    Syntax::Call => Some(Kind::CALL),
                    Syntax::CallStatement => Some(Kind::CALL_STATEMENT),
                    _ => None,
                };
                for child in node.children() {
                    match role.filter(|_| child.field() == Field::Target) {
                        Some(role) => _ = self.designator(child, role, context),
                        None => self.walk.then(Task::Visit(child, context)),
                    }
                }
            }
        }
        Some(())
    }
}
