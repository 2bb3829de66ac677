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
    /// The tokens that open and close each form of block. Indentation is taken to follow them.
    pub blocks: Vec<(String, String)>,
    /// The operators that are words.
    pub operators: Vec<String>,
    /// What to call a kind of node where one is expected.
    pub words: Vec<Word>,
    /// Tokens that people write in place of others.
    pub slips: Vec<Slip>,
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

/// It is tried only where the text does not parse, so it can refuse no program.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slip {
    pub written: String,
    /// If there are any, one of these tokens must come next.
    #[serde(default)]
    pub before: Vec<String>,
    /// Tokens, with spaces between them. If it is the mark of a comment, the rest of the line goes too.
    pub meant: String,
    /// Without one, the message says only what to write.
    pub message: Option<String>,
}

impl Habits {
    /// How the kinds of node start that a grammar accepts only so that a rule can report them.
    pub const FOREIGN: &str = "foreign_";

    pub(super) fn closer_of(&self, token: &str) -> Option<&str> {
        self.blocks.iter().find(|(opener, _)| opener.eq_ignore_ascii_case(token)).map(|(_, closer)| closer.as_str())
    }

    pub(super) fn opener_of(&self, token: &str) -> Option<&str> {
        self.blocks.iter().find(|(_, closer)| closer.eq_ignore_ascii_case(token)).map(|(opener, _)| opener.as_str())
    }

    pub(super) fn is_closer(&self, token: &str) -> bool {
        self.opener_of(token).is_some()
    }

    pub(super) fn opens_comment(&self, token: &str) -> bool {
        self.comments.iter().any(|(opener, _)| opener == token) || self.line_comment.as_deref() == Some(token)
    }

    pub(super) fn called(&self, kind: &str) -> Option<&str> {
        self.words.iter().find(|word| word.node == kind).map(|word| word.called.as_str())
    }

    /// How a token of a named kind might be written.
    pub(super) fn sample_of(&self, kind: &str) -> Option<&str> {
        match kind {
            "identifier" => Some("x"),
            "integer" | "number" => Some("0"),
            "string" => Some("\"\""),
            _ => self.words.iter().find(|word| word.node == kind)?.covers.first().map(String::as_str),
        }
    }
}

impl Default for Habits {
    fn default() -> Self {
        let word = |(node, called): (&str, &str)| Word { node: node.into(), called: called.into(), covers: Vec::new() };
        Self {
            blames_next_token: false,
            comments: Vec::new(),
            line_comment: None,
            blocks: vec![("{".into(), "}".into())],
            operators: Vec::new(),
            words: [("identifier", "a name"), ("integer", "a number"), ("string", "a string")].map(word).into(),
            slips: Vec::new(),
        }
    }
}
