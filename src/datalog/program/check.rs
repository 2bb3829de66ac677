//! Checks one clause: that its relations exist, its columns agree, and its variables are bound.

use super::ownership::Ownership;
use super::parser::{Argument, Body, WrittenAggregate, WrittenAtom, WrittenPremise, WrittenTerm, variables_in};
use super::*;

pub(super) type Checked<T> = Result<T, RuleError>;

pub(super) struct Variable<'a> {
    /// Empty for one that holds a part of an expression.
    pub name: &'a str,
    pub column_type: ColumnType,
    /// Where it got that type.
    pub span: Span,
    /// It comes from the syntax or a function, so it may stand as any sort of node, or else of text.
    pub is_loose: bool,
}

pub struct RuleChecker<'p, 'a> {
    pub(super) program: &'p mut Program,
    ownership: &'p Ownership<'p>,
    pub(super) variables: Vec<Variable<'a>>,
    /// The premises that expressions stand for.
    pub(super) computed: Vec<(Premise, Span)>,
    /// The expressions in positive atoms, each with the variable in its place. They wait for their own variables.
    waiting: Vec<(VariableId, Argument<'a>)>,
}

/// A clause with one head and no alternatives.
pub struct CheckedClause {
    pub head: Option<Atom>,
    pub body: Vec<Premise>,
    pub premise_spans: Vec<Span>,
    pub variables: Vec<Column>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// In a positive atom, which gives variables their values.
    Binds,
    /// Under a negation or an aggregate.
    Tests,
    Head,
}

impl<'p, 'a> RuleChecker<'p, 'a> {
    pub fn check(
        program: &'p mut Program,
        ownership: &'p Ownership<'p>,
        head: Option<&WrittenAtom<'a>>,
        body: &Body<'a>,
    ) -> Checked<CheckedClause> {
        let mut checker = Self { program, ownership, variables: Vec::new(), computed: Vec::new(), waiting: Vec::new() };
        let mut premises = checker.body(body)?;
        let head = head.map(|head| checker.atom(head, Role::Head)).transpose()?;
        premises.append(&mut checker.computed);
        if let Some((_, span)) = premises.get(MAX_WRITTEN) {
            let limit = format!("a rule may have {MAX_WRITTEN} premises and operations");
            return Err(RuleError::new("this rule is too large", *span, limit));
        }
        let (body, premise_spans) = premises.into_iter().unzip();
        let column = |variable: Variable| Column { name: variable.name.to_string(), column_type: variable.column_type };
        Ok(CheckedClause { head, body, premise_spans, variables: checker.variables.into_iter().map(column).collect() })
    }

    /// Takes the premises that bind before those that test, so that their written order does not matter.
    fn body(&mut self, body: &Body<'a>) -> Checked<Vec<(Premise, Span)>> {
        let rank = |position: usize| match &body[position].0 {
            WrittenPremise::Holds(atom) if self.is_syntax(atom) => 0,
            WrittenPremise::Holds(_) => 1,
            WrittenPremise::Aggregate(_) | WrittenPremise::Let(..) => 2,
            _ => 3,
        };
        let mut order: Vec<(usize, usize)> = (0..body.len()).map(|position| (rank(position), position)).collect();
        order.sort_by_key(|&(rank, _)| rank.max(1));
        // A node of the syntax may play any part, wherever in the rule it is said to be one.
        let loose: Vec<&str> = (order.iter().filter(|(rank, _)| *rank == 0))
            .filter_map(
                |&(_, position)| if let WrittenPremise::Holds(atom) = &body[position].0 { Some(atom) } else { None },
            )
            .flat_map(|atom| atom.arguments.iter().flat_map(variables_in))
            .map(|(name, _)| name)
            .collect();
        let mut premises = vec![None; body.len()];
        while let Some(&(rank, _)) = order.first() {
            // One result may need another. If none is ready, the first is the one to blame.
            let is_next = |&(other, position): &(usize, usize)| other == 2 && self.is_ready(&body[position].0);
            let (_, position) = order.remove(if rank == 2 { order.iter().position(is_next).unwrap_or(0) } else { 0 });
            premises[position] = Some((self.premise(&body[position].0)?, body[position].1));
            for variable in &mut self.variables {
                variable.is_loose |= variable.column_type != ColumnType::Kind && loose.contains(&variable.name);
            }
        }
        for (variable, argument) in std::mem::take(&mut self.waiting) {
            let premise = self.computation(variable, &argument)?;
            self.computed.push((premise, argument.1));
        }
        Ok(premises.into_iter().flatten().collect())
    }

    fn is_syntax(&self, atom: &WrittenAtom) -> bool {
        atom.name.text.starts_with("syntax_")
            && self.program.relation_named(atom.name.text).is_some_and(|id| self.program[id].layer == Layer::Syntax)
    }

