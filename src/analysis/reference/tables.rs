//! A list of hash tables, and a hash table of lists.

use std::collections::HashMap;

use indexmap::IndexMap;

use crate::facts::{Decl, Scope};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub name: String,
    pub namespace: String,
    /// For a name that is invisible outside one function, that function.
    pub within: Option<Scope>,
}

pub trait SymbolTable {
    fn enter(&mut self, scope: Scope);
    fn leave(&mut self);

    /// Adds a declaration to the innermost scope.
    fn insert(&mut self, key: Key, decl: Decl);

    /// The nearest entry that the key already has.
    fn entry(&mut self, key: &Key) -> Option<&mut Vec<Decl>>;

    /// The declarations of a key in each open scope that has any, innermost first.
    fn lookup(&self, key: &Key) -> impl Iterator<Item = (Scope, &[Decl])>;
}

/// One table for each open scope. Leaving a scope is one step, and a lookup tries each table in turn.
#[derive(Default)]
pub struct ListOfTables {
    pub tables: Vec<(Scope, IndexMap<Key, Vec<Decl>>)>,
}

impl SymbolTable for ListOfTables {
    fn enter(&mut self, scope: Scope) {
        self.tables.push((scope, IndexMap::new()));
    }

    fn leave(&mut self) {
        self.tables.pop();
    }

    fn insert(&mut self, key: Key, decl: Decl) {
        if let Some((_, table)) = self.tables.last_mut() {
            table.entry(key).or_default().push(decl);
        }
    }

    fn entry(&mut self, key: &Key) -> Option<&mut Vec<Decl>> {
        self.tables.iter_mut().rev().find_map(|(_, table)| table.get_mut(key))
    }

    fn lookup(&self, key: &Key) -> impl Iterator<Item = (Scope, &[Decl])> {
        self.tables.iter().rev().filter_map(move |(scope, table)| Some((*scope, &table.get(key)?[..])))
    }
}

/// One table, with a stack for each name. A counter numbers the open scopes, and each entry has the number of its own.
/// A lookup is one step, and leaving a scope pops the entries that have the counter's value.
#[derive(Default)]
pub struct TableOfLists {
    pub lists: HashMap<Key, Vec<(usize, Vec<Decl>)>>,
    /// Each open scope, and the names that it has entries for.
    pub open: Vec<(Scope, Vec<Key>)>,
}

impl TableOfLists {
    pub fn counter(&self) -> usize {
        self.open.len()
    }
}

impl SymbolTable for TableOfLists {
    fn enter(&mut self, scope: Scope) {
        self.open.push((scope, Vec::new()));
    }

    fn leave(&mut self) {
        for key in self.open.pop().into_iter().flat_map(|(_, keys)| keys) {
            if self.lists.get_mut(&key).is_some_and(|list| list.pop().is_some() && list.is_empty()) {
                self.lists.remove(&key);
            }
        }
    }

    fn insert(&mut self, key: Key, decl: Decl) {
        let counter = self.counter();
        let Some((_, keys)) = self.open.last_mut() else { return };
        let list = self.lists.entry(key.clone()).or_default();
        match list.last_mut() {
            Some((number, declarations)) if *number == counter => declarations.push(decl),
            _ => {
                list.push((counter, vec![decl]));
                keys.push(key);
            }
        }
    }

    fn entry(&mut self, key: &Key) -> Option<&mut Vec<Decl>> {
        Some(&mut self.lists.get_mut(key)?.last_mut()?.1)
    }

    fn lookup(&self, key: &Key) -> impl Iterator<Item = (Scope, &[Decl])> {
        let entries = self.lists.get(key).into_iter().flatten().rev();
        entries.map(|(number, declarations)| (self.open[number - 1].0, &declarations[..]))
    }
}
