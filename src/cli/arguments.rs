//! The commands, and the options that they all take.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::LazyLock;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand, ValueEnum};

use super::*;
use crate::languages::{LANGUAGES, Settings, SourceType};
use crate::rules::DEFAULT_BUDGET;

const EXAMPLES: &str = "\
Examples:
  resolve src                                  check every file in a folder
  resolve --explain counter.decaf              what each name means, and why
  resolve --explain counter.decaf:8:20         one name in full
  resolve diff --rules no-hoisting src         what changes under other rules
  resolve query 'shadows(inner, outer)' src    ask the relations a question
  resolve dump --format sqlite -o src.db src   take them to other tools

Exit status: 0 for no errors, 1 if the input has errors, 2 if the job could not be done.";

/// Says which declaration each name in a program means, and why.
#[derive(Parser)]
#[command(name = "resolve", version, after_help = EXAMPLES, arg_required_else_help = true, disable_help_subcommand = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,

    #[command(flatten)]
    pub check: check::Arguments,

    #[command(flatten, next_help_heading = "Options for every command")]
    pub options: Options,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print one row for each use of a name
    Bindings(bindings::Arguments),
    /// Print the symbol table
    Symbols(symbols::Arguments),
    /// Write relations, for other tools
    Dump(dump::Arguments),
    /// Print the answers to one rule body
    #[command(after_help = "Example:\n  resolve query 'declares(_, name, decl), !resolves(_, decl)' src")]
    Query(query::Arguments),
    /// Say why a tuple holds, or why it does not
    #[command(after_help = "Example:\n  resolve why 'resolves(13:20, 2:9)' counter.decaf")]
    Why(query::Arguments),
    /// Print the rules in force, as text that --rules and --only-rules accept
    Rules(rules::Arguments),
    /// Show each binding and diagnostic that changes under other rules
    Diff(diff::Arguments),
    /// Ask questions and edit rules, over facts kept in memory
    Repl(repl::Arguments),
    /// Write a page on which to explore a program's scopes
    Report(report::Arguments),
    /// Serve an editor, by the Language Server Protocol
    Lsp(lsp::Arguments),
    /// Check programs against the expectations in their comments
    Test(test::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Clone, Default)]
pub struct Options {
    /// The language, which is otherwise taken from the extension. In a folder, picks that language's files
    #[arg(long, global = true, value_parser = PossibleValuesParser::new(LANGUAGES.iter().map(|language| language.name)))]
    pub lang: Option<String>,

    /// JavaScript: how files are run [default: as Node decides]
    #[arg(long, global = true, hide_possible_values = true, value_name = "script|module|commonjs")]
    pub source_type: Option<SourceType>,

    /// JavaScript: a further set of globals, such as jquery
    #[arg(long, global = true, value_name = "NAME", value_delimiter = ',')]
    pub env: Vec<String>,

    /// Inger and OTIL: where else to look for imports
    #[arg(long, short = 'I', global = true, value_name = "DIR")]
    pub include: Vec<PathBuf>,

    /// Take facts in place of source text: a dump in any format, or a folder of tables from another front end
    #[arg(long, global = true, value_name = "PATH")]
    pub facts: Option<PathBuf>,

    /// Switch lints on: shadowing, unused, or one that your rules test with `warn("name")`
    #[arg(long, global = true, value_name = "LINTS", value_delimiter = ',')]
    pub warn: Vec<String>,

    /// Add a rule file or a variant. A rule replaces a built-in that has its name and derives the same thing
    #[arg(long, global = true, value_name = "FILE_OR_VARIANT")]
    pub rules: Vec<String>,

    /// Use this rule file in place of all the built-in rules
    #[arg(long, global = true, value_name = "FILE")]
    pub only_rules: Option<String>,

    /// Switch one rule off
    #[arg(long, global = true, value_name = "RULE", value_delimiter = ',')]
    pub without: Vec<String>,

    #[arg(long, global = true, value_name = "N", help = format!("How many tuples edited rules may derive for one program [default: {DEFAULT_BUDGET}]"))]
    pub max_tuples: Option<u64>,

    /// Report the time of each phase, and the time and tuples of each rule, on standard error
    #[arg(long, global = true)]
    pub profile: bool,

    /// How many programs to analyse at once [default: all cores]
    #[arg(long, short, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

impl Options {
    pub fn settings(&self) -> Settings {
        Settings {
            source_type: self.source_type,
            environments: self.env.clone(),
            include_folders: self.include.clone(),
            has_spare_core: self.jobs() > 1,
        }
    }

    pub fn edits_rules(&self) -> bool {
        !self.rules.is_empty() || !self.without.is_empty() || self.only_rules.is_some()
    }

    pub fn jobs(&self) -> usize {
        static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        self.jobs.map_or_else(|| *CORES, usize::from)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum TextOrJson {
    #[default]
    #[value(alias = "short", alias = "tsv")]
    Human,
    /// JSON Lines
    Json,
}
