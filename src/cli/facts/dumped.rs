//! Reads the facts of one of our dumps back, a program at a time. What was derived is left to be derived again.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::migration;
use super::sheet::{Heading, Row, Sheets};
use crate::cli::rulebook::Rulebook;
use crate::datalog::program::{BUILT_IN_PREFIX, ColumnType, Relation, RelationId};
use crate::facts::relations::*;
use crate::facts::{Facts, Kind, Recorder};
use crate::languages::Language;
use crate::output::dump::FORMAT_VERSION;
use crate::output::dump::tables::{self, FILES, META, NAMES, PARTIAL, PLACES, SITES};
use crate::rules::{CORE, Edits, RuleSet};
use crate::source::{Place, normalise};

/// These hold what a command asked, and not what a program says.
const QUESTIONS: [&str; 5] = [WARN.name, EXPLAINED.name, RESEMBLES.name, VIEWPOINT.name, FOLDED.name];

pub struct Dump {
    pub sheets: Sheets,
    version: u32,
    is_partial: bool,
    /// By id: each file's path, and the position of its program.
    pub files: HashMap<i64, (Arc<str>, usize)>,
    /// By id: each program's position in the dump, and its language.
    programs: BTreeMap<i64, (usize, &'static str)>,
    /// For each program, what to sort it by.
    order: Vec<usize>,
}

/// Of one of the tables that every dump has.
pub fn headings(table: &str) -> Vec<Heading<'static>> {
    Heading::named(tables::columns_of(table))
}

impl Dump {
    pub fn open(sheets: Sheets, chosen: Option<&Language>) -> Result<Self, String> {
        let (mut version, mut is_partial) = (1, false);
        sheets.read(META, &headings(META), |row| {
            is_partial |= row.text(0) == PARTIAL;
            if row.text(0) == "format_version" {
                version = version.max(row.number(1)?);
            }
            if version > FORMAT_VERSION {
                return Err(row.fault(format!(
                    "this dump is in a later format than {FORMAT_VERSION}, so it needs a later resolve"
                )));
            }
            Ok(())
        })?;
        if let Some(absent) = [DECLARES.name, ENCLOSES.name, USES.name, DECL_KIND.name, USE_KIND.name, FILES, NAMES]
            .iter()
            .find(|name| !sheets.has(name))
        {
            return Err(format!(
                "{}: this dump lacks the table `{absent}`; make it without --relation",
                sheets.path.display()
            ));
        }
        let (mut files, mut programs) = (HashMap::new(), BTreeMap::new());
        sheets.read(FILES, &headings(FILES), |row| {
            let known =
                Language::named(&row.text(2)).map(|language| language.name).or((row.text(2) == CORE).then_some(CORE));
            let language = chosen
                .map(|language| language.name)
                .or(known)
                .ok_or_else(|| row.fault(format!("there is no language `{}`", row.text(2))))?;
            let position = programs.len();
            let &mut (position, _) = programs.entry(row.number(3)?).or_insert((position, language));
            files.insert(row.number(0)?, (row.dumped_text(1).into(), position));
            Ok(())
        })?;
        // SQLite gives the rows in order of id, so the order in which they came is not that of the paths.
        let mut first_paths: Vec<(PathBuf, usize)> = files
            .values()
            .map(|(path, position): &(Arc<str>, _)| (normalise(path.as_ref().as_ref()), *position))
            .collect();
        first_paths.sort();
        let mut order = vec![usize::MAX; programs.len()];
        for (rank, (_, position)) in first_paths.into_iter().enumerate() {
            order[position] = rank;
        }
        Ok(Self { sheets, version, is_partial, files, programs, order })
    }

