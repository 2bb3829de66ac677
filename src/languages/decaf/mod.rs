//! Decaf, in the CPTR 415 and Stanford dialects. Their grammars name their nodes alike, and share a lowering.

mod declarations;
mod dialect;
mod expressions;
mod lower;
mod types;

use std::sync::LazyLock;

pub use dialect::dialect_of;

use super::Language;
use crate::syntax::{Grammar, Habits, parsers, vocabulary};

pub const MIT: &str = "MIT's dialect of Decaf";

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Cptr,
    Stanford,
}

pub static CPTR: Language = Language {
    name: "decaf",
    extensions: &["decaf"],
    lower: |file, workspace| {
        static GRAMMAR: LazyLock<Grammar<Syntax, Field>> = LazyLock::new(|| Grammar::new(parsers::DECAF, LEAVES));
        lower::lower(&GRAMMAR, file, workspace, Dialect::Cptr)
    },
    imports: None,
    groups_missing_names: false,
    highlighting: || (parsers::DECAF.into(), include_str!("../../../tree-sitter-decaf/queries/highlights.scm")),
};

pub static STANFORD: Language = Language {
    name: "decaf-stanford",
    extensions: &["decaf"],
    lower: |file, workspace| {
        static GRAMMAR: LazyLock<Grammar<Syntax, Field>> = LazyLock::new(|| {
            Grammar::new(parsers::DECAF_STANFORD, LEAVES).with(Habits { blames_next_token: true, ..Habits::default() })
        });
        lower::lower(&GRAMMAR, file, workspace, Dialect::Stanford)
    },
    imports: None,
    groups_missing_names: false,
    highlighting: || {
        (parsers::DECAF_STANFORD.into(), include_str!("../../../tree-sitter-decaf/stanford/queries/highlights.scm"))
    },
};

type SyntaxNode<'a> = crate::syntax::SyntaxNode<'a, Syntax, Field>;

const LEAVES: &[Syntax] = &[
    Syntax::Identifier,
    Syntax::Integer,
    Syntax::PrimitiveType,
    Syntax::EmptyBrackets,
    Syntax::Boolean,
    Syntax::String,
];

vocabulary! {
    enum Syntax {
        Class = "class_declaration",
        Interface = "interface_declaration",
        Variable = "variable_declaration",
        Function = "function_declaration" | "prototype",
        Constructor = "constructor_declaration",
        Parameter = "parameter",
        PrimitiveType = "primitive_type" | "void_type",
        ArrayType = "array_type",
        EmptyBrackets = "empty_brackets",
        Block = "block",
        ExpressionStatement = "expression_statement",
        If = "if_statement",
        Loop = "while_statement" | "for_statement",
        Switch = "switch_statement",
        Case = "switch_case" | "switch_default",
        Return = "return_statement",
        Break = "break_statement",
        Empty = "empty_statement",
        Assignment = "assignment",
        Identifier = "identifier",
        Member = "member_access",
        Element = "element_access",
        Call = "call",
        Print = "print",
        NewObject = "new_object",
        NewArray = "new_array",
        Operation = "unary_expression" | "postfix_expression" | "binary_expression",
        Parenthesized = "parenthesized_expression",
        This = "this",
        Null = "null",
        Integer = "integer" | "read_integer",
        Double = "double",
        String = "string" | "read_line",
        Boolean = "boolean",
        Arithmetic = "'+'" | "'-'" | "'*'" | "'/'" | "'%'" | "'++'" | "'--'",
        Ordering = "'<'" | "'<='" | "'>'" | "'>='",
        Equality = "'=='" | "'!='",
        Logic = "'&&'" | "'||'" | "'!'",
        Equals = "'='",
    }
}

vocabulary! {
    enum Field {
        Name = "name",
        Type = "type",
        Element = "element",
        Superclass = "superclass",
        Interface = "interface",
        Parameters = "parameters",
        Body = "body",
        Condition = "condition",
        Effect = "initializer" | "update",
        Value = "value",
        Left = "left" | "operand",
        Operator = "operator",
        Right = "right",
        Object = "object" | "array",
        Index = "index",
        Size = "size",
        Callee = "callee",
        Arguments = "arguments",
    }
}
