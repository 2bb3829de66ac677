//! Gives ids to written types and to lists of them, since rules cannot make ids.

use rustc_hash::FxHashMap;

use super::lower::Lowering;
use super::{Field, Syntax, SyntaxNode};
use crate::facts::relations::*;
use crate::facts::{Decl, Kind, Node, Number, Scope, Type, Use};

/// More pairs of brackets than this are written as a count, or the texts of a type's elements would be quadratic.
const MOST_BRACKETS_SPELLED: usize = 8;

#[derive(Default)]
pub struct Types {
    arrays: FxHashMap<Type, Type>,
    lists: FxHashMap<(Number, Type), Number>,
}

/// A type, and the class name that it is built on.
pub struct WrittenType(Type, Option<Use>);

impl Lowering<'_> {
    /// The type that `node` spells, with `further` more dimensions.
    pub fn written_type(&mut self, node: SyntaxNode, further: usize, scope: Scope) -> Option<WrittenType> {
        let base = if node.kind() == Syntax::ArrayType { node.child(Field::Element)? } else { node };
        let text = self.file.slice(base.span());
        let mut written = self.facts.type_named(text);
        let class = (base.kind() == Syntax::Identifier).then(|| {
            let name = self.name(base);
            let class = self.facts.use_name(scope, Kind::TYPE, name, base.span(), base.span());
            self.facts.add(SPELLS_TYPE, (class.into(), written));
            class
        });
        for dimensions in 1..=further + node.children().filter(|child| child.kind() == Syntax::EmptyBrackets).count() {
            written = *self.types.arrays.entry(written).or_insert_with(|| {
                let brackets = if dimensions > MOST_BRACKETS_SPELLED {
                    format!("[]×{dimensions}")
                } else {
                    "[]".repeat(dimensions)
                };
                let array = self.facts.type_named(&format!("{text}{brackets}"));
                self.facts.add(ELEMENT, (array, written));
                array
            });
        }
        Some(WrittenType(written, class))
    }

    pub fn annotate(&mut self, node: Node, WrittenType(written, class): WrittenType) -> Type {
        self.facts.add(WRITTEN_TYPE, (node, written));
        class.into_iter().for_each(|class| self.facts.add(TYPE_NAME, (node, class)));
        written
    }

    pub fn signature(&mut self, routine: Decl, parameters: &[Type], result: Option<Type>) {
        let mut list = Number(0);
        for &parameter in parameters {
            let fresh = Number(self.types.lists.len() as u32 + 1);
            let longer = *self.types.lists.entry((list, parameter)).or_insert(fresh);
            self.facts.add(SIGNATURE_STEP, (routine, list, parameter, longer));
            list = longer;
        }
        self.facts.add(SIGNATURE, (routine, list));
        self.facts.add(PARAMETER_COUNT, (routine, Number(parameters.len() as u32)));
        let text = |written: &Type| self.facts.texts().text(written.0);
        let result = result.map(|result| format!(" -> {}", text(&result))).unwrap_or_default();
        let detail = format!("({}){result}", parameters.iter().map(text).collect::<Vec<_>>().join(", "));
        let detail = self.facts.type_named(&detail);
        self.facts.add(DETAIL, (routine, detail));
    }
}
