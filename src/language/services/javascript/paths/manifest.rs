//! What a `package.json` says that bears on finding modules.

use std::fmt;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

/// The resolver recurses once for each folder of a path, so a longer one is refused before it gets there.
pub const MAX_DEPTH: usize = 256;

const RESOLVER_FIELDS: [&str; 7] = ["name", "main", "module", "browser", "exports", "imports", "tsconfig"];

const DEPENDENCY_FIELDS: [&str; 4] = ["peerDependencies", "optionalDependencies", "devDependencies", "dependencies"];

/// Why a file of settings was not read.
#[derive(Debug)]
pub enum Unreadable {
    File(String),
    Json(serde_json::Error),
    Yaml(Box<serde_saphyr::Error>),
    TooDeep,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File(reason) => formatter.write_str(reason),
            Self::Json(error) => error.fmt(formatter),
            // The other lines quote the text.
            Self::Yaml(error) => {
                formatter.write_str(error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "))
            }
            Self::TooDeep => write!(formatter, "a path in it is more than {MAX_DEPTH} folders deep"),
        }
    }
}

impl std::error::Error for Unreadable {}

pub fn is_too_deep(path: &str) -> bool {
    path.len() > MAX_DEPTH && path.matches('/').count() > MAX_DEPTH
}

pub fn check_depth(json: &str) -> Result<(), Unreadable> {
    if json.split(['"', '\n']).any(is_too_deep) { Err(Unreadable::TooDeep) } else { Ok(()) }
}

#[derive(Default)]
pub struct Manifest {
    pub name: Option<String>,
    pub version: Option<String>,
    /// The range of versions of each.
    pub dependencies: FxHashMap<String, String>,
    /// Patterns for the folders of the project's own packages.
    pub workspaces: Vec<String>,
    pub has_exports: bool,
    /// Whether a bundler may enter the package by another file than Node does.
    pub has_bundler_entry: bool,
    /// Whether `browser` is a table, which may replace any file of the package and any module that it imports.
    pub has_replacements: bool,
    /// The fields that the resolver needs, as JSON that it is sure to accept. Given a broken manifest it would fail for
    /// every file below, even those that are imported by their paths.
    pub for_resolver: String,
    pub problem: Option<Unreadable>,
}

impl Manifest {
    pub fn parse(text: &str) -> Result<Self, Unreadable> {
        let mut fields: Map<String, Value> = serde_json::from_str(text).map_err(Unreadable::Json)?;
        let field = |name: &str| fields.get(name).unwrap_or(&Value::Null);
        let string = |value: &Value| value.as_str().map(str::to_string);
        let dependencies = DEPENDENCY_FIELDS.iter().filter_map(|name| field(name).as_object()).flatten();
        // Yarn also allows a table, with the patterns under `packages`.
        let workspaces = field("workspaces").get("packages").unwrap_or(field("workspaces"));
        let manifest = Self {
            name: string(field("name")),
            version: string(field("version")),
            dependencies: dependencies.filter_map(|(name, range)| Some((name.clone(), string(range)?))).collect(),
            workspaces: workspaces.as_array().into_iter().flatten().filter_map(string).collect(),
            has_exports: !field("exports").is_null(),
            has_bundler_entry: !field("module").is_null()
                || !field("browser").is_null()
                || depends_on_platform(field("exports")),
            has_replacements: field("browser").is_object(),
            ..Self::default()
        };
        fields.retain(|name, value| RESOLVER_FIELDS.contains(&name.as_str()) && !value.is_null());
        let for_resolver = Value::Object(fields).to_string();
        check_depth(&for_resolver)?;
        Ok(Self { for_resolver, ..manifest })
    }

    /// Nothing is known of what such a package exports, so it exports nothing.
    pub fn unreadable(problem: Unreadable) -> Self {
        Self { for_resolver: r#"{"exports":{}}"#.into(), problem: Some(problem), ..Self::default() }
    }
}

fn depends_on_platform(exports: &Value) -> bool {
    match exports {
        Value::Array(targets) => targets.iter().any(depends_on_platform),
        Value::Object(targets) => targets
            .iter()
            .any(|(key, target)| matches!(key.as_str(), "node" | "browser" | "module") || depends_on_platform(target)),
        _ => false,
    }
}
