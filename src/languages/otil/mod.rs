//! OTIL. A program is a root file, and every unit that it uses, directly or not.

mod lower;
mod routines;
mod units;

use std::sync::LazyLock;

use super::Language;
use crate::syntax::{Grammar, Habits, parsers, vocabulary};

pub static OTIL: Language = Language {
    name: "otil",
    extensions: &["otil"],
    lower: lower::lower,
    imports: Some(units::imported_files),
    groups_missing_names: false,
    highlighting: || (parsers::OTIL.into(), include_str!("../../../tree-sitter-otil/queries/highlights.scm")),
};

static GRAMMAR: LazyLock<Grammar<Syntax, Field>> = LazyLock::new(|| {
    Grammar::new(parsers::OTIL, &[]).with(Habits { comments: &[("(*", "*)"), ("{", "}")], ..Habits::default() })
});

type SyntaxNode<'a> = crate::syntax::SyntaxNode<'a, Syntax, Field>;

vocabulary! {
    enum Syntax {
        Program = "program",
        Unit = "unit",
        UnitKeyword = "'MODULE'" | "'LIBRARY'",
        Implementation = "implementation",
        Uses = "uses",
        Constant = "constant",
        Variables = "variables",
        Fields = "fields",
        TypeDeclaration = "type_declaration",
        Enumeration = "enumeration",
        Record = "record",
        List = "list_type",
        Routine = "routine",
        Parameters = "parameters",
        Var = "'VAR'",
        Block = "block",
        Assignment = "assignment",
        Call = "call",
        CallStatement = "call_statement",
        Identifier = "identifier",
        Qualified = "qualified_name",
        Element = "element_access",
        FieldAccess = "field_access",
        String = "string",
        Error = "ERROR",
    }
}

vocabulary! {
    enum Field {
        Name = "name",
        Unit = "unit",
        Version = "version",
        Type = "type",
        Value = "value",
        Body = "body",
        Target = "left" | "callee",
        Object = "object",
        Index = "index",
    }
}
