//! What each function of the rule language gives. Both engines and the proof search call this.

use std::cell::RefCell;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::program::{Function, Sort};
use super::{Value, Values};

/// What a byte of text that a rule makes costs, in rows visited. A rule that makes ever longer texts derives
/// few tuples, and would otherwise fill the memory first.
const VISITS_PER_BYTE: u64 = 4;

/// How many bytes of text a function may read for the cost of one row visited.
const BYTES_READ_PER_VISIT: usize = 16;

/// What may still be spent, in rows visited. Work stops when it is 0.
pub struct Fuel(pub u64);

impl Fuel {
    pub const UNLIMITED: Self = Self(u64::MAX);

    /// `None` if that was the last of it.
    #[inline(always)]
    pub fn spend(&mut self, visits: u64) -> Option<()> {
        self.0 = self.0.saturating_sub(visits);
        (self.0 > 0).then_some(())
    }

    pub fn spend_on_text(&mut self, bytes: usize) -> Option<()> {
        self.spend((bytes as u64).saturating_mul(VISITS_PER_BYTE))
    }
}

/// A test gives 1 or 0. `None` where there is no such value, as for `0 - 1`, or where the fuel runs out.
pub fn apply(function: Function, arguments: &[Value], values: &Values, fuel: &mut Fuel) -> Option<Value> {
    let text = |position: usize| values.text(arguments[position]);
    for (position, &sort) in function.takes().iter().enumerate() {
        if sort == Sort::Text && function != Function::Same {
            fuel.spend((text(position).len() / BYTES_READ_PER_VISIT) as u64)?;
        }
    }
    let made = match function {
        Function::Same | Function::Position => return Some(arguments[0]),
        Function::Add => return arguments[0].checked_add(arguments[1]),
        Function::Subtract => return arguments[0].checked_sub(arguments[1]),
        Function::Multiply => return arguments[0].checked_mul(arguments[1]),
        Function::Divide => return arguments[0].checked_div(arguments[1]),
        Function::Remainder => return arguments[0].checked_rem(arguments[1]),
        Function::Length => return Some(text(0).chars().count() as Value),
        Function::Parse => return text(0).parse().ok(),
        Function::NewNode => return values.new_node(arguments[0], arguments[1]),
        Function::FileOf => return values.file_of(arguments[0]),
        Function::StartsWith => return Some(text(0).starts_with(text(1)).into()),
        Function::EndsWith => return Some(text(0).ends_with(text(1)).into()),
        Function::Contains => return Some(text(0).contains(text(1)).into()),
        Function::Matches => return Some(with_pattern(text(1), |pattern| pattern.is_match(text(0))).into()),
        Function::Replace => with_pattern(text(1), |pattern| replace(text(0), pattern, text(2), fuel))?,
        Function::Lower => text(0).to_lowercase(),
        Function::Upper => text(0).to_uppercase(),
        Function::Digits => arguments[0].to_string(),
        Function::Decimal => decimal(text(0)).unwrap_or_else(|| text(0).to_string()),
        Function::Concat => {
            fuel.spend_on_text((0..arguments.len()).map(|position| text(position).len()).sum())?;
            (0..arguments.len()).map(text).collect()
        }
        Function::Repeat => {
            fuel.spend_on_text(text(0).len().saturating_mul(arguments[1] as usize))?;
            text(0).repeat(arguments[1] as usize)
        }
    };
    Some(values.intern(&made))
}

fn with_pattern<Output>(pattern: &str, read: impl FnOnce(&Regex) -> Output) -> Output {
    thread_local!(static COMPILED: RefCell<FxHashMap<String, Regex>> = RefCell::default());
    COMPILED.with_borrow_mut(|compiled| {
        if !compiled.contains_key(pattern) {
            compiled.insert(pattern.to_string(), Regex::new(pattern).expect("the checker accepted this pattern"));
        }
        read(&compiled[pattern])
    })
}

fn replace(text: &str, pattern: &Regex, replacement: &str, fuel: &mut Fuel) -> Option<String> {
    let (mut replaced, mut copied) = (String::new(), 0);
    for captures in pattern.captures_iter(text) {
        let (whole, before) = (captures.get_match(), replaced.len());
        replaced += &text[copied..whole.start()];
        captures.expand(replacement, &mut replaced);
        fuel.spend_on_text(replaced.len() - before)?;
        copied = whole.end();
    }
    Some(replaced + &text[copied..])
}

fn decimal(integer: &str) -> Option<String> {
    let radix = match integer.get(..2) {
        Some("0x" | "0X") => 16,
        Some("0o" | "0O") => 8,
        Some("0b" | "0B") => 2,
        _ => return Some(integer.parse::<u128>().ok()?.to_string()),
    };
    Some(u128::from_str_radix(&integer[2..], radix).ok()?.to_string())
}
