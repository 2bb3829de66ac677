//! Why a use means what it does: its proof, the scopes searched, and the declarations that came close.

use rustc_hash::FxHashSet;

use super::{Analysis, Binding, Diagnostic, Goals, Told, counted};
use crate::datalog::program::RuleId;
use crate::datalog::{Prover, Tuple};
use crate::facts::relations::*;
use crate::facts::{Decl, Handle, Id, Name, Scope, Use};

/// How many missing names of one batch get a spelling suggestion. Each is compared with every declared name.
const MAX_SUGGESTIONS: usize = 100;

/// How many pairs of names in one batch, of those that pass the quick tests, are compared letter by letter.
const MAX_COMPARISONS: usize = 200_000;

/// How many near misses are worded for one use.
const MAX_REJECTED: usize = 20;

pub struct NearMisses {
    pub id: Use,
    /// Each with the reason that it does not apply, nearest first.
    pub rejected: Vec<(Decl, String)>,
    /// Offered only when nothing has the very name.
    pub suggestion: Option<Decl>,
}

pub struct Explanation<'a> {
    pub binding: Binding<'a>,
    pub headline: String,
    pub steps: Vec<Told>,
    pub searched: Vec<Scope>,
    pub near_misses: NearMisses,
    /// The row of `resolves`, `excused` or `missing` that gives its status.
    pub conclusion: Option<Tuple>,
}

impl Analysis {
    /// This analysis, with the searches and near misses of `uses` derived too.
    pub fn about(&self, uses: &[Use]) -> Result<Analysis, String> {
        let mut analysis = self.clone();
        analysis.derive(&Goals::answers())?;
        let resemblances = analysis.resemblances(uses);
        analysis.pose(EXPLAINED, uses.iter().map(|&id| (id,)));
        analysis.pose(RESEMBLES, resemblances);
        analysis.derive(&Goals::of(&[SEARCHED.name, IN_VAIN.name, REJECTED.name, SUGGESTS.name]))?;
        Ok(analysis)
    }

    fn resemblances(&self, uses: &[Use]) -> Vec<(Name, Name)> {
        let mut seen = FxHashSet::default();
        let missing = uses
            .iter()
            .filter(|&&id| self.rows_of(MISSING, id).next().is_some())
            .flat_map(|&id| self.rows_with(ASKS, 3, id));
        let missing: Vec<Name> =
            missing.map(|(_, _, name, _)| name).filter(|&name| seen.insert(name)).take(MAX_SUGGESTIONS).collect();
        if missing.is_empty() {
            return Vec::new();
        }
        let mut declared: Vec<Name> = self.rows(BOUND).map(|(_, _, name)| name).collect();
        declared.sort_unstable();
        declared.dedup();
        let spelling = |name: Name| (name, self.text(name), letters(self.text(name)));
        let declared: Vec<_> = declared.into_iter().map(spelling).collect();
        let (mut pairs, mut comparisons) = (Vec::new(), 0..MAX_COMPARISONS);
        for (name, text, its_letters) in missing.into_iter().map(spelling) {
            let allowed = (text.len() / 3).min(3);
            let is_near = |(other, other_text, other_letters): &&(Name, &str, u64)| {
                // Each edit changes the counts of at most two letters.
                (its_letters ^ other_letters).count_ones() as usize <= 2 * allowed
                    && text.len().abs_diff(other_text.len()) <= allowed
                    && *other != name
                    && text.len() < 100
                    && comparisons.next().is_some()
                    && distance(text, other_text) <= allowed
            };
            pairs.extend(declared.iter().filter(is_near).map(|(other, ..)| (name, *other)));
        }
        pairs
    }

    pub fn explainer(&self) -> Explainer<'_> {
        Explainer { analysis: self, prover: self.prover() }
    }
}

/// For each letter, whether it occurs an odd number of times.
fn letters(text: &str) -> u64 {
    text.bytes().fold(0, |set, byte| set ^ 1 << (byte.to_ascii_lowercase() % 64))
}

fn distance(left: &str, right: &str) -> usize {
    strsim::osa_distance(&left.to_lowercase(), &right.to_lowercase())
}

pub struct Explainer<'a> {
    pub analysis: &'a Analysis,
    pub prover: Prover<'a>,
}

impl<'a> Explainer<'a> {
    /// The tuples of a relation that start with `first`, oldest first.
    pub fn tuples<Columns>(&self, handle: Handle<Columns>, first: impl Id) -> Vec<Tuple> {
        let relation = self.analysis.rules.relation(handle);
        let mut tuples: Vec<Tuple> =
            relation.into_iter().flat_map(|relation| self.prover.matching(relation, &[Some(first.value())])).collect();
        tuples.reverse();
        tuples
    }

    pub fn conclusion(&self, binding: &Binding) -> Option<Tuple> {
        let second = |tuple: &Tuple| self.prover.values(*tuple)[1];
        let excuse = || {
            self.tuples(EXCUSED, binding.id)
                .into_iter()
                .find(|tuple| self.analysis.text(Name(second(tuple))) == binding.status)
        };
        self.tuples(RESOLVES, binding.id)
            .into_iter()
            .min_by_key(second)
            .or_else(excuse)
            .or_else(|| self.tuples(MISSING, binding.id).pop())
    }

