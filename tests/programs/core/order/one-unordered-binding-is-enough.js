// A name is visible throughout a scope if any of its bindings there is.
// options: --without hoist-var
/*use first*/run();
var /*def first*/run;
function run() {}
