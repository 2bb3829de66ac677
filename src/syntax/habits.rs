//! What a language's syntax errors depend on, beyond its parser. It is the `[parser]` table of a manifest.

#[derive(Clone, Debug, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Habits {
    /// Whether a missing `;` is reported at the next token, as yacc does, and not where it belongs.
    pub blames_next_token: bool,
    /// What opens and closes each form of block comment.
    pub comments: Vec<(String, String)>,
    /// What starts a comment that runs to the end of its line, for the annotations of tests.
    pub line_comment: Option<String>,
    /// The tokens that end a list of statements.
    pub closers: Vec<String>,
    /// The operators that are words.
    pub operators: Vec<String>,
    /// What to call a kind of node where one is expected.
    pub words: Vec<Word>,
    /// What can start a line only as the start of a top-level item. A large file may be cut there.
    pub item_starts: Vec<String>,
}

#[derive(Clone, Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Word {
    pub node: String,
    pub called: String,
    /// The tokens that then need no mention of their own.
    #[serde(default)]
    pub covers: Vec<String>,
}

impl Default for Habits {
    fn default() -> Self {
        let word = |(node, called): (&str, &str)| Word { node: node.into(), called: called.into(), covers: Vec::new() };
        Self {
            blames_next_token: false,
            comments: Vec::new(),
            line_comment: None,
            closers: vec!["}".into()],
            operators: Vec::new(),
            words: [("identifier", "a name"), ("integer", "a number"), ("string", "a string")].map(word).into(),
            item_starts: Vec::new(),
        }
    }
}
