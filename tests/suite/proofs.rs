//! An independent check of every proof of every test program.
//!
//! It sees only what a user can: the printed rules, a dump, and proofs as JSON. It shares the product's
//! parser for rule files, and none of its tables, joins or proof search.

#[allow(dead_code, unused_imports, reason = "only the model of the rules is needed")]
#[path = "../../src/datalog/program/mod.rs"]
mod program;

use std::collections::{HashMap, HashSet};

use program::*;
use serde_json::Value as Json;

use crate::support::{Case, Folder};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Value {
    /// A node's number, or a number.
    Integer(u64),
    Text(String),
    /// A node of another file, by its path and byte, or a module itself.
    Foreign(String, Option<u64>),
}

type Row = Vec<Option<Value>>;

struct Checker {
    program: Program,
    tables: HashMap<String, Vec<Row>>,
    /// The path of the one input.
    path: String,
}

fn values(step: &Json) -> Row {
    let value = |cell: &Json| {
        if cell["id"].as_u64() >= Some(1 << 31) {
            return Some(Value::Foreign(
                cell["file"].as_str()?.into(),
                cell["byte"].as_u64().filter(|_| cell["line"] != 0),
            ));
        }
        cell.as_str().map(|text| Value::Text(text.into())).or(cell.as_u64().or(cell["id"].as_u64()).map(Value::Integer))
    };
    step["values"].as_array().unwrap().iter().map(value).collect()
}

fn apply(function: Function, arguments: Vec<Value>) -> Value {
    match (function, &arguments[..]) {
        (Function::Same | Function::Position, [value]) => value.clone(),
        (Function::Add, [Value::Integer(left), Value::Integer(right)]) => Value::Integer(left + right),
        (Function::Subtract, [Value::Integer(left), Value::Integer(right)]) => Value::Integer(left - right),
        (Function::Multiply, [Value::Integer(left), Value::Integer(right)]) => Value::Integer(left * right),
        (Function::Length, [Value::Text(text)]) => Value::Integer(text.chars().count() as u64),
        (Function::Lower, [Value::Text(text)]) => Value::Text(text.to_lowercase()),
        (Function::Contains, [Value::Text(text), Value::Text(part)]) => Value::Integer(text.contains(part).into()),
        (Function::Concat, texts) => Value::Text(
            texts.iter().map(|each| if let Value::Text(text) = each { text.as_str() } else { "" }).collect(),
        ),
        (Function::Replace, [Value::Text(text), Value::Text(pattern), Value::Text(new)]) => {
            Value::Text(regex::Regex::new(pattern).unwrap().replace_all(text, new).into())
        }
        _ => panic!("the checker has yet to learn {function:?}"),
    }
}

impl Checker {
    fn new(folder: &Folder, file: &str, options: &[&str]) -> Self {
        let dump = folder.dump("dump", &[&[file, "--format", "json"], options].concat());
        let rows = |table: &str| dump[table].iter().map(|line| serde_json::from_str::<Json>(line).unwrap());
        let id = |cell: &Json| cell.as_str().unwrap().parse::<u64>().unwrap();
        let file = rows("files").next().unwrap();
        // Another file's ids depend on what else a command has read, so its nodes are known by their places.
        let mut foreign: HashMap<u64, Value> = HashMap::new();
        for row in rows("places").filter(|row| row["program"] != file["program"]) {
            foreign.insert(id(&row["id"]), Value::Foreign(row["path"].as_str().unwrap().into(), row["byte"].as_u64()));
        }
        let language = ["--lang", file["language"].as_str().unwrap()];
        let language = if options.contains(&"--lang") { &[][..] } else { &language };
        let text = folder.text(&[&["rules"], language, options].concat());
        let program = Program::assemble(
            &[RuleFile { name: "printed".into(), text: text.into(), origin: Origin::StandAlone }],
            None,
        )
        .unwrap();
        let names: HashMap<u64, Json> = rows("names").map(|name| (id(&name["id"]), name)).collect();
        for row in dump.get("known_module").into_iter().flat_map(|_| rows("known_module")) {
            foreign.insert(
                id(&row["module"]),
                Value::Foreign(names[&id(&row["path"])]["text"].as_str().unwrap().into(), None),
            );
        }
        let cell = |row: &Json, column: &Column| match (column.column_type, &row[&column.name]) {
            (ColumnType::Number, cell) => Value::Integer(cell.as_u64().unwrap()),
            (ColumnType::Name | ColumnType::Type, cell) => {
                Value::Text(names[&id(cell)]["text"].as_str().unwrap().into())
            }
            (ColumnType::Kind, cell) => Value::Text(cell.as_str().unwrap().into()),
            (_, cell) => {
                foreign.get(&id(cell)).cloned().unwrap_or_else(|| Value::Integer(id(cell) - id(&file["program"])))
            }
        };
        let table = |relation: &Relation| {
            rows(&relation.name)
                .map(|row| relation.columns.iter().map(|column| Some(cell(&row, column))).collect())
                .collect()
        };
        let dumped = program.relations.iter().filter(|relation| dump.contains_key(&relation.name));
        Self {
            tables: dumped.map(|relation| (relation.name.clone(), table(relation))).collect(),
            program,
            path: file["path"].as_str().unwrap().into(),
        }
    }

