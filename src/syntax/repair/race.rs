//! Picks among changes by parsing on after each. The one that gets furthest wins, and of those the cheapest.
//!
//! They all go a phrase at a time. Two that come to the same state have the same future, so the dearer drops out, and
//! most races are over within a statement.

use rustc_hash::FxHashMap;

use super::candidates::{Candidate, Change, cost, is_quote, is_word};
use super::indentation::line_start_between;
use super::machine::{Parse, Step};
use super::{Mender, TERMINATOR};
use crate::syntax::lexer::Token;

/// How many phrases a race may last.
const MAX_ROUNDS: usize = 2000;

/// The rounds that end with the refused token, with its phrase, and with the token after that.
pub const OPENING_ROUNDS: usize = 3;

/// How many stay in a race after its opening rounds.
const MAX_RUNNERS: usize = 32;

#[derive(Clone)]
struct Runner {
    candidate: Candidate,
    /// `None` once it has read the whole text.
    parse: Option<Parse>,
    /// The parse at the start of this line, until a `;` has been tried there.
    line: Option<Parse>,
    /// What it has cost so far, with the `;` that it has had to put in on its way.
    cost: u32,
    foreign: u32,
}

impl Runner {
    fn total(&self) -> u32 {
        self.cost + cost::FOREIGN * self.foreign
    }
}

impl Mender<'_> {
    /// The winner, and how many rounds it lasted. One that is the last left after the opening rounds lasts them all.
    pub(super) fn race(&mut self, candidates: Vec<Candidate>) -> Option<(Candidate, usize)> {
        let start = |candidate: Candidate| {
            let (parse, cost) = (candidate.parse.clone(), candidate.cost);
            Runner { foreign: parse.foreign(), parse: Some(parse), line: None, cost, candidate }
        };
        let mut runners: Vec<Runner> = candidates.into_iter().map(start).collect();
        let mut token = self.refused().token;
        for round in 0..MAX_ROUNDS {
            if round > 0 && round != 1 {
                token = self.machine.lexer.loose_token(self.text, token.span.end);
            }
            if round > 0 && round != 2 {
                token = self.phrase_end(token);
            }
            if self.is_spent() {
                return None;
            }
            let goal = end_of(token);
            let (mut going, mut stopped) = (Vec::new(), Vec::new());
            for mut runner in runners {
                let before = (runner.cost, runner.foreign);
                if self.run(&mut runner, goal) {
                    going.push(runner);
                    continue;
                }
                if round >= OPENING_ROUNDS {
                    going.extend(self.pass_mistake(&runner, goal));
                }
                (runner.cost, runner.foreign) = before;
                stopped.push(runner);
            }
            if going.is_empty() {
                let best = stopped.into_iter().min_by_key(Runner::total)?;
                return (round > 0).then_some((best.candidate, round));
            }
            runners = merge(going);
            if round + 1 >= OPENING_ROUNDS || token.is_end() {
                let limit = runners[0].total() + 2 * cost::ANOTHER_MISTAKE;
                runners.retain(|runner| runner.total() < limit);
                runners.truncate(MAX_RUNNERS);
                if runners.len() == 1 || token.is_end() {
                    break;
                }
            }
        }
        Some((runners.into_iter().next()?.candidate, MAX_ROUNDS))
    }

    /// Whether it gets as far as `goal`. A missing `;` is no obstacle, so that it cannot count against the right change.
    fn run(&mut self, runner: &mut Runner, goal: u32) -> bool {
        while let Some(parse) = runner.parse.take_if(|parse| parse.offset() < goal) {
            if self.is_spent() {
                return false;
            }
            let (token, mut after) = match self.machine.step(self.text, &parse) {
                Step::Accepted | Step::Unclosed(_) => return true,
                Step::Read(token, after) => (token, Some(after)),
                Step::Refused(token) => (token, None),
            };
            let starts_line =
                token.is_end() || line_start_between(self.text, parse.offset(), token.span.start).is_some();
            if starts_line {
                runner.line = Some(parse.clone());
            }
            let is_further_on = token.span.start > self.refused().token.span.start;
            // No change here can make a character readable there.
            if token.symbol.is_none() && is_further_on {
                after = Some(parse.moved_to(token.span.end));
                runner.cost += cost::ANOTHER_MISTAKE;
            }
            let Candidate { change, edits, .. } = &runner.candidate;
            if after.is_none()
                && is_further_on
                && *change == Change::Replace
                && !is_word(&edits[0].text)
                && self.slice(token.span) == self.slice(edits[0].span)
            {
                after = self.machine.given(&parse, &edits[0].text).map(|after| after.moved_to(token.span.end));
                runner.cost += if after.is_some() { cost::SAME_MISTAKE } else { 0 };
            }
            if after.is_none() && !starts_line && is_further_on {
                after = self.after_terminator(&parse, token);
                runner.cost += if after.is_some() { cost::TERMINATOR } else { 0 };
            }
            if after.is_none() {
                after = runner.line.take().and_then(|line| self.after_terminator(&line, token));
                runner.cost += cost::TERMINATOR_AT_LINE_END;
            }
            let Some(after) = after else {
                runner.parse = Some(parse);
                return false;
            };
            runner.foreign = after.foreign();
            runner.parse = Some(after);
        }
        true
    }

    /// The ways in which one that is stuck gets as far as `goal` with one token more or fewer. Without them, a change
    /// that happens to hide a second mistake would outlast the right one.
    fn pass_mistake(&mut self, runner: &Runner, goal: u32) -> Vec<Runner> {
        let Some(stuck) = &runner.parse else { return Vec::new() };
        let Step::Refused(token) = self.machine.step(self.text, stuck) else { return Vec::new() };
        let mut tries = Vec::from_iter((!token.is_end()).then(|| stuck.moved_to(token.span.end)));
        for token in self.vocabulary.clone().iter().filter(|token| !is_quote(token)) {
            tries.extend(self.machine.given(stuck, token));
        }
        let (cost, mut going) = (runner.cost + cost::ANOTHER_MISTAKE, Vec::new());
        for parse in tries {
            let mut next = Runner { parse: Some(parse), line: None, cost, ..runner.clone() };
            if self.run(&mut next, goal) {
                going.push(next);
            }
        }
        going
    }

    /// The parse after a token that was refused, if a `;` at or before it lets that be read.
    pub(super) fn after_terminator(&mut self, parse: &Parse, refused: Token) -> Option<Parse> {
        let mut parse = self.machine.given(parse, TERMINATOR)?;
        while parse.offset() < end_of(refused) {
            parse = match self.machine.step(self.text, &parse) {
                Step::Read(_, after) => after,
                Step::Accepted => break,
                Step::Refused(_) | Step::Unclosed(_) => return None,
            };
        }
        Some(parse)
    }
}

