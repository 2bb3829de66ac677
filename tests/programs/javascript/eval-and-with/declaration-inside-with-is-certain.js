// A declaration inside a `with` statement is found before the object is asked.
with ({ size: 1 }) { let size = 2; /*status resolved*/size; }
