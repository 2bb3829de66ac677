// A function with a parameter named `arguments` has no `arguments` object.
function first(/*def parameter*/arguments) { return /*use parameter*/arguments; }
