//! A type for each kind of id, and typed handles on relations, so that swapped columns fail to compile.

use std::marker::PhantomData;

use crate::datalog::Value;
use crate::datalog::program::ColumnType;

pub trait Id: Copy {
    const TYPE: ColumnType;

    fn value(self) -> Value;
    fn from_value(value: Value) -> Self;
}

macro_rules! ids {
    ($($(#[$comment:meta])* $name:ident $(: $($wider:ident)*)?,)*) => {$(
        $(#[$comment])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub Value);

        impl Id for $name {
            const TYPE: ColumnType = ColumnType::$name;

            fn value(self) -> Value {
                self.0
            }

            fn from_value(value: Value) -> Self {
                Self(value)
            }
        }

        $($(impl From<$name> for $wider {
            fn from(id: $name) -> Self {
                Self(id.0)
            }
        })*)?
    )*};
}

ids! {
    /// Anything with a place. Nodes are numbered in the order of the text.
    Node,
    Scope: Node,
    Decl: Node,
    Expr: Node,
    Use: Expr Node,
    Name,
    Kind,
    Type,
    Number,
}

pub trait Row: Copy {
    type First: Id;
    fn write(self, cells: &mut Vec<Value>);
    fn read(cells: &[Value]) -> Self;
}

macro_rules! rows {
    ($(($($index:tt $column:ident),*))*) => {$(
        impl<$($column: Id),*> Row for ($($column,)*) {
            type First = A;

            #[inline]
            fn write(self, cells: &mut Vec<Value>) {
                cells.extend_from_slice(&[$(self.$index.value()),*]);
            }

            #[inline]
            fn read(cells: &[Value]) -> Self {
                ($($column::from_value(cells[$index]),)*)
            }
        }
    )*};
}
rows! { (0 A) (0 A, 1 B) (0 A, 1 B, 2 C) (0 A, 1 B, 2 C, 3 D) (0 A, 1 B, 2 C, 3 D, 4 E) }

/// A built-in relation whose rows are `Columns`.
#[derive(Clone, Copy)]
pub struct Handle<Columns> {
    pub name: &'static str,
    /// Its position in `relations::RELATIONS`.
    pub slot: usize,
    columns: PhantomData<Columns>,
}

impl<Columns> Handle<Columns> {
    pub const fn new(name: &'static str, slot: usize) -> Self {
        Self { name, slot, columns: PhantomData }
    }
}
