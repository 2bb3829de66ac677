//! What a checked rule program consists of.

use std::borrow::Cow;
use std::collections::HashMap;

use super::{Note, Template, Voice};

/// Bounds that let joins keep keys and variables in fixed arrays.
pub const MAX_COLUMNS: usize = 16;
pub const MAX_VARIABLES: usize = 64;
pub const MAX_PREMISES: usize = 64;

macro_rules! index_types {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub usize);
    )*};
}
index_types!(RelationId, RuleId, VariableId, ConstantId);

#[derive(Clone, Debug)]
pub struct RuleFile {
    pub name: String,
    pub text: Cow<'static, str>,
}

/// A range of bytes in one of a program's rule files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

/// What a column holds. Scopes, declarations and expressions are nodes, and a use is an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColumnType {
    Node,
    Scope,
    Decl,
    Expr,
    Use,
    Name,
    Kind,
    Type,
    Number,
}

impl ColumnType {
    pub const ALL: [(&'static str, Self); 9] = [
        ("Node", Self::Node),
        ("Scope", Self::Scope),
        ("Decl", Self::Decl),
        ("Expr", Self::Expr),
        ("Use", Self::Use),
        ("Name", Self::Name),
        ("Kind", Self::Kind),
        ("Type", Self::Type),
        ("Number", Self::Number),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    pub fn is_node(self) -> bool {
        matches!(self, Self::Node | Self::Scope | Self::Decl | Self::Expr | Self::Use)
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Name | Self::Kind | Self::Type)
    }

    pub fn includes(self, other: Self) -> bool {
        self == other || (self == Self::Node && other.is_node()) || (self, other) == (Self::Expr, Self::Use)
    }
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub column_type: ColumnType,
}

#[derive(Clone, Debug)]
pub struct Relation {
    pub name: String,
    pub columns: Vec<Column>,
    /// What a row says. Its slots are columns.
    pub sentence: Template,
    pub span: Span,
    /// The rules that derive it, in the order written.
    pub rules: Vec<RuleId>,
    pub stratum: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Text(String),
    Number(u32),
    /// The node of this type that starts at `line:column`.
    Place {
        line: u32,
        column: u32,
        column_type: ColumnType,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Variable(VariableId),
    Constant(ConstantId),
    Wildcard,
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub relation: RelationId,
    pub terms: Vec<Term>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub const ALL: [(&'static str, Self); 6] = [
        ("==", Self::Equal),
        ("!=", Self::Unequal),
        ("<", Self::Less),
        ("<=", Self::AtMost),
        (">", Self::Greater),
        (">=", Self::AtLeast),
    ];

    pub fn symbol(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    pub fn holds(self, left: u32, right: u32) -> bool {
        match self {
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregator {
    Count,
    Min { column: usize },
    Max { column: usize },
}

impl Aggregator {
    pub fn name(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::Min { .. } => "min",
            Self::Max { .. } => "max",
        }
    }
}

#[derive(Clone, Debug)]
pub enum Premise {
    Holds(Atom),
    Absent(Atom),
    Compare(Term, Comparison, Term),
    Aggregate(VariableId, Aggregator, Atom),
}

impl Premise {
    pub fn atom(&self) -> Option<&Atom> {
        match self {
            Self::Holds(atom) | Self::Absent(atom) | Self::Aggregate(_, _, atom) => Some(atom),
            Self::Compare(..) => None,
        }
    }

    /// The variables that it mentions, apart from an aggregate's result.
    pub fn variables(&self) -> impl Iterator<Item = VariableId> {
        let (terms, pair): (&[Term], _) = match self {
            Self::Holds(atom) | Self::Absent(atom) | Self::Aggregate(_, _, atom) => (&atom.terms, None),
            Self::Compare(left, _, right) => (&[], Some([*left, *right])),
        };
        terms.iter().copied().chain(pair.into_iter().flatten()).filter_map(|term| match term {
            Term::Variable(variable) => Some(variable),
            _ => None,
        })
    }
}

/// One Horn clause. A written rule with several heads or with alternatives gives several, all of one name.
#[derive(Clone, Debug)]
pub struct Rule {
    pub name: String,
    pub voice: Voice,
    /// The rule in English, or a diagnostic's message. Its slots are variables.
    pub sentence: Template,
    pub notes: Vec<Note>,
    pub head: Atom,
    pub body: Vec<Premise>,
    pub premise_spans: Vec<Span>,
    pub variables: Vec<Column>,
    /// The clause, without its comment.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Stratum {
    pub relations: Vec<RelationId>,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub files: Vec<RuleFile>,
    pub relations: Vec<Relation>,
    pub relations_by_name: HashMap<String, RelationId>,
    pub rules: Vec<Rule>,
    /// Rows that the rule files state outright, such as `namespace("label", "label");`.
    pub rows: Vec<Atom>,
    pub constants: Vec<Constant>,
    pub(super) constant_ids: HashMap<Constant, ConstantId>,
    /// In the order of evaluation.
    pub strata: Vec<Stratum>,
    /// The text of replaced and dropped rules, and of the lines that drop them.
    pub withdrawn: Vec<Span>,
}

impl Program {
    pub fn relation_named(&self, name: &str) -> Option<RelationId> {
        self.relations_by_name.get(name).copied()
    }

    pub fn relation_ids(&self) -> impl Iterator<Item = RelationId> + use<> {
        (0..self.relations.len()).map(RelationId)
    }

    pub fn text(&self, span: Span) -> &str {
        &self.files[span.file].text[span.start..span.end]
    }

    pub fn constant_text(&self, term: Term) -> Option<&str> {
        let Term::Constant(constant) = term else { return None };
        if let Constant::Text(text) = &self.constants[constant.0] { Some(text) } else { None }
    }

    /// The positions in a rule's body of the atoms that its head feeds back into.
    pub fn recursive_premises(&self, rule: &Rule) -> Vec<usize> {
        let stratum = self[rule.head.relation].stratum;
        let is_recursive =
            |premise: &Premise| matches!(premise, Premise::Holds(atom) if self[atom.relation].stratum == stratum);
        (0..rule.body.len()).filter(|&position| is_recursive(&rule.body[position])).collect()
    }

    /// The relations that the rules for `relation` read.
    pub fn inputs_of(&self, relation: RelationId) -> impl Iterator<Item = RelationId> {
        let premises = self[relation].rules.iter().flat_map(|&rule| &self[rule].body);
        premises.filter_map(Premise::atom).map(|atom| atom.relation)
    }

    /// Extends `marked`, which is indexed by relation, to every relation that depends on a marked one.
    pub fn mark_dependents(&self, marked: &mut [bool]) {
        for stratum in &self.strata {
            let reads_marked = |&relation: &RelationId| self.inputs_of(relation).any(|input| marked[input.0]);
            if stratum.relations.iter().any(reads_marked) {
                stratum.relations.iter().for_each(|relation| marked[relation.0] = true);
            }
        }
    }
}

impl std::ops::Index<RelationId> for Program {
    type Output = Relation;
    fn index(&self, id: RelationId) -> &Relation {
        &self.relations[id.0]
    }
}

impl std::ops::Index<RuleId> for Program {
    type Output = Rule;
    fn index(&self, id: RuleId) -> &Rule {
        &self.rules[id.0]
    }
}
