//! Checks one clause: that its relations exist, its columns agree, and its variables are bound.

use super::ownership::Ownership;
use super::parser::{Argument, Body, WrittenAtom, WrittenPremise, WrittenTerm};
use super::*;

type Checked<T> = Result<T, RuleError>;

struct Variable<'a> {
    name: &'a str,
    column_type: ColumnType,
    /// Where it got that type.
    span: Span,
}

pub struct RuleChecker<'p, 'a> {
    program: &'p mut Program,
    ownership: &'p Ownership<'p>,
    variables: Vec<Variable<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// In a positive atom, which gives variables their values.
    Binds,
    /// Under a negation or an aggregate.
    Tests,
    Head,
}

impl<'p, 'a> RuleChecker<'p, 'a> {
    pub fn new(program: &'p mut Program, ownership: &'p Ownership<'p>) -> Self {
        Self { program, ownership, variables: Vec::new() }
    }

    pub fn into_variables(self) -> Vec<Column> {
        let column = |variable: Variable| Column { name: variable.name.to_string(), column_type: variable.column_type };
        self.variables.into_iter().map(column).collect()
    }

    /// Takes the premises that bind before those that test, so that their written order does not matter.
    pub fn body(&mut self, body: &Body<'a>) -> Checked<Vec<Premise>> {
        let mut order: Vec<usize> = (0..body.len()).collect();
        order.sort_by_key(|&position| match body[position].0 {
            WrittenPremise::Holds(_) => 0,
            WrittenPremise::Aggregate { .. } => 1,
            _ => 2,
        });
        let mut premises = vec![None; body.len()];
        while !order.is_empty() {
            // One aggregate may need the result of another. If none is ready, the first is the one to blame.
            let next = order.iter().position(|&position| self.is_ready(&body[position].0));
            let is_aggregate = |next: &usize| matches!(body[order[*next]].0, WrittenPremise::Aggregate { .. });
            let position = order.remove(next.filter(is_aggregate).unwrap_or(0));
            premises[position] = Some(self.premise(&body[position].0)?);
        }
        Ok(premises.into_iter().flatten().collect())
    }

    pub fn head(&mut self, head: &WrittenAtom<'a>) -> Checked<Atom> {
        self.atom(head, Role::Head)
    }

    fn is_ready(&self, premise: &WrittenPremise) -> bool {
        let WrittenPremise::Aggregate { over, atom, .. } = premise else { return true };
        atom.arguments.iter().all(|(term, _)| match term {
            WrittenTerm::Variable(name) => {
                over.is_some_and(|over| over.text == *name) || self.variables.iter().any(|known| known.name == *name)
            }
            _ => true,
        })
    }

    fn premise(&mut self, premise: &WrittenPremise<'a>) -> Checked<Premise> {
        Ok(match premise {
            WrittenPremise::Holds(atom) => Premise::Holds(self.atom(atom, Role::Binds)?),
            WrittenPremise::Absent(atom) => Premise::Absent(self.atom(atom, Role::Tests)?),
            WrittenPremise::Compare(left, comparison, right) => self.comparison(left, *comparison, right)?,
            WrittenPremise::Aggregate { result, over: None, atom, .. } => {
                let atom = self.atom(atom, Role::Tests)?;
                Premise::Aggregate(
                    self.variable(result.text, result.span, ColumnType::Number, Role::Binds)?,
                    Aggregator::Count,
                    atom,
                )
            }
            WrittenPremise::Aggregate { result, function, over: Some(over), atom } => {
                let is_over = |(term, _): &Argument| matches!(term, WrittenTerm::Variable(name) if *name == over.text);
                let Some(column) = atom.arguments.iter().position(is_over) else {
                    let message = format!("`{}` is not a column of this atom", over.text);
                    return Err(RuleError::new(message, over.span, "not found").label(atom.span, "in this atom"));
                };
                let (mut pattern, mut repeats) = (atom.clone(), 0);
                for argument in pattern.arguments.iter_mut().filter(|argument| is_over(argument)) {
                    argument.0 = WrittenTerm::Wildcard;
                }
                let (written, atom) = (atom, self.atom(&pattern, Role::Tests)?);
                let columns = &self.program[atom.relation].columns;
                let column_type = columns[column].column_type;
                require_order(column_type, over.span)?;
                for other in (column + 1..columns.len()).filter(|&other| is_over(&written.arguments[other])) {
                    let other_type = columns[other].column_type;
                    if !column_type.includes(other_type) && !other_type.includes(column_type) {
                        let first = (written.arguments[column].1, column_type);
                        return Err(two_types(over.text, first, (written.arguments[other].1, other_type)));
                    }
                    repeats |= 1 << other;
                }
                let aggregator = match function.text {
                    "min" => Aggregator::Min { column, repeats },
                    _ => Aggregator::Max { column, repeats },
                };
                Premise::Aggregate(self.variable(result.text, result.span, column_type, Role::Binds)?, aggregator, atom)
            }
        })
    }