    fn is_ready(&self, premise: &WrittenPremise<'a>) -> bool {
        let (arguments, own) = match premise {
            WrittenPremise::Let(_, value) => (std::slice::from_ref(value), None),
            WrittenPremise::Aggregate(WrittenAggregate { fold: Fold::Rank, atom, .. }) => (&atom.arguments[..], None),
            WrittenPremise::Aggregate(WrittenAggregate { over, atom, .. }) => (&atom.arguments[..], *over),
            _ => return true,
        };
        let is_known = |name| own.is_some_and(|own| own.text == name) || self.known(name).is_some();
        arguments.iter().flat_map(variables_in).all(|(name, _)| is_known(name))
    }

    pub(super) fn known(&self, name: &str) -> Option<VariableId> {
        self.variables.iter().position(|variable| variable.name == name).map(VariableId)
    }

    fn premise(&mut self, premise: &WrittenPremise<'a>) -> Checked<Premise> {
        Ok(match premise {
            WrittenPremise::Holds(atom) => Premise::Holds(self.atom(atom, Role::Binds)?),
            WrittenPremise::Absent(atom) => Premise::Absent(self.atom(atom, Role::Tests)?),
            WrittenPremise::Compare(left, comparison, right) => self.comparison(left, *comparison, right)?,
            WrittenPremise::Test(outcome, name, arguments) => self.test(*outcome, *name, arguments)?,
            WrittenPremise::Let(result, value) => self.assignment(*result, value)?,
            WrittenPremise::Aggregate(aggregate) => Premise::Aggregate(self.aggregate(aggregate)?),
        })
    }

    fn aggregate(&mut self, written: &WrittenAggregate<'a>) -> Checked<Aggregate> {
        let WrittenAggregate { result, fold, over, .. } = *written;
        let mut aggregator = Aggregator { fold, column: 0, repeats: 0, ordered: 0 };
        let Some(over) = over else {
            let atom = self.atom(&written.atom, Role::Tests)?;
            let result = self.variable(result.text, result.span, ColumnType::Number, Role::Binds)?;
            return Ok(Aggregate { result, aggregator, argument: None, atom });
        };
        let arguments = &written.atom.arguments;
        let is_over = |(term, _): &Argument| matches!(term, WrittenTerm::Variable(name) if *name == over.text);
        let Some(column) = arguments.iter().position(is_over) else {
            let message = format!("`{}` is not a column of this atom", over.text);
            return Err(RuleError::new(message, over.span, "not found").label(written.atom.span, "in this atom"));
        };
        aggregator.column = column;
        let mut pattern = written.atom.clone();
        for argument in pattern.arguments.iter_mut().filter(|argument| is_over(argument)) {
            argument.0 = WrittenTerm::Wildcard;
        }
        let atom = self.atom(&pattern, Role::Tests)?;
        let columns = &self.program[atom.relation].columns;
        let column_type = columns[column].column_type;
        for (other, Column { column_type: other_type, .. }) in columns.iter().enumerate() {
            aggregator.ordered |= u32::from(fold == Fold::Join && !other_type.is_text()) << other;
            if other > column && is_over(&arguments[other]) {
                if !column_type.includes(*other_type) && !other_type.includes(column_type) {
                    let first = (arguments[column].1, column_type);
                    return Err(two_types(over.text, first, (arguments[other].1, *other_type)));
                }
                aggregator.repeats |= 1 << other;
            }
        }
        let wanted = match fold {
            Fold::Sum if column_type != ColumnType::Number => Some("numbers"),
            Fold::Join if !column_type.is_text() => Some("texts"),
            _ => None,
        };
        if let Some(wanted) = wanted {
            let message = format!("`{}` takes {wanted}", fold.name());
            return Err(RuleError::new(message, over.span, format!("this is a {}", column_type.name())));
        }
        let (argument, result_type) = match &written.separator {
            Some(separator) => (Some(self.term(separator, column_type, Role::Tests)?), column_type),
            None if fold == Fold::Rank => {
                (Some(self.term(&arguments[column], column_type, Role::Tests)?), ColumnType::Number)
            }
            None => (None, column_type),
        };
        if fold != Fold::Join {
            require_order(column_type, over.span)?;
        }
        let result = self.variable(result.text, result.span, result_type, Role::Binds)?;
        self.variables[result.0].is_loose |= fold == Fold::Join;
        Ok(Aggregate { result, aggregator, argument, atom })
    }

