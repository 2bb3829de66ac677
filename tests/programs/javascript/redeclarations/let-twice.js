// A scope may declare a name with `let` only once.
let /*def first*/size;
let /*def second*/size; // error: redeclaration
/*use first*/ /*rejected second:reject-repeat*/size;
