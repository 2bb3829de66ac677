//! A mistake in a rule file, with the places that show it.

use super::Span;

#[derive(Clone, Debug)]
pub struct RuleError {
    pub message: String,
    /// The first label is where the mistake is.
    pub labels: Vec<(Span, String)>,
    pub help: Option<String>,
    /// The file names a relation or rule that is not there, so it may be meant for another language.
    pub is_unknown_name: bool,
    /// It is a warning that rests on which kinds the language has.
    pub is_about_a_kind: bool,
}

/// Why some rules cannot be run: at least one error, and the warnings about the rest.
#[derive(Clone, Debug)]
pub struct Mistakes {
    pub errors: Vec<RuleError>,
    pub warnings: Vec<RuleError>,
}

impl From<RuleError> for Mistakes {
    fn from(error: RuleError) -> Self {
        Self { errors: vec![error], warnings: Vec::new() }
    }
}

impl RuleError {
    pub fn new(message: impl Into<String>, span: Span, label: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            labels: vec![(span, label.into())],
            help: None,
            is_unknown_name: false,
            is_about_a_kind: false,
        }
    }

    pub fn unknown<'a>(what: &str, name: &str, span: Span, known: impl Iterator<Item = &'a str>) -> Self {
        Self {
            help: nearest(name, known).map(|other| format!("did you mean `{other}`?")),
            is_unknown_name: true,
            ..Self::new(format!("there is no {what} named `{name}`"), span, format!("unknown {what}"))
        }
    }

    pub fn label(mut self, span: Span, label: impl Into<String>) -> Self {
        self.labels.push((span, label.into()));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}

/// The known word that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = name.len() / 3 + 1;
    known
        .filter(|other| other.len().abs_diff(name.len()) <= allowed)
        .map(|other| {
            (strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase()), !other.starts_with(name), other)
        })
        .filter(|(distance, ..)| *distance <= allowed)
        .min()
        .map(|(.., other)| other)
}
