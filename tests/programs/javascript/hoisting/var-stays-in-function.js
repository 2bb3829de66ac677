// A `var` rises no further than the nearest function.
function count() { var /*def local*/total; }
/*rejected local:reject-closed*/total; // error: not-defined
