//! When each language's declarations enter a symbol table, and which may be repeated. It reads only facts.

use rustc_hash::FxHashMap;

use super::Key;
use crate::analysis::Analysis;
use crate::datalog::program::ColumnType;
use crate::facts::relations::*;
use crate::facts::{Decl, Handle, Id, Kind, Node, Row, Scope};

pub enum Repeat {
    Illegal,
    SameSymbol,
    /// Legal, and another symbol.
    Apart,
}

pub struct Discipline<'a> {
    analysis: &'a Analysis,
    language: &'a str,
    /// The scope in which each node is written.
    homes: FxHashMap<Node, Scope>,
    contents: FxHashMap<Scope, Vec<Node>>,
    hoisted: FxHashMap<Scope, Vec<Decl>>,
    in_order: FxHashMap<Node, Vec<Decl>>,
}

const KEEPS_VARS: [Kind; 9] = [
    Kind::SCRIPT,
    Kind::MODULE,
    Kind::COMMONJS,
    Kind::FUNCTION,
    Kind::METHOD,
    Kind::ARROW,
    Kind::BODY,
    Kind::INITIALISER,
    Kind::STATIC_BLOCK,
];

impl<'a> Discipline<'a> {
    pub fn new(analysis: &'a Analysis, language: &'a str) -> Self {
        let declarations =
            || analysis.rows(DECLARES).chain(analysis.rows(IMPLICIT)).map(|(scope, _, decl)| (decl, scope));
        let uses = analysis
            .rows(USES)
            .filter(|(.., id)| analysis.namespace(*id) != "member")
            .map(|(scope, _, id)| (id.into(), scope));
        let scopes = analysis.rows(ENCLOSES).map(|(outer, inner)| (inner.into(), outer));
        let homes = declarations().map(|(decl, scope)| (decl.into(), scope)).chain(uses).chain(scopes).collect();
        let mut this = Self {
            analysis,
            language,
            homes,
            contents: FxHashMap::default(),
            hoisted: FxHashMap::default(),
            in_order: FxHashMap::default(),
        };
        for (decl, scope) in declarations() {
            match this.point_of(decl) {
                Some(point) => {
                    this.homes.entry(point).or_insert(scope);
                    this.in_order.entry(point).or_default().push(decl);
                }
                None => this.tops_of(decl).into_iter().for_each(|top| this.hoisted.entry(top).or_default().push(decl)),
            }
        }
        this.homes.iter().for_each(|(&node, &scope)| this.contents.entry(scope).or_default().push(node));
        this.contents.values_mut().for_each(|nodes| nodes.sort());
        this.hoisted.values_mut().for_each(|declarations| declarations.sort());
        this
    }

    fn kind(&self, node: impl Into<Node>) -> Kind {
        self.analysis.facts.site(node).kind
    }

    fn has<Columns: Row>(&self, relation: Handle<Columns>, first: impl Id) -> bool {
        self.analysis.rows_with(relation, 0, first).next().is_some()
    }

    fn is_marked(&self, decl: Decl, modifier: Kind) -> bool {
        self.analysis.rows_of(MODIFIER, decl).any(|(_, own)| own == modifier)
    }

    fn is_javascript(&self) -> bool {
        self.language == "javascript"
    }

    /// The scopes around a node, from the inside out.
    fn around(&self, node: impl Into<Node>) -> impl Iterator<Item = Scope> {
        std::iter::successors(self.homes.get(&node.into()), |&&scope| self.homes.get(&scope.into())).copied()
    }

    /// The scopes around a node, up to the one that keeps its `var`s.
    fn up_to_function(&self, node: impl Into<Node>) -> Vec<Scope> {
        let mut is_done = false;
        self.around(node)
            .take_while(|&scope| !std::mem::replace(&mut is_done, KEEPS_VARS.contains(&self.kind(scope))))
            .collect()
    }

