//! Standard output and standard error, which no control character from a user's file may reach.

use std::borrow::Cow;
use std::io::{self, BufWriter, Stdout, Write};
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};

use super::Verdict;
use crate::output::Style;
use crate::source::{is_hazard, printable};

/// Work that ends sooner than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Console {
    output: BufWriter<Stdout>,
    pub style: Style,
    /// The worst seen so far, which is the exit status if the reader goes away.
    pub verdict: Verdict,
    /// Whether warnings alone make the exit status 1.
    pub denies_warnings: bool,
    started: Instant,
    progress: Option<ProgressBar>,
}

pub fn error_style() -> Style {
    Style { is_coloured: AutoStream::choice(&io::stderr()) != ColorChoice::Never }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn tell(text: &str) {
    let _ = writeln!(anstream::stderr(), "{}", harmless(text, error_style()));
}

/// Escapes control characters, apart from layout and our own colours. The escapes are also valid in JSON.
fn harmless(text: &str, style: Style) -> Cow<'_, str> {
    let is_suspect =
        |byte: u8| (byte < b' ' && byte != b'\n' && byte != b'\t') | (byte == 0x7f) | (byte == 0xc2) | (byte == 0xe2);
    if !text.bytes().fold(false, |found, byte| found | is_suspect(byte)) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for (offset, character) in text.char_indices() {
        let rest = &text[offset..];
        let is_colour = || {
            rest.strip_prefix("\x1b[")
                .is_some_and(|code| code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').starts_with('m'))
        };
        if !is_hazard(character)
            || matches!(character, '\n' | '\t')
            || rest.starts_with("\r\n")
            || (style.is_coloured && is_colour())
        {
            safe.push(character);
        } else {
            safe.push_str(&printable(&rest[..character.len_utf8()]));
        }
    }
    safe.into()
}

impl Console {
    pub fn new() -> Self {
        let style = Style { is_coloured: AutoStream::choice(&io::stdout()) != ColorChoice::Never };
        Self {
            output: BufWriter::with_capacity(1 << 16, io::stdout()),
            style,
            verdict: Verdict::Clean,
            denies_warnings: false,
            started: Instant::now(),
            progress: None,
        }
    }

    pub fn print(&mut self, text: &str) -> io::Result<()> {
        let text = harmless(text, self.style);
        match &self.progress {
            Some(bar) if !text.is_empty() && !bar.is_hidden() => {
                bar.suspend(|| self.output.write_all(text.as_bytes()).and_then(|()| self.output.flush()))
            }
            _ => self.output.write_all(text.as_bytes()),
        }
    }

    /// Writes a line to standard error, after all that has been printed.
    pub fn note(&mut self, text: &str) {
        let _ = self.output.flush();
        match &self.progress {
            Some(bar) => bar.suspend(|| tell(text)),
            None => tell(text),
        }
    }

    pub fn notes(&mut self, notes: &[String]) {
        for note in notes {
            self.note(note);
        }
    }

    pub fn record(&mut self, verdict: Verdict) {
        self.verdict = self.verdict.max(verdict);
    }

    /// The bar is drawn only on a terminal.
    pub fn show_progress(&mut self, done: usize, total: usize) {
        if done == total {
            self.progress.take().inspect(|bar| bar.finish_and_clear());
        } else if self.progress.is_some() || self.started.elapsed() > PATIENCE {
            let style = || {
                ProgressStyle::with_template("{wide_bar} {pos}/{len}").unwrap_or_else(|_| ProgressStyle::default_bar())
            };
            self.progress
                .get_or_insert_with(|| ProgressBar::new(total as u64).with_style(style()))
                .set_position(done as u64);
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
