//! JavaScript, with JSX. A file is parsed ([`repair`]), lowered on its own ([`lower`]), and then given
//! the facts of the exports that its imports lead to ([`link`]).

mod classes;
mod functions;
mod globals;
mod jsx;
mod link;
mod lower;
mod modules;
mod paths;
mod renaming;
mod repair;
mod statements;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::Service;
use crate::facts::{Decl, Facts, Kind};
use crate::language::{Language, Settings, Workspace};
use crate::source::{SourceFile, Span};
use crate::syntax::{Grammar, vocabulary};

pub struct JavaScript;

/// Its manifest has the wording of syntax errors.
fn language() -> &'static Language {
    let is_ours =
        |language: &&Language| language.manifest.service.as_ref().is_some_and(|name| name.as_ref() == "javascript");
    Language::all().find(is_ours).expect("only a language with this service calls it")
}

impl Service for JavaScript {
    fn read(&self, _: &'static Language, root: &Arc<SourceFile>, workspace: &Workspace) -> Result<Facts, String> {
        let mut facts = link::lower_and_link(root, workspace)?;
        facts.weave = Some(|facts| {
            let grammar = language().grammar();
            facts.woven(grammar.clone(), repair::parse_with(&grammar.parser, &facts.files[0].source, None))
        });
        Ok(facts)
    }

    fn may_link(&self, text: &str) -> bool {
        text.contains("import") || text.contains("export")
    }

    fn grammar(&self) -> Option<(tree_sitter::Language, &'static str)> {
        Some((tree_sitter_javascript::LANGUAGE.into(), tree_sitter_javascript::HIGHLIGHT_QUERY))
    }

    fn check_settings(&self, settings: &Settings) -> Result<(), String> {
        globals::check_environments(&settings.environments)
    }

    fn carry_over(&self, from: &Workspace, to: &Workspace, edited: &Path) {
        link::keep_summaries(from, to, edited);
    }

    fn respell(&self, also_names: Kind, old: &str, new: &str) -> (String, usize) {
        renaming::respell(also_names, old, new)
    }

    fn keep_interface(&self, facts: &Facts, renamed: &[Decl], new: &str) -> Vec<(Span, String)> {
        renaming::keep_exports(facts, renamed, new)
    }
}

static GRAMMAR: LazyLock<Grammar<Syntax, Field>> = LazyLock::new(|| {
    let leaves = [
        Syntax::Identifier,
        Syntax::Shorthand,
        Syntax::Property,
        Syntax::Private,
        Syntax::Label,
        Syntax::String,
        Syntax::Literal,
        Syntax::Meta,
    ];
    Grammar::new(tree_sitter_javascript::LANGUAGE, &leaves).with(language().manifest.parser.clone())
});

type SyntaxNode<'a> = crate::syntax::SyntaxNode<'a, Syntax, Field>;

vocabulary! {
    enum Syntax {
        Identifier = "identifier" | "undefined",
        Shorthand = "shorthand_property_identifier" | "shorthand_property_identifier_pattern",
        Property = "property_identifier",
        Private = "private_property_identifier",
        Label = "statement_identifier",
        String = "string",
        Literal = "number" | "regex" | "string_fragment" | "this" | "true" | "false" | "null" | "jsx_text" | "jsx_namespace_name",
        Meta = "meta_property",

        Declaration = "variable_declaration" | "lexical_declaration" | "using_declaration",
        Declarator = "variable_declarator",
        FunctionDeclaration = "function_declaration" | "generator_function_declaration",
        FunctionExpression = "function_expression" | "generator_function",
        Arrow = "arrow_function",
        Method = "method_definition",
        ClassDeclaration = "class_declaration",
        ClassExpression = "class",
        FieldDefinition = "field_definition",
        StaticBlock = "class_static_block",
        Decorator = "decorator",

        Block = "statement_block",
        ExpressionStatement = "expression_statement",
        If = "if_statement" | "else_clause",
        For = "for_statement",
        ForIn = "for_in_statement",
        While = "while_statement" | "do_statement",
        SwitchBody = "switch_body",
        Catch = "catch_clause",
        With = "with_statement",
        Labelled = "labeled_statement",
        Break = "break_statement",
        Continue = "continue_statement",

        Assignment = "assignment_expression" | "augmented_assignment_expression",
        Update = "update_expression",
        Unary = "unary_expression",
        Call = "call_expression",
        Member = "member_expression",
        Parenthesized = "parenthesized_expression",
        Await = "await_expression",
        Yield = "yield_expression",
        Pattern = "object_pattern" | "array_pattern" | "rest_pattern",
        PairPattern = "pair_pattern",
        Default = "assignment_pattern" | "object_assignment_pattern",
        Computed = "computed_property_name",
        Element = "jsx_element",
        OpeningTag = "jsx_opening_element" | "jsx_self_closing_element",
        ClosingTag = "jsx_closing_element",

        Import = "import_statement",
        ImportClause = "import_clause" | "named_imports",
        ImportSpecifier = "import_specifier",
        Namespace = "namespace_import" | "namespace_export",
        Export = "export_statement",
        ExportClause = "export_clause",

        KindKeyword = "'var'" | "'let'" | "'const'" | "'using'",
        DefaultKeyword = "'default'",
        Async = "'async'",
        Star = "'*'",
        Static = "'static'",
        Get = "'get'",
        StaticGet = "'static get'",
        Set = "'set'",
        Typeof = "'typeof'",
    }
}

vocabulary! {
    enum Field {
        Name = "name" | "label" | "property",
        Alias = "alias",
        Parameters = "parameters" | "parameter",
        Body = "body",
        Left = "left",
        Value = "value" | "right",
        Key = "key",
        Object = "object" | "function" | "argument",
        Initializer = "initializer",
        Source = "source",
        Declaration = "declaration",
    }
}
