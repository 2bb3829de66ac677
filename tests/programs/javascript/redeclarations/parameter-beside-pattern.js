// A parameter list that has a pattern may not repeat a name.
function measure(size, [size]) {} // error: redeclaration
