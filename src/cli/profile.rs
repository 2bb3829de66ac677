//! `--profile`: where a run's time goes.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::analysis::{Analysis, Goals};
use crate::datalog::RuleCost;
use crate::output::say;

#[derive(Default)]
struct Totals {
    lowering: Duration,
    deriving: Duration,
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
        for (rule, cost) in rules.iter().zip(costs).filter(|(_, cost)| !cost.time.is_zero()) {
            let total = totals.rules.entry(rule.name.clone()).or_default();
            total.time += cost.time;
            total.tuples += cost.tuples;
            total.has_fired |= cost.has_fired;
        }
        Ok(())
    }

    pub fn has_fired(&self, rule: &str) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).rules.get(rule).is_some_and(|cost| cost.has_fired)
    }

    pub fn table(&self) -> String {
        let totals = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
        let mut text = String::new();
        say!(text, "{:10.3} ms  reading, parsing and lowering", milliseconds(totals.lowering));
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
