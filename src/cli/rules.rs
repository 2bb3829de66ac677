//! `resolve rules`

use super::arguments::Options;
use super::console::Console;
use super::{Outcome, Verdict};
use crate::language::{Language, core_files};
use crate::output;
use crate::project::rulebook::Rulebook;
use crate::rules::{CORE, Edits, RuleSet};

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
    let mut loaded = Language::all().filter(|language| !language.is_built_in() && !arguments.all);
    let chosen = config.chosen.or(loaded.next().filter(|_| loaded.next().is_none()));
    let mut languages = vec![chosen.map_or(CORE, Language::name)];
    languages.extend(Language::all().filter(|_| arguments.all).map(Language::name));
    let rulebook = Rulebook::new(&config, &[], &languages)?;
    let sets: Vec<_> = languages.iter().map(|language| rulebook.rules_for(language)).collect();
    let mut programs: Vec<_> = languages.into_iter().zip(sets.iter().map(|set| &set.program)).collect();
    // Some of the core's files are there only for loaded languages.
    let whole_core;
    if arguments.all {
        let is_listed = |name: &str| sets.iter().flat_map(|set| &set.program.files).any(|file| file.name == name);
        let files = core_files().filter(|file| !is_listed(&file.name)).collect();
        whole_core = RuleSet::new(CORE, &Edits { files, ..Edits::default() })?;
        programs.insert(1, (CORE, &whole_core.program));
    }
    console.notes(&super::remarks::on_rules(&rulebook));
    let text =
        if arguments.list { output::rules::reference(&programs) } else { output::rules::editable(programs[0].1) };
    console.print(&text)?;
    Ok(Verdict::Clean)
}
