//! Hoisting, Annex B, labels, and the many declarations that may repeat.

use crate::analysis::reference::Key;
use crate::analysis::reference::discipline::{Arrival, Discipline, Layout, Repeat};
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Node, Scope};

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

/// The scopes around a node, up to the one that keeps its `var`s.
fn up_to_function(layout: &Layout, node: impl Into<Node>) -> Vec<Scope> {
    let mut scopes = Vec::new();
    for scope in layout.around(node) {
        scopes.push(scope);
        if KEEPS_VARS.contains(&layout.kind(scope)) {
            break;
        }
    }
    scopes
}

fn is_strict(layout: &Layout, decl: Decl) -> bool {
    layout
        .around(decl)
        .any(|scope| layout.has(STRICT_DIRECTIVE, scope) || [Kind::MODULE, Kind::CLASS].contains(&layout.kind(scope)))
}

fn is_like_var(layout: &Layout, decl: Decl) -> bool {
    let scope = layout.kind(layout.written_in(decl));
    let is_function = [Kind::FUNCTION, Kind::GENERATOR_OR_ASYNC].contains(&layout.kind(decl));
    layout.kind(decl) == Kind::VAR || (is_function && KEEPS_VARS.contains(&scope) && scope != Kind::MODULE)
}

pub struct JavaScript;

impl Discipline for JavaScript {
    fn key(&self, layout: &Layout, node: Node) -> Key {
        let key = layout.plain_key(node);
        if key.namespace == "label" { Key { within: up_to_function(layout, node).pop(), ..key } } else { key }
    }

    fn point_of(&self, _: &Layout, _: Decl) -> Option<Node> {
        None
    }

    fn waits_its_turn(&self, _: &Layout, _: Decl) -> bool {
        false
    }

    fn arrival(&self, layout: &Layout, decl: Decl) -> Arrival {
        match layout.kind(decl) {
            Kind::FUNCTION | Kind::GENERATOR_OR_ASYNC => Arrival::AheadWithBody,
            Kind::VAR => Arrival::AheadUndefined,
            Kind::LET | Kind::CONST | Kind::USING | Kind::CLASS => Arrival::AheadWithoutValue,
            Kind::IMPORT => Arrival::Given,
            _ if layout.analysis.namespace(decl) == "private" => Arrival::Ahead,
            _ => Arrival::InPlace,
        }
    }

    fn tops_of(&self, layout: &Layout, decl: Decl) -> Vec<Scope> {
        let (home, path) = (layout.written_in(decl), up_to_function(layout, decl));
        let top = path[path.len() - 1];
        match layout.kind(decl) {
            Kind::VAR => vec![top],
            Kind::ARGUMENTS if layout.namesakes(home, decl).next().is_some() => Vec::new(),
            Kind::CLASS => layout.analysis.rows_of(OPENS, decl).map(|(_, inner)| inner).chain([home]).collect(),
            Kind::FUNCTION if home != top && !is_strict(layout, decl) => {
                let is_lexical = |other: Decl| {
                    !is_like_var(layout, other)
                        && layout.kind(other) != Kind::CATCH_PARAMETER
                        && layout.analysis.namespace(other) == "value"
                };
                let parameters = layout.region_around(top);
                let is_blocked =
                    path[1..].iter().chain(&parameters).any(|&scope| layout.namesakes(scope, decl).any(is_lexical));
                if is_blocked { vec![home] } else { vec![home, top] }
            }
            _ => vec![home],
        }
    }

    fn is_moved_to(&self, layout: &Layout, decl: Decl, scope: Scope) -> bool {
        [Kind::VAR, Kind::LABEL].contains(&layout.kind(decl))
            || (is_like_var(layout, decl) && layout.region_around(layout.written_in(decl)) == Some(scope))
    }

    fn joins_outer(&self, layout: &Layout, scope: Scope) -> bool {
        [Kind::BODY, Kind::CATCH_BODY].contains(&layout.kind(scope))
    }

    /// A `var` rises through the scopes around it, and a label may not be inside its like.
    fn is_obstructed_by(&self, layout: &Layout, decl: Decl, other: Decl, scope: Scope) -> bool {
        [Kind::VAR, Kind::LABEL, Kind::LOOP_LABEL].contains(&layout.kind(decl))
            && up_to_function(layout, decl).contains(&scope)
            && layout.around(decl).any(|scope| scope == layout.written_in(other))
            && !is_like_var(layout, other)
            && ![Kind::CATCH_PARAMETER, Kind::ARGUMENTS].contains(&layout.kind(other))
    }

    fn repeat(&self, layout: &Layout, earlier: Decl, later: Decl) -> Repeat {
        let home = layout.written_in(earlier);
        let is_same = match [layout.kind(earlier), layout.kind(later)] {
            [Kind::PARAMETER, Kind::PARAMETER] => {
                layout.kind(home) == Kind::FUNCTION
                    && !is_strict(layout, earlier)
                    && !layout.has(COMPLEX_PARAMETERS, home)
            }
            [Kind::PARAMETER, _] if is_like_var(layout, later) && layout.has(PARAMETER_EXPRESSIONS, home) => {
                return Repeat::Apart;
            }
            [Kind::PARAMETER, _] => is_like_var(layout, later),
            [Kind::GETTER, Kind::SETTER] | [Kind::SETTER, Kind::GETTER] => {
                layout.is_marked(earlier, Kind::STATIC) == layout.is_marked(later, Kind::STATIC)
            }
            [Kind::FUNCTION, Kind::FUNCTION] if !is_strict(layout, later) => true,
            _ => is_like_var(layout, earlier) && is_like_var(layout, later),
        };
        if is_same { Repeat::SameSymbol } else { Repeat::Illegal }
    }
}
