//! What each node is and where: as the front end gave it, with whatever part the rules give it to play.
//!
//! One node may play several parts, as a name that an assignment both declares and uses does. Its type, or that of
//! the column that it came from, says which is meant.

use super::Analysis;
use crate::datalog::program::ColumnType;
use crate::facts::relations::*;
use crate::facts::{Decl, Id, Kind, Name, Node, ProgramFile, Scope, Site, Use};
use crate::source::{Place, Span, is_same_path};

/// In order of preference, where nothing says which is meant.
const PARTS: [ColumnType; 4] = [ColumnType::Use, ColumnType::Decl, ColumnType::Scope, ColumnType::Expr];

/// A scope, a declaration, a use, an expression, or any node.
pub trait AnyNode: Id + Into<Node> {}

impl<Each: Id + Into<Node>> AnyNode for Each {}

impl Analysis {
    pub fn site<Which: AnyNode>(&self, node: Which) -> Site {
        self.site_as(node.into(), Which::TYPE)
    }

    /// The node in a part that a column of this type can hold, if it plays one.
    pub fn site_as(&self, node: Node, column_type: ColumnType) -> Site {
        let given = self.facts.given_site(node);
        if self.facts.is_foreign(node) {
            return given;
        }
        let site = self.in_any_part(node, given, column_type);
        if !self.rules.lowers() || (site.node_type == given.node_type && given.node_type != ColumnType::Node) {
            return site;
        }
        self.placed(node, site)
    }

    /// As [`Self::site_as`], for those who want only its kind or its name.
    pub(super) fn unplaced_site<Which: AnyNode>(&self, node: Which) -> Site {
        self.in_any_part(node.into(), self.facts.given_site(node), Which::TYPE)
    }

    fn in_any_part(&self, node: Node, given: Site, column_type: ColumnType) -> Site {
        let is_settled = given.node_type != ColumnType::Node && column_type.includes(given.node_type);
        if !self.rules.lowers() || is_settled || self.facts.is_foreign(node) {
            return given;
        }
        let fitting = PARTS.into_iter().filter(|&part| column_type.includes(part));
        let mut parts = fitting.chain(PARTS.into_iter().filter(|&part| !column_type.includes(part)));
        parts.find_map(|part| self.in_part(node, given, part)).unwrap_or(given)
    }

    /// It has the kind and name of that part, and is still where the grammar has it.
    fn in_part(&self, node: Node, given: Site, part: ColumnType) -> Option<Site> {
        if given.node_type == part {
            return Some(given);
        }
        let shown_name = || self.rows_of(SHOWN_NAME, node).next().map(|(_, name)| name);
        // Of several kinds, the one that sorts first is the same on every run.
        let first = |kinds: &mut dyn Iterator<Item = Kind>| kinds.min_by_key(|&kind| self.text(kind));
        let (kind, name) = match part {
            ColumnType::Use => {
                let (_, name, _) = self.rows_with(USES, 2, node).next()?;
                // What is both read and written is shown as written.
                let kinds = self.rows_of(USE_KIND, Use(node.0)).map(|(_, kind)| kind);
                (kinds.min_by_key(|&kind| (kind != Kind::WRITE, self.text(kind))), Some(name))
            }
            ColumnType::Decl => {
                let (_, name, _) = self.rows_with(DECLARES, 2, node).chain(self.rows_with(IMPLICIT, 2, node)).next()?;
                (first(&mut self.rows_of(DECL_KIND, Decl(node.0)).map(|(_, kind)| kind)), Some(name))
            }
            ColumnType::Scope => {
                (Some(first(&mut self.rows_of(SCOPE_KIND, Scope(node.0)).map(|(_, kind)| kind))?), shown_name())
            }
            _ => (Some(first(&mut self.rows_of(SHOWN_AS, node).map(|(_, kind)| kind))?), shown_name()),
        };
        Some(Site { node_type: part, kind: kind.unwrap_or(given.kind), name, ..given })
    }

    fn placed(&self, node: Node, given: Site) -> Site {
        if given.file == Site::ELSEWHERE {
            return given;
        }
        let mut site = self.as_shown(node, given);
        if given.node_type == ColumnType::Scope {
            let is_whole_file = self.facts.files[site.file as usize].source.whole() == site.extent;
            if site.span == given.span {
                site.span = Span::at(site.extent.start);
            } else if !is_whole_file && site.extent.contains(site.span.start) {
                site.extent.start = site.span.end;
            }
        } else if matches!(given.node_type, ColumnType::Use | ColumnType::Decl) {
            // A name is its own place, and one that the language declares has no text.
            let is_implied = given.node_type == ColumnType::Decl && self.rows_with(IMPLICIT, 2, node).next().is_some();
            site.span = if is_implied { Span::at(given.span.start) } else { given.span };
        }
        site
    }

    fn as_shown(&self, node: Node, mut site: Site) -> Site {
        let file = site.file;
        let span_of = |(_, other): (Node, Node)| {
            let other = self.facts.given_site(other);
            (other.file == file && file != Site::ELSEWHERE).then_some(other.span)
        };
        for more in self.rows_of(SHOWN_OVER, node).filter_map(span_of) {
            site.extent = Span { start: site.extent.start.min(more.start), end: site.extent.end.max(more.end) };
        }
        site.span = self.rows_of(SHOWN_AT, node).filter_map(span_of).min().unwrap_or(site.span);
        site
    }

