// Of a declaration that claims a name and one that would share it, only the later is blamed.
let a;
var a; // error: duplicate-declaration