    fn comparison(&mut self, left: &Argument<'a>, comparison: Comparison, right: &Argument<'a>) -> Checked<Premise> {
        let type_of = |argument: &Argument<'a>| match argument.0 {
            WrittenTerm::Wildcard => Err(RuleError::new("`_` cannot be compared", argument.1, "has no value")),
            WrittenTerm::Variable(_) | WrittenTerm::Call(..) => self.type_of(argument).map(Some),
            _ => Ok(None),
        };
        let types = [type_of(left)?, type_of(right)?];
        // A function's result takes the type of what it is compared with.
        let [one, other] = if matches!(left.0, WrittenTerm::Call(..)) { [types[1], types[0]] } else { types };
        let mut column_type = match (one.or(other), &left.0, &right.0) {
            (Some(column_type), ..) => column_type,
            (None, WrittenTerm::Number(_), WrittenTerm::Number(_)) => ColumnType::Number,
            _ => {
                return Err(RuleError::new(
                    "a comparison needs a variable",
                    left.1.to(right.1),
                    "both sides are fixed",
                ));
            }
        };
        if !matches!(comparison, Comparison::Equal | Comparison::Unequal) {
            require_order(column_type, left.1.to(right.1))?;
            match (&left.0, &right.0) {
                (_, &WrittenTerm::Place(None, line, column)) if column_type.is_node() => {
                    let node = self.term(left, column_type, Role::Tests)?;
                    return Ok(self.against_place(node, comparison, line, column, right.1));
                }
                (&WrittenTerm::Place(None, line, column), _) if column_type.is_node() => {
                    let node = self.term(right, column_type, Role::Tests)?;
                    return Ok(self.against_place(node, comparison.mirrored(), line, column, left.1));
                }
                (WrittenTerm::Place(..) | WrittenTerm::Text(_), _)
                | (_, WrittenTerm::Place(..) | WrittenTerm::Text(_))
                    if column_type.is_node() =>
                {
                    let error = RuleError::new("a place in a named file has no order", left.1.to(right.1), "compared");
                    return Err(error.help("compare with `LINE:COLUMN`, and choose the file with `file_of`"));
                }
                _ => {}
            }
            // Any two nodes have an order: that of the text.
            column_type = if column_type.is_node() { ColumnType::Node } else { column_type };
        }
        Ok(Premise::Compare(
            self.term(left, column_type, Role::Tests)?,
            comparison,
            self.term(right, column_type, Role::Tests)?,
        ))
    }

    /// A place divides the text in two, whether no node starts there or several do. No id could stand for it.
    fn against_place(&mut self, node: Term, order: Comparison, line: u32, column: u32, span: Span) -> Premise {
        let takes_in_place = matches!(order, Comparison::AtMost | Comparison::Greater);
        let name = format!("{} {line}:{column}", if takes_in_place { "<=" } else { "<" });
        let relation = self.program.relation_named(&name).unwrap_or_else(|| {
            let columns = vec![Column { name: "node".into(), column_type: ColumnType::Node }];
            let relation = self.program.add_relation(&name, columns, Template::default(), span);
            self.program.divides.push((relation, line, column.saturating_add(takes_in_place.into())));
            relation
        });
        let atom = Atom { relation, terms: vec![node] };
        if matches!(order, Comparison::Less | Comparison::AtMost) {
            Premise::Holds(atom)
        } else {
            Premise::Absent(atom)
        }
    }

    fn atom(&mut self, atom: &WrittenAtom<'a>, role: Role) -> Checked<Atom> {
        let name = atom.name.text;
        let full_name = self.ownership.mention(self.program, atom.name);
        let Some(relation) = self.program.relation_named(&full_name) else {
            let known = self.program.relations.iter().map(|relation| relation.name.as_str());
            let mut error = RuleError::unknown("relation", name, atom.name.span, known);
            if function::SIGNATURES.iter().any(|signature| signature.name == name) {
                error.help = Some(format!("`{name}` is a function: write `if {name}(…)`, or `let x = {name}(…)`"));
            } else if role == Role::Head {
                error.help.get_or_insert(format!("declare a new relation first: `relation {name}(Decl);`"));
            }
            return Err(error);
        };
        let declared = &self.program[relation];
        let (expected, given) = (declared.columns.len(), atom.arguments.len());
        if expected != given {
            let message =
                format!("`{name}` has {expected} column{}, not {given}", if expected == 1 { "" } else { "s" });
            return Err(
                RuleError::new(message, atom.span, format!("{given} given")).label(declared.span, "declared here")
            );
        }
        let terms = atom.arguments.iter().enumerate().map(|(column, argument)| {
            let column_type = self.program[relation].columns[column].column_type;
            self.term(argument, column_type, role)
        });
        let terms = terms.collect::<Checked<_>>()?;
        let given = if role == Role::Head { self.program[relation].given } else { None };
        Ok(Atom { relation: given.unwrap_or(relation), terms })
    }

