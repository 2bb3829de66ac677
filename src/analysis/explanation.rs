//! Why a use means what it does: its proof, the scopes searched, and the declarations that came close.

use super::{Analysis, Binding, Diagnostic, Goals, NearMisses, Posed, Told, counted, spelling};
use crate::datalog::program::Voice;
use crate::datalog::{Prover, Tuple};
use crate::facts::relations::*;
use crate::facts::{Decl, Handle, Id, Name, Scope, Use};

/// What [`spelling::resemblances`] reads.
const SPELLINGS: [&str; 4] = [MISSING.name, ASKS.name, BOUND.name, KEYWORD.name];

/// How many missing names of one batch get a spelling suggestion. Each is compared with every declared name.
const MAX_SUGGESTIONS: usize = 100;

/// How many pairs of names in one batch, of those that pass the quick tests, are compared letter by letter.
const MAX_COMPARISONS: usize = 200_000;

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
        analysis.derive(&Goals::diagnostics().and(&SPELLINGS).and(&[RESOLVES.name]))?;
        if analysis.resembles != Posed::All {
            let (resemblances, _) = spelling::resemblances(&analysis, uses, MAX_SUGGESTIONS, MAX_COMPARISONS);
            analysis.resembles = Posed::Some;
            analysis.pose(RESEMBLES, resemblances);
        }
        if analysis.explained != Posed::All {
            analysis.explained = Posed::Some;
            analysis.pose(EXPLAINED, uses.iter().map(|&id| (id,)));
        }
        analysis.derive(&Goals::searches())?;
        Ok(analysis)
    }

    /// Poses the whole question, for a reader who may look at any row of the answer.
    pub(super) fn explain_every_use(&mut self) -> Result<(), String> {
        self.run(self.rules.clone().edited_facts())?;
        self.explained = Posed::All;
        self.pose(EXPLAINED, self.uses().into_iter().map(|id| (id,)));
        Ok(())
    }

    /// Likewise for spellings. It can cost the square of the number of names.
    pub(super) fn compare_every_name(&mut self) -> Result<(), String> {
        self.resembles = Posed::All;
        self.derive(&Goals::of(&SPELLINGS))?;
        let budget = usize::try_from(self.rules.budget).unwrap_or(usize::MAX);
        let (resemblances, is_whole) = spelling::resemblances(self, &self.uses(), usize::MAX, budget);
        if !is_whole {
            return Err(format!("more than {budget} pairs of names are nearly alike; --max-tuples raises that limit"));
        }
        self.pose(RESEMBLES, resemblances);
        Ok(())
    }

    pub fn explainer(&self) -> Explainer<'_> {
        Explainer { analysis: self, prover: self.prover() }
    }

    /// One whose proofs do not stop at the facts.
    pub fn deep_explainer(&self) -> Explainer<'_> {
        Explainer { analysis: self, prover: self.prover().down_to_syntax() }
    }
}

pub struct Explainer<'a> {
    pub analysis: &'a Analysis,
    pub prover: Prover<'a>,
}

impl<'a> Explainer<'a> {
    /// The tuples of a relation that start with `first`, oldest first.
    pub fn tuples<Columns>(&self, handle: Handle<Columns>, first: impl Id) -> Vec<Tuple> {
        let Some(relation) = self.analysis.rules.relation(handle) else { return Vec::new() };
        let rows = self.analysis.table(relation).find(1, &[first.value()]);
        let mut tuples: Vec<Tuple> = rows.map(|row| Tuple { relation, row }).collect();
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
            Some(decl) if self.analysis.is_written(decl) => {
                format!("the {} declared at {}", words.node(decl, "kind"), words.node(decl, "place"))
            }
            Some(decl) => words.node(decl, ""),
            None if !binding.candidates.is_empty() => {
                let places: Vec<String> = binding.candidates.iter().map(|&decl| words.node(decl, "")).collect();
                format!("ambiguous: the rules give it {}", places.join(" and "))
            }
            None if binding.status == Binding::MISSING => "missing: nothing that it can mean is in view".to_string(),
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
        let conclusion = self.conclusion(binding);
        let others = self.tuples(RESOLVES, binding.id).into_iter().filter(|&tuple| Some(tuple) != conclusion);
        others.chain(origins).chain(self.tuples(UNCERTAIN, binding.id)).collect()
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
        let mut steps = words.story(prover, conclusions.into_iter(), |_| true);
        steps.extend(self.surprises(id).into_iter().filter(|told| analysis.program()[told.rule].voice == Voice::Told));
        Explanation {
            headline: format!("{} is {}", words.node(id, ""), self.meaning(&binding)),
            steps,
            searched: searched.iter().map(second).map(Scope).collect(),
            near_misses: self.near_misses(id),
            binding,
            conclusion,
        }
    }

    /// What may surprise a reader about a use, if that has been derived for it.
    pub fn surprises(&self, id: Use) -> Vec<Told> {
        let steps = self.tuples(SURPRISES, id).into_iter().filter_map(|tuple| self.prover.inferences(tuple).next());
        let mut told: Vec<Told> = steps.map(|inference| self.analysis.words(id).told(&inference)).collect();
        told.sort_by_key(|told| told.rule.0);
        told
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
        let steps = words.story(&self.prover, conclusions.iter().copied(), |_| true);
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
