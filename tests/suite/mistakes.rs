//! One mistake gets one message, at its place. The mistakes are made in the valid programs of each teaching language.
//!
//! `CORPUS=FOLDER` makes them in that folder's valid programs, and `--nocapture` shows the figures.

use std::ops::Range;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use resolve::{Diagnostic, Resolver, Severity};

use crate::random;
use crate::support::{Folder, ROOT, files_under};

const TEACHING: [(&str, &str); 4] = [("decaf", "decaf"), ("decaf-stanford", "decaf"), ("inger", "i"), ("otil", "otil")];

struct Corpus {
    resolver: Resolver,
    name: String,
    /// Each text, and where its tokens are.
    programs: Vec<(String, Vec<Range<usize>>)>,
}

impl Corpus {
    fn of(language: &str, extension: &str) -> Self {
        let folders = match std::env::var_os("CORPUS") {
            Some(folder) => vec![PathBuf::from(folder)],
            None => ["examples", "tests/valid"].map(|folder| Path::new(ROOT).join(folder)).into(),
        };
        let resolver = Resolver::new(language).unwrap();
        let mut corpus = Self { resolver, name: format!("main.{extension}"), programs: Vec::new() };
        for path in folders.iter().flat_map(|folder| files_under(folder)) {
            if path.extension().is_some_and(|own| own == extension)
                && let Ok(text) = std::fs::read_to_string(path)
                && corpus.resolver.analyse(&corpus.name, &text).is_ok_and(|analysis| analysis.diagnostics().is_empty())
            {
                let tokens = corpus.tokens(&text);
                corpus.programs.push((text, tokens));
            }
        }
        corpus.programs.retain(|(_, tokens)| !tokens.is_empty());
        corpus
    }

    fn all() -> impl Iterator<Item = (&'static str, Self)> {
        let corpora = TEACHING.into_iter().map(|(language, extension)| (language, Self::of(language, extension)));
        corpora.filter(|(_, corpus)| !corpus.programs.is_empty() || std::env::var_os("CORPUS").is_none())
    }

    fn tokens(&self, text: &str) -> Vec<Range<usize>> {
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&self.resolver.grammar()).unwrap();
        let tree = parser.parse(text, None).unwrap();
        let (mut tokens, mut pending) = (Vec::new(), vec![tree.root_node()]);
        while let Some(node) = pending.pop() {
            if node.is_extra() {
                continue;
            }
            if node.child_count() == 0 {
                tokens.push(node.byte_range());
            }
            pending.extend(node.children(&mut node.walk()));
        }
        tokens
    }

    fn errors_without(&self, text: &str, tokens: &[&Range<usize>]) -> (String, Vec<Diagnostic>) {
        let mut mutant = text.to_string();
        for &token in tokens {
            mutant.replace_range(token.clone(), &" ".repeat(token.len()));
        }
        let mut errors = self.resolver.analyse(&self.name, &mutant).unwrap().diagnostics();
        errors.retain(|diagnostic| diagnostic.severity == Severity::Error);
        (mutant, errors)
    }
}

#[test]
fn deleting_a_token_nearly_always_gives_one_error_within_a_line() {
    for (language, corpus) in Corpus::all() {
        let (mut random, mut hits, mut misses) = (Rng::with_seed(1), 0, Vec::new());
        for _ in random::seeds(400) {
            let (text, tokens) = random.choice(&corpus.programs).unwrap();
            let token = random.choice(tokens).unwrap();
            let line = text[..token.start].matches('\n').count() + 1;
            match &corpus.errors_without(text, &[token]).1[..] {
                [] => {}
                [error] if (error.place.line as usize).abs_diff(line) <= 1 => hits += 1,
                errors => {
                    let told = Vec::from_iter(errors.iter().map(|error| (error.place.line, &error.message)));
                    let source = text.lines().nth(line - 1).unwrap().trim();
                    misses.push(format!("`{}` in line {line}, `{source}`: {told:?}", &text[token.clone()]));
                }
            }
        }
        let total = hits + misses.len();
        println!("{language}: {hits} of {total}, in {} programs", corpus.programs.len());
        assert!(hits > 0 && 100 * hits >= 95 * total, "{language}: {hits} of {total}\n{}", misses.join("\n"));
    }
}

#[test]
fn deleting_two_line_ending_semicolons_gives_two_errors() {
    for (language, corpus) in Corpus::all() {
        let (mut random, mut tried) = (Rng::with_seed(2), 0);
        for _ in random::seeds(100) {
            let (text, tokens) = random.choice(&corpus.programs).unwrap();
            let ends_line = |token: &&Range<usize>| {
                &text[(*token).clone()] == ";"
                    && text[token.end..].lines().next().is_none_or(|rest| rest.trim().is_empty())
            };
            let pair = random.choose_multiple(tokens.iter().filter(ends_line), 2);
            // Some are not needed, as the last of an OTIL block is not.
            if pair.len() == 2 && pair.iter().all(|token| !corpus.errors_without(text, &[token]).1.is_empty()) {
                let (mutant, errors) = corpus.errors_without(text, &pair);
                assert_eq!(errors.len(), 2, "{mutant}\n{errors:#?}");
                tried += 1;
            }
        }
        println!("{language}: {tried} pairs");
        assert!(tried > 0, "{language}");
    }
}

#[test]
fn the_words_of_other_languages_may_still_be_names() {
    let words = ["public", "private", "protected", "static", "final", "import", "do"];
    for (language, extension, own) in
        [("decaf", "decaf", &["for", "extends"][..]), ("decaf-stanford", "decaf", &[]), ("inger", "i", &["for"])]
    {
        let resolver = Resolver::new(language).unwrap();
        let codes = |text: &str| {
            let analysis = resolver.analyse(&format!("main.{extension}"), text).unwrap();
            Vec::from_iter(analysis.diagnostics().into_iter().map(|diagnostic| diagnostic.code))
        };
        let words = if language == "inger" { own.to_vec() } else { [&words, own].concat() };
        for seed in random::seeds(60) {
            let (text, mut random) = (random::program(language, seed), Rng::with_seed(seed));
            let (name, word) = (random.choice(["a", "b", "B", "f"]).unwrap(), random.choice(&words).unwrap());
            // Before a constructor, `public` is a modifier unless a class has that name.
            if name == "B" && !text.contains("class B") {
                continue;
            }
            let renamed = regex::Regex::new(&format!(r"\b{name}\b")).unwrap().replace_all(&text, *word);
            assert_eq!(codes(&renamed), codes(&text), "{renamed}");
        }
    }
}

#[test]
fn the_same_mistake_on_every_line_is_told_for_each() {
    let text: String = (0..40).map(|index| format!("export Part{index} from './part{index}';\n")).collect();
    let output = Folder::new().write("a.mjs", text).run(&["--format", "short", "a.mjs"]);
    assert_eq!((output.status, output.stdout.matches("error[syntax]").count()), (1, 40), "{}", output.stdout);
}
