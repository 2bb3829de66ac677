//! The commands, and the options that they all take.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::LazyLock;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};

use super::*;
use crate::datalog::program::nearest;
use crate::language::{Language, Settings, SourceType};
use crate::project::Config;
use crate::project::inputs::Patterns;
use crate::project::inputs::Selection;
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
    /// Print the syntax facts of a file beside its text
    Syntax(syntax::Arguments),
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
    Lsp {
        /// Accepted because editors pass it; there is no other transport
        #[arg(long)]
        stdio: bool,
    },
    /// Check programs against the expectations in their comments
    Test(test::Arguments),
    /// List the languages, or write a built-in one out as a folder to start from
    Language(language::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Clone, Default)]
pub struct Options {
    /// The language, which is otherwise taken from the extension. In a folder, picks that language's files
    #[arg(long, global = true, value_parser = LanguageName)]
    pub lang: Option<String>,

    /// Load a language from a folder with a language.toml. Its grammar is native code, which is built once and then run
    #[arg(long, global = true, value_name = "DIR")]
    pub language: Vec<PathBuf>,

    /// JavaScript: how files are run [default: as Node decides]
    #[arg(long, global = true, hide_possible_values = true, value_name = "script|module|commonjs")]
    pub source_type: Option<SourceType>,

    /// JavaScript: a further set of globals, such as jquery, deno or bun
    #[arg(long, global = true, value_name = "NAME", value_delimiter = ',')]
    pub env: Vec<String>,

    /// JavaScript: a further global, as in a `/* global NAME */` comment
    #[arg(long, global = true, value_name = "NAME", value_delimiter = ',')]
    pub global: Vec<String>,

    /// Leave out the files and folders that match, as a line of a .gitignore in the current folder would
    #[arg(long, global = true, value_name = "GLOB")]
    pub exclude: Vec<String>,

    /// The inputs that the project is run from, for `--rules unused-exports`. It is a pattern, as for --exclude
    #[arg(long, global = true, value_name = "GLOB")]
    pub entry: Vec<String>,

    /// How many of `rules` and of `without`, which come first, are the project file's.
    #[arg(skip)]
    pub standing_edits: (usize, usize),

    /// The patterns of `entry`, and the project file's.
    #[arg(skip)]
    pub entries: Patterns,

    /// Inger and OTIL: where else to look for imports
    #[arg(long, short = 'I', global = true, value_name = "DIR")]
    pub include: Vec<PathBuf>,

    /// Take facts in place of source text: a dump in any format, or a folder of tables from another front end
    #[arg(long, global = true, value_name = "PATH")]
    pub facts: Option<PathBuf>,

    /// Switch lints on: shadowing, unused, or one that your rules test with `warn("name")`
    #[arg(long, global = true, value_name = "LINTS", value_delimiter = ',')]
    pub warn: Vec<String>,

    /// In a check or an explanation, let a warning make the exit status 1
    #[arg(long, global = true, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    pub deny_warnings: Option<bool>,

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

    /// Run every rule in the evaluator, even where ascent has compiled it, to compare the two
    #[arg(long, global = true, hide_short_help = true)]
    pub no_ascent: bool,

    /// How many programs to analyse at once [default: all cores]
    #[arg(long, short, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,

    /// Neither read nor write the cache of earlier checks
    #[arg(long, global = true)]
    pub no_cache: bool,

    /// Take no options from a resolve.toml
    #[arg(long, global = true)]
    pub no_config: bool,

    // `configure` works the rest out, from where the inputs are.
    /// The real path of the `resolve.toml` whose options are among these.
    #[arg(skip)]
    pub project_file: Option<PathBuf>,

    /// `exclude`, after the patterns of that file.
    #[arg(skip)]
    pub selection: Selection,

    /// The real path of the top of the repository, or else of the project, or else of the current folder.
    #[arg(skip)]
    pub root: PathBuf,
}

/// Takes any name, since `--language` may bring it, but lets help and completions offer the built-in ones.
#[derive(Clone)]
struct LanguageName;

impl TypedValueParser for LanguageName {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &std::ffi::OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue>>> {
        Some(Box::new(Language::all().map(|language| PossibleValue::new(language.name()))))
    }
}

impl Options {
    pub fn chosen(&self) -> Result<Option<&'static Language>, String> {
        let Some(name) = &self.lang else { return Ok(None) };
        Language::named(name).map(Some).ok_or_else(|| {
            let names: Vec<&str> = Language::all().map(Language::name).collect();
            let advice = match nearest(name, names.iter().copied()) {
                Some(other) => format!("did you mean `{other}`?"),
                None => format!("there are {}, and --language loads another from a folder", names.join(", ")),
            };
            format!("there is no language named `{name}`; {advice}")
        })
    }

    pub fn config(&self) -> Result<Config, String> {
        Ok(Config {
            chosen: self.chosen()?,
            settings: Settings {
                source_type: self.source_type,
                environments: self.env.clone(),
                globals: self.global.clone(),
                include_folders: self.include.clone(),
                has_spare_core: self.jobs() > 1,
                has_many_inputs: false,
            },
            lints: self.warn.clone(),
            rules: self.rules.clone(),
            only_rules: self.only_rules.clone(),
            without: self.without.clone(),
            budget: self.max_tuples.unwrap_or(DEFAULT_BUDGET),
            uses_ascent: !self.no_ascent,
            entries: self.entries.clone(),
            uses_cache: !self.no_cache,
            jobs: self.jobs(),
            profiles: self.profile,
        })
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
