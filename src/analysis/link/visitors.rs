//! Proofs that cross files. A step of the project's is found in its tables, and one of another file's by running that
//! file again. Either is handed back in the values of the analysis that asked.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::Seat;
use crate::analysis::{Analysis, Goals};
use crate::datalog::program::{Column, Layer, RelationId};
use crate::datalog::{Abroad, Inference, Prover, Tuple, Value};

/// How many other files are kept analysed. A proof may pass through thousands.
const MAX_HOSTS: usize = 32;

/// A row's relation, its values, and the file that derived it, unless the project did.
type Passport = (RelationId, Vec<Value>, Option<Value>);

#[derive(Debug, Default)]
pub(in crate::analysis) struct Visitors {
    /// The same for each, without the relation.
    rows: boxcar::Vec<(Vec<Value>, Option<Value>)>,
    numbers: Mutex<FxHashMap<Passport, u32>>,
    hosts: Mutex<FxHashMap<Value, Analysis>>,
}

impl Analysis {
    fn sent_row(&self, row: &[Value], columns: &[Column]) -> Vec<Value> {
        row.iter().zip(columns).map(|(&value, column)| self.sent(value, column)).collect()
    }

    fn brought_row(&self, row: &[Value], columns: &[Column]) -> Vec<Value> {
        row.iter().zip(columns).map(|(&value, column)| self.brought(value, column)).collect()
    }

    /// A pattern of this analysis's, as `other` would write it.
    pub(in crate::analysis) fn pattern_for(
        &self,
        other: &Self,
        id: RelationId,
        pattern: &[Option<Value>],
    ) -> Vec<Option<Value>> {
        let translate =
            |(value, column): (&Option<Value>, _)| Some(other.brought(self.sent((*value)?, column), column));
        pattern.iter().zip(&self.program()[id].columns).map(translate).collect()
    }

    /// The file of a pattern's first node.
    fn file_in(&self, seat: &Seat, relation: RelationId, pattern: &[Option<Value>]) -> Option<Value> {
        let mut cells = pattern.iter().zip(&self.program()[relation].columns);
        let (node, column) =
            cells.find_map(|(value, column)| value.zip(Some(column).filter(|column| column.column_type.is_node())))?;
        let is_own = seat.file.is_some() && !self.facts.is_foreign(crate::facts::Node(node));
        if is_own { seat.file } else { seat.link.directory.file_of(self.sent(node, column)) }
    }

    /// The other file whose rules would derive the rows that fit a pattern, with all that they rest on derived.
    pub(in crate::analysis) fn host_of(&self, relation: RelationId, pattern: &[Option<Value>]) -> Option<Analysis> {
        let seat = self.seat.as_ref().filter(|_| !self.program()[relation].is_project)?;
        let file = self.file_in(seat, relation, pattern).filter(|&file| Some(file) != seat.file)?;
        self.host(seat, file, &Goals::behind(self.program(), relation).and(&[&self.program()[relation].name]))
    }

    /// Whether the rows that fit a pattern are the project's or another file's.
    pub(in crate::analysis) fn is_abroad(&self, relation: RelationId, pattern: &[Option<Value>]) -> bool {
        let is_elsewhere = |seat: &Seat| match self.program()[relation].is_project {
            true => seat.link.project.database.is_complete(relation),
            false => self.file_in(seat, relation, pattern).is_some_and(|file| Some(file) != seat.file),
        };
        self.seat.as_ref().is_some_and(is_elsewhere)
    }

    /// `None` if the file is in another language, or can no longer be read.
    fn host(&self, seat: &Seat, file: Value, goals: &Goals) -> Option<Analysis> {
        let mut hosts = seat.visitors.hosts.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(host) = hosts.get_mut(&file) {
            return host.derive(goals).ok().map(|()| host.clone());
        }
        if hosts.len() >= MAX_HOSTS {
            hosts.clear();
        }
        let host = seat.link.file(file, goals).ok()?;
        Some(hosts.entry(file).or_insert(host).clone())
    }

    /// The tuple that has these values of the project's. It is this analysis's own if that has it.
    fn welcome(&self, seat: &Seat, relation: RelationId, row: &[Value], file: Option<Value>) -> Tuple {
        let values = self.brought_row(row, &self.program()[relation].columns);
        let pattern: Vec<Option<Value>> = values.iter().copied().map(Some).collect();
        let owner = self.file_in(seat, relation, &pattern).or(file);
        // A file has its own rows and some of the project's. The project's copy of a file's row does not say whose it is.
        let may_be_here = owner == seat.file || (file.is_none() && (owner.is_none() || seat.file.is_none()));
        if may_be_here && let Some(row) = self.database[relation].find((1 << values.len()) - 1, &values).next() {
            return Tuple { relation, row };
        }
        let Visitors { rows, numbers, .. } = &*seat.visitors;
        let mut numbers = numbers.lock().unwrap_or_else(PoisonError::into_inner);
        let number =
            numbers.entry((relation, values.clone(), owner)).or_insert_with(|| rows.push((values, owner)) as u32);
        Tuple { relation, row: Tuple::FIRST_VISITOR + *number }
    }

