//! The declarations that a use might have meant, and the names that it might be a misspelling of.

use rustc_hash::FxHashMap;

use super::spelling::distance;
use super::{Analysis, Diagnostic, Explainer, Words};
use crate::datalog::Tuple;
use crate::facts::relations::*;
use crate::facts::{Decl, Name, Use};

/// How many near misses are worded for one use.
const MAX_REJECTED: usize = 20;

/// How many of a program's missing names get near misses in a check. `--explain` gives the rest.
const MAX_HINTED: usize = 100;

#[derive(Clone, Copy)]
pub enum Suggestion {
    Declared(Decl),
    Keyword(Name),
}

pub struct NearMisses {
    pub id: Use,
    /// Each with the reason that it does not apply, nearest first.
    pub rejected: Vec<(Decl, String)>,
    /// Offered only when nothing has the very name.
    pub suggestion: Option<Suggestion>,
}

impl Suggestion {
    pub fn name(self, analysis: &Analysis) -> &str {
        match self {
            Self::Declared(decl) => analysis.name(decl),
            Self::Keyword(word) => analysis.text(word),
        }
    }

    pub fn declaration(self) -> Option<Decl> {
        if let Self::Declared(decl) = self { Some(decl) } else { None }
    }

    /// It goes after "did you mean".
    pub fn describe(self, words: Words) -> String {
        match self {
            Self::Declared(decl) if words.analysis.is_written(decl) => {
                let [name, kind, place] = ["name", "kind", "place"].map(|form| words.node(decl, form));
                format!("{name}, the {kind} at {place}")
            }
            _ => format!("`{}`", self.name(words.analysis)),
        }
    }
}

impl NearMisses {
    /// A reason, with a subject in place of the "it" that most start with.
    pub fn reason_about(subject: &str, reason: &str) -> String {
        reason.strip_prefix("it ").map_or(reason.to_string(), |rest| format!("{subject} {rest}"))
    }

    /// The nearest miss or the suggestion, as a sentence that needs no picture of the source.
    pub fn in_words(&self, analysis: &Analysis) -> Option<String> {
        let words = analysis.words(self.id);
        match self.rejected.first() {
            Some((decl, reason)) => Some(Self::reason_about(&words.node(*decl, ""), reason)),
            None => Some(format!("did you mean {}?", self.suggestion?.describe(words))),
        }
    }
}

impl Explainer<'_> {
    /// The use must be among those that the analysis is [`Analysis::about`].
    pub fn near_misses(&self, id: Use) -> NearMisses {
        let (analysis, prover) = (self.analysis, &self.prover);
        let decl = |tuple: &Tuple| Decl(prover.values(*tuple)[1]);
        let mut rejected = self.tuples(REJECTED, id);
        rejected.sort_by_key(|tuple| (decl(tuple).0.abs_diff(id.0), decl(tuple)));
        let reason =
            |tuple: &Tuple| Some((decl(tuple), analysis.words(id).sentence(&prover.inferences(*tuple).last()?)));
        let mut suggestions = Vec::new();
        if rejected.is_empty() {
            suggestions.extend(analysis.rows_of(SUGGESTS, id).map(|(_, decl)| Suggestion::Declared(decl)));
            suggestions.extend(analysis.rows_of(SUGGESTS_KEYWORD, id).map(|(_, word)| Suggestion::Keyword(word)));
        }
        let closeness = |suggestion: &Suggestion| {
            let (name, nearness) =
                (suggestion.name(analysis), suggestion.declaration().map(|decl| decl.0.abs_diff(id.0)));
            (distance(analysis.name(id), name), nearness.unwrap_or(u32::MAX), name)
        };
        NearMisses {
            id,
            rejected: rejected.iter().take(MAX_REJECTED).filter_map(reason).collect(),
            suggestion: suggestions.into_iter().min_by_key(closeness),
        }
    }
}

impl Analysis {
    /// The near misses of the first few missing names that these diagnostics are about.
    pub fn near_misses_in<'a>(
        &self,
        diagnostics: impl Iterator<Item = &'a Diagnostic>,
    ) -> Result<FxHashMap<Use, NearMisses>, String> {
        let failed: Vec<Use> =
            diagnostics.filter_map(|each| Explainer::failed_use(self, each)).take(MAX_HINTED).collect();
        if failed.is_empty() {
            return Ok(FxHashMap::default());
        }
        let about = self.about(&failed)?;
        let explainer = about.explainer();
        Ok(failed.into_iter().map(|id| (id, explainer.near_misses(id))).collect())
    }
}
