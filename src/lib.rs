//! Says which declaration each name in a program means, and why. The scoping rules are Datalog.
//!
//! ```
//! let text = "let size = 1;\nfunction grow() { return size + step; }";
//! let analysis = resolve::Resolver::new("javascript")?.analyse("grow.js", text)?;
//!
//! let bindings = analysis.bindings();
//! assert_eq!((bindings[0].name, bindings[0].declaration.as_ref().map(|place| place.line)), ("size", Some(1)));
//! assert_eq!(analysis.diagnostics()[0].message, "cannot find `step` in this scope");
//! # Ok::<(), resolve::Error>(())
//! ```
//!
//! The library reads no files and prints nothing.

#![warn(missing_docs)]
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "only the command line uses some of it"))]

mod analysis;
mod api;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod datalog;
mod facts;
mod language;
#[cfg(feature = "cli")]
mod lsp;
mod output;
mod project;
mod rules;
mod source;
mod syntax;

pub use analysis::Severity;
pub use api::{Analysis, Error, Relation, Resolver, Value};
pub use output::json::{Binding, Diagnostic, Explanation, Label, Rejected, Searched, Step};
pub use source::Place;
