//! The built-in rule sets, as the build script compiled them with ascent.
//!
//! Each stratum is an ascent program of its own. A command then runs only the strata that it needs,
//! languages share the code of those that they have in common, and rustc, whose time grows faster than
//! the size of a function, compiles them several times as quickly.

#![allow(clippy::all, unused_parens, reason = "the code is generated")]

use ascent::aggregators::{max, min};

use crate::datalog::storage::{Version, count, exchange, exists};

/// A function that runs a stratum, and the relations to give it. `None` where there are only facts.
pub type Stratum = Option<(fn(&mut [Version]), &'static [usize])>;

pub struct BuiltIn {
    pub name: &'static str,
    /// The path and the text of each file.
    pub files: &'static [(&'static str, &'static str)],
    pub strata: &'static [Stratum],
}

include!(concat!(env!("OUT_DIR"), "/rule_sets.rs"));
