//! The walk over an Inger module and its headers.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::imports::{self, Parsed};
use super::{Field, GRAMMAR, Syntax, SyntaxNode};
use crate::facts::relations::*;
use crate::facts::{Decl, Expr, Facts, Kind, Name, Number, Recorder, Scope};
use crate::languages::{Workspace, has_extension};
use crate::source::{SourceFile, Span};
use crate::syntax::Walk;

#[derive(Clone, Copy)]
struct Context<'a> {
    scope: Scope,
    is_global: bool,
    is_extern: bool,
    /// What an identifier here would be, and how many arguments it is called with.
    role: (Kind, u32),
    switch: Option<Expr>,
    /// The type that a declarator's list starts with.
    base: Option<SyntaxNode<'a>>,
}

const READ: (Kind, u32) = (Kind::READ, 0);

/// A file part of whose items have been lowered.
struct Open {
    parsed: Arc<Parsed>,
    file: u32,
    /// The position in the tree of its next item.
    next: usize,
}

pub fn lower(root: &Arc<SourceFile>, workspace: &Workspace) -> Result<Facts, String> {
    let parsed = workspace.parse(&GRAMMAR, root.clone());
    let mut facts = Recorder::default();
    facts.enter_file(root, &parsed.tree);
    let module_line = parsed.tree.root().child_of_kind(Syntax::ModuleLine);
    let name = module_line.and_then(|line| line.child(Field::Name)).map(|name| facts.name(root.slice(name.span())));
    let scope = facts.fixed_scope(None, Kind::MODULE, name, Span::at(0), root.whole());
    if module_line.is_none() && parsed.tree.errors.is_empty() && !has_extension(&root.path, &["ih"]) {
        facts.add(MODULE_LINE, (scope.into(), Kind::ABSENT));
    }
    // For each file met so far, whether it is still being imported.
    let mut is_open: HashMap<PathBuf, bool> = HashMap::from([(parsed.identity.clone(), true)]);
    let mut stack = vec![Open { parsed, file: 0, next: 1 }];
    while let Some(Open { parsed, file, next }) = stack.pop() {
        let Some(item) = parsed.tree.node(next) else {
            is_open.insert(parsed.identity.clone(), false);
            continue;
        };
        // What is intact inside an error is lowered item by item.
        stack.push(Open {
            parsed: parsed.clone(),
            file,
            next: next + if item.kind() == Syntax::Error { 1 } else { item.size() },
        });
        facts.file = file;
        let mut lowering = Lowering { file: &parsed.source, facts: &mut facts, walk: Walk::default() };
        match item.kind() {
            Syntax::Directive => {
                if let Some(header) = lowering.directive(item, &mut is_open, workspace) {
                    facts.enter_file(&header.source, &header.tree);
                    stack.push(Open { parsed: header, file: facts.file, next: 1 });
                }
            }
            Syntax::ModuleLine if file != 0 => {
                let line = facts.expression(Kind::DIRECTIVE, None, item.span(), item.span());
                facts.add(MODULE_LINE, (line.into(), Kind::IMPORTED));
            }
            Syntax::ModuleLine | Syntax::Error | Syntax::Identifier => {}
            _ => {
                lowering.walk.then((
                    item,
                    Context { scope, is_global: true, is_extern: false, role: READ, switch: None, base: None },
                ));
                while let Some((node, context)) = lowering.walk.take() {
                    lowering.node(node, context);
                }
            }
        }
    }
    facts.finish()
}

struct Lowering<'a> {
    file: &'a SourceFile,
    facts: &'a mut Recorder,
    walk: Walk<(SyntaxNode<'a>, Context<'a>)>,
}

/// An integer in decimal, so that `0x10` and `16` are one case.
fn decimal(integer: &str) -> String {
    let (digits, radix) = integer
        .strip_prefix("0x")
        .map(|hex| (hex, 16))
        .or(integer.strip_suffix(['b', 'B']).map(|binary| (binary, 2)))
        .unwrap_or((integer, 10));
    u128::from_str_radix(digits, radix).map_or_else(|_| integer.to_string(), |value| value.to_string())
}

impl<'a> Lowering<'a> {
    fn name(&mut self, identifier: SyntaxNode) -> Name {
        self.facts.name(self.file.slice(identifier.span()))
    }

