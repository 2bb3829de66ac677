// A `var` may repeat a plain `catch` parameter, but not a name in a `catch` pattern.
try {} catch (reason) { var reason; }
try {} catch ([cause]) { var cause; } // error: redeclaration
