//! `resolve rules`

use super::arguments::Options;
use super::console::Console;
use super::{Outcome, Verdict};
use crate::language::Language;
use crate::output;
use crate::project::rulebook::Rulebook;
use crate::rules::CORE;

#[derive(clap::Args)]
pub struct Arguments {
    /// List the kinds, and each relation and rule with its sentence, in Markdown
    #[arg(long)]
    list: bool,

    /// List the rules of every language
    #[arg(long, requires = "list", conflicts_with = "lang")]
    all: bool,
}

pub fn run(arguments: &Arguments, options: &Options, console: &mut Console) -> Outcome {
    let config = options.config()?;
    // With one language loaded, its rules are surely the ones that are wanted.
    let mut loaded = Language::all().filter(|language| !language.is_built_in && !arguments.all);
    let chosen = config.chosen.or(loaded.next().filter(|_| loaded.next().is_none()));
    let mut languages = vec![chosen.map_or(CORE, Language::name)];
    languages.extend(Language::all().filter(|_| arguments.all).map(Language::name));
    let rulebook = Rulebook::new(&config, &[], &languages)?;
    let sets: Vec<_> = languages.iter().map(|language| rulebook.rules_for(language)).collect();
    let programs: Vec<_> = languages.into_iter().zip(sets.iter().map(|set| &set.program)).collect();
    console.notes(&super::remarks::on_rules(&rulebook));
    let text =
        if arguments.list { output::rules::reference(&programs) } else { output::rules::editable(programs[0].1) };
    console.print(&text)?;
    Ok(Verdict::Clean)
}
