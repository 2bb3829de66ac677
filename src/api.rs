//! The library's interface.

use std::fmt;
use std::sync::Arc;

use crate::analysis::{self, Goals};
use crate::datalog::program::{ColumnType, RuleFile};
use crate::facts::{Node, Use};
use crate::language::{Language, Settings, WithUsers, Workspace, analyses, variants, with_includes};
use crate::output::json::{Binding, Diagnostic, Explanation};
use crate::output::{Style, answers, rule_error};
use crate::project::{Pipeline, Rulebook};
use crate::rules::{BadRules, Edits, RuleSet};
use crate::source::{Files, Overlay, Place, SourceFile};

/// Why something could not be done. A mistake in the program analysed is a [`Diagnostic`], not this.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// A language and its rules, ready to analyse any number of programs, from any number of threads.
#[derive(Clone)]
pub struct Resolver {
    language: &'static Language,
    edits: Edits,
    pipeline: Arc<Pipeline>,
    files: Overlay,
}

fn refusal(rules: BadRules) -> Error {
    Error(rule_error::render(&rules, Style { is_coloured: false }))
}

impl Resolver {
    /// `language` is `decaf`, `decaf-stanford`, `javascript`, `inger` or `otil`.
    pub fn new(language: &str) -> Result<Self, Error> {
        let language =
            Language::named(language).ok_or_else(|| Error(format!("there is no language named `{language}`")))?;
        Self::with_edits(language, Edits::default(), Overlay::default())
    }

    fn with_edits(language: &'static Language, edits: Edits, files: Overlay) -> Result<Self, Error> {
        let rules = RuleSet::new(language.name(), &edits).map_err(refusal)?;
        let rulebook = Rulebook::of(language.name(), Arc::new(rules));
        let pipeline = Pipeline { rulebook, lints: Arc::default(), entries: Default::default(), cache: None };
        Ok(Self { language, edits, pipeline: Arc::new(pipeline), files })
    }

    /// Adds a rule file. A rule replaces a built-in one that has its name and derives the same thing. A file that it
    /// includes must have been given to [`Self::with_file`].
    ///
    /// ```
    /// let rules = r#"
    ///     /// [no-var] {decl:name} is a `var`
    ///     warning(decl, "no-var") <-- decl_kind(decl, "var");"#;
    /// let analysis = resolve::Resolver::new("javascript")?.with_rules("style.dl", rules)?.analyse("a.js", "var a;")?;
    /// assert_eq!(analysis.diagnostics()[0].message, "`a` is a `var`");
    /// # Ok::<(), resolve::Error>(())
    /// ```
    pub fn with_rules(mut self, name: &str, text: &str) -> Result<Self, Error> {
        let file = RuleFile::added(name, SourceFile::new(name, text).text);
        let read = |path: &std::path::Path| Ok(RuleFile::added(path.to_string_lossy(), &self.files.read(path)?.text));
        self.edits.files.extend(with_includes(file, &WithUsers(read)).map_err(refusal)?);
        Self::with_edits(self.language, self.edits, self.files)
    }

    /// Adds one of the variants that ship, such as `no-hoisting`.
    pub fn with_variant(mut self, name: &str) -> Result<Self, Error> {
        let (_, file) = variants()
            .chain(analyses())
            .find(|(variant, _)| *variant == name)
            .ok_or_else(|| Error(format!("there is no variant named `{name}`")))?;
        self.edits.files.push(file);
        Self::with_edits(self.language, self.edits, self.files)
    }

    /// What is legal but suspect in the rule files that were added, such as a misspelt kind.
    ///
    /// ```
    /// let rules = r#"warning(decl, "no-let") <-- decl_kind(decl, "lett");"#;
    /// let resolver = resolve::Resolver::new("javascript")?.with_rules("style.dl", rules)?;
    /// assert!(resolver.rule_warnings()[0].contains(r#"did you mean `"let"`?"#));
    /// # Ok::<(), resolve::Error>(())
    /// ```
    pub fn rule_warnings(&self) -> Vec<String> {
        let program = &self.pipeline.rulebook.rules_for(self.language.name()).program;
        let style = Style { is_coloured: false };
        program.warnings.iter().map(|warning| rule_error::warning(warning, &program.files, style)).collect()
    }

