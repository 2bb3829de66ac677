//! Writes each stratum of a checked rule program as an invocation of ascent's macro.
//!
//! The rules are unchanged but for what their authors should not need to know: premises are put in
//! the planner's order, and constants become numbers.

use crate::program::plan::{self, Step};
use crate::program::*;

/// The body of a module with a function `run`, and the relations that it takes, in order.
pub fn generate(program: &Program, literals: &[&str], stratum: &Stratum) -> (String, Vec<RelationId>) {
    let mut relations: Vec<RelationId> =
        stratum.relations.iter().flat_map(|&id| program.inputs_of(id).chain([id])).collect();
    // The order is by name, so that languages that have the same stratum get the same code, and share it.
    relations.sort_by_key(|&id| &program[id].name);
    relations.dedup();
    let (mut source, mut fields) = (String::new(), String::new());
    for &id in &relations {
        let Relation { name, columns, rules, .. } = &program[id];
        source += &format!("relation r_{name}({});\n", vec!["u32"; columns.len()].join(", "));
        fields += &format!("&mut rules.__r_{name}_ind_common,");
        for rule in rules.iter().filter(|_| stratum.relations.contains(&id)).map(|&rule| &program[rule]) {
            source += &format!("// {}\n{};\n", rule.name, clause(program, literals, rule));
        }
    }
    let code = format!(
        "use super::*;
        ascent::ascent! {{
            #![ds(crate::datalog::storage)]
            struct Rules;
            {source}
        }}
        pub fn run(versions: &mut [Version]) {{
            let mut rules = Rules::default();
            exchange(versions, &mut [{fields}]);
            rules.run();
            exchange(versions, &mut [{fields}]);
        }}\n"
    );
    (code, relations)
}

fn term(program: &Program, literals: &[&str], rule: &Rule, term: Term) -> String {
    match term {
        Term::Variable(variable) => format!("v_{}", rule.variables[variable.0].name),
        Term::Wildcard => "_".to_string(),
        Term::Constant(constant) => match &program.constants[constant.0] {
            Constant::Text(text) => {
                format!("{}u32", literals.binary_search(&text.as_str()).expect("every literal is listed"))
            }
            Constant::Number(number) => format!("{number}u32"),
            Constant::Place { .. } => panic!("the built-in rule `{}` names a place", rule.name),
        },
    }
}

fn clause(program: &Program, literals: &[&str], rule: &Rule) -> String {
    let terms = |atom: &Atom| atom.terms.iter().map(|&each| term(program, literals, rule, each)).collect::<Vec<_>>();
    let call = |atom: &Atom, terms: Vec<String>| format!("r_{}({})", program[atom.relation].name, terms.join(", "));
    let value = |each: Term| format!("u32::clone(&{})", term(program, literals, rule, each));
    let recursive = program.recursive_premises(rule);
    // Ascent starts from the new rows of an atom only if it is one of the first two, and they join simply.
    let is_simple = |&premise: &usize| {
        !rule.body[premise].atom().is_some_and(|atom| atom.terms.iter().any(|term| matches!(term, Term::Constant(_))))
    };
    assert!(
        recursive.len() < 2 || (recursive.len() == 2 && recursive.iter().all(is_simple)),
        "`{}` would be quadratic: a built-in rule may have two recursive atoms, if neither holds a constant",
        rule.name
    );
    let mut items = Vec::new();
    let steps = plan::order(rule, &recursive, 0, |atom, bound| plan::guess_matches(program, atom, bound));
    for Step { premise, bound } in steps {
        items.push(match &rule.body[premise] {
            Premise::Holds(atom)
                if plan::variables_of(&rule.body[premise]) & !bound == 0 && !recursive.contains(&premise) =>
            {
                format!("agg () = exists() in {}", call(atom, terms(atom)))
            }
            // The condition also keeps ascent from compiling a second, swapped copy of the join.
            Premise::Holds(atom) if recursive.len() < 2 => {
                let (mut columns, mut condition) = (terms(atom), "true".to_string());
                for (column, &each) in atom.terms.iter().enumerate() {
                    if matches!(each, Term::Variable(_)) && atom.terms[..column].contains(&each) {
                        columns[column] = format!("again_{premise}_{column}");
                        condition += &format!(" && *{} == {}", columns[column], value(each));
                    }
                }
                format!("{}, if {condition}", call(atom, columns))
            }
            Premise::Holds(atom) => call(atom, terms(atom)),
            Premise::Absent(atom) => format!("!{}", call(atom, terms(atom))),
            Premise::Compare(left, comparison, right) => {
                format!("if {} {} {}", value(*left), comparison.symbol(), value(*right))
            }
            Premise::Aggregate(result, aggregator, atom) => {
                let mut columns = terms(atom);
                let over = match *aggregator {
                    Aggregator::Count => "",
                    Aggregator::Min { column, repeats } | Aggregator::Max { column, repeats } => {
                        assert!(repeats == 0, "`{}` repeats the variable that it aggregates", rule.name);
                        columns[column] = "each".to_string();
                        "each"
                    }
                };
                let result = Term::Variable(*result);
                assert!(!plan::is_bound(result, bound), "`{}` binds an aggregate's result twice", rule.name);
                format!(
                    "agg {} = {}({over}) in {}",
                    term(program, literals, rule, result),
                    aggregator.name(),
                    call(atom, columns)
                )
            }
        });
    }
    format!("{} <-- {}", call(&rule.head, terms(&rule.head)), items.join(", "))
}