    fn written(&self, scope: Scope) -> impl Iterator<Item = Decl> + use<'a> {
        self.analysis.rows_of(DECLARES, scope).map(|(.., decl)| decl)
    }

    fn namesakes(&self, scope: Scope, of: impl Into<Node>) -> impl Iterator<Item = Decl> {
        let name = self.key(of.into()).name;
        self.written(scope).filter(move |&other| self.key(other.into()).name == name)
    }

    pub fn written_in(&self, decl: Decl) -> Scope {
        self.homes[&decl.into()]
    }

    pub fn is_declaration(&self, node: Node) -> bool {
        self.analysis.facts.site(node).node_type == ColumnType::Decl
    }

    pub fn roots(&self) -> Vec<Scope> {
        self.analysis
            .rows(SCOPE_KIND)
            .map(|(scope, _)| scope)
            .filter(|&scope| !self.homes.contains_key(&scope.into()))
            .collect()
    }

    pub fn contents(&self, scope: Scope) -> &[Node] {
        self.contents.get(&scope).map_or(&[], Vec::as_slice)
    }

    pub fn key(&self, node: Node) -> Key {
        let (name, namespace) = (self.analysis.facts.name(node), self.analysis.namespace(node));
        Key {
            name: if self.language == "otil" { name.to_lowercase() } else { name.to_string() },
            namespace: namespace.to_string(),
            within: (namespace == "label" && self.is_javascript()).then(|| self.up_to_function(node).pop()).flatten(),
        }
    }

    /// Where a declaration becomes visible, if it must come before its uses.
    fn point_of(&self, decl: Decl) -> Option<Node> {
        let is_inger_variable = self.language == "inger" && [Kind::GLOBAL, Kind::LOCAL].contains(&self.kind(decl));
        let complete = self.analysis.rows_of(COMPLETE_AT, decl).map(|(_, end)| end).next();
        complete.or(is_inger_variable.then_some(decl.into()))
    }

    pub fn visible_from(&self, point: Node) -> Vec<Decl> {
        self.in_order.get(&point).cloned().unwrap_or_default()
    }

    fn is_strict(&self, node: impl Into<Node>) -> bool {
        self.around(node)
            .any(|scope| self.has(STRICT_DIRECTIVE, scope) || [Kind::MODULE, Kind::CLASS].contains(&self.kind(scope)))
    }

    fn is_like_var(&self, decl: Decl) -> bool {
        let scope = self.kind(self.written_in(decl));
        let is_function = [Kind::FUNCTION, Kind::GENERATOR_OR_ASYNC].contains(&self.kind(decl));
        self.kind(decl) == Kind::VAR || (is_function && KEEPS_VARS.contains(&scope) && scope != Kind::MODULE)
    }

    /// The scopes at whose tops a declaration is entered.
    fn tops_of(&self, decl: Decl) -> Vec<Scope> {
        let (kind, home) = (self.kind(decl), self.written_in(decl));
        let path = self.up_to_function(decl);
        let top = path[path.len() - 1];
        match kind {
            Kind::LABEL if self.language == "inger" => vec![top],
            Kind::VAR if self.is_javascript() => vec![top],
            Kind::ARGUMENTS if self.namesakes(home, decl).next().is_some() => Vec::new(),
            Kind::CLASS if self.is_javascript() => {
                self.analysis.rows_of(OPENS, decl).map(|(_, inner)| inner).chain([home]).collect()
            }
            Kind::FUNCTION if self.is_javascript() && home != top && !self.is_strict(decl) => {
                let is_lexical = |other: Decl| {
                    !self.is_like_var(other)
                        && self.kind(other) != Kind::CATCH_PARAMETER
                        && self.analysis.namespace(other) == "value"
                };
                let parameters = self.region_around(top);
                let is_blocked =
                    path[1..].iter().chain(&parameters).any(|&scope| self.namesakes(scope, decl).any(is_lexical));
                if is_blocked { vec![home] } else { vec![home, top] }
            }
            Kind::UNIT => self.around(home).take(1).collect(),
            _ => vec![home],
        }
    }

    pub fn hoisted_to(&self, scope: Scope) -> Vec<Decl> {
        let own = self.hoisted.get(&scope).cloned().unwrap_or_default();
        let is_free = |&import: &Decl| own.iter().all(|&unit| self.key(unit.into()) != self.key(import.into()));
        let clauses = own.iter().filter(|&&decl| self.kind(decl) == Kind::UNIT);
        let units =
            || self.analysis.rows(OPENS).filter(|(unit, _)| [Kind::MODULE, Kind::LIBRARY].contains(&self.kind(*unit)));
        let interfaces =
            clauses.filter_map(|&clause| units().find(|&(unit, _)| self.key(unit.into()) == self.key(clause.into())));
        let mut imports: Vec<Decl> = interfaces
            .flat_map(|(_, interface)| self.written(interface))
            .filter(|&decl| self.kind(decl) != Kind::UNIT)
            .filter(is_free)
            .collect();
        imports.sort();
        [own.clone(), imports].concat()
    }

    /// Whether a declaration can be a duplicate in a scope that it is entered in. A second binding cannot.
    pub fn is_checked_in(&self, decl: Decl, scope: Scope) -> bool {
        let is_moved = [Kind::VAR, Kind::LABEL, Kind::UNIT].contains(&self.kind(decl))
            || self.language == "otil" && self.kind(scope) == Kind::INTERFACE;
        let is_parameters_var = self.is_like_var(decl) && self.region_around(self.written_in(decl)) == Some(scope);
        self.analysis.facts.is_written(decl) && (self.written_in(decl) == scope || is_moved || is_parameters_var)
    }

    /// The scopes that a class inherits from, the furthest first.
    pub fn ancestors(&self, scope: Scope) -> Vec<Scope> {
        let base = |&scope: &Scope| {
            let (class, _) = self.analysis.rows_with(OPENS, 1, scope).next()?;
            let (_, named) =
                self.analysis.rows_of(SUPERTYPE, class).find(|(_, named)| self.kind(*named) == Kind::EXTENDS)?;
            let base =
                self.namesakes(self.written_in(class), named).min().filter(|&base| self.kind(base) == Kind::CLASS)?;
            Some(self.analysis.rows_of(OPENS, base).next()?.1)
        };
        let mut ancestors: Vec<Scope> = Vec::new();
        while let Some(next) =
            base(ancestors.first().unwrap_or(&scope)).filter(|next| *next != scope && !ancestors.contains(next))
        {
            ancestors.insert(0, next);
        }
        ancestors
    }

    /// The scope around this one, if the two count as one for duplicates.
    pub fn region_around(&self, scope: Scope) -> Option<Scope> {
        let is_joined = self.kind(scope) == Kind::IMPLEMENTATION
            || (self.is_javascript() && [Kind::BODY, Kind::CATCH_BODY].contains(&self.kind(scope)));
        self.around(scope).next().filter(|_| is_joined)
    }

    /// The scope over all of whose blocks a declaration's name must be unique.
    pub fn unique_in(&self, decl: Decl) -> Option<Scope> {
        match (self.language, self.kind(decl)) {
            ("decaf", Kind::LOCAL | Kind::PARAMETER) => {
                self.around(decl).find(|&scope| self.kind(scope) != Kind::BLOCK)
            }
            ("inger", Kind::LABEL) => self.around(decl).last(),
            _ => None,
        }
    }

    /// The scopes in which a declaration must meet no obstacle: those that a `var` rises through, or that are around a label.
    pub fn crossed_by(&self, decl: Decl) -> Vec<Scope> {
        let crosses = self.is_javascript() && [Kind::VAR, Kind::LABEL, Kind::LOOP_LABEL].contains(&self.kind(decl));
        if crosses { self.up_to_function(decl) } else { Vec::new() }
    }

    pub fn obstructs(&self, other: Decl, decl: Decl) -> bool {
        let is_on_path = self.around(decl).any(|scope| scope == self.written_in(other));
        is_on_path && !self.is_like_var(other) && ![Kind::CATCH_PARAMETER, Kind::ARGUMENTS].contains(&self.kind(other))
    }

    pub fn repeat(&self, earlier: Decl, later: Decl) -> Repeat {
        let (kinds, home) = ([self.kind(earlier), self.kind(later)], self.written_in(earlier));
        let signature = |decl: Decl| self.analysis.rows_of(SIGNATURE, decl).map(|(_, signature)| signature).next();
        let is_definition = |decl: Decl| {
            self.has(HAS_BODY, decl) || (self.kind(decl) == Kind::GLOBAL && !self.is_marked(decl, Kind::EXTERN))
        };
        let is_same = match self.language {
            "decaf" if signature(earlier).zip(signature(later)).is_some_and(|(one, other)| one != other) => {
                return Repeat::Apart;
            }
            "inger" => {
                kinds[0] == kinds[1]
                    && [Kind::GLOBAL, Kind::FUNCTION].contains(&kinds[0])
                    && !(is_definition(earlier) && is_definition(later))
            }
            "otil" => self.is_marked(earlier, Kind::FORWARD) && self.has(HAS_BODY, later),
            "javascript" => match kinds {
                [Kind::PARAMETER, Kind::PARAMETER] => {
                    self.kind(home) == Kind::FUNCTION && !self.is_strict(earlier) && !self.has(COMPLEX_PARAMETERS, home)
                }
                [Kind::PARAMETER, _] if self.is_like_var(later) && self.has(PARAMETER_EXPRESSIONS, home) => {
                    return Repeat::Apart;
                }
                [Kind::PARAMETER, _] => self.is_like_var(later),
                [Kind::GETTER, Kind::SETTER] | [Kind::SETTER, Kind::GETTER] => {
                    self.is_marked(earlier, Kind::STATIC) == self.is_marked(later, Kind::STATIC)
                }
                [Kind::FUNCTION, Kind::FUNCTION] if !self.is_strict(later) => true,
                _ => self.is_like_var(earlier) && self.is_like_var(later),
            },
            _ => false,
        };
        if is_same { Repeat::SameSymbol } else { Repeat::Illegal }
    }
}
