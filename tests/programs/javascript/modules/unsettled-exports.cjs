// An export whose value depends on how the module runs has no origin, and one that is replaced is gone.
// file: main.mjs
import { mocked, once } from "./mocked.cjs";
import { early, spread } from "./spread.cjs";
import { first, second } from "./conditional.cjs";
import { dropped } from "./replaced.cjs"; // error: no-such-export
import { lazy } from "./replaced.cjs";
import { ready } from "./method.cjs";
import { evaluated } from "./eval.cjs";
/*origin none*/mocked, /*origin real*/once, /*origin none*/early, /*origin none*/spread;
// file: mocked.cjs
function /*def real*/real() {}
exports.mocked = real;
if (real) exports.once = real;
() => { exports.mocked = null; };
// file: spread.cjs
module.exports = { early: 1, ...require("./one.cjs"), ...require("./other.cjs"), late: 2 };
// holds: exports_node("late", _)
// file: one.cjs
exports.spread = 1;
// file: other.cjs
exports.spread = 2;
// file: conditional.cjs
exports.first = 1;
if (typeof window) module.exports = { second: 2 };
// file: replaced.cjs
() => { module.exports.lazy = 1; };
module.exports = { dropped: 1 };
module.exports = { kept: 1 };
// file: method.cjs
module.exports = { start() { this.ready = 1; } };
// file: eval.cjs
exports.one = eval("exports.evaluated = 1");
