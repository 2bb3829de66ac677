// A declaration that must be the only one of its name cannot follow one that would share it.
var a;
let a; // error: duplicate-declaration