    pub fn languages(&self) -> Vec<&'static str> {
        Vec::from_iter(BTreeSet::from_iter(self.programs.values().map(|(_, language)| *language)))
    }

    /// The position of the program that a node's id belongs to, and the node's number in it.
    pub fn locate(&self, row: &Row, column: usize) -> Result<(usize, u32), String> {
        let id: i64 = row.number(column)?;
        let found = self
            .programs
            .range(..=id)
            .next_back()
            .and_then(|(first, (position, _))| Some((*position, u32::try_from(id.checked_sub(*first)?).ok()?)));
        found.ok_or_else(|| row.fault(format!("{id} is not the id of a node")))
    }

    pub fn load(self, rulebook: &Rulebook, notes: &mut Vec<String>) -> Result<Vec<(&'static str, Facts)>, String> {
        let mut programs: Vec<(i64, usize, &'static str)> =
            self.programs.iter().map(|(&id, &(position, language))| (id, position, language)).collect();
        programs.sort_by_key(|(_, position, _)| *position);
        let mut recorders: Vec<Recorder> = programs.iter().map(|_| Recorder::default()).collect();
        self.load_nodes(&mut recorders)?;
        let mut names: HashMap<i64, (usize, u32)> = HashMap::new();
        self.sheets.read(NAMES, &headings(NAMES), |row| {
            let (position, _) = self.locate(&row, 2)?;
            names.insert(row.number(0)?, (position, recorders[position].name(&row.dumped_text(1)).0));
            Ok(())
        })?;
        let mut lacking = BTreeSet::new();
        for language in self.languages() {
            let rules = rulebook.rules_for(language);
            let members: HashSet<usize> =
                programs.iter().filter(|(.., own)| *own == language).map(|(_, position, _)| *position).collect();
            let built_in = RuleSet::new(language, &Edits::default()).expect("the build checked the built-in rules");
            for id in rules.program.declared_relations() {
                let is_fact = match rules.counterpart(id, &built_in) {
                    Some(original) => holds_facts(&built_in, original, language),
                    None => holds_facts(&rules, id, language),
                };
                let name = rules.slot(id).map_or(&rules.program[id].name[..], |slot| RELATIONS[slot].0);
                if !is_fact || (rules.slot(id).is_some() && QUESTIONS.contains(&name)) {
                    continue;
                }
                // If a user's relation had this one's name when the dump was made, the plain name is that one's table.
                let prefixed = format!("{BUILT_IN_PREFIX}{name}");
                let table = match (rules.slot(id).is_some(), self.sheets.has(&prefixed)) {
                    (true, true) => &prefixed,
                    (false, false) if rules.program.built_in_relation(name).is_some_and(|other| other != id) => {
                        continue;
                    }
                    _ => name,
                };
                let is_expected = rules.slot(id).is_some_and(|slot| !IS_DERIVED[slot]);
                if is_expected && !self.sheets.has(table) && migration::has_table(self.version, name) {
                    lacking.insert(format!("`{name}`"));
                }
                self.load_relation(table, &rules.program[id], rules.slot(id), &members, &names, &mut recorders)?;
            }
        }
        migration::upgrade(&self, self.version, &mut recorders)?;
        let path = self.sheets.path.display();
        if self.is_partial {
            notes.push(format!("note: {path} is a partial dump: some of its input could not be read"));
        }
        if !lacking.is_empty() {
            let tables = Vec::from_iter(lacking).join(", ");
            notes.push(format!(
                "note: {path} lacks these facts, so its results may be wrong; dump without --relation: {tables}"
            ));
        }
        let mut loaded = Vec::new();
        for ((id, position, language), recorder) in programs.into_iter().zip(recorders) {
            let mut facts = recorder.finish_unchecked().map_err(|reason| format!("{path}: {reason}"))?;
            facts.dump_id = Some(id);
            loaded.push((self.order[position], language, facts));
        }
        loaded.sort_by_key(|(rank, ..)| *rank);
        Ok(loaded.into_iter().map(|(_, language, facts)| (language, facts)).collect())
    }

    fn load_nodes(&self, recorders: &mut [Recorder]) -> Result<(), String> {
        let mut nodes = Vec::new();
        for (table, node_type) in SITES.into_iter().chain([(PLACES, ColumnType::Node)]) {
            self.sheets.read(table, &headings(table), |row| {
                let (position, number) = self.locate(&row, 0)?;
                let (file, length) = match table {
                    PLACES => (row.dumped_text(3).into(), 1),
                    _ => (
                        self.files.get(&row.number(3)?).ok_or_else(|| row.fault("there is no such file"))?.0.clone(),
                        row.number::<u16>(7).unwrap_or(u16::MAX),
                    ),
                };
                let facts = &mut recorders[position];
                let (kind, name) = (
                    Kind(facts.name(&row.text(1)).0),
                    Some(row.dumped_text(2)).filter(|name| !name.is_empty()).map(|name| facts.name(&name)),
                );
                let place = Place { file, line: row.number(4)?, column: row.number(5)?, byte: row.number(6)? };
                nodes.push((position, number, node_type, kind, name, place, length));
                Ok(())
            })?;
        }
        nodes.sort_by_key(|node| (node.0, node.1));
        for (position, number, node_type, kind, name, place, length) in nodes {
            if recorders[position].node_elsewhere(node_type, kind, name, place.clone(), length).0 != number {
                return Err(format!(
                    "{}: the dump has lost or repeated a node before {place}",
                    self.sheets.path.display()
                ));
            }
        }
        Ok(())
    }

    fn load_relation(
        &self,
        table: &str,
        relation: &Relation,
        slot: Option<usize>,
        members: &HashSet<usize>,
        names: &HashMap<i64, (usize, u32)>,
        recorders: &mut [Recorder],
    ) -> Result<(), String> {
        let columns = &relation.columns;
        let name = |row: &Row, column: usize| {
            names.get(&row.number(column)?).copied().ok_or_else(|| row.fault("there is no such name"))
        };
        let id = |row: &Row, column: usize| {
            if columns[column].column_type.is_text() { name(row, column) } else { self.locate(row, column) }
        };
        let id_column =
            columns.iter().position(|column| !matches!(column.column_type, ColumnType::Kind | ColumnType::Number));
        let mut cells = Vec::new();
        self.sheets.read(table, &Heading::of(relation), |row| {
            let owners = match id_column {
                Some(column) => Vec::from_iter(members.get(&id(&row, column)?.0)),
                // A row with no id in it is true of every program.
                None => Vec::from_iter(members),
            };
            for &position in owners {
                let facts = &mut recorders[position];
                cells.clear();
                for (index, column) in columns.iter().enumerate() {
                    cells.push(match column.column_type {
                        ColumnType::Number => row.number(index)?,
                        ColumnType::Kind => facts.name(&row.dumped_text(index)).0,
                        other => match id(&row, index)? {
                            (own, value) if own == position && (!other.is_node() || value < facts.node_count()) => {
                                value
                            }
                            _ => return Err(row.fault("the ids in this row are not of one program")),
                        },
                    });
                }
                facts.add_unchecked(relation, slot, &cells);
            }
            Ok(())
        })
    }
}

/// Whether a relation's rows come from the front end. The tables of a language that we do not parse came with its facts.
fn holds_facts(rules: &RuleSet, id: RelationId, language: &str) -> bool {
    let program = &rules.program;
    program[id].rules.is_empty() && (language == CORE || program.rows.iter().all(|row| row.relation != id))
}