    fn children(&mut self, node: SyntaxNode<'a>, context: Context<'a>) {
        node.children().for_each(|child| self.walk.then((child, context)));
    }

    /// Returns the file to lower next, if the directive brings in a new one.
    fn directive(
        &mut self,
        node: SyntaxNode,
        is_open: &mut HashMap<PathBuf, bool>,
        workspace: &Workspace,
    ) -> Option<Arc<Parsed>> {
        let parts = imports::split(self.file.slice(node.span()));
        let name = parts.map(|(name, _)| self.facts.name(name));
        let directive = self.facts.expression(Kind::DIRECTIVE, name, node.span(), node.span());
        let mut note = |problem: Kind| self.facts.add(DIRECTIVE_PROBLEM, (directive, problem));
        let Some((name, rest)) = parts else {
            note(Kind::MALFORMED);
            return None;
        };
        if self.file.place(node.span().start).column != 1 {
            note(Kind::INDENTED);
        }
        let rest = rest.trim();
        let is_comment = rest.starts_with("//") || (rest.starts_with("/*") && rest.ends_with("*/"));
        if !rest.is_empty() && !is_comment {
            note(Kind::TRAILING);
        }
        match imports::open(self.file, name, workspace) {
            None => note(Kind::ABSENT),
            Some(Ok(header)) => match is_open.get(&header.identity) {
                None => {
                    is_open.insert(header.identity.clone(), true);
                    return Some(header);
                }
                Some(true) => note(Kind::CYCLE),
                Some(false) => {}
            },
            Some(Err(reason)) => {
                let reason = Kind(self.facts.name(&reason).0);
                self.facts.add(UNREADABLE_IMPORT, (directive, reason));
            }
        }
        None
    }

    fn node(&mut self, node: SyntaxNode<'a>, context: Context<'a>) -> Option<()> {
        let plain = Context { role: READ, ..context };
        match node.kind() {
            Syntax::Extern => self.children(node, Context { is_extern: true, ..plain }),
            Syntax::Function => self.function(node, plain)?,
            Syntax::Variables => {
                let declarators = node.children().filter(|child| child.kind() == Syntax::Declarator);
                declarators.for_each(|declarator| {
                    self.walk.then((declarator, Context { base: node.child(Field::Type), ..plain }))
                });
            }
            Syntax::Declarator => {
                _ = self.variable(context.base, node, if context.is_global { Kind::GLOBAL } else { Kind::LOCAL }, plain)
            }
            Syntax::Block => {
                let scope = self.facts.block(context.scope, Kind::BLOCK, node.span());
                self.children(node, Context { scope, is_global: false, ..plain });
            }
            Syntax::Switch => {
                let switch = self.facts.expression(Kind::SWITCH, None, node.span(), node.span());
                self.children(node, Context { switch: Some(switch), ..plain });
            }
            Syntax::Case => {
                self.children(node, plain);
                let span = node.child(Field::Value)?.span();
                let row = (
                    context.switch?,
                    self.facts.type_named(&decimal(self.file.slice(span))),
                    self.facts.expression(Kind::CASE, None, span, span),
                );
                self.facts.add(CASE_VALUE, row);
            }
            Syntax::Label => {
                let (identifier, scope) = (node.child(Field::Name)?, context.scope);
                let name = self.name(identifier);
                self.facts.declare(scope, Kind::LABEL, name, identifier.span());
            }
            Syntax::Goto => self.children(node, Context { role: (Kind::JUMP, 0), ..plain }),
            Syntax::Assignment | Syntax::Call => {
                let role = node
                    .child(Field::Arguments)
                    .map_or((Kind::WRITE, 0), |arguments| (Kind::CALL, arguments.children().count() as u32));
                node.children().for_each(|child| {
                    self.walk
                        .then((child, if child.field() == Field::Target { Context { role, ..plain } } else { plain }))
                });
            }
            Syntax::Parenthesized => self.children(node, context),
            Syntax::Identifier => {
                let name = self.name(node);
                let id = self.facts.use_name(context.scope, context.role.0, name, node.span(), node.span());
                if context.role.0 == Kind::CALL {
                    self.facts.add(ARGUMENT_COUNT, (id.into(), Number(context.role.1)));
                }
            }
            Syntax::Error => node
                .children()
                .filter(|child| child.kind() != Syntax::Identifier)
                .for_each(|child| self.walk.then((child, plain))),
            _ => self.children(node, plain),
        }
        Some(())
    }

