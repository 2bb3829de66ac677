//! Reads the facts of one of our dumps back, a program at a time. What was derived is left to be derived again.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::sheet::{Row, Sheets};
use crate::cli::rulebook::Rulebook;
use crate::datalog::program::{ColumnType, Relation};
use crate::facts::relations::*;
use crate::facts::{Facts, Kind, Recorder};
use crate::languages::Language;
use crate::output::dump::FORMAT_VERSION;
use crate::output::dump::tables::{FILES, META, NAMES, PLACES, SITES};
use crate::output::dump::text::rearm;
use crate::rules::{CORE, Edits, RuleSet};
use crate::source::Place;

/// These hold what a command asked, and not what a program says.
const QUESTIONS: [&str; 6] = [WANTED.name, WARN.name, EXPLAINED.name, RESEMBLES.name, VIEWPOINT.name, FOLDED.name];

pub struct Dump {
    sheets: Sheets,
    files: HashMap<i64, Arc<str>>,
    /// By id: each program's position in the dump, and its language.
    programs: BTreeMap<i64, (usize, &'static str)>,
}

fn is_heading(column: usize, cell: &str) -> bool {
    column > 0 || cell == "id" || cell == "key"
}

impl Dump {
    pub fn open(sheets: Sheets, chosen: Option<&Language>) -> Result<Self, String> {
        sheets.read(META, 2, is_heading, |row| {
            match row.text(0) == "format_version" && row.number::<u32>(1)? > FORMAT_VERSION {
                true => Err(row.fault(format!(
                    "this dump is in a later format than {FORMAT_VERSION}, so it needs a later resolve"
                ))),
                false => Ok(()),
            }
        })?;
        if let Some(absent) = [DECLARES.name, ENCLOSES.name, USES.name, DECL_KIND.name, USE_KIND.name, FILES, NAMES]
            .iter()
            .find(|name| !sheets.has(name))
        {
            return Err(format!(
                "{}: this dump lacks the table `{absent}`; make it without --relation",
                sheets.folder.display()
            ));
        }
        let (mut files, mut programs) = (HashMap::new(), BTreeMap::new());
        sheets.read(FILES, 4, is_heading, |row| {
            let known =
                Language::named(row.text(2)).map(|language| language.name).or((row.text(2) == CORE).then_some(CORE));
            let language = chosen
                .map(|language| language.name)
                .or(known)
                .ok_or_else(|| row.fault(format!("there is no language `{}`", row.text(2))))?;
            let position = programs.len();
            programs.entry(row.number(3)?).or_insert((position, language));
            files.insert(row.number(0)?, rearm(row.text(1)).into());
            Ok(())
        })?;
        Ok(Self { sheets, files, programs })
    }

    pub fn languages(&self) -> Vec<&'static str> {
        Vec::from_iter(std::collections::BTreeSet::from_iter(self.programs.values().map(|(_, language)| *language)))
    }

    /// The position of the program that a node's id belongs to, and the node's number in it.
    fn locate(&self, row: &Row, column: usize) -> Result<(usize, u32), String> {
        let id: i64 = row.number(column)?;
        let found = self
            .programs
            .range(..=id)
            .next_back()
            .and_then(|(first, (position, _))| Some((*position, u32::try_from(id.checked_sub(*first)?).ok()?)));
        found.ok_or_else(|| row.fault(format!("{id} is not the id of a node")))
    }

    pub fn load(self, rulebook: &Rulebook) -> Result<Vec<(&'static str, Facts)>, String> {
        let mut programs: Vec<(i64, usize, &'static str)> =
            self.programs.iter().map(|(&id, &(position, language))| (id, position, language)).collect();
        programs.sort_by_key(|(_, position, _)| *position);
        let mut recorders: Vec<Recorder> = programs.iter().map(|_| Recorder::default()).collect();
        self.load_nodes(&mut recorders)?;
        let mut names: HashMap<i64, (usize, u32)> = HashMap::new();
        self.sheets.read(NAMES, 3, is_heading, |row| {
            let (position, _) = self.locate(&row, 2)?;
            names.insert(row.number(0)?, (position, recorders[position].name(rearm(row.text(1))).0));
            Ok(())
        })?;
        for language in self.languages() {
            let rules = rulebook.rules_for(language);
            let members: HashSet<usize> =
                programs.iter().filter(|(.., own)| *own == language).map(|(_, position, _)| *position).collect();
            let built_in = RuleSet::new(language, &Edits::default()).map_err(|refusal| refusal.error.message)?;
            // The tables of a language that we do not parse came with its facts.
            let is_base = |rules: &RuleSet, name: &str| {
                let program = &rules.program;
                program.relation_named(name).map(|id| {
                    program[id].rules.is_empty()
                        && (language == CORE || program.rows.iter().all(|row| row.relation != id))
                })
            };
            for id in rules.program.relation_ids() {
                let relation = &rules.program[id];
                if !QUESTIONS.contains(&relation.name.as_str())
                    && is_base(&built_in, &relation.name).or(is_base(&rules, &relation.name)) == Some(true)
                {
                    self.load_relation(relation, rules.slot(id), &members, &names, &mut recorders)?;
                }
            }
        }
        let finish = |((id, _, language), recorder): ((i64, usize, &'static str), Recorder)| {
            let mut facts = recorder.finish_unchecked()?;
            facts.dump_id = Some(id);
            Ok((language, facts))
        };
        programs.into_iter().zip(recorders).map(finish).collect()
    }

    fn load_nodes(&self, recorders: &mut [Recorder]) -> Result<(), String> {
        let mut nodes = Vec::new();
        for (table, node_type) in SITES.into_iter().chain([(PLACES, ColumnType::Node)]) {
            self.sheets.read(table, if table == PLACES { 7 } else { 8 }, is_heading, |row| {
                let (position, number) = self.locate(&row, 0)?;
                let (file, length) = match table {
                    PLACES => (rearm(row.text(3)).into(), 1),
                    _ => (
                        self.files.get(&row.number(3)?).cloned().ok_or_else(|| row.fault("there is no such file"))?,
                        row.number::<u16>(7).unwrap_or(u16::MAX),
                    ),
                };
                let facts = &mut recorders[position];
                let (kind, name) = (
                    Kind(facts.name(row.text(1)).0),
                    Some(rearm(row.text(2))).filter(|name| !name.is_empty()).map(|name| facts.name(name)),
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
                    self.sheets.folder.display()
                ));
            }
        }
        Ok(())
    }

    fn load_relation(
        &self,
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
        self.sheets.read(
            &relation.name,
            columns.len(),
            |column, cell| cell == columns[column].name,
            |row| {
                // A row with no id in it is true of every program.
                let owner = id_column.map(|column| id(&row, column)).transpose()?.map(|(position, _)| position);
                for &position in owner
                    .iter()
                    .filter(|owner| members.contains(owner))
                    .chain(owner.is_none().then_some(members).into_iter().flatten())
                {
                    let facts = &mut recorders[position];
                    cells.clear();
                    for (index, column) in columns.iter().enumerate() {
                        cells.push(match column.column_type {
                            ColumnType::Number => row.number(index)?,
                            ColumnType::Kind => facts.name(rearm(row.text(index))).0,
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
            },
        )
    }
}
