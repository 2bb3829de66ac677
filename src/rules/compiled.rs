//! The built-in rule sets, as the build script compiled them with ascent.

#![allow(clippy::all, unused_parens, reason = "the code is generated")]

use std::sync::Arc;

use ascent::aggregators::{max, min};

use crate::datalog::Table;
use crate::datalog::storage::{Version, count, exists};

/// Takes the tables and the relations to derive, and gives the tables back.
pub type Run = fn(Vec<Arc<Table>>, Arc<Table>) -> Vec<Arc<Table>>;

pub struct BuiltIn {
    pub name: &'static str,
    /// The path and the text of each file.
    pub files: &'static [(&'static str, &'static str)],
    pub run: Run,
}

include!(concat!(env!("OUT_DIR"), "/rule_sets.rs"));
