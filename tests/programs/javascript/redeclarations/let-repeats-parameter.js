// A `let` at the top of a body may not repeat a parameter.
function measure(size) { let size; } // error: redeclaration