    pub(super) fn term(&mut self, argument: &Argument<'a>, column_type: ColumnType, role: Role) -> Checked<Term> {
        let (term, span) = argument;
        let constant = match *term {
            WrittenTerm::Call(..) => {
                let result = self.new_variable("", *span, column_type)?;
                if role == Role::Binds {
                    self.waiting.push((result, argument.clone()));
                } else {
                    let premise = self.computation(result, argument)?;
                    self.computed.push((premise, *span));
                }
                return Ok(Term::Variable(result));
            }
            WrittenTerm::Variable(name) => return Ok(Term::Variable(self.variable(name, *span, column_type, role)?)),
            WrittenTerm::Wildcard if role == Role::Head => {
                return Err(RuleError::new("a rule's head cannot hold `_`", *span, "every column needs a value"));
            }
            WrittenTerm::Wildcard => return Ok(Term::Wildcard),
            WrittenTerm::Text(ref text) if column_type.is_text() => Constant::Text(text.clone()),
            WrittenTerm::Number(number) if column_type == ColumnType::Number => Constant::Number(number),
            WrittenTerm::Place(ref file, line, column) if column_type.is_node() && role != Role::Head => {
                Constant::Place { file: file.clone(), line, column, column_type }
            }
            WrittenTerm::Text(ref path) if column_type == ColumnType::Node && role != Role::Head => {
                Constant::Place { file: Some(path.clone()), line: 0, column: 0, column_type }
            }
            _ => {
                let expected = match column_type {
                    ColumnType::Number => "a number",
                    _ if column_type.is_text() => "a string",
                    _ if role == Role::Head => "a variable",
                    _ => "a variable, or a place such as `8:20`",
                };
                return Err(RuleError::new(
                    format!("this column holds a {}", column_type.name()),
                    *span,
                    format!("expected {expected}"),
                ));
            }
        };
        Ok(Term::Constant(self.program.constant(constant)))
    }

    fn new_variable(&mut self, name: &'a str, span: Span, column_type: ColumnType) -> Checked<VariableId> {
        if self.variables.len() == MAX_VARIABLES {
            return Err(RuleError::new(format!("a rule may have {MAX_VARIABLES} variables"), span, "one too many"));
        }
        self.variables.push(Variable { name, column_type, span, is_loose: false });
        Ok(VariableId(self.variables.len() - 1))
    }

    pub(super) fn variable(
        &mut self,
        name: &'a str,
        span: Span,
        column_type: ColumnType,
        role: Role,
    ) -> Checked<VariableId> {
        let Some(id) = self.known(name) else {
            return if role == Role::Binds {
                self.new_variable(name, span, column_type)
            } else {
                Err(self.unbound(name, span))
            };
        };
        let variable = &mut self.variables[id.0];
        let known = variable.column_type;
        if column_type.includes(known) {
            return Ok(id);
        }
        let are_alike = (known.is_node() && column_type.is_node()) || (known.is_text() && column_type.is_text());
        // Lowering says what part a plain node plays, so a head may narrow one.
        let narrows = known.includes(column_type) && (role != Role::Head || known == ColumnType::Node);
        if narrows && role != Role::Tests {
            (variable.column_type, variable.span) = (column_type, span);
        } else if !(narrows || (variable.is_loose && are_alike)) {
            let error = two_types(name, (variable.span, known), (span, column_type));
            return Err(match role {
                Role::Head if are_alike && known.is_node() => {
                    error.help(format!("to give one node a second part, add `syntax_node({name}, _)`"))
                }
                Role::Head if are_alike => {
                    error.help(format!("write `text({name})` to take it as a {}", column_type.name()))
                }
                _ => error,
            });
        }
        Ok(id)
    }

    pub(super) fn unbound(&self, name: &str, span: Span) -> RuleError {
        let error =
            RuleError::new(format!("the variable `{name}` is not bound"), span, "no positive premise gives it a value");
        match nearest(name, self.variables.iter().map(|variable| variable.name)).filter(|_| name.len() > 2) {
            Some(other) => error.help(format!("did you mean `{other}`?")),
            None => error.help(format!(
                "bind it in a premise without `!`; in a premise, `_` stands for any value and `\"{name}\"` for the text"
            )),
        }
    }
}

fn two_types(name: &str, (first, known): (Span, ColumnType), (again, other): (Span, ColumnType)) -> RuleError {
    let message = format!("`{name}` cannot be both a {} and a {}", known.name(), other.name());
    RuleError::new(message, again, format!("a {} here", other.name())).label(first, format!("a {} here", known.name()))
}

fn require_order(column_type: ColumnType, span: Span) -> Checked<()> {
    if column_type.is_text() {
        let message = format!("values of type {} have no order", column_type.name());
        return Err(RuleError::new(message, span, "only `==` and `!=` apply"));
    }
    Ok(())
}
