//! How a test program's language writes the comments that hold its expectations.

use crate::language::Language;

#[derive(Clone)]
pub struct CommentMarks {
    /// What opens and closes each form of comment in which a tag may stand.
    pub blocks: Vec<(String, String)>,
    /// What starts a comment that runs to the end of its line.
    line: String,
}

impl CommentMarks {
    pub fn of(language: Option<&Language>) -> Self {
        let habits = language.map(|language| &language.manifest.parser);
        let mut blocks = habits.map(|habits| habits.comments.clone()).unwrap_or_default();
        blocks.truncate(1);
        for usual in [("/*", "*/"), ("(*", "*)")].map(|(open, close)| (open.to_string(), close.to_string())) {
            if !blocks.contains(&usual) {
                blocks.push(usual);
            }
        }
        Self { blocks, line: habits.and_then(|habits| habits.line_comment.clone()).unwrap_or("//".into()) }
    }

    /// What follows `word`, in a line that is a comment and starts with it.
    pub fn starting<'a>(&self, line: &'a str, word: &str) -> Option<&'a str> {
        let (open, close) = &self.blocks[0];
        let block = || line.trim_end().strip_prefix(open.as_str())?.strip_suffix(close.as_str());
        let comment = line.strip_prefix(&self.line).or_else(block)?;
        if word.is_empty() { Some(comment) } else { comment.strip_prefix(' ')?.strip_prefix(word) }
    }

    /// What follows `word` in a comment anywhere in a line, up to the end of the comment.
    pub fn within<'a>(&'a self, line: &'a str, word: &str) -> Option<&'a str> {
        let (open, close) = &self.blocks[0];
        let in_line = line.split_once(&format!("{} {word}", self.line)).map(|(_, rest)| rest);
        in_line.or_else(|| Some(line.split_once(&format!("{open} {word}"))?.1.split_once(close.as_str())?.0))
    }

    /// The text before any further comment.
    pub fn before_next<'a>(&self, text: &'a str) -> &'a str {
        text.split(&self.line).next().unwrap_or_default()
    }
}
