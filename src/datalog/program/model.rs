//! What a checked rule program consists of.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::plan::Columns;
use super::{BUILT_IN_PREFIX, Function, Note, RuleError, Stage, Template, Voice};

/// Bounds that let joins keep keys and variables in fixed arrays.
pub const MAX_COLUMNS: usize = 16;
pub const MAX_VARIABLES: usize = 64;
pub const MAX_PREMISES: usize = MAX_WRITTEN + 2;

/// A diagnostic is given two premises beside those that are written.
pub const MAX_WRITTEN: usize = 64;

macro_rules! index_types {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub struct $name(pub usize);
    )*};
}
index_types!(RelationId, RuleId, VariableId, ConstantId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// It ships with resolve, as a part of a language or as a variant.
    BuiltIn,
    /// A file of a language that is loaded from a folder.
    Language,
    /// A user's file that takes the place of the built-in ones.
    StandAlone,
    /// A user's file that adds to the others.
    Added,
}

impl Origin {
    /// Whether a relation that such a file declares is apart from a built-in of the same name.
    pub fn owns_its_names(self) -> bool {
        matches!(self, Self::Language | Self::Added)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RuleFile {
    pub name: String,
    pub text: Cow<'static, str>,
    pub origin: Origin,
}

impl RuleFile {
    pub fn added(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into().into(), origin: Origin::Added }
    }
}

/// A range of bytes in one of a program's rule files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub column_type: ColumnType,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Relation {
    pub name: String,
    pub columns: Vec<Column>,
    /// What a row says. Its slots are columns.
    pub sentence: Template,
    pub span: Span,
    /// The rules that derive it, in the order written.
    pub rules: Vec<RuleId>,
    pub stratum: usize,
    /// Every kind that its facts can hold, if a file lists them with `#![kinds(..)]`.
    pub kinds: Option<Vec<String>>,
    pub layer: Layer,
    /// Whether later releases keep it, as opposed to a helper.
    pub is_stable: bool,
    /// For an inherited attribute, the relation that its written rules derive.
    pub given: Option<RelationId>,
    /// Whether it has one table for the whole project, and not one for each file.
    pub is_project: bool,
    /// Whether a file gives its rows to the project even if it is only imported.
    pub is_shared: bool,
}

impl Relation {
    /// The values of a row that are nodes.
    pub fn nodes_in(&self, row: &[u32]) -> impl Iterator<Item = u32> + Clone {
        row.iter().zip(&self.columns).filter(|(_, column)| column.column_type.is_node()).map(|(&node, _)| node)
    }

    pub fn is_diagnostic(&self) -> bool {
        Program::DIAGNOSTICS.contains(&self.name.as_str())
    }
}

/// Where a relation stands between the text and the answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Layer {
    /// A view of the tree. It gets its rows when something first reads it.
    Syntax,
    /// A step from the syntax to the facts.
    Lowering,
    /// What a front end reports. A dump holds it, and explanations stop at it.
    Fact,
    Derived,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Constant {
    Text(String),
    Number(u32),
    /// The node of this type that starts at `line:column`. At line 0 it is the file itself.
    Place {
        /// `None` for whichever file the rule is applied to.
        file: Option<String>,
        line: u32,
        column: u32,
        column_type: ColumnType,
    },
}

