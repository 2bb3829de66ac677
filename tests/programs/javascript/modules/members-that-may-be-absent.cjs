// A member that some file assigns, or that this one asks about, is not reported.
// file: main.cjs
const lib = require("./lib.cjs"), { tested, other: renamed } = require("./lib.cjs");
if (tested) tested(), renamed && renamed();
lib.patched();
const extended = require("./lib.cjs");
Object.assign(extended, globalThis), extended.anything();
const { default: none } = require("./lib.cjs");
/*origin none*/none;
require("./whole.mjs").length;
// file: patch.cjs
require("./lib.cjs").patched = () => {};
// file: lib.cjs
exports.size = 1;
// file: whole.mjs
const list = [];
export { list as "module.exports" };
