//! Finds where a parse failed, and in which state.
//!
//! A tree shows how the parser recovered, which can be far from where it failed. So the damaged parts
//! are parsed again with the parser's log on, and the log gives the state at each failure.

use std::sync::{Arc, Mutex};

use tree_sitter::{InputEdit, Language, LogType, Parser, Point, Tree};

use super::damage::Scars;
use super::errors::{MAX_SYNTAX_ERRORS, token_at};

#[derive(Clone, Copy, Default)]
pub struct Failure<Position> {
    pub state: u16,
    pub offset: Position,
    /// The end of the last token that was not a comment.
    pub after_token: Position,
}

#[derive(Default)]
struct Log {
    current: Failure<Point>,
    is_after_comment: bool,
    /// The furthest that any of the parser's alternatives got before it failed.
    furthest: Option<Failure<Point>>,
    failures: Vec<Failure<Point>>,
}

impl Log {
    fn read(&mut self, line: &str) {
        if line.starts_with("process ") {
            let mut numbers = line.split(", ").skip(2).filter_map(|part| part.split_once(':')?.1.parse::<usize>().ok());
            if let (Some(state), Some(row), Some(column)) = (numbers.next(), numbers.next(), numbers.next()) {
                let offset = Point { row, column };
                let after_token =
                    if std::mem::take(&mut self.is_after_comment) { self.current.after_token } else { offset };
                self.current = Failure { state: state as u16, offset, after_token };
            }
        } else if line == "shift_extra" {
            self.is_after_comment = true;
        } else if line.starts_with("detect_error") {
            self.furthest = self.furthest.filter(|other| other.offset >= self.current.offset).or(Some(self.current));
        } else if line.starts_with("resume version") {
            self.failures.extend(self.furthest.take());
        }
    }
}

pub fn failures(language: &Language, tree: &Tree, text: &str, scars: &Scars) -> Vec<Failure<u32>> {
    let rows: Vec<usize> =
        std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|offset| offset + 1)).collect();
    let point = |offset: usize| {
        let row = rows.partition_point(|&start| start <= offset) - 1;
        Point { row, column: offset - rows[row] }
    };
    // An edit that changes nothing still makes the parser read that text again, and only that text.
    let mut edited = tree.clone();
    for region in scars.regions.iter().take(MAX_SYNTAX_ERRORS) {
        let start = (region.start as usize).saturating_sub(1);
        let end = (token_at(tree, text, region.end).end as usize + 1).max(start).min(text.len());
        let (start_position, end_position) = (point(start), point(end));
        edited.edit(&InputEdit {
            start_byte: start,
            old_end_byte: end,
            new_end_byte: end,
            start_position,
            old_end_position: end_position,
            new_end_position: end_position,
        });
    }
    let log = Arc::new(Mutex::new(Log::default()));
    let (writer, reader) = (log.clone(), log.clone());
    let mut parser = Parser::new();
    parser.set_language(language).expect("the same language has just parsed this text");
    parser.set_logger(Some(Box::new(move |kind, line| {
        if kind == LogType::Parse
            && let Ok(mut log) = writer.lock()
        {
            log.read(line);
        }
    })));
    let mut stop_early = |_: &tree_sitter::ParseState| match reader.lock() {
        Ok(log) if log.failures.len() < 4 * MAX_SYNTAX_ERRORS => std::ops::ControlFlow::Continue(()),
        _ => std::ops::ControlFlow::Break(()),
    };
    let options = tree_sitter::ParseOptions::new().progress_callback(&mut stop_early);
    parser.parse_with_options(
        &mut |offset, _| text.as_bytes().get(offset..).unwrap_or_default(),
        Some(&edited),
        Some(options),
    );
    let offset = |point: Point| {
        text.floor_char_boundary(rows.get(point.row).map_or(text.len(), |start| start + point.column)) as u32
    };
    let found = log.lock().map(|mut log| std::mem::take(&mut log.failures)).unwrap_or_default();
    found
        .iter()
        .map(|failure| Failure {
            state: failure.state,
            offset: offset(failure.offset),
            after_token: offset(failure.after_token),
        })
        .collect()
}
