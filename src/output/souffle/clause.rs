//! One rule as a clause, with its premises in the planner's order and kept within one program.
//!
//! The first premise that has a node or a program decides which program is meant. A later one that shares a node with
//! those before it needs nothing more. Any other is looked up by `Program` too, so no join ever crosses programs.

use std::collections::{HashMap, HashSet};

use super::words::{Identifiers, call, mark_lone_variables};
use super::{ORDER, Owner, PROGRAM, Translator, and_program};
use crate::datalog::program::plan::{self, Step, Variables};
use crate::datalog::program::*;

/// A clause that is longer than this has a line for each premise.
const LINE_WIDTH: usize = 120;

/// What says, so far, which program the rule is being applied to.
enum Anchor {
    Nothing,
    Node(String),
    /// The variable `Program` has its value.
    Program,
}

struct Literal {
    text: String,
    /// For a positive atom, the position of the premise that it serves.
    atom_of: Option<usize>,
}

pub struct Clause<'t, 'a> {
    pub translator: &'t mut Translator<'a>,
    rule: &'t Rule,
    pub is_for_project: bool,
    identifiers: Identifiers,
    variables: Vec<String>,
    literals: Vec<Literal>,
    anchor: Anchor,
    /// The variable that holds each node's position.
    positions: HashMap<String, String>,
    /// The premise that is being translated.
    step: Step,
    /// Whether Soufflé will see the very atoms that are written, so that a plan may count them.
    pub can_plan: bool,
}

pub fn translate(translator: &mut Translator, rule: &Rule) -> String {
    let rule = &without_lone_variables(rule);
    let orders = orders(translator, rule);
    let by_program = if orders.len() > 1 { needing_program(translator, rule, &orders) } else { HashSet::new() };
    let mut identifiers = Identifiers::apart_from(&[PROGRAM]);
    let mut clause = Clause {
        is_for_project: rule.stage == Stage::Project,
        translator,
        rule,
        variables: rule.variables.iter().map(|variable| identifiers.fresh(&variable.name)).collect(),
        identifiers,
        literals: Vec::new(),
        anchor: Anchor::Nothing,
        positions: HashMap::new(),
        step: Step { premise: 0, bound: 0 },
        can_plan: true,
    };
    for &step in &orders[0] {
        clause.step = step;
        match &rule.body[step.premise] {
            Premise::Holds(atom) => clause.holds(atom, by_program.contains(&step.premise)),
            Premise::Absent(atom) => clause.absent(atom),
            &Premise::Compare(left, comparison, right) => clause.compare(left, comparison, right),
            Premise::Test(outcome, function, arguments) => clause.test(*outcome, *function, arguments),
            Premise::Compute(result, function, arguments) => clause.compute(*result, *function, arguments),
            Premise::Aggregate(aggregate) => clause.aggregate(aggregate),
        }
    }
    clause.finish(&orders)
}

/// A node that is mentioned once ties nothing together.
fn without_lone_variables(rule: &Rule) -> Rule {
    let mut mentions = vec![0; rule.variables.len()];
    let head = Premise::Holds(rule.head.clone());
    for variable in rule.body.iter().chain([&head]).flat_map(|premise| premise.variables().chain(premise.result())) {
        mentions[variable.0] += 1;
    }
    let mut rule = rule.clone();
    for premise in &mut rule.body {
        let Premise::Holds(atom) = premise else { continue };
        for term in &mut atom.terms {
            if matches!(term, Term::Variable(variable) if mentions[variable.0] == 1) {
                *term = Term::Wildcard;
            }
        }
    }
    rule
}

/// An order for each recursive premise, which starts from its new rows, or else just one.
fn orders(translator: &Translator, rule: &Rule) -> Vec<Vec<Step>> {
    let (program, head) = (translator.program, rule.head.relation.0);
    let order = |first: &[usize]| {
        let mut steps = plan::order(rule, first, 0, |atom, bound| plan::guess_matches(program, atom, bound));
        // Such a negation is about the whole program, which is cheaper to find from a node than to try in turn.
        let is_general = |premise: &Premise| matches!(premise, Premise::Absent(_)) && plan::variables_of(premise) == 0;
        steps.sort_by_key(|step| is_general(&rule.body[step.premise]));
        steps
    };
    let is_recursive = |&position: &usize| matches!(&rule.body[position], Premise::Holds(atom) if translator.dependencies[atom.relation.0][head]);
    let recursive: Vec<usize> = (0..rule.body.len()).filter(is_recursive).collect();
    let written = order(&recursive[..recursive.len().min(1)]);
    // Soufflé numbers the recursive premises in the order that they are written.
    let others = written.iter().map(|step| step.premise).filter(is_recursive).skip(1);
    let others: Vec<Vec<Step>> = others.map(|premise| order(&[premise])).collect();
    [vec![written], others].concat()
}

