//! The functions that rules may call: their names, and what they take and give.

use serde::{Deserialize, Serialize};

/// What a function takes or gives, which is coarser than a column's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Number,
    Text,
    /// A regular expression, written as a string in the call itself.
    Pattern,
    Node,
    /// The outcome of a test, which only `if` takes.
    Truth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Length,
    Lower,
    Upper,
    Concat,
    Repeat,
    Replace,
    Decimal,
    Digits,
    Parse,
    Position,
    NewNode,
    FileOf,
    StartsWith,
    EndsWith,
    Contains,
    Matches,
    /// `let copy = value`
    Same,
}

pub struct Signature {
    pub name: &'static str,
    pub function: Function,
    /// `concat` takes any number of its one sort.
    pub takes: &'static [Sort],
    pub gives: Sort,
}

const fn signature(name: &'static str, function: Function, takes: &'static [Sort], gives: Sort) -> Signature {
    Signature { name, function, takes, gives }
}

use Sort::*;

/// Where two have one name, the argument decides.
pub const SIGNATURES: [Signature; 22] = [
    signature("+", Function::Add, &[Number, Number], Number),
    signature("-", Function::Subtract, &[Number, Number], Number),
    signature("*", Function::Multiply, &[Number, Number], Number),
    signature("/", Function::Divide, &[Number, Number], Number),
    signature("%", Function::Remainder, &[Number, Number], Number),
    signature("length", Function::Length, &[Text], Number),
    signature("lower", Function::Lower, &[Text], Text),
    signature("upper", Function::Upper, &[Text], Text),
    signature("concat", Function::Concat, &[Text], Text),
    signature("repeat", Function::Repeat, &[Text, Number], Text),
    signature("replace", Function::Replace, &[Text, Pattern, Text], Text),
    signature("decimal", Function::Decimal, &[Text], Text),
    signature("text", Function::Digits, &[Number], Text),
    signature("number", Function::Parse, &[Text], Number),
    signature("number", Function::Position, &[Node], Number),
    signature("new_node", Function::NewNode, &[Node, Text], Node),
    signature("file_of", Function::FileOf, &[Node], Node),
    signature("starts_with", Function::StartsWith, &[Text, Text], Truth),
    signature("ends_with", Function::EndsWith, &[Text, Text], Truth),
    signature("contains", Function::Contains, &[Text, Text], Truth),
    signature("matches", Function::Matches, &[Text, Pattern], Truth),
    signature("text", Function::Same, &[Text], Text),
];

impl Function {
    pub fn name(self) -> &'static str {
        SIGNATURES[self as usize].name
    }

    pub fn takes(self) -> &'static [Sort] {
        SIGNATURES[self as usize].takes
    }

    /// A call with these arguments, as a rule would write it.
    pub fn written(self, arguments: &[String]) -> String {
        match arguments {
            [only] if self == Self::Same => only.clone(),
            [left, right] if !self.name().starts_with(char::is_alphabetic) => format!("{left} {} {right}", self.name()),
            _ => format!("{}({})", self.name(), arguments.join(", ")),
        }
    }
}
