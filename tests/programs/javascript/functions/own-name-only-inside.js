// The name of a function expression is visible only inside it.
const named = function /*def own*/again() { return /*use own*/ /*searched body function function-name*/again; };
/*use none*/again; // error: not-defined
