// Each assignment to `exports` or `module.exports` makes an export, and the last one of a name counts.
// file: main.mjs
import { early, late, chained, nested, own } from "./lib.cjs";
import { absent } from "./lib.cjs"; // error: no-such-export
/*origin early*/early, /*origin late*/late, /*origin late*/chained, /*origin size*/nested, own;
// file: lib.cjs
exports.late = void 0;
const /*def early*/early = 1, /*def late*/late = 2;
exports.early = early;
module.exports.chained = /*mark chain*/exports["late"] = late;
// never: last_export("chained", _, @chain)
exports.nested = require("./base.cjs").size;
exports./*mark own*/own = arguments;
exports./*mark base*/base = require("./base.cjs");
if (typeof module && require.main === module) exports.early();
// holds: exports_node("own", @own)
// holds: requests(@base, "module.exports", _)
// holds: provides("lib.cjs", "base", _)
// never: provides("lib.cjs", "base", @base)
// never: exports_node("early", @key)
module.exports./*mark key*/early = early;
// file: base.cjs
const /*def size*/size = 1;
exports.size = size;
