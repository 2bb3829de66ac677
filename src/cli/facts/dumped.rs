//! Reads the facts of one of our dumps back, a program at a time. What was derived is left to be derived again.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::sheet::{Heading, Row, Sheets};
use super::{Loaded, migration};
use crate::datalog::program::{self, BUILT_IN_PREFIX, ColumnType, Layer, Origin, Premise, Relation, RelationId, Rule};
use crate::facts::relations::*;
use crate::facts::{Dumped, Kind, Node, Recorder};
use crate::language::Language;
use crate::output::dump::FORMAT_VERSION;
use crate::output::dump::facts::is_read_back;
use crate::output::dump::tables::{self, FILES, META, NAMES, OUTSIDE_FILES, PARTIAL, PLACES, PROGRAM, SITES};
use crate::project::Rulebook;
use crate::rules::{CORE, Edits, RuleSet};
use crate::source::{Place, normalise};

pub struct Dump {
    pub sheets: Sheets,
    version: u32,
    is_partial: bool,
    /// By id: each file's path, and the position of its program.
    pub files: HashMap<i64, (Arc<str>, usize)>,
    /// In order of path.
    programs: Vec<Program>,
    /// By id, the position of each program.
    positions: BTreeMap<i64, usize>,
    /// The ids of the project's modules, which are no program's nodes.
    modules: HashSet<i64>,
}

struct Program {
    id: i64,
    language: &'static str,
    /// The path of its first file.
    root: Arc<str>,
    /// In order, how far each of its nodes' ids is from its own. The nodes that play no part leave gaps.
    numbers: Vec<u32>,
    /// It was only imported, and has only the rows that it shared.
    is_outside: bool,
}

/// By id: each name's text and, in format 1, the position of the one program that has that id.
type Names = HashMap<i64, (Box<str>, Option<usize>)>;

/// Of one of the tables that every dump has.
pub fn headings(table: &str) -> Vec<Heading<'static>> {
    Heading::named(tables::columns_of(table))
}

impl Dump {
    pub fn open(sheets: Sheets, chosen: Option<&'static Language>) -> Result<Self, String> {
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
        let (mut rows, mut roots) = (Vec::new(), HashMap::new());
        let mut add = |row: Row, is_outside: bool| {
            let written = row.text(2);
            let language = match chosen.or(Language::named(&written)) {
                Some(language) => language.name(),
                None if written == CORE => CORE,
                None => return Err(row.fault(format!("there is no language `{written}`; --language loads one"))),
            };
            let (path, id) = (Arc::<str>::from(row.dumped_text(1)), row.number(3)?);
            // In dumps that have been put together, what one only imports may be an input of another.
            if is_outside && roots.contains_key(&id) {
                return Ok(());
            }
            let root = roots.entry(id).or_insert_with(|| path.clone()).clone();
            rows.push((path, row.number(0)?, Program { id, language, root, numbers: Vec::new(), is_outside }));
            Ok(())
        };
        for table in [FILES, OUTSIDE_FILES].into_iter().filter(|&table| table == FILES || version >= 2) {
            sheets.read(table, &headings(table), |row| add(row, table == OUTSIDE_FILES))?;
        }
        rows.sort_by_cached_key(|(path, _, program)| (normalise(path.as_ref().as_ref()), program.id));
        let (mut files, mut programs, mut positions) = (HashMap::new(), Vec::new(), BTreeMap::new());
        for (path, file, program) in rows {
            let position = *positions.entry(program.id).or_insert_with(|| {
                programs.push(program);
                programs.len() - 1
            });
            files.insert(file, (path, position));
        }
        let mut modules = HashSet::new();
        if version >= 2 {
            sheets.read(KNOWN_MODULE.name, &Heading::named(["module", "sort", "path"]), |row| {
                modules.insert(row.number(0)?);
                Ok(())
            })?;
        }
        Ok(Self { sheets, version, is_partial, files, programs, positions, modules })
    }