    /// What a binding means, as the rest of a sentence that starts "`x` is".
    pub fn meaning(&self, binding: &Binding) -> String {
        let words = self.analysis.words(binding.id);
        match binding.meaning {
            Some(decl) if self.analysis.facts.is_written(decl) => {
                format!("the {} declared at {}", words.node(decl, "kind"), words.node(decl, "place"))
            }
            Some(decl) => words.node(decl, ""),
            None if binding.status == Binding::MISSING => "not declared here".to_string(),
            None => {
                let excuse = self
                    .analysis
                    .rows_of(EXCUSED, binding.id)
                    .find(|(_, reason)| self.analysis.text(*reason) == binding.status);
                excuse.map_or(binding.status, |(_, reason)| self.analysis.noun(reason)).to_string()
            }
        }
    }

    /// The rows that say more of a binding than its conclusion does.
    pub fn sequels(&self, binding: &Binding) -> Vec<Tuple> {
        let origins = binding.meaning.map(|decl| self.tuples(ORIGIN, decl)).unwrap_or_default();
        origins.into_iter().take(1).chain(self.tuples(UNCERTAIN, binding.id)).collect()
    }

    /// The use must be among those that the analysis is [`Analysis::about`].
    pub fn explain(&self, id: Use) -> Explanation<'a> {
        let (analysis, prover) = (self.analysis, &self.prover);
        let (binding, words) = (analysis.binding(id), analysis.words(id));
        let conclusion = self.conclusion(&binding);
        let second = |tuple: &Tuple| prover.values(*tuple)[1];
        let searched = self.tuples(SEARCHED, id);
        // A failed search has no proof of success to tell, so each scope in which it failed is told.
        let in_vain = analysis.rules.relation(IN_VAIN).into_iter();
        let in_vain = in_vain.flat_map(|relation| {
            searched.iter().flat_map(move |searched| prover.matching(relation, &[Some(id.0), Some(second(searched))]))
        });
        let conclusions: Vec<Tuple> = in_vain.chain(conclusion).chain(self.sequels(&binding)).collect();
        Explanation {
            headline: format!("{} is {}", words.node(id, ""), self.meaning(&binding)),
            steps: words.story(prover, conclusions.into_iter(), |_| true),
            searched: searched.iter().map(second).map(Scope).collect(),
            near_misses: self.near_misses(id),
            binding,
            conclusion,
        }
    }

    /// The use must be among those that the analysis is [`Analysis::about`].
    pub fn near_misses(&self, id: Use) -> NearMisses {
        let (analysis, prover) = (self.analysis, &self.prover);
        let decl = |tuple: &Tuple| Decl(prover.values(*tuple)[1]);
        let mut rejected = self.tuples(REJECTED, id);
        rejected.sort_by_key(|tuple| (decl(tuple).0.abs_diff(id.0), decl(tuple)));
        let reason =
            |tuple: &Tuple| Some((decl(tuple), analysis.words(id).sentence(&prover.inferences(*tuple).last()?)));
        let closeness =
            |&decl: &Decl| (distance(analysis.facts.name(id), analysis.facts.name(decl)), decl.0.abs_diff(id.0), decl);
        NearMisses {
            id,
            rejected: rejected.iter().take(MAX_REJECTED).filter_map(reason).collect(),
            suggestion: analysis
                .rows_of(SUGGESTS, id)
                .map(|(_, decl)| decl)
                .filter(|_| rejected.is_empty())
                .min_by_key(closeness),
        }
    }

    /// A headline for a declaration, and the story of where it is bound and what it hides or repeats.
    pub fn declaration(&self, decl: Decl) -> (String, Vec<Told>) {
        let (analysis, words) = (self.analysis, self.analysis.words(decl));
        let scope = analysis
            .rows_with(DECLARES, 2, decl)
            .next()
            .map(|(scope, ..)| format!(" in {}", words.node(scope, "")))
            .unwrap_or_default();
        let uses = analysis.rows_with(RESOLVES, 1, decl).count();
        let title = format!(
            "{} is declared here as {}{scope}, and has {}",
            words.node(decl, "name"),
            words.node(decl, "a"),
            counted(uses, "use")
        );
        let conclusions = self.about_declaration(decl);
        // What it hides is found by a search that starts outside its scope, and only the result is of interest.
        let is_search = |rule: RuleId| Some(analysis.program()[rule].head.relation) == analysis.rules.relation(FINDS);
        let steps = words.story(&self.prover, conclusions.iter().copied(), |rule| !is_search(rule));
        (title, steps)
    }

    /// The rows that say where a declaration is bound, what it hides and what it repeats.
    pub fn about_declaration(&self, decl: Decl) -> Vec<Tuple> {
        let binds = self
            .analysis
            .rules
            .relation(BINDS)
            .into_iter()
            .flat_map(|binds| self.prover.matching(binds, &[None, None, None, Some(decl.0)]));
        binds
            .chain(self.tuples(ORIGIN, decl))
            .chain(self.tuples(SHADOWS, decl))
            .chain(self.tuples(DUPLICATE, decl))
            .collect()
    }

    /// How a diagnostic's premises came to hold.
    pub fn reasons(&self, diagnostic: &Diagnostic) -> Vec<Told> {
        let Some(cause) = &diagnostic.cause else { return Vec::new() };
        self.analysis
            .words(cause.node)
            .story(&self.prover, cause.inference.supports.iter().flatten().copied(), |_| true)
    }

    /// The use whose lookup failed, if that is what a diagnostic is about.
    pub fn failed_use(analysis: &Analysis, diagnostic: &Diagnostic) -> Option<Use> {
        diagnostic.node().map(|node| Use(node.0)).filter(|&id| analysis.rows_of(MISSING, id).next().is_some())
    }
}
