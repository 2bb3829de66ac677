// To take any member of what is assigned to `module.exports` is to take that.
// options: --rules unused-exports
// file: main.cjs
const { run } = require("./api.cjs");
require("./compiled.cjs").default;
// file: api.cjs
const api = { run() {} };
module.exports = api;
// file: compiled.cjs
exports.default = 1;
exports.idle = 2; // warning: unused-export
// holds: fetches(_, "*", "*")
// file: node_modules/installed/index.js
require(/*mark inner*/"./inner.js");
// never: fetches(@inner, "*", "*")
// file: node_modules/installed/inner.js
