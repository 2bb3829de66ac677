//! Every test, in one binary so that it links once. All go through the commands or the library.

mod bad_input;
mod dumps;
mod editor;
mod engines;
mod grammars;
mod programs;
mod proofs;
mod properties;
mod random;
mod support;
mod transcripts;