/// The variables in the columns of an atom that hold nodes.
fn nodes<'a>(program: &'a Program, atom: &'a Atom) -> impl Iterator<Item = Term> + 'a {
    let columns = atom.terms.iter().zip(&program[atom.relation].columns);
    columns.filter(|(term, column)| column.column_type.is_node() && **term != Term::Wildcard).map(|(term, _)| *term)
}

pub fn has_bound_node(program: &Program, atom: &Atom, bound: Variables) -> bool {
    nodes(program, atom).any(|node| plan::is_bound(node, bound))
}

/// The premises that must name the program if a clause is to be run in each of several orders.
fn needing_program(translator: &Translator, rule: &Rule, orders: &[Vec<Step>]) -> HashSet<usize> {
    let program = translator.program;
    let lacks_node = |atom: &Atom, bound: Variables| {
        translator.owner(atom.relation) != Owner::Everyone && !has_bound_node(program, atom, bound)
    };
    let mut premises = HashSet::new();
    for step in orders.iter().flat_map(|order| &order[1..]) {
        if rule.body[step.premise].atom().is_some_and(|atom| lacks_node(atom, step.bound)) {
            premises.insert(step.premise);
        }
    }
    let mut atoms = rule.body.iter().filter_map(Premise::atom).chain([&rule.head]);
    if !premises.is_empty() || atoms.any(|atom| lacks_node(atom, Variables::MAX)) {
        premises.extend(orders.iter().map(|order| order[0].premise));
    }
    premises
}

impl Clause<'_, '_> {
    pub fn term(&self, term: Term) -> String {
        match term {
            Term::Variable(variable) => self.variables[variable.0].clone(),
            Term::Constant(constant) => self.translator.constant(constant),
            Term::Wildcard => "_".into(),
        }
    }

    pub fn terms(&self, terms: &[Term]) -> Vec<String> {
        terms.iter().map(|&term| self.term(term)).collect()
    }

    pub fn fresh(&mut self, wanted: &str) -> String {
        self.identifiers.fresh(wanted)
    }

    pub fn join(&mut self, text: String) {
        self.literals.push(Literal { text, atom_of: Some(self.step.premise) });
    }

    pub fn require(&mut self, text: String) {
        self.literals.push(Literal { text, atom_of: None });
    }

    /// The premises that have been translated, which give a value to every variable that they have.
    pub fn body_so_far(&self) -> Vec<String> {
        self.literals.iter().map(|literal| literal.text.clone()).collect()
    }

    /// Gives `Program` its value, for a premise that only tests it.
    pub fn find_program(&mut self) {
        if matches!(self.anchor, Anchor::Nothing) {
            self.join(format!("program({PROGRAM})"));
        }
        self.share_program();
    }

    /// Gives `Program` its value if an earlier premise decides that, for an atom that can otherwise do so itself.
    pub fn share_program(&mut self) {
        if let Anchor::Node(node) = std::mem::replace(&mut self.anchor, Anchor::Program) {
            self.join(format!("program_of({node}, {PROGRAM})"));
        }
    }

    /// A number that is in the order of a node or a number.
    pub fn ordinal(&mut self, term: Term) -> String {
        let value = self.term(term);
        if !matches!(term, Term::Variable(variable) if self.rule.variables[variable.0].column_type.is_node()) {
            return value;
        }
        if let Some(position) = self.positions.get(&value) {
            return position.clone();
        }
        let position = self.fresh(&format!("{value}_position"));
        self.join(format!("{ORDER}({value}, _, _, {position})"));
        self.positions.insert(value, position.clone());
        position
    }

