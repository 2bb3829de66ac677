//! The disciplines that a manifest can pick. Each says in Rust what one language's rules say in Datalog, so that
//! tests can compare the two.

mod decaf;
mod inger;
mod javascript;
mod otil;
mod stated;

use super::discipline::Discipline;
use crate::language::Language;

struct Plain;

impl Discipline for Plain {}

static ALL: [(&str, &dyn Discipline); 5] = [
    ("decaf", &decaf::Cptr),
    ("decaf-stanford", &decaf::Stanford),
    ("inger", &inger::Inger),
    ("javascript", &javascript::JavaScript),
    ("otil", &otil::Otil),
];

pub fn named_by(language: &Language) -> Option<&'static dyn Discipline> {
    let name = language.manifest.discipline.as_deref()?;
    Some(ALL.iter().find(|(known, _)| *known == name)?.1)
}

pub fn of(language: Option<&Language>) -> &'static dyn Discipline {
    match language {
        Some(language) => named_by(language).unwrap_or(&stated::Stated),
        None => &Plain,
    }
}