    fn matching<'a>(&'a self, relation: &str, pattern: &'a Row) -> impl Iterator<Item = &'a Row> + use<'a> {
        self.tables[relation]
            .iter()
            .filter(move |row| row.iter().zip(pattern).all(|(value, wanted)| wanted.is_none() || value == wanted))
    }

    fn value(&self, term: Term, variables: &Row) -> Option<Value> {
        match term {
            Term::Variable(variable) => variables[variable.0].clone(),
            Term::Wildcard => None,
            Term::Constant(constant) => Some(match &self.program.constants[constant.0] {
                Constant::Number(number) => Value::Integer((*number).into()),
                _ => Value::Text(self.program.constant_text(term)?.into()),
            }),
        }
    }

    fn unify(&self, atom: &Atom, step: &Json, variables: &mut Row) -> bool {
        let fits = |(&term, value): (&Term, Option<Value>)| match term {
            Term::Variable(variable) if variables[variable.0].is_none() => {
                value.map(|value| variables[variable.0] = Some(value)).is_some()
            }
            _ => term == Term::Wildcard || self.value(term, variables) == value,
        };
        step["relation"] == self.program[atom.relation].name.as_str() && atom.terms.iter().zip(values(step)).all(fits)
    }

    fn is_instance(&self, rule: &Rule, step: &Json) -> bool {
        let mut variables = vec![None; rule.variables.len()];
        let premises = step["premises"].as_array().unwrap();
        let atoms: Vec<(&Premise, &Atom)> =
            rule.body.iter().filter_map(|premise| Some((premise, premise.atom()?))).collect();
        if !self.unify(&rule.head, step, &mut variables)
            || atoms.len() != premises.len()
            || !atoms.iter().zip(premises).all(|((_, atom), premise)| self.unify(atom, premise, &mut variables))
        {
            return false;
        }
        let mut given = premises.iter();
        // An aggregate may need a computed value, and a computation an aggregate's result.
        self.computes(rule, &mut variables)
            && rule.body.iter().all(|premise| match premise {
                Premise::Compare(..) | Premise::Test(..) | Premise::Compute(..) => true,
                _ => self.is_justified(premise, given.next().unwrap(), &mut variables),
            })
            && self.computes(rule, &mut variables)
            && self.meets_conditions(rule, &variables)
    }

    fn is_justified(&self, premise: &Premise, given: &Json, variables: &mut Row) -> bool {
        let atom = premise.atom().unwrap();
        let pattern: Row = atom.terms.iter().map(|&term| self.value(term, variables)).collect();
        let mut rows = self.matching(&self.program[atom.relation].name, &pattern);
        let Aggregate { result, aggregator: Aggregator { fold, column, .. }, argument, .. } = match premise {
            Premise::Aggregate(aggregate) => aggregate,
            Premise::Absent(_) => return given["negated"] == true && rows.next().is_none(),
            _ => return given["negated"].is_null() && given["aggregate"].is_null(),
        };
        let (value, cited) = match fold {
            Fold::Count => (Some(Value::Integer(rows.count() as u64)), given["count"].as_u64().map(Value::Integer)),
            Fold::Min => (rows.filter_map(|row| row[*column].clone()).min(), values(given)[*column].clone()),
            Fold::Max => (rows.filter_map(|row| row[*column].clone()).max(), values(given)[*column].clone()),
            Fold::Rank => {
                let ranked = self.value(argument.unwrap(), variables);
                let pattern: Row = (0..pattern.len()).map(|at| pattern[at].clone().filter(|_| at != *column)).collect();
                let rows = self.matching(&self.program[atom.relation].name, &pattern);
                let less: HashSet<_> = rows.map(|row| &row[*column]).filter(|&value| *value < ranked).collect();
                let rank = Some(Value::Integer(1 + less.len() as u64));
                (rank.clone(), rank)
            }
            Fold::Join => {
                let (mut rows, separator): (Vec<&Row>, _) = (rows.collect(), self.value(argument.unwrap(), variables));
                rows.sort_by_key(|row| {
                    Vec::from_iter(row.iter().flatten().filter(|cell| matches!(cell, Value::Integer(_))))
                });
                let pieces = rows.iter().flat_map(|row| [separator.clone(), row[*column].clone()]);
                let joined = Some(apply(Function::Concat, pieces.skip(1).flatten().collect()));
                (joined.clone(), joined)
            }
            _ => panic!("the checker has yet to learn {fold:?}"),
        };
        value == cited && value.is_some_and(|value| *variables[result.0].get_or_insert(value.clone()) == value)
    }

    /// Whether the computations whose arguments are known give the values that the proof has.
    fn computes(&self, rule: &Rule, variables: &mut Row) -> bool {
        // One may need another's result, wherever that is written.
        for premise in rule.body.iter().cycle().take(rule.body.len().pow(2)) {
            if let Premise::Compute(result, function, arguments) = premise
                && let Some(arguments) = arguments.iter().map(|&term| self.value(term, variables)).collect()
                && let value = self.compute(*function, arguments)
                && *variables[result.0].get_or_insert(value.clone()) != value
            {
                return false;
            }
        }
        true
    }

    fn compute(&self, function: Function, arguments: Vec<Value>) -> Value {
        match (function, &arguments[0]) {
            (Function::FileOf, Value::Foreign(path, _)) => Value::Foreign(path.clone(), None),
            (Function::FileOf, _) => Value::Foreign(self.path.clone(), None),
            _ => apply(function, arguments),
        }
    }

    fn meets_conditions(&self, rule: &Rule, variables: &Row) -> bool {
        let value = |&term: &Term| self.value(term, variables).unwrap();
        rule.body.iter().all(|premise| match premise {
            Premise::Compare(left, comparison, right) => {
                comparison.holds((1 + value(left).cmp(&value(right)) as i32) as u32, 1)
            }
            Premise::Test(outcome, function, arguments) => {
                apply(*function, arguments.iter().map(value).collect()) == Value::Integer((*outcome).into())
            }
            _ => true,
        })
    }

    /// A step may be repeated only once its own proof is complete, so there can be no cycle.
    fn check(&self, step: &Json, proved: &mut HashSet<(String, Row)>) -> Result<(), String> {
        let (relation, row) = (step["relation"].as_str().unwrap(), values(step));
        let fail = |fault: &str| Err(format!("{relation}{row:?} {fault}"));
        if step["negated"] == true || ["count", "rank", "join"].iter().any(|fold| step["aggregate"] == *fold) {
            return Ok(());
        }
        // The dump has only what another file shares, and that file's proofs are checked in its own turn.
        let declared = &self.program[self.program.relation_named(relation).unwrap()];
        if !declared.is_project
            && matches!(row.iter().flatten().find(|cell| !matches!(cell, Value::Text(_))), Some(Value::Foreign(..)))
        {
            return if !declared.is_shared || self.matching(relation, &row).next().is_some() {
                Ok(())
            } else {
                fail("is not shared")
            };
        }
        if row.contains(&None) || self.matching(relation, &row).next().is_none() {
            return fail("is not in the database");
        }
        let id = self.program.relation_named(relation).unwrap();
        let Some(name) = step["rule"].as_str() else {
            let is_stated = self.program.rows.iter().any(|stated| self.unify(stated, step, &mut Vec::new()));
            // An explanation stops at the facts, though rules derive them.
            return if self.program[id].layer != Layer::Derived || self.program[id].rules.is_empty() || is_stated {
                Ok(())
            } else {
                fail("is not a fact")
            };
        };
        if step["repeated"] == true {
            return if proved.contains(&(relation.into(), row.clone())) {
                Ok(())
            } else {
                fail("rests on itself, or on nothing")
            };
        }
        if !self.program.rules.iter().any(|rule| rule.name == name && self.is_instance(rule, step)) {
            return fail(&format!("is not an instance of `{name}`"));
        }
        step["premises"].as_array().unwrap().iter().try_for_each(|premise| self.check(premise, proved))?;
        proved.insert((relation.into(), row));
        Ok(())
    }
}

