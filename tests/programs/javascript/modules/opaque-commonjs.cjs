// A module that does anything else with its exports may have any.
// file: main.mjs
import { a } from "./handed.cjs";
import { b } from "./computed.cjs";
import { c } from "./spread.cjs";
import { d } from "./this.cjs";
import { e } from "./aliased.cjs";
import { f } from "./function.cjs";
import { g } from "./module.cjs";
import { h, size } from "./passed.cjs";
import * as whole from "./function.cjs";
/*origin size*/size, /*origin none*/whole;
// file: handed.cjs
Object.assign(exports, globalThis);
// file: computed.cjs
exports[Math.PI] = 1;
// file: spread.cjs
module.exports = { ...globalThis };
// file: this.cjs
exports.one = this.d = 1;
// file: aliased.cjs
const api = module.exports = {};
// file: function.cjs
module.exports = function () {};
// file: module.cjs
exports.one = 1;
console.log(module);
// file: passed.cjs
module.exports = require("./base.cjs");
// file: base.cjs
const /*def size*/size = 1;
module.exports = { size };
