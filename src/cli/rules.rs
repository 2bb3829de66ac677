//! `resolve rules`

use super::arguments::Options;
use super::console::Console;
use super::{Outcome, Verdict};
use crate::language::{Language, core_files};
use crate::output;
use crate::project::rulebook::Rulebook;
use crate::rules::{CORE, Edits, RuleSet};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A rule file that can be edited, and run with --only-rules
    #[default]
    Text,
    /// A program that Soufflé runs on `dump --format souffle`
    Souffle,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// List the kinds, and each relation and rule with its sentence, in Markdown
    #[arg(long)]
    list: bool,

    /// List the rules of every language
    #[arg(long, requires = "list", conflicts_with = "lang")]
    all: bool,

    /// How to write the rules
    #[arg(long, value_enum, default_value_t, conflicts_with = "list")]
    format: Format,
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
    if arguments.format == Format::Souffle {
        let language = programs[0].0;
        if language == CORE {
            console
                .note("note: these rules run only on a dump of another front end's facts; --lang gives a language's");
        }
        let translation =
            output::souffle::translate(&sets[0], &RuleSet::new(language, &Edits::default())?, &config.lints);
        console.notes(&translation.notes);
        console.print(&translation.text)?;
        return Ok(Verdict::Clean);
    }
    let text =
        if arguments.list { output::rules::reference(&programs) } else { output::rules::editable(programs[0].1) };
    console.print(&text)?;
    Ok(Verdict::Clean)
}
