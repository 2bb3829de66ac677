//! Facts that no goal needed, but that a view reads after all, such as the type to show beside a name.
//!
//! A fact can be read at any time, whether a front end gave it or rules derive it from the syntax. Deriving them all
//! at the start would make a check pay for what only its messages use.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::Analysis;
use crate::datalog::program::RelationId;
use crate::datalog::{Database, Table};

#[derive(Debug, Default)]
pub struct Late {
    /// All that has been derived for the sake of such facts.
    database: Mutex<Option<Database>>,
    /// For each relation.
    tables: OnceLock<Vec<OnceLock<std::sync::Arc<Table>>>>,
}

impl Analysis {
    pub(super) fn late_table(&self, relation: RelationId) -> &Table {
        let tables = self.late.tables.get_or_init(|| self.program().relation_ids().map(|_| OnceLock::new()).collect());
        tables[relation.0].get_or_init(|| {
            let mut database = self.late.database.lock().unwrap_or_else(PoisonError::into_inner);
            let database = database.get_or_insert_with(|| self.database.clone());
            // Only an edited rule can run away, and the facts that rest on one are among every analysis's goals.
            let _ = self.rules.derive(database, &self.facts, &[relation]);
            database.shared(relation)
        })
    }
}
