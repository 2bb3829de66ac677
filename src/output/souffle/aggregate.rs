//! Aggregates. Each reads a relation of its groups' members, and those that can be are worked out once for each group.

use super::clause::Clause;
use super::words::call;
use super::{ORDER, Owner, PROGRAM, Translator, type_name};
use crate::datalog::program::plan::{self, Columns, Variables};
use crate::datalog::program::*;
use crate::output::say;

/// All that decides the relations behind an aggregate, so that rules may share them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Grouping {
    relation: RelationId,
    key: Columns,
    /// Whether the program is a further part of the key.
    is_by_program: bool,
    aggregator: Aggregator,
    separator: Option<ConstantId>,
}

/// A variable, and its type in Soufflé.
type Typed = (String, &'static str);

fn declaration(name: &str, columns: &[&[Typed]]) -> String {
    let columns: Vec<String> =
        columns.concat().iter().map(|(name, type_name)| format!("{name}: {type_name}")).collect();
    format!(".decl {}", call(name, &columns))
}

fn names(columns: &[Typed]) -> Vec<String> {
    columns.iter().map(|(name, _)| name.clone()).collect()
}

/// An atom that starts with a group's key.
fn keyed(name: &str, key: &[String], rest: &[impl AsRef<str>]) -> String {
    call(name, &Vec::from_iter(key.iter().cloned().chain(rest.iter().map(|term| term.as_ref().to_string()))))
}

impl Clause<'_, '_> {
    pub fn aggregate(&mut self, Aggregate { result, aggregator, argument, atom }: &Aggregate) {
        let grouping = Grouping {
            relation: atom.relation,
            key: plan::bound_columns(atom, Variables::MAX),
            is_by_program: self.could_stray(atom),
            aggregator: *aggregator,
            separator: match argument {
                Some(Term::Constant(separator)) if aggregator.fold == Fold::Join => Some(*separator),
                _ => None,
            },
        };
        let mut key: Vec<String> =
            atom.terms.iter().filter(|&&term| term != Term::Wildcard).map(|&term| self.term(term)).collect();
        let others = atom.terms.len() - key.len() - aggregator.repeats.count_ones() as usize;
        if grouping.is_by_program {
            if aggregator.fold.picks_a_row() {
                self.share_program();
            } else {
                self.find_program();
            }
            key.push(PROGRAM.into());
        }
        let (name, result) = (self.translator.grouped(grouping), self.term(Term::Variable(*result)));
        self.can_plan &= aggregator.fold.picks_a_row();
        match aggregator.fold {
            Fold::Min | Fold::Max => self.join(keyed(&name, &key, &[result])),
            Fold::Count => {
                let member = keyed(&name, &key, &vec!["_"; others]);
                self.require(format!("{result} = to_unsigned(count : {{ {member} }})"));
            }
            Fold::Rank => {
                let (own, other) = (self.ordinal(argument.expect("`rank` has an argument")), self.fresh("other"));
                let member = keyed(&name, &key, &["_", &other]);
                self.require(format!("{result} = 1u + to_unsigned(count : {{ {member}, {other} < {own} }})"));
            }
            Fold::Sum | Fold::Join => {
                let nothing = if aggregator.fold == Fold::Sum { "0u" } else { "\"\"" };
                let (found, any) = (keyed(&name, &key, &[&result, "1"]), keyed(&name, &key, &["_", "_"]));
                self.require(format!("({found} ; !{any}, {result} = {nothing})"));
            }
        }
    }
}

impl Translator<'_> {
    /// The relation that a rule reads. For `count` and `rank` it has each group's members, and for the others its
    /// result. That of `sum` and `join` is followed by 1, or by 0 if it is too large to be one.
    fn grouped(&mut self, grouping: Grouping) -> String {
        if let Some(name) = self.groupings.get(&grouping) {
            return name.clone();
        }
        let fold = grouping.aggregator.fold;
        let stem = format!("{}_{}", self.names[grouping.relation.0], fold.name());
        let (members, key, rest) = self.write_members(grouping, &stem);
        let name = match fold {
            Fold::Count | Fold::Rank => members,
            _ => {
                let [name, groups] = ["", "_groups"].map(|end| self.identifiers.fresh(&format!("{stem}{end}")));
                let group = call(&groups, &names(&key));
                say!(self.helpers, "{}", declaration(&groups, &[&key]));
                say!(self.helpers, "{group} :- {}.", keyed(&members, &names(&key), &vec!["_"; rest.len()]));
                let group = Group { name: &name, members: &members, atom: &group, key: &key, rest: &rest };
                match grouping.separator {
                    Some(separator) => self.write_join(&group, &self.constant(separator), grouping),
                    None if fold == Fold::Sum => self.write_sum(&group),
                    None => self.write_extreme(&group, fold),
                }
                name
            }
        };
        self.groupings.insert(grouping, name.clone());
        name
    }

    /// Returns the relation's name, the columns of its key, and the others: for `min`, `max` and `rank` the value and
    /// its order; for `sum` the value first; for `join` those to sort by, in turn.
    fn write_members(&mut self, grouping: Grouping, stem: &str) -> (String, Vec<Typed>, Vec<Typed>) {
        let Grouping { relation, aggregator: Aggregator { fold, column, repeats, .. }, .. } = grouping;
        let columns = &self.program[relation].columns;
        let has = |set: Columns, index: usize| set >> index & 1 == 1;
        let variable = |index: usize| format!("column_{}", 1 + if has(repeats, index) { column } else { index });
        let typed = |index: usize| (variable(index), type_name(columns[index].column_type));
        let others: Vec<usize> = (0..columns.len()).filter(|&index| !has(grouping.key | repeats, index)).collect();
        let apart = || others.iter().copied().filter(|&index| index != column);

        let mut key: Vec<Typed> = (0..columns.len()).filter(|&index| has(grouping.key, index)).map(typed).collect();
        let mut lookups = Vec::new();
        let mut ordinal = |index: usize| {
            if !columns[index].column_type.is_node() {
                return typed(index);
            }
            lookups.push(format!("{ORDER}({}, _, _, position_{})", variable(index), index + 1));
            (format!("position_{}", index + 1), "unsigned")
        };
        let is_text = |index: &usize| columns[*index].column_type.is_text();
        let mut rest: Vec<Typed> = match fold {
            Fold::Count => others.iter().copied().map(typed).collect(),
            Fold::Sum => [column].into_iter().chain(apart()).map(typed).collect(),
            Fold::Min | Fold::Max | Fold::Rank => vec![typed(column), ordinal(column)],
            Fold::Join => {
                let texts = [column].into_iter().chain(apart().filter(is_text)).map(typed);
                apart().filter(|index| !is_text(index)).map(ordinal).chain(texts).collect()
            }
        };
        if grouping.is_by_program {
            if let Owner::Node(node) = self.owner(relation) {
                lookups.push(format!("program_of({}, {PROGRAM})", variable(node)));
            }
            key.push((PROGRAM.into(), "Id"));
        }
        let name = self.identifiers.fresh(&format!("{stem}_members"));
        let head = keyed(&name, &names(&key), &names(&rest));
        let is_used = |name: &String| {
            key.iter().chain(&rest).any(|(other, _)| other == name)
                || lookups.iter().any(|lookup| lookup.contains(&format!("({name},")))
        };
        let mut terms: Vec<String> = (0..columns.len()).map(variable).collect();
        if self.owner(relation) == Owner::Column {
            terms.push(PROGRAM.into());
        }
        let terms: Vec<String> = terms.into_iter().map(|term| if is_used(&term) { term } else { "_".into() }).collect();
        lookups.insert(0, call(&self.names[relation.0], &terms));
        if matches!(fold, Fold::Min | Fold::Max | Fold::Rank) {
            rest[1].0 = "position".into();
        }
        say!(self.helpers, "\n{}\n{head} :- {}.", declaration(&name, &[&key, &rest]), lookups.join(", "));
        (name, key, rest)
    }

    fn write_extreme(&mut self, group: &Group, fold: Fold) {
        let (Group { name, members, atom, .. }, key) = (group, names(group.key));
        let (each, best) = (keyed(members, &key, &["_", "each"]), keyed(members, &key, &["result", "best"]));
        say!(self.helpers, "{}", declaration(name, &[group.key, &[("result".into(), group.rest[0].1)]]));
        let head = keyed(name, &key, &["result"]);
        say!(self.helpers, "{head} :- {atom}, best = {} each : {{ {each} }}, {best}.", fold.name());
    }

    /// Soufflé's sum wraps round, so it is checked against a rough one that does not.
    fn write_sum(&mut self, group: &Group) {
        let (Group { name, members, atom, .. }, key) = (group, names(group.key));
        let rough = self.identifiers.fresh(&format!("{name}_rough"));
        let mut rest = names(group.rest);
        let member = keyed(members, &key, &rest);
        rest.push(format!("to_float({})", rest[0]));
        say!(self.helpers, "{}", declaration(&rough, &[group.key, group.rest, &[("rough".into(), "float")]]));
        say!(self.helpers, "{} :- {member}.", keyed(&rough, &key, &rest));
        let blanks = vec!["_"; group.rest.len()];
        let exact = keyed(&rough, &key, &[&["each"], &blanks[..]].concat());
        let roughly = keyed(&rough, &key, &[&blanks[..], &["part"]].concat());
        let sums = format!("{atom}, total = sum each : {{ {exact} }}, rough = sum part : {{ {roughly} }}");
        let columns = [("result".into(), "unsigned"), ("fits".into(), "number")];
        say!(self.helpers, "{}", declaration(name, &[group.key, &columns]));
        for (fits, comparison) in [("1", "<"), ("0", ">=")] {
            let head = keyed(name, &key, &["total", fits]);
            say!(self.helpers, "{head} :- {sums}, rough {comparison} to_float(total) + 2147483648.0.");
        }
    }

    /// Numbers the members by how many come before each, and adds their texts one at a time.
    fn write_join(&mut self, group: &Group, separator: &str, grouping: Grouping) {
        let (Group { name, members, atom, .. }, key) = (group, names(group.key));
        let [before, piece, start] =
            ["before", "piece", "start"].map(|end| self.identifiers.fresh(&format!("{name}_{end}")));
        let others: Vec<Typed> = group.rest.iter().map(|(name, sort)| (format!("other_{name}"), *sort)).collect();
        let (own, other) = (names(group.rest), names(&others));
        let member = keyed(members, &key, &own);
        say!(self.helpers, "{}", declaration(&before, &[group.key, group.rest, &others]));
        for index in 0..own.len() {
            let earlier = [&own[..index], &other[index..]].concat();
            let (head, earlier) =
                (keyed(&before, &key, &[&own[..], &earlier].concat()), keyed(members, &key, &earlier));
            say!(self.helpers, "{head} :- {member}, {earlier}, {} < {}.", other[index], own[index]);
        }
        let counted = [("index".into(), "number"), ("text".into(), "symbol")];
        let earlier = keyed(&before, &key, &[own.clone(), vec!["_".into(); own.len()]].concat());
        let text = format!("column_{}", grouping.aggregator.column + 1);
        let at = |name: &str, index: &str, text: &str| keyed(name, &key, &[index, text]);
        let all = keyed(members, &key, &vec!["_"; own.len()]);
        let lines = [
            declaration(&piece, &[group.key, &counted]),
            format!("{} :- {member}, index = count : {{ {earlier} }}.", at(&piece, "index", &text)),
            declaration(&start, &[group.key, &counted]),
            format!("{} :- {}.", at(&start, "1", "text"), at(&piece, "0", "text")),
            format!(
                "{} :- {}, {}.",
                at(&start, "index + 1", &format!("cat(text, {separator}, next)")),
                at(&start, "index", "text"),
                at(&piece, "index", "next")
            ),
            declaration(name, &[group.key, &[("result".into(), "symbol"), ("fits".into(), "number")]]),
            format!("{} :- {atom}, size = count : {{ {all} }}, {}.", at(name, "text", "1"), at(&start, "size", "text")),
        ];
        say!(self.helpers, "{}", lines.join("\n"));
    }
}

/// The relations from which the result for each group is worked out.
struct Group<'a> {
    /// Of the relation that has the results.
    name: &'a str,
    members: &'a str,
    /// It holds for the key of each group that has members.
    atom: &'a str,
    key: &'a [Typed],
    /// The other columns of the members.
    rest: &'a [Typed],
}
