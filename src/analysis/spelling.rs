//! Which declared names and keywords a missing name may be a misspelling of.

use rustc_hash::FxHashSet;

use super::Analysis;
use crate::facts::relations::*;
use crate::facts::{Name, Use};

/// A longer name is not compared, since the cost grows with the square of its length.
const MAX_LENGTH: usize = 100;

/// The rows of `resembles` for the first `most_names` missing names among `uses`, and whether they were
/// all found within `most_comparisons`.
pub fn resemblances(
    analysis: &Analysis,
    uses: &[Use],
    most_names: usize,
    most_comparisons: usize,
) -> (Vec<(Name, Name)>, bool) {
    let (mut missing, mut seen) = (Vec::new(), FxHashSet::default());
    for &id in uses.iter().filter(|&&id| analysis.rows_of(MISSING, id).next().is_some()) {
        for (_, _, name, _) in analysis.rows_with(ASKS, 3, id) {
            if missing.len() < most_names && seen.insert(name) {
                missing.push(name);
            }
        }
    }
    if missing.is_empty() {
        return (Vec::new(), true);
    }
    let mut declared: Vec<Name> = analysis.rows(BOUND).map(|(_, _, name)| name).collect();
    declared.extend(analysis.rows(KEYWORD).map(|(_, word)| word));
    declared.sort_unstable();
    declared.dedup();
    let spelling = |name: Name| (name, analysis.text(name), letters(analysis.text(name)));
    let declared: Vec<_> = declared.into_iter().map(spelling).collect();
    let (mut pairs, mut comparisons) = (Vec::new(), 0);
    for (name, text, its_letters) in missing.into_iter().map(spelling).filter(|(_, text, _)| text.len() < MAX_LENGTH) {
        let allowed = (text.len() / 3).min(3);
        for &(other, other_text, other_letters) in &declared {
            // Each edit changes the counts of at most two letters.
            if (its_letters ^ other_letters).count_ones() as usize > 2 * allowed
                || text.len().abs_diff(other_text.len()) > allowed
                || other == name
            {
                continue;
            }
            comparisons += 1;
            if comparisons > most_comparisons {
                return (pairs, false);
            }
            if distance(text, other_text) <= allowed {
                pairs.push((name, other));
            }
        }
    }
    (pairs, true)
}

/// For each letter, whether it occurs an odd number of times.
fn letters(text: &str) -> u64 {
    text.bytes().fold(0, |set, byte| set ^ 1 << (byte.to_ascii_lowercase() % 64))
}

pub fn distance(left: &str, right: &str) -> usize {
    strsim::osa_distance(&left.to_lowercase(), &right.to_lowercase())
}
