// A variable that is both exported and taken from a `require` is no import, and cannot keep a module from loading.
// file: main.mjs
import { createRequire } from "node:module";
const require = createRequire(import.meta.url);
export const { absent } = require("./lib.cjs"); // warning: no-such-member
// file: lib.cjs
exports.size = 1;