    /// An atom as it is, which a project's rule reads for every program at once.
    fn plain(&self, atom: &Atom) -> String {
        let mut terms = self.terms(&atom.terms);
        if self.translator.owner(atom.relation) == Owner::Column {
            terms.push("_".into());
        }
        call(&self.translator.names[atom.relation.0], &terms)
    }

    fn scoped(&mut self, atom: &Atom) -> String {
        let name = match self.translator.owner(atom.relation) {
            Owner::Node(column) => self.translator.view(atom.relation, column),
            _ => self.translator.names[atom.relation.0].clone(),
        };
        call(&name, &and_program(self.terms(&atom.terms)))
    }

    /// Whether an atom could match the rows of another program, unless it names this one.
    pub fn could_stray(&self, atom: &Atom) -> bool {
        !self.is_for_project
            && self.translator.owner(atom.relation) != Owner::Everyone
            && !has_bound_node(self.translator.program, atom, self.step.bound)
    }

    fn holds(&mut self, atom: &Atom, names_program: bool) {
        let mut is_scoped = self.could_stray(atom);
        if names_program && !self.is_for_project {
            is_scoped = self.translator.owner(atom.relation) != Owner::Everyone;
        } else if is_scoped
            && matches!(self.anchor, Anchor::Nothing)
            && let Some(node) = nodes(self.translator.program, atom).next()
        {
            (self.anchor, is_scoped) = (Anchor::Node(self.term(node)), false);
        }
        if is_scoped {
            self.share_program();
        }
        let text = if is_scoped { self.scoped(atom) } else { self.plain(atom) };
        self.join(text);
    }

    fn absent(&mut self, atom: &Atom) {
        let text = if self.could_stray(atom) {
            self.find_program();
            self.scoped(atom)
        } else {
            self.plain(atom)
        };
        self.require(format!("!{text}"));
    }

    fn compare(&mut self, left: Term, comparison: Comparison, right: Term) {
        let text = match comparison {
            Comparison::Equal => format!("{} = {}", self.term(left), self.term(right)),
            Comparison::Unequal => format!("{} != {}", self.term(left), self.term(right)),
            _ => format!("{} {} {}", self.ordinal(left), comparison.symbol(), self.ordinal(right)),
        };
        // Soufflé puts one side for the other, and may then find two atoms to be one.
        self.can_plan &= comparison != Comparison::Equal;
        self.require(text);
    }

    fn finish(mut self, orders: &[Vec<Step>]) -> String {
        let head = &self.rule.head;
        if self.translator.owner(head.relation) == Owner::Column {
            self.find_program();
        }
        let (head, body) = (self.translator.atom(head.relation, self.terms(&head.terms)), self.body_so_far());
        let mut text = format!("{head} :- {}.", body.join(", "));
        if text.len() > LINE_WIDTH {
            text = format!("{head} :-\n    {}.", body.join(",\n    "));
        }
        text = mark_lone_variables(&text);
        if orders.len() > 1 && self.can_plan && self.keeps_its_atoms(&orders[0]) {
            let atoms: Vec<usize> = self.literals.iter().filter_map(|literal| literal.atom_of).collect();
            let mut plans = Vec::new();
            for (version, order) in orders.iter().enumerate().skip(1) {
                let mut numbers = Vec::new();
                for step in order {
                    let serving = (0..atoms.len()).filter(|&index| atoms[index] == step.premise);
                    numbers.extend(serving.map(|index| (index + 1).to_string()));
                }
                plans.push(call(&format!("{version}:"), &numbers));
            }
            text += &format!("\n.plan {}", plans.join(", "));
        }
        text
    }

    /// Soufflé drops an atom that is repeated, and moves one that is not joined with the head into a rule of its own.
    fn keeps_its_atoms(&self, order: &[Step]) -> bool {
        let texts: HashSet<&str> = self.literals.iter().map(|literal| literal.text.as_str()).collect();
        let is_joined = |step: &Step| match &self.rule.body[step.premise] {
            premise @ (Premise::Holds(_) | Premise::Aggregate(_)) => plan::variables_of(premise) & step.bound != 0,
            _ => true,
        };
        texts.len() == self.literals.len()
            && order[1..].iter().all(is_joined)
            && self.rule.head.terms.iter().any(|term| matches!(term, Term::Variable(_)))
    }
}
