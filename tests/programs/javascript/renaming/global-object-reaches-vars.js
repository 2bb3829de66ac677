// A script's `var`s and functions can be read as properties of the global object.
var /*def count*/count;
function /*def run*/run() { var /*def local*/local; }
let /*def apart*/apart;
globalThis.count;
// holds: pinned(@count)
// holds: pinned(@run)
// never: pinned(@local)
// never: pinned(@apart)