/// A parse has read a token when it is this far. It never gets past the end of the text, but is accepted there.
fn end_of(token: Token) -> u32 {
    if token.is_end() { u32::MAX } else { token.span.end }
}

/// Keeps the cheapest of those that have the same future, and puts them in order of cost.
fn merge(mut runners: Vec<Runner>) -> Vec<Runner> {
    runners.sort_by_key(Runner::total);
    let (mut kept, mut positions) = (Vec::<Runner>::new(), FxHashMap::default());
    for runner in runners {
        let position = *positions.entry(runner.parse.as_ref().map(Parse::future)).or_insert(kept.len());
        let Some(better) = kept.get_mut(position) else {
            kept.push(runner);
            continue;
        };
        let (one, other) = (&better.candidate, &runner.candidate);
        let is_as_good = runner.total() - other.cost == better.total() - one.cost;
        let is_one_token = matches!(one.change, Change::Insert | Change::Replace);
        if is_as_good && is_one_token && one.change == other.change && one.edits[0].span == other.edits[0].span {
            let Candidate { mut edits, others, .. } = runner.candidate;
            // Runners that passed a later mistake in different ways are copies, and their lists would double each time.
            for other in others.into_iter().chain([edits.remove(0).text]) {
                if other != better.candidate.edits[0].text && !better.candidate.others.contains(&other) {
                    better.candidate.others.push(other);
                }
            }
        }
    }
    kept
}
