//! Functions and tests. Where ours has no value, as for `0 - 1`, a guard keeps the clause from applying.
//!
//! Soufflé may work a value out before it tests the guard, so no expression here can fail.

use super::clause::Clause;
use super::words::{call, mark_lone_variables, quoted};
use super::{ORDER, pattern};
use crate::datalog::program::{Function, Term, VariableId};
use crate::output::say;

impl Clause<'_, '_> {
    pub fn test(&mut self, outcome: bool, function: Function, arguments: &[Term]) {
        let (text, part) = (self.term(arguments[0]), self.term(arguments[1]));
        let (equals, not) = if outcome { ("=", "") } else { ("!=", "!") };
        self.require(match function {
            Function::StartsWith => format!("substr({text}, 0, strlen({part})) {equals} {part}"),
            Function::EndsWith => {
                format!("substr({text}, max(0, strlen({text}) - strlen({part})), strlen({part})) {equals} {part}")
            }
            Function::Contains => format!("{not}contains({part}, {text})"),
            Function::Matches => {
                let pattern = self.translator.program.constant_text(arguments[1]).and_then(pattern::translate);
                format!("{not}match({}, {text})", quoted(&pattern.expect("any other pattern is an obstacle")))
            }
            _ => unreachable!("`{}` is not a test", function.name()),
        });
    }

    pub fn compute(&mut self, result: VariableId, function: Function, arguments: &[Term]) {
        let (result, arguments) = (self.term(Term::Variable(result)), self.terms(arguments));
        let (first, last) = (&arguments[0], &arguments[arguments.len() - 1]);
        let most = format!("{}u", u32::MAX);
        // Soufflé puts the value for the variable, and may then find two atoms to be one, or a test to be false.
        self.can_plan &= function != Function::Same;
        let (guard, value) = match function {
            Function::Same => (None, first.clone()),
            Function::Add => (Some(format!("{first} <= {most} - {last}")), format!("{first} + {last}")),
            Function::Subtract => (Some(format!("{first} >= {last}")), format!("{first} - {last}")),
            Function::Multiply => (Some(format!("{first} <= {most} / max({last}, 1u)")), format!("{first} * {last}")),
            Function::Divide => (Some(format!("{last} != 0u")), format!("{first} / max({last}, 1u)")),
            Function::Remainder => (Some(format!("{last} != 0u")), format!("{first} % max({last}, 1u)")),
            Function::Concat if arguments.len() == 1 => (None, first.clone()),
            Function::Concat => (None, call("cat", &arguments)),
            Function::Digits => (None, format!("to_string({first})")),
            Function::Position => return self.join(format!("{ORDER}({first}, _, {result}, _)")),
            Function::FileOf => return self.join(format!("file_of({first}, {result})")),
            Function::Length => return self.length(&result, first),
            Function::Repeat => return self.repeat(&result, first, last),
            Function::Parse => return self.parse(&result, first),
            Function::Lower | Function::Upper | Function::Replace | Function::Decimal | Function::NewNode => {
                unreachable!("`{}` is an obstacle", function.name())
            }
            Function::StartsWith | Function::EndsWith | Function::Contains | Function::Matches => {
                unreachable!("`{}` is a test", function.name())
            }
        };
        if let Some(guard) = guard {
            self.require(guard);
        }
        self.require(format!("{result} = {value}"));
    }

    /// Declares a relation of the arguments that the premises so far give a function, for rules to work on.
    fn asked(&mut self, function: &str, columns: &str, arguments: &str) -> String {
        self.can_plan = false;
        let name = self.translator.identifiers.fresh(&format!("asks_{function}"));
        let body = self.body_so_far();
        let body = if body.is_empty() { String::new() } else { format!(" :- {}", body.join(", ")) };
        let clause = mark_lone_variables(&format!("{name}({arguments}){body}."));
        say!(self.translator.helpers, "\n.decl {name}({columns})\n{clause}");
        name
    }

    /// `strlen` counts bytes, so those that continue a character are left out. The literals hold the first and last such.
    fn length(&mut self, result: &str, text: &str) {
        let asks = self.asked("length", "text: symbol", text);
        let name = self.translator.identifiers.fresh("length_up_to");
        let step = format!("{name}(text, bytes, characters), bytes < strlen(text), byte = substr(text, bytes, 1)");
        let (least, most) = (r#"substr("À", 1, 1)"#, r#"substr("¿", 1, 1)"#);
        say!(
            self.translator.helpers,
            ".decl {name}(text: symbol, bytes: number, characters: unsigned)\n\
             {name}(text, 0, 0u) :- {asks}(text).\n\
             {name}(text, bytes + 1, characters) :- {step}, byte >= {least}, byte <= {most}.\n\
             {name}(text, bytes + 1, characters + 1u) :- {step}, (byte < {least} ; byte > {most})."
        );
        self.join(format!("{name}({text}, strlen({text}), {result})"));
    }

    fn repeat(&mut self, result: &str, text: &str, times: &str) {
        let asks = self.asked("repeat", "text: symbol, times: unsigned", &format!("{text}, {times}"));
        let name = self.translator.identifiers.fresh("repeated");
        say!(
            self.translator.helpers,
            ".decl {name}(text: symbol, times: unsigned, result: symbol)\n\
             {name}(text, 0u, \"\") :- {asks}(text, _).\n\
             {name}(text, times + 1u, cat(result, text)) :- {name}(text, times, result), {asks}(text, most), times < most."
        );
        self.join(format!("{name}({text}, {times}, {result})"));
    }

    /// `to_unsigned` stops the run if a text is not a number, so it sees only those that are.
    fn parse(&mut self, result: &str, text: &str) {
        self.require(format!("match({}, {text})", quoted(&pattern::number())));
        let asks = self.asked("number", "text: symbol", text);
        let name = self.translator.identifiers.fresh("read_as_number");
        say!(
            self.translator.helpers,
            ".decl {name}(text: symbol, result: unsigned)\n{name}(text, to_unsigned(text)) :- {asks}(text)."
        );
        self.join(format!("{name}({text}, {result})"));
    }
}
