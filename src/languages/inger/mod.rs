//! Inger. A program is one module, with the text of its headers where their `#import` lines are.

mod imports;
mod lower;

use std::sync::LazyLock;

use super::Language;
use crate::syntax::{Grammar, parsers, vocabulary};

pub static INGER: Language = Language {
    name: "inger",
    extensions: &["i", "ih"],
    lower: lower::lower,
    imports: Some(imports::imported_files),
    groups_missing_names: false,
    highlighting: || (parsers::INGER.into(), include_str!("../../../tree-sitter-inger/queries/highlights.scm")),
};

static GRAMMAR: LazyLock<Grammar<Syntax, Field>> = LazyLock::new(|| Grammar::new(parsers::INGER, &[Syntax::Dimension]));

type SyntaxNode<'a> = crate::syntax::SyntaxNode<'a, Syntax, Field>;

vocabulary! {
    enum Syntax {
        ModuleLine = "module_line",
        Directive = "directive",
        Extern = "extern",
        Function = "function",
        Start = "'start'",
        Variables = "variables",
        Declarator = "declarator",
        Pointer = "pointer",
        Dimension = "dimension",
        Block = "block",
        Switch = "switch_statement",
        Case = "case",
        Label = "label_statement",
        Goto = "goto_statement",
        Assignment = "assignment",
        Call = "call",
        Parenthesized = "parenthesized_expression",
        Identifier = "identifier",
        Error = "ERROR",
    }
}

vocabulary! {
    enum Field {
        Name = "name",
        Type = "type",
        Parameters = "parameters",
        Result = "result",
        Body = "body",
        Value = "value",
        Target = "left" | "callee",
        Arguments = "arguments",
    }
}
