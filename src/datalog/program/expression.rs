//! Checks expressions, and turns each operation in one into a premise of its own.

use super::check::{Checked, Role, RuleChecker};
use super::function::{SIGNATURES, Signature, Sort};
use super::lexer::Token;
use super::parser::{Argument, WrittenTerm, variables_in};
use super::*;

fn sort_of(column_type: ColumnType) -> Sort {
    match column_type {
        ColumnType::Number => Sort::Number,
        _ if column_type.is_text() => Sort::Text,
        _ => Sort::Node,
    }
}

fn widest_type(sort: Sort) -> ColumnType {
    match sort {
        Sort::Number | Sort::Truth => ColumnType::Number,
        Sort::Text | Sort::Pattern => ColumnType::Name,
        Sort::Node => ColumnType::Node,
    }
}

fn noun(sort: Sort) -> &'static str {
    match sort {
        Sort::Number => "a number",
        Sort::Text => "a text",
        Sort::Pattern => "a pattern",
        Sort::Node => "a node",
        Sort::Truth => "yes or no",
    }
}

impl<'a> RuleChecker<'_, 'a> {
    /// The type of an argument whose variables are bound.
    pub(super) fn type_of(&self, (term, span): &Argument<'a>) -> Checked<ColumnType> {
        match term {
            WrittenTerm::Variable(name) => match self.known(name) {
                Some(id) => Ok(self.variables[id.0].column_type),
                None => Err(self.unbound(name, *span)),
            },
            WrittenTerm::Wildcard => Err(RuleError::new("`_` cannot be computed with", *span, "has no value")),
            WrittenTerm::Text(_) => Ok(ColumnType::Name),
            WrittenTerm::Number(_) => Ok(ColumnType::Number),
            WrittenTerm::Place(..) => Ok(ColumnType::Node),
            WrittenTerm::Call(name, arguments) => {
                let signature = self.signature(*name, arguments)?;
                if signature.gives == Sort::Truth {
                    let error = RuleError::new(format!("`{}` is a test, and has no value", name.text), *span, "a test");
                    return Err(error.help(format!("write `if {}(…)`", name.text)));
                }
                Ok(widest_type(signature.gives))
            }
        }
    }

    fn signature(&self, name: Token, arguments: &[Argument<'a>]) -> Checked<&'static Signature> {
        let mut named = SIGNATURES.iter().filter(|signature| signature.name == name.text);
        let Some(first) = named.next() else {
            let known = SIGNATURES.iter().map(|signature| signature.name);
            let mut error = RuleError::unknown("function", name.text, name.span, known.filter(|name| name.len() > 1));
            error.is_unknown_name = false;
            if self.program.relation_named(name.text).is_some() {
                error.help = Some(format!("`{}` is a relation, so it stands as a premise of its own", name.text));
            }
            return Err(error);
        };
        let expected = first.takes.len();
        if arguments.len() != expected && (first.function != Function::Concat || arguments.is_empty()) {
            let plural = if expected == 1 { "" } else { "s" };
            let message = format!("`{}` takes {expected} argument{plural}, not {}", name.text, arguments.len());
            let takes: Vec<&str> = first.takes.iter().map(|&sort| noun(sort)).collect();
            return Err(RuleError::new(message, name.span, format!("it takes {}", takes.join(", "))));
        }
        match named.next() {
            Some(second) if second.takes == [sort_of(self.type_of(&arguments[0])?)] => Ok(second),
            _ => Ok(first),
        }
    }

    fn arguments(&mut self, signature: &Signature, arguments: &[Argument<'a>]) -> Checked<Vec<Term>> {
        let mut terms = Vec::new();
        for (argument, &wanted) in arguments.iter().zip(signature.takes.iter().cycle()) {
            let column_type = self.type_of(argument)?;
            let given = sort_of(column_type);
            if wanted == Sort::Pattern {
                self.check_pattern(argument)?;
            } else if given != wanted {
                let message = format!("`{}` takes {} here, not {}", signature.name, noun(wanted), noun(given));
                let error = RuleError::new(message, argument.1, format!("expected {}", noun(wanted)));
                return Err(match (wanted, given) {
                    (Sort::Text, Sort::Number) => error.help("`text(…)` gives a number's digits"),
                    (Sort::Text, Sort::Node) => error.help("`syntax_text(node, text)` says how a node is written"),
                    (Sort::Number, Sort::Text) => error.help("`concat` joins texts, and `number(…)` reads one"),
                    _ => error,
                });
            }
            terms.push(self.term(argument, column_type, Role::Tests)?);
        }
        Ok(terms)
    }

    fn check_pattern(&self, (term, span): &Argument) -> Checked<()> {
        let WrittenTerm::Text(pattern) = term else {
            return Err(RuleError::new("a pattern is written in the call itself", *span, "expected a string"));
        };
        // The tests run every built-in pattern, and compiling one takes longer than checking a small file.
        if self.program.origin(*span) != Origin::BuiltIn
            && let Err(error) = regex::Regex::new(pattern)
        {
            let reason = error.to_string();
            let reason = reason.lines().next_back().unwrap_or_default().trim_start_matches("error: ");
            return Err(RuleError::new("this is not a regular expression", *span, reason));
        }
        Ok(())
    }

    /// The premise that `result`, whose type is settled, is the value of an argument.
    pub(super) fn computation(&mut self, result: VariableId, argument: &Argument<'a>) -> Checked<Premise> {
        let (column_type, wanted) = (self.type_of(argument)?, self.variables[result.0].column_type);
        if sort_of(column_type) != sort_of(wanted) {
            let message = format!("a {} is wanted here", wanted.name());
            return Err(RuleError::new(message, argument.1, format!("this is {}", noun(sort_of(column_type)))));
        }
        let WrittenTerm::Call(name, arguments) = &argument.0 else {
            return Ok(Premise::Compute(result, Function::Same, vec![self.term(argument, column_type, Role::Tests)?]));
        };
        let signature = self.signature(*name, arguments)?;
        Ok(Premise::Compute(result, signature.function, self.arguments(signature, arguments)?))
    }

    pub(super) fn assignment(&mut self, name: Token<'a>, value: &Argument<'a>) -> Checked<Premise> {
        let column_type = self.type_of(value)?;
        if let Some((name, span)) = variables_in(value).into_iter().find(|(name, _)| self.known(name).is_none()) {
            return Err(self.unbound(name, span));
        }
        let result = match self.known(name.text) {
            Some(result) => result,
            None => self.variable(name.text, name.span, column_type, Role::Binds)?,
        };
        self.variables[result.0].is_loose = true;
        self.computation(result, value)
    }

    pub(super) fn test(&mut self, outcome: bool, name: Token, arguments: &[Argument<'a>]) -> Checked<Premise> {
        let signature = self.signature(name, arguments)?;
        if signature.gives != Sort::Truth {
            let message = format!("`{}` gives {}, which is not a condition", name.text, noun(signature.gives));
            return Err(RuleError::new(message, name.span, "compare it with something"));
        }
        Ok(Premise::Test(outcome, signature.function, self.arguments(signature, arguments)?))
    }
}
