mod analysis;
#[doc(hidden)]
pub mod cli;
mod datalog;
mod facts;
mod languages;
mod output;
mod rules;
mod source;
mod syntax;
