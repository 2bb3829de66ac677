// A method names an export as a property does, so the module's exports are still all known.
// file: main.mjs
import { start } from "./service.cjs";
import { stop } from "./service.cjs"; // error: no-such-export
// file: service.cjs
module.exports = { start() {} };
