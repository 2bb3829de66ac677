//! `--profile`: where a run's time goes.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::analysis::{Analysis, Goals, counted};
use crate::datalog::RuleCost;
use crate::output::say;

#[derive(Default)]
struct Totals {
    lowering: Duration,
    deriving: Duration,
    split_files: usize,
    rules: BTreeMap<String, RuleCost>,
}

#[derive(Default)]
pub struct Profile(Mutex<Totals>);

impl Profile {
    pub fn add(
        &self,
        analysis: &Analysis,
        goals: &Goals,
        lowering: Duration,
        deriving: Duration,
    ) -> Result<(), String> {
        let rules = &analysis.program().rules;
        let mut costs = vec![RuleCost::default(); rules.len()];
        analysis.profile(goals, &mut costs)?;
        let mut totals = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        totals.lowering += lowering;
        totals.deriving += deriving;
        totals.split_files += analysis.facts.files.iter().filter(|file| file.was_split).count();
        for (rule, cost) in rules.iter().zip(costs).filter(|(_, cost)| !cost.time.is_zero()) {
            let total = totals.rules.entry(rule.name.clone()).or_default();
            total.time += cost.time;
            total.tuples += cost.tuples;
        }
        Ok(())
    }

    pub fn table(&self) -> String {
        let totals = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
        let mut text = String::new();
        let halves = match totals.split_files {
            0 => String::new(),
            count => format!(", with {} parsed in halves", counted(count, "file")),
        };
        say!(text, "{:10.3} ms  reading, parsing and lowering{halves}", milliseconds(totals.lowering));
        say!(text, "{:10.3} ms  rules", milliseconds(totals.deriving));
        say!(text, "\nEach rule, in a second run by the evaluator:\n{:>13}  {:>10}  rule", "time", "tuples");
        let mut rules: Vec<_> = totals.rules.iter().collect();
        rules.sort_by_key(|(_, cost)| std::cmp::Reverse(cost.time));
        for (name, cost) in rules {
            say!(text, "{:10.3} ms  {:>10}  {name}", milliseconds(cost.time), cost.tuples);
        }
        text
    }
}
