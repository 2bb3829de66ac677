// A file is a module if only a module could be written so.
// file: import.js
import "a"; with (1); // error: sloppy-only
// file: meta.js
import.meta; with (1); // error: sloppy-only
// file: await.js
if (1) await fetch("a");
with (1); // error: sloppy-only
// file: await-in-function.js
async () => await fetch("a"); import("a"); with (1);
// file: await-as-name.js
var /*def await*/await; /*use await*/await (1); with (1);
