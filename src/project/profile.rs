//! `--profile`: where a run's time goes.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::Program;
use crate::analysis::{Goals, Link};
use crate::datalog::RuleCost;

/// The time that files take, summed over the threads.
#[derive(Default)]
pub struct Phases {
    reading: Duration,
    deriving: Duration,
}

impl Phases {
    pub fn add(&mut self, reading: Duration, deriving: Duration) {
        self.reading += reading;
        self.deriving += deriving;
    }
}

#[derive(Default)]
struct Totals {
    phases: Phases,
    linking: Duration,
    rules: BTreeMap<String, RuleCost>,
    /// For each language, which engine its strata are for.
    engines: BTreeMap<&'static str, String>,
}

#[derive(Default)]
pub struct Profile(Mutex<Totals>);

impl Profile {
    pub fn add_link(
        &self,
        language: &'static str,
        link: &Arc<Link>,
        time: Duration,
        files: Phases,
    ) -> Result<(), String> {
        if link.is_idle() {
            return Ok(());
        }
        self.0.lock().unwrap_or_else(PoisonError::into_inner).linking += time;
        self.add(&Program { language, analysis: link.whole() }, &Goals::Everything, files.reading, files.deriving)
    }

    pub fn add(
        &self,
        Program { language, analysis }: &Program,
        goals: &Goals,
        reading: Duration,
        deriving: Duration,
    ) -> Result<(), String> {
        let rules = &analysis.program().rules;
        let mut costs = vec![RuleCost::default(); rules.len()];
        analysis.profile(goals, &mut costs)?;
        let mut totals = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        totals.engines.entry(language).or_insert_with(|| {
            let (evaluated, total) = analysis.rules.evaluated();
            let mut names: Vec<&str> =
                evaluated.iter().map(|&id| analysis.program()[id].name.as_str()).take(8).collect();
            names.extend((evaluated.len() > names.len()).then_some("…"));
            let rest =
                if names.is_empty() { String::new() } else { format!(", and the evaluator {}", names.join(", ")) };
            format!("ascent runs {} of {total} strata{rest}", total - evaluated.len())
        });
        totals.phases.add(reading, deriving);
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
        if !totals.linking.is_zero() {
            text += &format!(
                "{:10.3} ms  linking, with as much of the next two as it needs\n",
                milliseconds(totals.linking)
            );
        }
        text += &format!("{:10.3} ms  reading and parsing\n", milliseconds(totals.phases.reading));
        text += &format!("{:10.3} ms  rules\n", milliseconds(totals.phases.deriving));
        for (language, engines) in &totals.engines {
            text += &format!("\nFor {language}, {engines}.\n");
        }
        text += &format!("\nEach rule, in a second run by the evaluator:\n{:>13}  {:>10}  rule\n", "time", "tuples");
        let mut rules: Vec<_> = totals.rules.iter().collect();
        rules.sort_by_key(|(_, cost)| std::cmp::Reverse(cost.time));
        for (name, cost) in rules {
            text += &format!("{:10.3} ms  {:>10}  {name}\n", milliseconds(cost.time), cost.tuples);
        }
        text
    }
}
