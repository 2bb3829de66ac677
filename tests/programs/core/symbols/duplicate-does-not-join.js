// An illegal repeat is a symbol of its own, which only the symbol table shows.
let a;
var /*def repeat*/a; // error: duplicate-declaration
// never: joins(@repeat, _)