#[test]
fn every_proof_of_every_program_is_sound() {
    let mut checked = 0;
    for case in Case::all() {
        let folder = Folder::new();
        case.files.iter().for_each(|(path, text)| _ = folder.write(path, text));
        let options: Vec<&str> = case.options.iter().map(String::as_str).collect();
        for (file, _) in case.sources() {
            let checker = Checker::new(&folder, file, &options);
            let explanations = folder.json(&[&["--explain", file], &options[..]].concat());
            let mut diagnostics = folder.json(&[&["--proof", file], &options[..]].concat());
            diagnostics.retain(|diagnostic| diagnostic["rule"] != "parser" && diagnostic["rule"] != "lexer");
            for claim in explanations.iter().chain(&diagnostics) {
                assert_eq!(
                    checker.check(&claim["proof"], &mut HashSet::new()),
                    Ok(()),
                    "{} {file}:{}",
                    case.name,
                    claim["line"]
                );
                assert_eq!(claim["proof"]["values"][0]["byte"], claim["byte"], "the proof is of something else");
                checked += 1;
            }
        }
    }
    assert!(checked > 500, "only {checked} proofs were found");
}

#[test]
fn the_checker_refuses_a_forged_proof() {
    let folder = Folder::new();
    let checker = Checker::new(folder.write("a.js", "let a; { let a; a; }"), "a.js", &[]);
    let proof = folder.json(&["--explain", "a.js"])[0]["proof"].take();
    let forgeries: [fn(&mut Json); 4] = [
        |proof| proof["values"][1]["id"] = 1.into(),
        |proof| proof["premises"][0]["rule"] = "climb".into(),
        |proof| proof["premises"][0]["rule"] = Json::Null,
        |proof| proof["premises"][0]["repeated"] = true.into(),
    ];
    for forge in forgeries {
        let mut forged = proof.clone();
        forge(&mut forged);
        assert!(checker.check(&forged, &mut HashSet::new()).is_err(), "{forged}");
    }
}
