//! The strata of the built-in rules, as the build script compiled them with ascent.
//!
//! Each stratum is an ascent program of its own. A command then runs only the strata that it needs,
//! languages share the code of those that they have in common, and rustc, whose time grows faster than
//! the size of a function, compiles them several times as quickly.

#![allow(clippy::all, unused_parens, reason = "the code is generated")]

use crate::datalog::context::{aggregate, apply, has};
use crate::datalog::program::{Aggregator, Fold, Function};
use crate::datalog::storage::{Version, exchange};

/// Runs a stratum on the tables of its relations.
pub type Run = fn(&mut [Version]);

pub struct Set {
    pub name: &'static str,
    /// Its rules as they were checked, since checking them again would take longer than all the rest of a small file.
    pub program: &'static [u8],
    /// Those of a file, and then those of the project.
    pub strata: &'static [Option<Run>],
}

// `SETS` has the core and each built-in language. `BY_SIGNATURE` has each stratum once, in order of signature.
include!(concat!(env!("OUT_DIR"), "/rule_sets.rs"));
