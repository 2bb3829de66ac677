// A `let` may not repeat a `var` of its block, even though the `var` is hoisted out of it.
{ var size; let size; } // error: redeclaration
