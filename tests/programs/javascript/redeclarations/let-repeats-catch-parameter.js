// A `let` at the top of a `catch` block may not repeat its parameter.
try {} catch (reason) { let reason; } // error: redeclaration
