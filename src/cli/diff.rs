//! `resolve diff`

use std::path::PathBuf;

use super::arguments::{Options, TextOrJson};
use super::console::Console;
use super::printed::Printed;
use super::session::{Program, Session};
use super::{Outcome, remarks};
use crate::analysis::{Changes, Goals};
use crate::output::Style;
use crate::output::changes::{self, Change, Totals};
use crate::project::Config;
use crate::project::rulebook::Rulebook;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders; `-` is standard input
    paths: Vec<PathBuf>,

    /// Compare against this rule file or variant, and not against the built-in rules
    #[arg(long, value_name = "FILE_OR_VARIANT")]
    base: Vec<String>,

    /// Text, or JSON Lines
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

/// What changed in one program.
pub struct Difference {
    lines: Vec<(Change, String)>,
    /// Whether another program may say the same of a file that they share.
    may_repeat: bool,
}

/// A program under other rules, and how it differs.
pub fn compare(
    before: &Program,
    rulebook: &Rulebook,
    format: TextOrJson,
    style: Style,
) -> Result<(Program, Difference), String> {
    let rules = rulebook.rules_for(before.language);
    let earlier = &before.analysis;
    let analysis = earlier.under(rules, &Goals::answers())?;
    let found = Changes::between(earlier, &analysis);
    let lines = match format {
        TextOrJson::Json => changes::json_lines(earlier, &analysis, &found),
        TextOrJson::Human => changes::human(earlier, &analysis, &found, style),
    };
    let lines = Change::of_each(&found).zip(lines).collect();
    Ok((Program { analysis, ..*before }, Difference { lines, may_repeat: before.has_imports() }))
}

impl Difference {
    pub fn print(self, printed: &mut Printed, totals: &mut Totals, console: &mut Console) -> Outcome<()> {
        totals.programs += usize::from(!self.lines.is_empty());
        for (change, line) in self.lines {
            if !self.may_repeat || printed.is_new(Some(&line)) {
                totals.count(change);
                console.print(&line)?;
            }
        }
        Ok(())
    }
}

pub fn run(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    // The project's own edits are on both sides.
    let (rules, without) =
        (options.rules.split_at(options.standing_edits.0), options.without.split_at(options.standing_edits.1));
    if rules.1.is_empty() && without.1.is_empty() && options.only_rules.is_none() && arguments.base.is_empty() {
        return Err("say what to change, with --rules, --without or --only-rules".to_string().into());
    }
    let mut session = Session::open(&arguments.paths, options)?;
    // A lint that only the edited rules have is not a mistake in the others.
    let (rules, config) = ([rules.0, &arguments.base].concat(), session.project.config.clone());
    let base = Config { rules, without: without.0.to_vec(), only_rules: None, lints: Vec::new(), ..config };
    let base = Rulebook::new(&base, &[], &session.project.languages)?;
    let mut notes = remarks::on_rules(&base);
    notes.retain(|note| !session.notes.contains(note));
    console.notes(&notes);
    let edited = std::mem::replace(&mut session.project.pipeline.rulebook, base);
    let style = console.style;
    let (mut printed, mut totals) = (Printed::default(), Totals::default());
    let work = |program: Program| Ok(compare(&program, &edited, arguments.format, style)?.1);
    let verdict = session.each_program(&Goals::answers(), console, work, |difference, console| {
        difference.print(&mut printed, &mut totals, console)
    })?;
    match arguments.format {
        TextOrJson::Human => console.print(&(totals.line() + "\n"))?,
        TextOrJson::Json => console.note(&totals.line()),
    }
    Ok(verdict)
}
