// All the exports of a module that is handed on are taken. With no entry, every file may run.
// options: --rules unused-exports
// file: main.mjs
import * as handed from "./handed.mjs";
import * as rest from "./rest.mjs";
import * as indexed from "./indexed.mjs";
import * as destructured from "./destructured.mjs";
import legacy from "./legacy.cjs";
const { one, ...others } = rest, { two } = destructured;
console.log(handed, indexed[one], () => import("./lazy.mjs"), (await import("./awaited.mjs")).one);
import("./effect.mjs");
// file: handed.mjs
export const one = 1;
// file: rest.mjs
export const one = 1, two = 2;
// file: indexed.mjs
export const one = 1;
// file: destructured.mjs
export const one = 1; // warning: unused-export
export const two = 2;
// file: lazy.mjs
export default 1;
// file: awaited.mjs
export const one = 1;
export const two = 2; // warning: unused-export
// file: effect.mjs
export const one = 1; // warning: unused-export
// file: legacy.cjs
exports.one = 1;
// file: index.cjs
const { passed } = require("./base.cjs");
exports.__esModule = true;
exports.passed = passed; // warning: unused-export
// file: base.cjs
exports.passed = 1; // warning: unused-export
