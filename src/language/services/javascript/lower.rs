//! The walk over one JavaScript file: its statements, expressions and patterns.

use std::borrow::Cow;
use std::sync::Arc;

use super::globals::Globals;
use super::modules::Linkage;
use super::{Field, Syntax, SyntaxNode, paths, repair};
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Name, Node, Recorder, Scope, Use};
use crate::language::{SourceType, Workspace};
use crate::source::{SourceFile, Span};
use crate::syntax::{SyntaxError, Walk};

/// What a node inherits from those around it.
#[derive(Clone, Copy)]
pub struct Context {
    pub scope: Scope,
    pub role: Role,
    /// Whether `await` and `yield` are keywords here.
    pub is_async: bool,
    pub is_generator: bool,
    pub is_in_function: bool,
}

/// What an identifier would be.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Use(Kind),
    Declare(Kind),
    /// A declaration that is written with `export`.
    Export(Kind),
}

pub const READ: Role = Role::Use(Kind::READ);

pub enum Task<'a> {
    Visit(SyntaxNode<'a>, Context),
    /// Opens a scope round a node.
    Open(SyntaxNode<'a>, Kind, Context),
    /// Opens the scope of a block that is the body of a function or a `catch`.
    Body(SyntaxNode<'a>, Kind, Context),
    /// What follows a method's key.
    Callable(SyntaxNode<'a>, Option<(Name, Span)>, Context),
    /// What follows a class's `extends`.
    Members(SyntaxNode<'a>, Context),
    /// The value of the declarations in `Lowering::open` from this position on starts here.
    StartValue(usize),
    /// That value ends here. The declarations stay open if they are in a larger pattern.
    EndValue {
        is_whole: bool,
    },
}

pub struct Lowering<'a> {
    pub file: &'a SourceFile,
    pub facts: Recorder,
    pub walk: Walk<Task<'a>>,
    pub linkage: Linkage,
    pub arguments: Name,
    /// The `export` statement being lowered.
    pub export: Span,
    /// The declarations whose values are still to come, and where each such value started.
    pub open: Vec<Decl>,
    values: Vec<(std::ops::Range<usize>, Node)>,
    globals: Globals,
}

/// The facts of a file on its own, and what it imports and exports.
pub fn lower(file: &Arc<SourceFile>, workspace: &Workspace) -> (Recorder, Linkage) {
    let tree = repair::parse(file, workspace.settings.has_spare_core);
    let mut facts = Recorder::default();
    facts.enter_file(file, &tree);
    let source_type = paths::source_type(&file.path, workspace, || has_module_syntax(tree.root(), file));
    let kind = match source_type {
        SourceType::Script => Kind::SCRIPT,
        SourceType::Module => Kind::MODULE,
        SourceType::Commonjs => Kind::COMMONJS,
    };
    let scope = facts.fixed_scope(None, kind, None, Span::at(0), file.whole());
    let arguments = facts.name("arguments");
    if source_type == SourceType::Commonjs {
        facts.imply(scope, Kind::ARGUMENTS, arguments);
    }
    let is_module = source_type == SourceType::Module;
    let linkage = Linkage { is_module, is_intact: tree.errors.is_empty(), ..Linkage::default() };
    let globals = Globals::new(file, workspace, &mut facts);
    let mut lowering = Lowering {
        file,
        facts,
        walk: Walk::default(),
        linkage,
        arguments,
        export: Span::default(),
        open: Vec::new(),
        values: Vec::new(),
        globals,
    };
    lowering.note_directives(tree.root(), scope);
    lowering.children(
        tree.root(),
        Context { scope, role: READ, is_async: is_module, is_generator: false, is_in_function: false },
    );
    while let Some(task) = lowering.walk.take() {
        lowering.perform(task);
    }
    (lowering.facts, lowering.linkage)
}

/// `import`, `export`, `import.meta`, or `await` outside any function.
fn has_module_syntax(root: SyntaxNode, file: &SourceFile) -> bool {
    let mut function_end = 0;
    root.descendants().any(|node| match node.kind() {
        Syntax::Import | Syntax::Export => true,
        Syntax::Meta => file.slice(node.span()).starts_with("import"),
        Syntax::Await => node.span().start >= function_end && !could_be_name(file, node),
        Syntax::FunctionDeclaration | Syntax::FunctionExpression | Syntax::Arrow | Syntax::Method => {
            function_end = function_end.max(node.span().end);
            false
        }
        _ => false,
    })
}

/// Whether an `await` or `yield` expression would also parse with that word as an ordinary name.
fn could_be_name(file: &SourceFile, node: SyntaxNode) -> bool {
    let rest = file.slice(node.span()).get("await".len()..).unwrap_or_default().trim_start_matches([' ', '\t']);
    rest.is_empty() || rest.starts_with(['(', '[', '`', '+', '-', '*', '/', '\r', '\n'])
}

/// Decodes the `\u` escapes of an identifier or a module's export name.
pub fn decode(text: &str) -> Cow<'_, str> {
    if !text.as_bytes().contains(&b'\\') {
        return text.into();
    }
    let mut parts = text.split("\\u");
    let mut decoded = parts.next().unwrap_or_default().to_string();
    for part in parts {
        let split = part.strip_prefix('{').map_or(part.split_at_checked(4), |braced| braced.split_once('}'));
        match split.and_then(|(digits, rest)| Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest))) {
            Some((character, rest)) => decoded.extend([character].into_iter().chain(rest.chars())),
            None => decoded.extend(["\\u", part]),
        }
    }
    decoded.into()
}

