// A `var` is visible only in the block where it is written.
// options: --rules no-hoisting
{ var /*def inside*/inside; /*use inside*/inside; }
inside; // error: missing-declaration