impl Constant {
    pub fn column_type(&self) -> ColumnType {
        match *self {
            Self::Text(_) => ColumnType::Name,
            Self::Number(_) => ColumnType::Number,
            Self::Place { column_type, .. } => column_type,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Term {
    Variable(VariableId),
    Constant(ConstantId),
    Wildcard,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Atom {
    pub relation: RelationId,
    pub terms: Vec<Term>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

    /// The same comparison with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            symmetric => symmetric,
        }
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fold {
    Count,
    Sum,
    Min,
    Max,
    /// One more than how many of a column's distinct values are less than a given one.
    Rank,
    /// The texts of a column as one, in the order of the rows' nodes and numbers.
    Join,
}

impl Fold {
    pub const ALL: [(&'static str, Self); 6] = [
        ("count", Self::Count),
        ("sum", Self::Sum),
        ("min", Self::Min),
        ("max", Self::Max),
        ("rank", Self::Rank),
        ("join", Self::Join),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    /// Whether its result is that of one row, which a proof can cite.
    pub fn picks_a_row(self) -> bool {
        matches!(self, Self::Min | Self::Max)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Aggregator {
    pub fold: Fold,
    pub column: usize,
    /// The further columns that hold the same variable as `column`, as in `min(x) in edge(x, x)`.
    pub repeats: Columns,
    /// The columns that have an order, by which `join` sorts.
    pub ordered: Columns,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Aggregate {
    pub result: VariableId,
    pub aggregator: Aggregator,
    /// The value that `rank` looks for, or the text that `join` puts between.
    pub argument: Option<Term>,
    pub atom: Atom,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Premise {
    Holds(Atom),
    Absent(Atom),
    Compare(Term, Comparison, Term),
    /// A test of texts has this outcome.
    Test(bool, Function, Vec<Term>),
    /// The variable is a function's result. An expression is one of these for each of its operations.
    Compute(VariableId, Function, Vec<Term>),
    Aggregate(Aggregate),
}

impl Premise {
    pub fn atom(&self) -> Option<&Atom> {
        match self {
            Self::Holds(atom) | Self::Absent(atom) | Self::Aggregate(Aggregate { atom, .. }) => Some(atom),
            Self::Compare(..) | Self::Test(..) | Self::Compute(..) => None,
        }
    }

    /// The variable that it gives a value, if it is not an atom.
    pub fn result(&self) -> Option<VariableId> {
        match *self {
            Self::Compute(result, ..) | Self::Aggregate(Aggregate { result, .. }) => Some(result),
            _ => None,
        }
    }

    fn terms(&self) -> impl Iterator<Item = Term> {
        let (terms, others): (&[Term], _) = match self {
            Self::Holds(atom) | Self::Absent(atom) => (&atom.terms, [None, None]),
            Self::Aggregate(Aggregate { atom, argument, .. }) => (&atom.terms, [*argument, None]),
            Self::Test(_, _, arguments) | Self::Compute(_, _, arguments) => (arguments, [None, None]),
            Self::Compare(left, _, right) => (&[], [Some(*left), Some(*right)]),
        };
        terms.iter().copied().chain(others.into_iter().flatten())
    }

    /// The variables that it mentions, apart from its result.
    pub fn variables(&self) -> impl Iterator<Item = VariableId> {
        self.terms().filter_map(|term| if let Term::Variable(variable) = term { Some(variable) } else { None })
    }

    pub fn constants(&self) -> impl Iterator<Item = ConstantId> {
        self.terms().filter_map(|term| if let Term::Constant(constant) = term { Some(constant) } else { None })
    }
}

/// One Horn clause. A written rule with several heads or with alternatives gives several, all of one name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rule {
    pub name: String,
    pub voice: Voice,
    /// The rule in English, or a diagnostic's message. Its slots are variables.
    pub sentence: Template,
    pub notes: Vec<Note>,
    pub head: Atom,
    pub body: Vec<Premise>,
    /// A diagnostic has two premises more than these: see [`Program::WITHHELD`] and [`Program::SILENCED`].
    pub premise_spans: Vec<Span>,
    pub variables: Vec<Column>,
    /// The clause, without its comment.
    pub span: Span,
    pub stage: Stage,
}

impl Rule {
    pub fn makes_nodes(&self) -> bool {
        self.body.iter().any(|premise| matches!(premise, Premise::Compute(_, Function::NewNode, _)))
    }

    /// Where a premise is written; the rule itself stands for one that is not.
    pub fn span_of(&self, premise: usize) -> Span {
        self.premise_spans.get(premise).copied().unwrap_or(self.span)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stratum {
    pub relations: Vec<RelationId>,
    /// Those of one stage.
    pub rules: Vec<RuleId>,
    /// For the project's stage, the round in which it runs, from 1. For a file's, the round that it must wait for, or 0.
    pub round: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub files: Vec<RuleFile>,
    pub relations: Vec<Relation>,
    pub relations_by_name: HashMap<String, RelationId>,
    pub rules: Vec<Rule>,
    /// Rows that the rule files state outright, such as `namespace("label", "label");`.
    pub rows: Vec<Atom>,
    pub constants: Vec<Constant>,
    pub(super) constant_ids: HashMap<Constant, ConstantId>,
    /// In the order of evaluation, with the rules that run for each file.
    pub strata: Vec<Stratum>,
    /// The same strata, with the rules that run once for the project.
    pub project_strata: Vec<Stratum>,
    /// The text of replaced and dropped rules, and of the lines that drop them.
    pub withdrawn: Vec<Span>,
    /// Each place that names a built-in relation whose name a user has taken.
    pub hidden_mentions: Vec<Span>,
    /// The built-in rules that a user's file changes by having their names: that file, and the name.
    pub replaced: Vec<(usize, String)>,
    /// The rules that take the place of one of the language's, word for word.
    pub restated: Vec<Span>,
    /// The relations that stand for a comparison with a place. Each is to be given the nodes before its line and column.
    pub divides: Vec<(RelationId, u32, u32)>,
    #[serde(skip)]
    pub warnings: Vec<RuleError>,
}

impl Program {
    /// The relations whose rows are diagnostics.
    pub const DIAGNOSTICS: [&'static str; 2] = ["error", "warning"];

    /// The relation along which attributes are inherited: parent, field and child.
    pub const TREE: &'static str = "syntax_child";

    /// Every rule for a diagnostic has the unwritten premise `!withheld(node)`, so that `error` and `warning`
    /// hold exactly what is reported, whoever wrote the rule.
    pub const WITHHELD: &'static str = "withheld";

    /// It also has the unwritten premise `!silenced(node, code)`.
    pub const SILENCED: &'static str = "silenced";

    /// The relation that a user means by a name: their own, if they have declared one.
    pub fn relation_named(&self, name: &str) -> Option<RelationId> {
        let exact = self.relations_by_name.get(name);
        exact.or_else(|| self.relations_by_name.get(name.strip_prefix(BUILT_IN_PREFIX)?)).copied()
    }

    /// The relation that built-in rules and Rust mean by a name, which is never one that a user has added.
    pub fn built_in_relation(&self, name: &str) -> Option<RelationId> {
        let hidden = self.relations_by_name.get(&format!("{BUILT_IN_PREFIX}{name}"));
        let id = *hidden.or_else(|| self.relations_by_name.get(name))?;
        (self.origin(self[id].span) != Origin::Added).then_some(id)
    }

    /// The relations that some file declares.
    pub fn declared_relations(&self) -> impl Iterator<Item = RelationId> {
        self.relation_ids().filter(|&id| !self.is_divide(id))
    }

    /// Whether a relation stands for a comparison with a place, such as `< 2:1`, which is also its name.
    pub fn is_divide(&self, relation: RelationId) -> bool {
        self.divides.iter().any(|&(divide, ..)| divide == relation)
    }

    pub fn origin(&self, span: Span) -> Origin {
        self.files[span.file].origin
    }

    /// Whether a rule is a user's addition to the language, and no mere copy.
    pub fn is_added(&self, rule: &Rule) -> bool {
        self.origin(rule.span) == Origin::Added && !self.restated.contains(&rule.span)
    }

    pub fn line_of(&self, span: Span) -> usize {
        self.files[span.file].text[..span.start].matches('\n').count() + 1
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

    /// For each relation, whether it is `relation` or depends on it.
    pub fn dependents(&self, relation: RelationId) -> Vec<bool> {
        let mut marked = vec![false; self.relations.len()];
        marked[relation.0] = true;
        self.mark_dependents(&mut marked);
        marked
    }

    /// Extends `marked`, which is indexed by relation, to every relation that depends on a marked one.
    pub fn mark_dependents(&self, marked: &mut [bool]) {
        for stratum in &self.strata {
            let reads_marked = |&relation: &RelationId| self.inputs_of(relation).any(|input| marked[input.0]);
            if stratum.relations.iter().any(reads_marked) {
                for relation in &stratum.relations {
                    marked[relation.0] = true;
                }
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