impl Context {
    pub fn within(self, scope: Scope) -> Self {
        Self { scope, role: READ, ..self }
    }

    pub fn with(self, role: Role) -> Self {
        Self { role, ..self }
    }
}

impl<'a> Lowering<'a> {
    #[inline]
    pub fn visit(&mut self, node: impl Into<Option<SyntaxNode<'a>>>, context: Context) {
        let holds_names = |node: &SyntaxNode| {
            !node.is_leaf()
                || matches!(
                    node.kind(),
                    Syntax::Identifier | Syntax::Shorthand | Syntax::Private | Syntax::Yield | Syntax::Block
                )
        };
        if let Some(node) = node.into().filter(holds_names) {
            self.walk.then(Task::Visit(node, context));
        }
    }

    #[inline]
    pub fn children(&mut self, node: SyntaxNode<'a>, context: Context) {
        node.children().for_each(|child| self.visit(child, context));
    }

    pub fn name(&mut self, span: Span) -> Name {
        let text = self.file.slice(span);
        // The grammar takes any unknown character for a letter.
        if !text.is_ascii()
            && let Some((offset, stray)) = text.char_indices().find(|(_, c)| {
                !c.is_ascii() && !unicode_id_start::is_id_continue(*c) && !matches!(c, '\u{200c}' | '\u{200d}')
            })
        {
            self.facts.syntax_error(SyntaxError::character(span.start as usize + offset, stray));
            let name = self.facts.name(&decode(text));
            self.facts.add(GARBLED, (name,));
        }
        self.facts.name(&decode(text))
    }

    pub fn declare(&mut self, identifier: SyntaxNode, kind: Kind, context: Context) -> Decl {
        let name = self.name(identifier.span());
        let decl = self.facts.declare(context.scope, kind, name, identifier.span());
        if !context.is_in_function {
            self.note_top_level(decl, context);
        }
        decl
    }

    pub fn use_name(&mut self, span: Span, kind: Kind, scope: Scope) -> Use {
        let name = self.name(span);
        self.globals.note(name, &mut self.facts);
        self.facts.use_name(scope, kind, name, span, span)
    }

    pub fn note_directives(&mut self, body: SyntaxNode, scope: Scope) {
        let statements = body.children().filter(|child| !self.file.slice(child.span()).starts_with("#!"));
        let mut directives = statements.map_while(|statement| {
            let only = statement
                .children()
                .next()
                .filter(|only| statement.kind() == Syntax::ExpressionStatement && only.kind() == Syntax::String)?;
            Some(self.file.slice(only.span()))
        });
        if directives.any(|text| matches!(text, "'use strict'" | "\"use strict\"")) {
            self.facts.add(STRICT_DIRECTIVE, (scope,));
        }
    }

    fn perform(&mut self, task: Task<'a>) {
        match task {
            Task::Visit(node, context) => self.node(node, context),
            Task::Open(node, kind, context) => {
                let scope = self.facts.block(context.scope, kind, node.span());
                self.visit(node, context.within(scope));
            }
            Task::Body(block, kind, context) => {
                let name = self.facts.site(context.scope).name;
                let scope =
                    self.facts.fixed_scope(Some(context.scope), kind, name, Span::at(block.span().start), block.span());
                self.children(block, context.within(scope));
            }
            Task::Callable(node, name, context) => _ = self.callable(node, Kind::METHOD, name, context),
            Task::Members(body, context) => self.members(body, context),
            Task::StartValue(first) => self.values.push((first..self.open.len(), self.facts.last_node())),
            Task::EndValue { is_whole } => {
                let Some((declarations, after)) = self.values.pop() else { return };
                let last = self.facts.last_node();
                self.open[declarations.clone()]
                    .iter()
                    .filter(|_| after < last)
                    .for_each(|&decl| self.facts.add(INITIALISED_BY, (decl, after, last)));
                self.open.truncate(if is_whole { declarations.start } else { declarations.end });
            }
        }
    }

    /// A pattern and then the value that it takes apart.
    pub fn pattern_and_value(
        &mut self,
        node: SyntaxNode<'a>,
        pattern: Option<SyntaxNode<'a>>,
        context: Context,
        is_whole: bool,
    ) {
        self.visit(pattern, context);
        self.walk.then(Task::StartValue(self.open.len()));
        node.children()
            .filter(|child| child.field() == Field::Value)
            .for_each(|value| self.visit(value, context.with(READ)));
        self.walk.then(Task::EndValue { is_whole });
    }

