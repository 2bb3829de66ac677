// A `var` is not `undefined` if its name has a value already.
/*surprises none*/Array;
var Array;
function count() { return /*surprises none*/arguments.length; var arguments; }
function local() { return /*surprises surprise-hidden early-var*/Array; var Array; }
