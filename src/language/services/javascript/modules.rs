//! `import` and `export`, recorded for this file's rules and for the files that import it.

use super::lower::{Context, Lowering, Role, decode};
use super::{Field, Syntax, SyntaxNode};
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Name, Node};
use crate::source::Span;

/// What an import or a re-export asks of another module.
#[derive(Clone, Copy)]
pub struct Request {
    /// A position in [`Linkage::specifiers`].
    pub specifier: usize,
    /// `None` for the whole module.
    pub name: Option<Name>,
}

#[derive(Clone, Copy)]
pub enum Exported {
    Node(Node),
    /// Whatever the module declares under this name. The rules find out what that is.
    Local(Name),
}

#[derive(Default)]
pub struct Linkage {
    pub is_module: bool,
    pub is_intact: bool,
    pub specifiers: Vec<Node>,
    pub requests: Vec<(Node, Request)>,
    pub exports: Vec<(Name, Exported)>,
    /// The specifiers of `export *`.
    pub stars: Vec<usize>,
    pub top_level: Vec<Decl>,
}

impl<'a> Lowering<'a> {
    fn module_name(&mut self, node: SyntaxNode) -> Name {
        let text = self.file.slice(node.span());
        let unquoted = text.strip_prefix(['"', '\'']).and_then(|rest| rest.strip_suffix(['"', '\'']));
        self.facts.name(&decode(unquoted.unwrap_or(text)))
    }

    fn specifier(&mut self, statement: SyntaxNode) -> Option<usize> {
        let source = statement.child(Field::Source)?;
        let name = self.module_name(source);
        self.linkage
            .specifiers
            .push(self.facts.expression(Kind::SPECIFIER, Some(name), source.span(), source.span()).into());
        Some(self.linkage.specifiers.len() - 1)
    }

    /// The node for one exported name, whose extent is the whole statement.
    fn export_entry(&mut self, name: Name, span: Span) -> Node {
        let entry = self.facts.expression(Kind::EXPORT, Some(name), span, self.export).into();
        self.facts.add(EXPORT, (entry, name));
        entry
    }

    pub fn note_top_level(&mut self, decl: Decl, context: Context) {
        let site = *self.facts.site(decl);
        if site.kind == Kind::VAR || self.facts.site(context.scope).kind == Kind::MODULE {
            self.linkage.top_level.push(decl);
        }
        if let (Role::Export(kind), Some(name)) = (context.role, site.name) {
            let name = if kind == Kind::DEFAULT { self.facts.name("default") } else { name };
            self.export_entry(name, site.span);
            self.facts.add(MODIFIER, (decl, Kind::EXPORT));
            self.linkage.exports.push((name, Exported::Node(decl.into())));
        }
    }

    pub fn import(&mut self, statement: SyntaxNode, context: Context) {
        let Some(specifier) = self.specifier(statement) else { return };
        let mut pending: Vec<SyntaxNode> =
            statement.child_of_kind(Syntax::ImportClause).into_iter().flat_map(SyntaxNode::children).collect();
        pending.extend(
            pending
                .iter()
                .find(|part| part.kind() == Syntax::ImportClause)
                .copied()
                .into_iter()
                .flat_map(SyntaxNode::children),
        );
        for part in pending {
            let (local, name) = match part.kind() {
                Syntax::Identifier => (Some(part), Some(self.facts.name("default"))),
                Syntax::Namespace => (part.child_of_kind(Syntax::Identifier), None),
                Syntax::ImportSpecifier => (
                    part.child(Field::Alias).or(part.child(Field::Name)),
                    part.child(Field::Name).map(|name| self.module_name(name)),
                ),
                _ => continue,
            };
            let Some(local) = local else { continue };
            let decl = self.declare(local, Kind::IMPORT, context);
            self.linkage.requests.push((decl.into(), Request { specifier, name }));
            if local.field() == Field::Name {
                self.facts.add(ALSO_NAMES, (decl.into(), Kind::IMPORT));
            }
        }
    }

    pub fn export(&mut self, statement: SyntaxNode<'a>, context: Context) {
        self.export = statement.span();
        let specifier = self.specifier(statement);
        let default = statement.child_of_kind(Syntax::DefaultKeyword);
        for part in statement.children() {
            match (part.kind(), specifier) {
                (Syntax::ExportClause, _) => {
                    part.children().for_each(|item| _ = self.export_item(item, specifier, context))
                }
                (Syntax::Star, Some(specifier)) => self.linkage.stars.push(specifier),
                (Syntax::Namespace, Some(specifier)) => {
                    let Some(written) = part.children().last() else { continue };
                    self.re_export(written, Request { specifier, name: None });
                }
                _ if part.field() == Field::Declaration => self.visit(
                    part,
                    context.with(Role::Export(if default.is_some() { Kind::DEFAULT } else { Kind::EXPORT })),
                ),
                _ if part.field() == Field::Value => {
                    let name = self.facts.name("default");
                    let entry = self.export_entry(name, default.unwrap_or(part).span());
                    // `export default x` exports a value, but whoever follows the import wants the declaration.
                    let local = (part.kind() == Syntax::Identifier).then(|| self.name(part.span()));
                    self.linkage.exports.push((name, local.map_or(Exported::Node(entry), Exported::Local)));
                    self.visit(part, context);
                }
                _ => self.visit(part, context),
            }
        }
    }

    fn re_export(&mut self, written: SyntaxNode, request: Request) {
        let name = self.module_name(written);
        let entry = self.export_entry(name, written.span());
        self.linkage.requests.push((entry, request));
        self.linkage.exports.push((name, Exported::Node(entry)));
    }

    fn export_item(&mut self, item: SyntaxNode, specifier: Option<usize>, context: Context) -> Option<()> {
        let (inner, alias) = (item.child(Field::Name)?, item.child(Field::Alias));
        let (inner_name, outer) = (self.module_name(inner), alias.unwrap_or(inner));
        if let Some(specifier) = specifier {
            self.re_export(outer, Request { specifier, name: Some(inner_name) });
            return Some(());
        }
        let id = self.use_name(inner.span(), Kind::EXPORT, context.scope);
        if alias.is_none() {
            self.facts.add(ALSO_NAMES, (id.into(), Kind::EXPORT));
        }
        let name = self.module_name(outer);
        self.export_entry(name, outer.span());
        self.linkage.exports.push((name, Exported::Local(inner_name)));
        Some(())
    }
}
