//! The command line: the commands, their options, and the only layer that writes to the terminal or to files.

mod arguments;
mod bindings;
mod check;
mod configure;
mod console;
mod decafc;
mod destination;
mod diff;
mod dump;
mod explain;
mod facts;
mod language;
mod memory;
mod printed;
mod project_file;
mod prompt;
mod query;
mod remarks;
mod repl;
mod report;
mod rules;
mod seal;
mod session;
mod symbols;
mod syntax;
mod test;

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::{CommandFactory, FromArgMatches};
use console::Console;
pub use decafc::decafc;
pub use memory::Allocator;

use crate::language::{Language, LoadError};
use crate::output::rule_error;
use crate::project::disk::Disk;
use crate::project::location;
use crate::rules::BadRules;

/// What decides the exit status of a command that ran to its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
enum Verdict {
    #[default]
    Clean,
    /// The input has warnings, and no errors.
    Warnings,
    /// The input has errors.
    Errors,
    /// Some of the job could not be done.
    Incomplete,
}

/// Why a command could not go on.
enum Stop {
    Because(String),
    Rules(BadRules),
    Writing(io::Error),
}

type Outcome<T = Verdict> = Result<T, Stop>;

impl From<String> for Stop {
    fn from(reason: String) -> Self {
        Self::Because(reason)
    }
}

impl From<BadRules> for Stop {
    fn from(rules: BadRules) -> Self {
        Self::Rules(rules)
    }
}

impl From<LoadError> for Stop {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Unreadable(reason) => Self::Because(reason),
            LoadError::Mistake(rules) => Self::Rules(rules),
        }
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Writing(error)
    }
}

impl Stop {
    fn report(&self) {
        match self {
            Self::Because(reason) => console::tell(&format!("error: {reason}")),
            Self::Rules(rules) => console::tell(rule_error::render(rules, console::error_style()).trim_end()),
            Self::Writing(error) => console::tell(&format!("error: cannot write the output: {error}")),
        }
    }
}

fn finish(run: impl FnOnce(&mut Console) -> Outcome) -> ExitCode {
    memory::serve_tree_sitter();
    let mut console = Console::new();
    let outcome = catch_unwind(AssertUnwindSafe(|| run(&mut console)))
        .unwrap_or_else(|_| Err("resolve could not go on; this is a bug".to_string().into()));
    let verdict = match (outcome, console.flush()) {
        (Ok(verdict), Ok(())) => verdict,
        // A reader such as `head` has seen all that it wants.
        (Ok(verdict), Err(error)) if error.kind() == io::ErrorKind::BrokenPipe => verdict,
        (Err(Stop::Writing(error)), _) if error.kind() == io::ErrorKind::BrokenPipe => console.verdict,
        (Err(stop), _) => {
            stop.report();
            Verdict::Incomplete
        }
        (Ok(_), Err(error)) => {
            Stop::from(error).report();
            Verdict::Incomplete
        }
    };
    ExitCode::from(match verdict {
        Verdict::Clean => 0,
        Verdict::Warnings => console.denies_warnings.into(),
        Verdict::Errors => 1,
        Verdict::Incomplete => 2,
    })
}

/// Runs the `resolve` command.
pub fn resolve() -> ExitCode {
    let matches = Arguments::command().get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    finish(|console| {
        Language::load_all(&arguments.options.language, &Disk)?;
        let options = configure::options_for(&arguments, &matches)?;
        console.denies_warnings = arguments.command.is_none() && options.deny_warnings == Some(true);
        let project_file = options.project_file.as_deref().map(location::shown);
        let outcome = perform(Arguments { options, ..arguments }, console);
        // The option that is at fault may be one that the user did not type.
        if let (Err(Stop::Because(_) | Stop::Rules(_)), Some(file)) = (&outcome, project_file) {
            console.note(&format!("note: {} is in force", file.display()));
        }
        outcome
    })
}

fn perform(Arguments { command, options, check }: Arguments, console: &mut Console) -> Outcome {
    match command {
        Some(_) if check.explain.is_some() || !check.paths.is_empty() => {
            Err("a command cannot follow --explain or a path".to_string().into())
        }
        None => match &check.explain {
            Some(target) => explain::run(target, &check, &options, console),
            None => check::run(&check, &options, console),
        },
        Some(Command::Bindings(arguments)) => bindings::run(&arguments, &options, console),
        Some(Command::Symbols(arguments)) => symbols::run(&arguments, &options, console),
        Some(Command::Dump(arguments)) => dump::run(&arguments, &options, console),
        Some(Command::Query(arguments)) => query::query(&arguments, &options, console),
        Some(Command::Why(arguments)) => query::why(&arguments, &options, console),
        Some(Command::Rules(arguments)) => rules::run(&arguments, &options, console),
        Some(Command::Diff(arguments)) => diff::run(&arguments, &options, console),
        Some(Command::Repl(arguments)) => repl::run(&arguments, &options, console),
        Some(Command::Report(arguments)) => report::run(&arguments, &options, console),
        Some(Command::Syntax(arguments)) => syntax::run(&arguments, &options, console),
        Some(Command::Language(arguments)) => language::run(&arguments, console),
        Some(Command::Lsp { .. }) => {
            let config = options.config()?;
            let configure: Option<crate::lsp::Configure> = if options.no_config {
                None
            } else {
                Some(Box::new(move |folder| configure::for_editor(&options, folder)))
            };
            let was_shut_down = crate::lsp::serve(config, configure, console::tell)?;
            Ok(if was_shut_down { Verdict::Clean } else { Verdict::Errors })
        }
        Some(Command::Test(arguments)) => test::run(&arguments, &options, console),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "resolve", &mut script);
            console.print(&String::from_utf8_lossy(&script))?;
            Ok(Verdict::Clean)
        }
    }
}
