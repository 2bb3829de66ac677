//! `resolve rules`

use super::arguments::Options;
use super::console::Console;
use super::rulebook::Rulebook;
use super::{Outcome, Verdict};
use crate::languages::{LANGUAGES, Language};
use crate::output;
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
    let mut languages = vec![options.lang.as_deref().and_then(Language::named).map_or(CORE, |language| language.name)];
    languages.extend(LANGUAGES.iter().filter(|_| arguments.all).map(|language| language.name));
    let rulebook = Rulebook::new(options, &[], &languages)?;
    let sets: Vec<_> = languages.iter().map(|language| rulebook.rules_for(language)).collect();
    let programs: Vec<_> = languages.into_iter().zip(sets.iter().map(|set| &set.program)).collect();
    console.notes(&rulebook.notes);
    let text =
        if arguments.list { output::rules::reference(&programs) } else { output::rules::editable(programs[0].1) };
    console.print(&text)?;
    Ok(Verdict::Clean)
}
