// At the top of a module a function is a lexical declaration, which may not be repeated.
function step() {}
function step() {} // error: redeclaration