    /// A tuple of another analysis's.
    fn welcome_from(&self, seat: &Seat, other: &Self, prover: &Prover, tuple: Tuple) -> Tuple {
        let row = other.sent_row(prover.values(tuple), &self.program()[tuple.relation].columns);
        self.welcome(
            seat,
            tuple.relation,
            &row,
            other.file_number().filter(|_| !self.program()[tuple.relation].is_project),
        )
    }

    /// How another analysis derives a row of the project's values by its own rules.
    fn inferences_in(
        &self,
        seat: &Seat,
        other: &Self,
        relation: RelationId,
        row: &[Value],
        is_deep: bool,
    ) -> Vec<Inference> {
        let mut prover = Prover::new(other.program(), &other.database);
        prover.reaches_syntax = is_deep;
        let pattern: Vec<Option<Value>> =
            other.brought_row(row, &self.program()[relation].columns).into_iter().map(Some).collect();
        let Some(tuple) = prover.matching(relation, &pattern).next() else { return Vec::new() };
        let translate = |Inference { rule, variables, supports }| {
            let columns = &self.program()[rule].variables;
            let welcome = |support: Option<Tuple>| Some(self.welcome_from(seat, other, &prover, support?));
            let variables = self.brought_row(&other.sent_row(&variables, columns), columns);
            Inference { rule, variables, supports: supports.into_iter().map(welcome).collect() }
        };
        prover.inferences(tuple).map(translate).collect()
    }
}

impl Abroad for Analysis {
    fn values(&self, visitor: Tuple) -> &[Value] {
        let number = (visitor.row - Tuple::FIRST_VISITOR) as usize;
        self.seat.as_ref().map_or(&[], |seat| &seat.visitors.rows[number].0)
    }

    fn inferences(&self, tuple: Tuple, reaches_syntax: bool) -> Vec<Inference> {
        let (program, relation) = (self.program(), tuple.relation);
        let is_visitor = tuple.row >= Tuple::FIRST_VISITOR;
        let is_open = reaches_syntax
            || program[relation].layer == Layer::Derived
            || program[relation].rules.iter().any(|&rule| program.is_added(&program[rule]));
        let Some(seat) = self.seat.as_ref().filter(|_| is_open && !program[relation].rules.is_empty()) else {
            return Vec::new();
        };
        if seat.file.is_some() && !is_visitor && !program.is_linked(relation) {
            return Vec::new();
        }
        let values = if is_visitor { Abroad::values(self, tuple) } else { self.database[relation].row(tuple.row) };
        let row = self.sent_row(values, &program[relation].columns);
        if program.is_linked(relation) && seat.link.has_derived(relation, &row) {
            return self.inferences_in(seat, &seat.link.project, relation, &row, reaches_syntax);
        }
        let file = match is_visitor {
            true => seat.visitors.rows[(tuple.row - Tuple::FIRST_VISITOR) as usize].1,
            false => self.file_in(seat, relation, &Vec::from_iter(values.iter().copied().map(Some))),
        };
        let has_row = |&file: &Value| {
            let host = self.host(seat, file, &Goals::of(&[&program[relation].name]));
            host.is_some_and(|host| {
                let values = host.brought_row(&row, &program[relation].columns);
                host.database[relation].find((1 << row.len()) - 1, &values).next().is_some()
            })
        };
        // A row with no node came to the project from whichever files have it.
        let is_unowned = seat.file.is_none() && !program[relation].is_project;
        let file = file.or_else(|| seat.link.read.iter().copied().filter(|_| is_unowned).find(has_row));
        let file = file.filter(|&file| !program[relation].is_project && (is_visitor || Some(file) != seat.file));
        let host = file.and_then(|file| self.host(seat, file, &Goals::of(&[&program[relation].name])));
        host.map_or_else(Vec::new, |host| self.inferences_in(seat, &host, relation, &row, reaches_syntax))
    }

    fn matching(&self, relation: RelationId, pattern: &[Option<Value>]) -> Option<Vec<Tuple>> {
        let seat = self.seat.as_ref().filter(|seat| seat.file.is_some())?;
        let other = if self.program()[relation].is_project {
            seat.link.project.clone()
        } else {
            let file = self.file_in(seat, relation, pattern).filter(|&file| Some(file) != seat.file)?;
            self.host(seat, file, &Goals::of(&[&self.program()[relation].name]))?
        };
        let prover = Prover::new(other.program(), &other.database);
        let tuples = prover.matching(relation, &self.pattern_for(&other, relation, pattern));
        Some(tuples.map(|tuple| self.welcome_from(seat, &other, &prover, tuple)).collect())
    }
}