    fn comparison(&mut self, left: &Argument<'a>, comparison: Comparison, right: &Argument<'a>) -> Checked<Premise> {
        let type_of = |(term, span): &Argument| match term {
            WrittenTerm::Variable(name) => match self.variables.iter().find(|variable| variable.name == *name) {
                Some(variable) => Ok(Some(variable.column_type)),
                None => Err(self.unbound(name, *span)),
            },
            WrittenTerm::Wildcard => Err(RuleError::new("`_` cannot be compared", *span, "has no value")),
            _ => Ok(None),
        };
        let mut column_type = match (type_of(left)?.or(type_of(right)?), &left.0, &right.0) {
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
                (_, &WrittenTerm::Place(line, column)) if column_type.is_node() => {
                    let node = self.term(left, column_type, Role::Tests)?;
                    return Ok(self.against_place(node, comparison, line, column, right.1));
                }
                (&WrittenTerm::Place(line, column), _) if column_type.is_node() => {
                    let node = self.term(right, column_type, Role::Tests)?;
                    return Ok(self.against_place(node, comparison.mirrored(), line, column, left.1));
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
            if role == Role::Head {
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
        Ok(Atom { relation, terms: terms.collect::<Checked<_>>()? })
    }

    fn term(&mut self, (term, span): &Argument<'a>, column_type: ColumnType, role: Role) -> Checked<Term> {
        let constant = match *term {
            WrittenTerm::Variable(name) => return Ok(Term::Variable(self.variable(name, *span, column_type, role)?)),
            WrittenTerm::Wildcard if role == Role::Head => {
                return Err(RuleError::new("a rule's head cannot hold `_`", *span, "every column needs a value"));
            }
            WrittenTerm::Wildcard => return Ok(Term::Wildcard),
            WrittenTerm::Text(ref text) if column_type.is_text() => Constant::Text(text.clone()),
            WrittenTerm::Number(number) if column_type == ColumnType::Number => Constant::Number(number),
            WrittenTerm::Place(line, column) if column_type.is_node() && role != Role::Head => {
                Constant::Place { line, column, column_type }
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

    fn variable(&mut self, name: &'a str, span: Span, column_type: ColumnType, role: Role) -> Checked<VariableId> {
        let Some(index) = self.variables.iter().position(|variable| variable.name == name) else {
            if role != Role::Binds {
                return Err(self.unbound(name, span));
            }
            if self.variables.len() == MAX_VARIABLES {
                return Err(RuleError::new(format!("a rule may have {MAX_VARIABLES} variables"), span, "one too many"));
            }
            self.variables.push(Variable { name, column_type, span });
            return Ok(VariableId(self.variables.len() - 1));
        };
        let variable = &mut self.variables[index];
        let known = variable.column_type;
        if !column_type.includes(known) {
            if role == Role::Head || !known.includes(column_type) {
                return Err(two_types(name, (variable.span, known), (span, column_type)));
            }
            if role == Role::Binds {
                *variable = Variable { name, column_type, span };
            }
        }
        Ok(VariableId(index))
    }

    fn unbound(&self, name: &str, span: Span) -> RuleError {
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
