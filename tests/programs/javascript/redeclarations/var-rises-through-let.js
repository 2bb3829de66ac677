// A `var` may not be hoisted through a block that has a `let` of its name.
{ let size; { var size; } } // error: redeclaration
