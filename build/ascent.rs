//! Writes each stratum of a checked rule program as an invocation of ascent's macro.
//!
//! The rules are unchanged but for what their authors should not need to know: premises are put in
//! the planner's order, and constants become numbers.

use crate::datalog::program::plan::{self, Step};
use crate::datalog::program::*;

/// The body of a module with a function `run`, which takes the tables of [`Program::relations_of`].
pub fn generate(program: &Program, literals: &[&str], stratum: &Stratum) -> String {
    let relations = program.relations_of(stratum);
    let (mut source, mut fields) = (String::new(), String::new());
    for &id in &relations {
        let Relation { name, columns, .. } = &program[id];
        source += &format!("relation r_{name}({});\n", vec!["u32"; columns.len()].join(", "));
        fields += &format!("&mut rules.__r_{name}_ind_common,");
        for rule in stratum.rules.iter().map(|&rule| &program[rule]).filter(|rule| rule.head.relation == id) {
            source += &format!("// {}\n{};\n", rule.name, clause(program, literals, &relations, rule));
        }
    }
    format!(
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
    )
}

fn term(program: &Program, literals: &[&str], rule: &Rule, term: Term) -> String {
    match term {
        Term::Variable(variable) => format!("v{}_{}", variable.0, rule.variables[variable.0].name.replace(' ', "_")),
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

fn clause(program: &Program, literals: &[&str], relations: &[RelationId], rule: &Rule) -> String {
    let terms = |atom: &Atom| atom.terms.iter().map(|&each| term(program, literals, rule, each)).collect::<Vec<_>>();
    let call = |atom: &Atom, terms: Vec<String>| format!("r_{}({})", program[atom.relation].name, terms.join(", "));
    let value = |each: Term| format!("u32::clone(&{})", term(program, literals, rule, each));
    let list = |terms: &[Term]| format!("&[{}]", terms.iter().map(|&each| value(each)).collect::<Vec<_>>().join(", "));
    let input = |atom: &Atom| relations.iter().position(|&id| id == atom.relation).expect("the stratum reads it");
    let key = |atom: &Atom| list(&Vec::from_iter(atom.terms.iter().copied().filter(|&each| each != Term::Wildcard)));
    let has =
        |atom: &Atom, bound| format!("has::<{}>({}, {})", plan::bound_columns(atom, bound), input(atom), key(atom));
    let giving = |result: VariableId, bound: plan::Variables, call: String| match Term::Variable(result) {
        result if plan::is_bound(result, bound) => format!("if {call} == Some({})", value(result)),
        result => format!("if let Some({}) = {call}", term(program, literals, rule, result)),
    };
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
                format!("if {}", has(atom, bound))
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
            Premise::Absent(atom) => format!("if !{}", has(atom, bound)),
            Premise::Compare(left, comparison, right) => {
                format!("if {} {} {}", value(*left), comparison.symbol(), value(*right))
            }
            Premise::Test(outcome, function, arguments) => {
                format!("if apply(Function::{function:?}, {}) == Some({})", list(arguments), u32::from(*outcome))
            }
            Premise::Compute(result, Function::Same | Function::Position, arguments) => {
                giving(*result, bound, format!("Some({})", value(arguments[0])))
            }
            Premise::Compute(result, function, arguments) => {
                giving(*result, bound, format!("apply(Function::{function:?}, {})", list(arguments)))
            }
            Premise::Aggregate(Aggregate { result, aggregator, argument, atom }) => {
                let (input, group) = (input(atom), format!("{}, {}", plan::bound_columns(atom, bound), key(atom)));
                let aggregator = format!("{aggregator:?}").replace("fold: ", "fold: Fold::");
                let argument = argument.map_or("0".to_string(), value);
                giving(*result, bound, format!("aggregate({input}, ({group}), {aggregator}, {argument})"))
            }
        });
    }
    format!("{} <-- {}", call(&rule.head, terms(&rule.head)), items.join(", "))
}