    /// The keyword is read from the file, since a repair may have changed it for the parser.
    pub fn declared_kind(&self, declaration: SyntaxNode) -> Option<Kind> {
        Some(match self.file.slice(declaration.child_of_kind(Syntax::KindKeyword)?.span()) {
            "var" => Kind::VAR,
            "let" => Kind::LET,
            "const" => Kind::CONST,
            _ => Kind::USING,
        })
    }

    fn node(&mut self, node: SyntaxNode<'a>, context: Context) {
        let (span, read) = (node.span(), context.with(READ));
        match node.kind() {
            Syntax::Identifier | Syntax::Shorthand => self.identifier(node, context),
            Syntax::Private => _ = self.use_name(span, Kind::PRIVATE_USE, context.scope),
            Syntax::Parenthesized | Syntax::Pattern => self.children(node, context),
            Syntax::Declarator => self.pattern_and_value(node, node.child(Field::Name), context, true),
            Syntax::Default => match node.child(Field::Left) {
                Some(left) if left.is_leaf() => self.pattern_and_value(node, Some(left), context, false),
                _ => node
                    .children()
                    .for_each(|child| self.visit(child, if child.field() == Field::Left { context } else { read })),
            },
            Syntax::PairPattern => node
                .children()
                .for_each(|child| self.visit(child, if child.field() == Field::Key { read } else { context })),
            Syntax::Assignment | Syntax::Update => {
                let role =
                    |child: SyntaxNode| if child.field() == Field::Value { READ } else { Role::Use(Kind::WRITE) };
                node.children().for_each(|child| self.visit(child, context.with(role(child))));
            }
            Syntax::Unary if node.child_of_kind(Syntax::Typeof).is_some() => {
                self.children(node, context.with(Role::Use(Kind::TYPEOF)))
            }
            Syntax::Call => {
                let written = node.child(Field::Object);
                let is_optional =
                    written.is_some_and(|callee| self.file.text[callee.span().end as usize..].starts_with("?."));
                let mut callee = written;
                while let Some(parenthesized) = callee.filter(|callee| callee.kind() == Syntax::Parenthesized) {
                    callee = parenthesized.children().next().filter(|only| only.size() + 1 == parenthesized.size());
                }
                let eval = callee.filter(|callee| self.file.slice(callee.span()) == "eval" && !is_optional);
                if let Some(callee) = eval {
                    let call = self.use_name(callee.span(), Kind::READ, context.scope);
                    self.facts.add(CALLED, (call,));
                }
                node.children().skip(eval.is_some().into()).for_each(|child| self.visit(child, read));
            }
            Syntax::Await | Syntax::Yield => {
                let is_keyword = if node.kind() == Syntax::Await { context.is_async } else { context.is_generator };
                if !is_keyword && could_be_name(self.file, node) {
                    self.use_name(Span { end: span.start + "await".len() as u32, ..span }, Kind::READ, context.scope);
                }
                self.children(node, read);
            }
            Syntax::Declaration => {
                let kind = self.declared_kind(node).unwrap_or(Kind::VAR);
                self.children(
                    node,
                    context.with(if matches!(context.role, Role::Export(_)) {
                        Role::Export(kind)
                    } else {
                        Role::Declare(kind)
                    }),
                );
            }
            Syntax::FunctionDeclaration | Syntax::FunctionExpression | Syntax::Arrow => self.function(node, context),
            Syntax::Method => self.method(node, read),
            Syntax::ClassDeclaration | Syntax::ClassExpression => self.class(node, context),
            Syntax::FieldDefinition => self.field(node, read),
            Syntax::StaticBlock => self.static_block(node, read),
            Syntax::Import => self.import(node, read),
            Syntax::Export => self.export(node, read),
            Syntax::Element | Syntax::OpeningTag => self.element(node, read),
            Syntax::ClosingTag => {}
            Syntax::Block
            | Syntax::SwitchBody
            | Syntax::If
            | Syntax::For
            | Syntax::ForIn
            | Syntax::Catch
            | Syntax::With
            | Syntax::Labelled
            | Syntax::Break
            | Syntax::Continue => {
                self.statement(node, read);
            }
            _ => self.children(node, read),
        }
    }

    fn identifier(&mut self, node: SyntaxNode, context: Context) {
        let id: Node = match context.role {
            Role::Use(kind) => match self.file.slice(node.span()) {
                "await" if context.is_async => return,
                "yield" if context.is_generator => return,
                _ => self.use_name(node.span(), kind, context.scope).into(),
            },
            Role::Declare(kind) | Role::Export(kind) => {
                let decl = self.declare(node, kind, context);
                self.open.extend((kind != Kind::VAR).then_some(decl));
                decl.into()
            }
        };
        if node.kind() == Syntax::Shorthand {
            self.facts.add(ALSO_NAMES, (id, Kind::PROPERTY));
        }
    }
}