    /// Adds a file that programs may import.
    pub fn with_file(mut self, path: &str, text: &str) -> Self {
        self.files.insert(Arc::new(SourceFile::new(path, text)));
        self
    }

    /// The language's tree-sitter grammar.
    pub fn grammar(&self) -> tree_sitter::Language {
        self.language.parser.clone()
    }

    /// Analyses a program. It fails only past a limit; a program with errors still has results.
    pub fn analyse(&self, path: &str, text: &str) -> Result<Analysis, Error> {
        let (file, mut files) =
            (Arc::new(SourceFile::decode(path.as_ref(), text.as_bytes()).map_err(Error)?), self.files.clone());
        files.insert(file.clone());
        let workspace = Arc::new(Workspace::new(Arc::new(files), Settings::default()).map_err(Error)?);
        let goals = Goals::explanations();
        let link =
            self.pipeline.link(self.language, std::slice::from_ref(&file.path), &workspace, &goals).map_err(Error)?;
        link.file(0, &goals).map(Analysis).map_err(Error)
    }
}

/// What the rules derive about one program.
#[derive(Clone, Debug)]
pub struct Analysis(analysis::Analysis);

/// The rows of one relation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relation {
    /// The names of its columns.
    pub columns: Vec<String>,
    /// In the order of the text.
    pub rows: Vec<Vec<Value>>,
}

/// One cell of a [`Relation`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A name, a kind or a type.
    Text(String),
    /// A count or a position in a list.
    Number(u32),
    /// A scope, declaration, use or expression: its number in this program, and where it is.
    Node(u32, Place),
}

impl Analysis {
    /// What each use of a name means, in the order of the text.
    pub fn bindings(&self) -> Vec<Binding<'_>> {
        self.0.uses().into_iter().map(|id| Binding::of(&self.0, &self.0.binding(id))).collect()
    }

    /// The errors and warnings, in order of place.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.0.diagnostics().iter().map(Diagnostic::of).collect()
    }

    /// Why the use at a line and column means what it does.
    ///
    /// ```
    /// let analysis = resolve::Resolver::new("javascript")?.analyse("a.js", "{ var a; }\na;")?;
    /// let rules: Vec<String> = analysis.explain(2, 1)?.steps.into_iter().map(|step| step.rule).collect();
    /// assert_eq!(rules, ["hoist-var", "nearest"]);
    /// # Ok::<(), resolve::Error>(())
    /// ```
    pub fn explain(&self, line: u32, column: u32) -> Result<Explanation<'_>, Error> {
        let offset = self.0.facts.files[0].source.offset(line, column);
        let name = self.0.use_at(offset);
        let id = Use(name.ok_or_else(|| Error(format!("there is no use of a name at {line}:{column}")))?.0);
        let about = self.0.about(&[id]).map_err(Error)?;
        Ok(Explanation::of(&self.0, &about.explainer().explain(id)))
    }

    /// Any base or derived relation.
    ///
    /// ```
    /// let analysis = resolve::Resolver::new("javascript")?.analyse("a.js", "let a; { let a; }")?;
    /// let shadows = analysis.relation("shadows")?;
    /// assert_eq!((shadows.columns, shadows.rows.len()), (vec!["decl".into(), "hidden".into()], 1));
    /// # Ok::<(), resolve::Error>(())
    /// ```
    pub fn relation(&self, name: &str) -> Result<Relation, Error> {
        let id = self
            .0
            .program()
            .relation_named(name)
            .ok_or_else(|| Error(format!("there is no relation named `{name}`")))?;
        self.0.rules.check_readable(id).map_err(Error)?;
        let analysis = self.0.under(self.0.rules.clone(), &Goals::of(&[name])).map_err(Error)?.holder_of(id);
        let columns = &analysis.program()[id].columns;
        let value = |(&value, column_type): (&u32, ColumnType)| match column_type {
            ColumnType::Number => Value::Number(value),
            text if text.is_text() => Value::Text(analysis.plain(value, text)),
            _ => Value::Node(value, analysis.place(Node(value))),
        };
        let rows = answers::sorted_rows(&analysis, id)
            .into_iter()
            .map(|row| row.iter().zip(columns.iter().map(|column| column.column_type)).map(value).collect());
        Ok(Relation { columns: columns.iter().map(|column| column.name.clone()).collect(), rows: rows.collect() })
    }
}
