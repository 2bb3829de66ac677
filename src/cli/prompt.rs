//! Line editing for the REPL: history, completion, and rules that run over several lines.

use std::io::IsTerminal;
use std::path::PathBuf;

use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{CompletionType, Config, Context, Editor};

struct Words(Vec<String>);

impl rustyline::completion::Completer for Words {
    type Candidate = String;

    fn complete(&self, line: &str, position: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        let start = line[..position].trim_end_matches(|c: char| c.is_alphanumeric() || "_-:".contains(c)).len();
        Ok((start, self.0.iter().filter(|word| word.starts_with(&line[start..position])).cloned().collect()))
    }
}

impl rustyline::hint::Hinter for Words {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Words {}
impl rustyline::validate::Validator for Words {}
impl rustyline::Helper for Words {}

pub struct Prompt {
    editor: Editor<Words, DefaultHistory>,
    /// `None` when the lines come from a script.
    history: Option<PathBuf>,
}

impl Prompt {
    pub fn new() -> Result<Self, String> {
        let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true).build();
        let mut editor = Editor::with_config(config).map_err(|error| error.to_string())?;
        let history =
            std::env::home_dir().filter(|_| std::io::stdin().is_terminal()).map(|home| home.join(".resolve_history"));
        // There is no history the first time.
        history.iter().for_each(|path| _ = editor.load_history(path));
        Ok(Self { editor, history })
    }

    pub fn complete_from(&mut self, mut words: Vec<String>) {
        words.sort();
        words.dedup();
        self.editor.set_helper(Some(Words(words)));
    }

    /// The next entry, which goes on while `is_unfinished`; `None` at the end of the input.
    pub fn read(&mut self, is_unfinished: impl Fn(&str) -> bool) -> Result<Option<String>, String> {
        let mut entry = String::new();
        loop {
            match self.editor.readline(if entry.is_empty() { "resolve> " } else { "     ... " }) {
                Ok(line) => entry = entry + &line + "\n",
                Err(ReadlineError::Interrupted) => return Ok(Some(String::new())),
                Err(ReadlineError::Eof) => return Ok(Some(entry).filter(|entry| !entry.is_empty())),
                Err(error) => return Err(format!("cannot read the next line: {error}")),
            }
            if entry.ends_with("\n\n") || !is_unfinished(entry.trim()) {
                return Ok(Some(entry));
            }
        }
    }
}

impl Drop for Prompt {
    fn drop(&mut self) {
        // A home folder that cannot be written to costs only the history.
        self.history.iter().for_each(|path| _ = self.editor.append_history(path));
    }
}