    /// Each node that plays a part, once for each, in order of id. Syntax errors and the like are among them.
    pub fn nodes(&self) -> Vec<(Node, Site)> {
        let recorded = self.facts.recorded_nodes().map(|node| (node, self.facts.given_site(node)));
        let mut nodes: Vec<(Node, Site)> = recorded.collect();
        if !self.rules.lowers() {
            return nodes;
        }
        let mut parts: Vec<(Node, usize)> = self.rows(USES).map(|(.., id)| (id.into(), 0)).collect();
        parts.extend(self.rows(DECLARES).chain(self.rows(IMPLICIT)).map(|(.., decl)| (decl.into(), 1)));
        parts.extend(self.rows(SCOPE_KIND).map(|(scope, _)| (scope.into(), 2)));
        parts.extend(self.rows(SHOWN_AS).map(|(expr, _)| (expr, 3)));
        parts.sort_unstable();
        parts.dedup();
        // A recorded node that is plain gives way to the parts that it plays.
        nodes.retain(|(node, site)| {
            site.node_type != ColumnType::Node || parts.binary_search_by_key(node, |&(other, _)| other).is_err()
        });
        for (node, part) in parts {
            let given = self.facts.given_site(node);
            if given.node_type != PARTS[part] {
                nodes.extend(self.in_part(node, given, PARTS[part]).map(|site| (node, self.placed(node, site))));
            }
        }
        nodes.sort_by_key(|&(node, _)| node);
        nodes
    }

    /// Where a node is met in a walk through the text. A scope is met after the parts of it that stand outside it,
    /// and a node that rules made is met where it is said to be.
    pub fn order<Which: AnyNode>(&self, node: Which) -> (Node, bool, Node) {
        let id = node.into();
        if let Some(made) = self.facts.values.made_node(id.0) {
            return (Node(made.anchor), false, id);
        }
        let entry =
            if Which::TYPE == ColumnType::Scope { self.rows_of(ENTERED_AFTER, Scope(id.0)).max() } else { None };
        entry.map_or((id, false, id), |(_, point)| (point, true, id))
    }

    pub fn file_of(&self, node: impl Into<Node>) -> Option<&ProgramFile> {
        self.facts.files.get(self.facts.given_site(node).file as usize)
    }

    pub fn place(&self, node: impl AnyNode) -> Place {
        // Nothing else moves the start of a node, and most are names, of which there are many.
        let may_move = || {
            self.rows_of(SHOWN_AT, node.into()).next().is_some()
                || self.rows_of(SCOPE_KIND, Scope(node.value())).next().is_some()
        };
        let site = if self.rules.lowers() && may_move() { self.site(node) } else { self.facts.given_site(node) };
        self.facts.place_of(&site)
    }

    /// The node's name; empty if it has none.
    pub fn name(&self, node: impl AnyNode) -> &str {
        self.unplaced_site(node).name.map_or("", |name: Name| self.text(name))
    }

    /// Whether some text declares it, as opposed to the language itself.
    pub fn is_written(&self, decl: Decl) -> bool {
        let Site { span, .. } = self.site(decl);
        span.start < span.end
    }

    /// The uses, and then the declarations. A node that is both comes twice.
    pub fn names(&self) -> impl Iterator<Item = Node> {
        let uses = self.rows(USES).map(|(.., id)| Node::from(id));
        uses.chain(self.rows(DECLARES).map(|(.., decl)| decl.into()))
    }

    /// The use or written declaration whose name covers an offset in the root file.
    pub fn name_at(&self, offset: u32) -> Option<Node> {
        let is_there = |&node: &Node| {
            let site = self.facts.given_site(node);
            site.file == 0 && site.span.contains(offset)
        };
        self.names().filter(is_there).min()
    }

    /// The same, if it is a use.
    pub fn use_at(&self, offset: u32) -> Option<Node> {
        self.name_at(offset).filter(|&name| self.site(name).node_type == ColumnType::Use)
    }

    /// The first node of a type at a line and column, in the root file for choice. If none there plays a part, any
    /// node will do, and it is the outermost.
    pub fn node_at(&self, line: u32, column: u32, column_type: ColumnType) -> Option<Node> {
        self.node_in(None, line, column, column_type)
    }

    /// The same, in the file that has a path if that is given.
    pub fn node_in(&self, path: Option<&str>, line: u32, column: u32, column_type: ColumnType) -> Option<Node> {
        if line == 0 || path.is_some_and(|path| !self.has_file(path)) {
            return None;
        }
        let offset = self.facts.files.first().map(|file| file.source.offset(line, column));
        let is_there = |site: &Site| {
            (site.file != 0 || Some(site.span.start) == offset) && {
                let place = self.facts.place_of(site);
                (place.line, place.column) == (line, column) && path.is_none_or(|path| is_same_path(path, &place.file))
            }
        };
        let nodes = self.nodes().into_iter().filter(|(_, site)| column_type.includes(site.node_type) && is_there(site));
        let found = nodes
            .min_by_key(|(_, site)| (site.file, site.span.start == site.span.end, site.node_type == ColumnType::Scope));
        let plain = || {
            let nodes = (0..self.facts.node_count()).map(|node| (Node(node), self.facts.given_site(Node(node))));
            nodes
                .filter(|(_, site)| column_type == ColumnType::Node && is_there(site))
                .min_by_key(|(_, site)| site.file)
        };
        Some(found.or_else(plain)?.0)
    }
}