    pub fn languages(&self) -> Vec<&'static str> {
        Vec::from_iter(BTreeSet::from_iter(self.programs.iter().map(|program| program.language)))
    }

    /// The position of the program that a node is in, and the node's value there.
    pub fn node(&self, row: &Row, column: usize) -> Result<(usize, u32), String> {
        let (position, number) = self.locate(row, column)?;
        let numbers = &self.programs[position].numbers;
        if numbers.get(number as usize) == Some(&number) {
            return Ok((position, number));
        }
        let lost = |_| row.fault(format!("the dump has lost the node {}", row.text(column)));
        Ok((position, numbers.binary_search(&number).map_err(lost)? as u32))
    }

    /// The position of the program that an id belongs to, and how far that is from the program's own.
    fn locate(&self, row: &Row, column: usize) -> Result<(usize, u32), String> {
        let id: i64 = row.number(column)?;
        let nearest = self.positions.range(..=id).next_back();
        let found =
            nearest.and_then(|(first, position)| Some((*position, u32::try_from(id.checked_sub(*first)?).ok()?)));
        found.ok_or_else(|| row.fault(format!("{id} is not the id of a node")))
    }

    /// The position of the program whose id is in a column.
    fn program(&self, row: &Row, column: usize) -> Result<usize, String> {
        self.positions.get(&row.number(column)?).copied().ok_or_else(|| row.fault("there is no such program"))
    }

    fn load_names(&self) -> Result<Names, String> {
        let (mut names, mut columns) = (Names::new(), headings(NAMES));
        if self.version < 2 {
            columns.extend(Heading::named([PROGRAM]));
        }
        self.sheets.read(NAMES, &columns, |row| {
            let owner = if self.version < 2 { Some(self.program(&row, 2)?) } else { None };
            names.insert(row.number(0)?, (row.dumped_text(1).into(), owner));
            Ok(())
        })?;
        Ok(names)
    }

    pub fn load(mut self, rulebook: &Rulebook) -> Result<Loaded, String> {
        let mut recorders: Vec<Recorder> = self.programs.iter().map(|_| Recorder::default()).collect();
        self.load_nodes(&mut recorders)?;
        let names = self.load_names()?;
        let mut lacking = BTreeSet::new();
        for language in self.languages() {
            lacking.extend(self.load_language(language, &rulebook.rules_for(language), &names, &mut recorders)?);
        }
        migration::upgrade(&self, self.version, &mut recorders)?;

        let path = self.sheets.path.display();
        let mut loaded = Loaded { is_partial: self.is_partial, lacks_facts: !lacking.is_empty(), ..Loaded::default() };
        if loaded.lacks_facts {
            let tables = Vec::from_iter(lacking).join("`, `");
            loaded.notes.push(format!("note: {path} lacks these facts, so its results may be wrong: `{tables}`"));
        }
        let changed = self.sheets.changed_since_written();
        if !changed.is_empty() {
            loaded
                .notes
                .push(format!("note: in {path}, these facts are not as resolve wrote them: {}", changed.join(", ")));
        }
        for (Program { id, language, root, mut numbers, is_outside }, recorder) in
            self.programs.into_iter().zip(recorders)
        {
            let mut facts = recorder.finish_unchecked().map_err(|reason| format!("{path}: {reason}"))?;
            // A migration may have added nodes.
            while numbers.len() < facts.node_count() as usize {
                numbers.push(numbers.last().map_or(0, |last| last.saturating_add(1)));
            }
            facts.dumped = Some(Dumped { program: id, root, numbers });
            if is_outside { &mut loaded.outside } else { &mut loaded.programs }.push((language, facts));
        }
        Ok(loaded)
    }

    /// Reads the facts of one language's programs, and returns the names of those that have no table.
    fn load_language(
        &self,
        language: &str,
        rules: &RuleSet,
        names: &Names,
        recorders: &mut [Recorder],
    ) -> Result<Vec<String>, String> {
        let of_language = (0..self.programs.len()).filter(|&position| self.programs[position].language == language);
        let (outside, inputs): (HashSet<usize>, HashSet<usize>) =
            of_language.partition(|&position| self.programs[position].is_outside);
        let (all, nobody) = (&inputs | &outside, HashSet::new());
        let built_in = RuleSet::new(language, &Edits::default()).expect("a language's own rules were checked first");
        let (program, mut lacking) = (&rules.program, Vec::new());
        for id in program.declared_relations() {
            let slot = rules.slot(id);
            let is_fact = is_read_back(rules, &built_in, id, language) || migration::may_be_copied(&program[id]);
            let is_shared =
                program[id].is_shared || (is_fact && (program[id].is_project || slot == Some(DECL_KIND.slot)));
            let members = match (is_fact, is_shared) {
                (true, true) => &all,
                (true, false) => &inputs,
                (false, true) => &outside,
                (false, false) => &nobody,
            };
            if members.is_empty() {
                continue;
            }
            let name = slot.map_or(&program[id].name[..], |slot| RELATIONS[slot].0);
            // If a user's relation had a built-in's name when the dump was made, the plain name is the user's table.
            let prefixed = format!("{BUILT_IN_PREFIX}{name}");
            let table = match (slot.is_some(), self.sheets.has(&prefixed)) {
                (true, true) => &prefixed,
                (false, false) if program.built_in_relation(name).is_some_and(|other| other != id) => continue,
                _ => name,
            };
            let is_needed = match program[id].layer {
                Layer::Syntax => is_read_from_facts(program, id),
                layer => layer == Layer::Fact,
            };
            let is_derived_again = program[id].is_project && !program[id].rules.is_empty() && self.version >= 2;
            if is_needed && !is_derived_again && !self.sheets.has(table) && migration::has_table(self.version, name) {
                if rules.counterpart(id, &built_in).is_none() && program.origin(program[id].span) == Origin::BuiltIn {
                    let (path, file) = (self.sheets.path.display(), &program.files[program[id].span.file].name);
                    return Err(format!(
                        "{path}: {file} needs facts that this dump lacks; make the dump with those rules too"
                    ));
                }
                lacking.push(name.to_string());
            }
            self.load_relation(table, &program[id], slot, members, names, recorders)?;
        }
        Ok(lacking)
    }

    fn load_nodes(&mut self, recorders: &mut [Recorder]) -> Result<(), String> {
        let mut nodes = Vec::new();
        for (table, node_type) in SITES.into_iter().chain([(PLACES, ColumnType::Node)]) {
            // In format 1, `places` does not say what program a node is in. Its id does.
            let columns =
                Heading::named(tables::columns_of(table).filter(|&name| self.version >= 2 || name != PROGRAM));
            self.sheets.read(table, &columns, |row| {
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
                    Kind(facts.name(&row.dumped_text(1)).0),
                    Some(row.dumped_text(2)).filter(|name| !name.is_empty()).map(|name| facts.name(&name)),
                );
                let place = Place { file, line: row.number(4)?, column: row.number(5)?, byte: row.number(6)? };
                nodes.push((position, number, node_type, kind, name, place, length));
                Ok(())
            })?;
        }
        nodes.sort_by_key(|node| (node.0, node.1));
        for (position, number, node_type, kind, name, place, length) in nodes {
            let (numbers, facts) = (&mut self.programs[position].numbers, &mut recorders[position]);
            if numbers.last() != Some(&number) {
                numbers.push(number);
                facts.node_elsewhere(node_type, kind, name, place, length);
                continue;
            }
            // A node that plays several parts is in the table of each, and the facts say what they are.
            let earlier = facts.site(Node(numbers.len() as u32 - 1));
            // Any number of dumps may have the place of a node that their files import.
            if node_type == ColumnType::Node && self.version >= 2 {
                continue;
            }
            if earlier.node_type == node_type {
                return Err(format!("{}: the dump has repeated the node at {place}", self.sheets.path.display()));
            }
            let parts =
                [(std::mem::replace(&mut earlier.node_type, ColumnType::Node), earlier.kind), (node_type, kind)];
            for (_, kind) in parts.into_iter().filter(|&(part, _)| part == ColumnType::Expr) {
                facts.add(SHOWN_AS, (Node(numbers.len() as u32 - 1), kind));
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
        names: &Names,
        recorders: &mut [Recorder],
    ) -> Result<(), String> {
        let columns = &relation.columns;
        let name = |row: &Row, column: usize| {
            names.get(&row.number(column)?).ok_or_else(|| row.fault("there is no such name"))
        };
        let node_column = columns.iter().position(|column| column.column_type.is_node());
        let name_column =
            columns.iter().position(|column| matches!(column.column_type, ColumnType::Name | ColumnType::Type));
        // The rules that the dump was made with decided this, and they may not be the ones in force.
        let program_column = tables::program_column(relation);
        let has_program = self.version >= 2
            && node_column.is_none()
            && (name_column.is_some() || self.sheets.has_column(table, &program_column, columns.len()));
        let mut headings = Heading::of(relation);
        if has_program {
            headings.extend(Heading::named([program_column.as_str()]));
        }
        let mut cells = Vec::new();
        self.sheets.read(table, &headings, |row| {
            let is_module = |column: usize| {
                columns[column].column_type.is_node() && row.number(column).is_ok_and(|id| self.modules.contains(&id))
            };
            if relation.is_project && (0..columns.len()).any(is_module) {
                return Ok(());
            }
            let owner = match (node_column, name_column) {
                (Some(column), _) => Some(self.node(&row, column)?.0),
                _ if has_program => Some(self.program(&row, columns.len())?),
                (None, Some(column)) => name(&row, column)?.1,
                (None, None) => None,
            };
            let owners = match owner {
                Some(position) => Vec::from_iter(members.get(&position)),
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
                        ColumnType::Name | ColumnType::Type => facts.name(&name(&row, index)?.0).0,
                        _ => match self.node(&row, index)? {
                            (own, value) if own == position => value,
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

/// Whether a rule that reads this syntax relation gives rows that no other table stands in for.
fn is_read_from_facts(program: &program::Program, syntax: RelationId) -> bool {
    let is_lost = |rule: &&Rule| {
        program.is_added(rule)
            || (program.origin(rule.span) != Origin::BuiltIn && program[rule.head.relation].is_diagnostic())
    };
    program
        .rules
        .iter()
        .filter(is_lost)
        .flat_map(|rule| &rule.body)
        .filter_map(Premise::atom)
        .any(|atom| atom.relation == syntax)
}
