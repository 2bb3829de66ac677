//! Seeded random programs. They draw on a few names, so that those often collide.

use fastrand::Rng;

pub const LANGUAGES: [(&str, &str); 5] =
    [("decaf", "decaf"), ("decaf-stanford", "decaf"), ("javascript", "js"), ("inger", "i"), ("otil", "otil")];

/// A grammar: each rule is a letter and its choices, of which the first ends the recursion.
/// In a choice, `%N` stands for that rule, and `%*N` for up to three of it.
type Grammar = &'static [(char, &'static [&'static str])];

const DECAF: Grammar = &[
    ('P', &["%C %*C"]),
    ('C', &["class %T {\n%*V %*M}\n"]),
    ('M', &["void %N() %B", "int %N(%T %N) %B", "%T %N(int %N, int %N) %B"]),
    ('B', &["{\n%*V %*S}\n"]),
    ('V', &["int %N;\n", "%T %N;\n"]),
    ('S', &["%N = %N + 1;\n", "%B", "while (%N) %B", "%N(%N.%N);\n", "%N.%N(new %T());\n"]),
    ('T', &["A", "B", "C"]),
    ('N', &["a", "b", "c", "d", "e"]),
];

const STANFORD: Grammar = &[
    ('P', &["%*D class A {\n%*V} %*D class B extends A {\n%*F} class C extends B {\n%*F} %*D"]),
    ('D', &["%V", "%F"]),
    ('F', &["void %N() %B", "int %N(int %N, A %N) %B"]),
    ('B', &["{\n%*V %*S}\n"]),
    ('V', &["int %N;\n", "B %N;\n"]),
    ('S', &["%N = %N * 2;\n", "%B", "for (; %N; ) %B", "Print(%N(%N.%N));\n"]),
    ('N', &["a", "b", "c", "d", "e", "f", "g"]),
];

const JAVASCRIPT: Grammar = &[
    ('P', &["%*S %*S", "'use strict';\n%*S %*S"]),
    ('B', &["{\n%*S}\n"]),
    (
        'S',
        &[
            "%N(%N);\n",
            "var %N = %N;\n",
            "let %N = { %N };\n",
            "const { %N } = %N;\n",
            "%B",
            "%B",
            "function %N(%N, %N) %B",
            "function %N(%N = %N) %B",
            "(function %N() %B);\n",
            "((%N) => %B);\n",
            "try %B catch (%N) %B",
            "for (let %N of %N) %B",
            "class %N { m(%N) %B}\n",
            "%N: { break %N; %*S}\n",
        ],
    ),
    ('N', &["a", "b", "c", "d", "e", "f"]),
];

const INGER: Grammar = &[
    ('P', &["module m;\n%*D %*D"]),
    ('D', &["int %N = %N;\n", "extern int %N;\n", "%F : int %N -> int;\n", "%F : int %N, %N -> int %B"]),
    ('B', &["{\n%*S %*S}\n"]),
    ('S', &["%N = %F(%N);\n", "int %N = %N, %N;\n", "%B", "label %N;\n", "goto_considered_harmful %N;\n", "int %F;\n"]),
    ('F', &["f", "g", "h"]),
    ('N', &["a", "b", "c", "d"]),
];

const OTIL: Grammar = &[
    ('P', &["PROGRAM p;\n%*D %*D BEGIN %*S END", "MODULE m;\n%*V IMPLEMENTATION %*D %*D END"]),
    (
        'D',
        &[
            "%V",
            "TYPE %N = (%N, %N);\n",
            "PROCEDURE %N(%N : bit);\n%*V BEGIN %*S END;\n",
            "PROCEDURE %N(x : %N); FORWARD;\n",
        ],
    ),
    ('V', &["VAR %N, %N : bit;\n", "CONST %N : %N <- %N;\n"]),
    ('S', &["%N <- %N;\n", "%N(%N);\n"]),
    ('N', &["a", "A", "b", "c", "D", "d", "e", "f", "g", "h"]),
];

fn expand(grammar: Grammar, rule: char, depth: usize, random: &mut Rng, text: &mut String) {
    let (_, choices) = grammar.iter().find(|(name, _)| *name == rule).unwrap();
    let is_name = matches!(rule, 'N' | 'T');
    let mut characters = choices[if depth > 6 && !is_name { 0 } else { random.usize(..choices.len()) }].chars();
    while let Some(character) = characters.next() {
        match (character == '%').then(|| characters.next()).flatten() {
            None => text.push(character),
            Some('*') => {
                let repeated = characters.next().unwrap();
                (0..random.usize(..=3)).for_each(|_| expand(grammar, repeated, depth + 1, random, text));
            }
            Some(inner) => expand(grammar, inner, depth + 1, random, text),
        }
    }
}

/// A program with no syntax error.
pub fn program(language: &str, seed: u64) -> String {
    let grammars = [DECAF, STANFORD, JAVASCRIPT, INGER, OTIL];
    let mut text = String::new();
    expand(
        grammars[LANGUAGES.iter().position(|(name, _)| *name == language).unwrap()],
        'P',
        0,
        &mut Rng::with_seed(seed),
        &mut text,
    );
    text
}

/// How many seeds a property tries. `SEEDS` asks for a longer run.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(usual, |count| count.parse().unwrap())
}
