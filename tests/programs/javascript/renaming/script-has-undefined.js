// At the top of a script `var undefined` is the global that is already there, so a rename must leave it alone.
var /*def top*/undefined;
function run() { var /*def local*/undefined; }
// holds: pinned(@top)
// never: pinned(@local)
