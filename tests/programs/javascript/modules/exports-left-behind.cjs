// Once `module.exports` is replaced, `exports` is another object, unless it is assigned to as well.
// file: main.mjs
import { kept, lost } from "./replaced.cjs"; // error: no-such-export
import { added } from "./renewed.cjs";
import { own } from "./module.mjs"; // error: no-such-export
/*origin added*/added;
// file: replaced.cjs
exports.lost = 1;
module.exports = { kept: 1 };
// never: exports_node("module.exports", @object)
module./*mark object*/exports = { kept: 2 };
exports.lost = 2;
// file: renewed.cjs
exports = module.exports = function () {};
const /*def added*/added = 1;
exports.added = added;
// file: module.mjs
exports.own = 1; // error: missing-declaration