    /// The base type, the number of `*` and the dimensions of a declarator or a result.
    fn written_type(&self, base: Option<SyntaxNode>, declarator: SyntaxNode) -> (&'a str, usize, String) {
        let file = self.file;
        let dimension = |node: SyntaxNode| {
            format!("[{}]", decimal(file.slice(node.span()).trim_matches(|c: char| !c.is_ascii_alphanumeric())))
        };
        let of_kind = |kind: Syntax| declarator.children().filter(move |child| child.kind() == kind);
        (
            base.map_or("void", |base| file.slice(base.span())),
            of_kind(Syntax::Pointer).count(),
            of_kind(Syntax::Dimension).map(dimension).collect(),
        )
    }

    /// Records a type's parts as attributes, and returns its text.
    fn describe(&mut self, decl: Decl, (base, indirection, dimensions): (&str, usize, String)) -> String {
        for (key, value) in
            [(Kind::BASE_TYPE, base), (Kind::INDIRECTION, &indirection.to_string()), (Kind::DIMENSIONS, &dimensions)]
        {
            let value = self.facts.type_named(value);
            self.facts.add(ATTRIBUTE, (decl, key, value));
        }
        format!("{base}{}{dimensions}", "*".repeat(indirection))
    }

    fn declare(&mut self, node: SyntaxNode, kind: Kind, context: Context<'a>) -> Option<Decl> {
        let identifier = node.child(Field::Name)?;
        let name = self.name(identifier);
        let decl = self.facts.declare(context.scope, kind, name, identifier.span());
        self.facts.site(decl).extent = node.span();
        let modifiers = [(Kind::EXTERN, context.is_extern), (Kind::START, node.child_of_kind(Syntax::Start).is_some())];
        modifiers
            .into_iter()
            .filter(|(_, is_there)| *is_there)
            .for_each(|(modifier, _)| self.facts.add(MODIFIER, (decl, modifier)));
        if node.child(Field::Value).or(node.child(Field::Body)).is_some() {
            self.facts.add(HAS_BODY, (decl,));
        }
        Some(decl)
    }

    fn variable(
        &mut self,
        base: Option<SyntaxNode>,
        declarator: SyntaxNode<'a>,
        kind: Kind,
        context: Context<'a>,
    ) -> Option<String> {
        let decl = self.declare(declarator, kind, context)?;
        let text = self.describe(decl, self.written_type(base, declarator));
        let detail = self.facts.type_named(&text);
        self.facts.add(DETAIL, (decl, detail));
        declarator.child(Field::Value).into_iter().for_each(|value| self.walk.then((value, context)));
        Some(text)
    }

    fn function(&mut self, node: SyntaxNode<'a>, context: Context<'a>) -> Option<()> {
        let decl = self.declare(node, Kind::FUNCTION, context)?;
        let (site, body) = (*self.facts.site(decl), node.child(Field::Body));
        let kind = if body.is_some() { Kind::FUNCTION } else { Kind::PROTOTYPE };
        let scope = self.facts.fixed_scope(
            Some(context.scope),
            kind,
            site.name,
            site.span,
            Span { start: site.span.end, ..node.span() },
        );
        self.facts.add(OPENS, (decl, scope));
        let inner = Context { scope, is_global: false, is_extern: false, ..context };
        let mut parameters = Vec::new();
        for group in node.child(Field::Parameters).into_iter().flat_map(SyntaxNode::children) {
            let declarators = group.children().filter(|child| child.kind() == Syntax::Declarator);
            parameters.extend(
                declarators.filter_map(|declarator| {
                    self.variable(group.child(Field::Type), declarator, Kind::PARAMETER, inner)
                }),
            );
        }
        self.facts.add(PARAMETER_COUNT, (decl, Number(parameters.len() as u32)));
        // The body's braces do not open a second scope.
        body.into_iter().for_each(|body| self.children(body, inner));
        let result = node.child(Field::Result)?;
        let result = self.describe(decl, self.written_type(result.child(Field::Type), result));
        let detail = self.facts.type_named(&format!("({}) -> {result}", parameters.join(", ")));
        self.facts.add(DETAIL, (decl, detail));
        Some(())
    }
}
