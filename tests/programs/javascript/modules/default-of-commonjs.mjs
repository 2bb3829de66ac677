// The default export of CommonJS is its `module.exports`, unless it sets one. `export *` passes on neither.
// file: main.mjs
import plain from "./plain.cjs";
import compiled from "./compiled.cjs";
import /*def object*/object from "./object.cjs";
import { "module.exports" as starred } from "./star.mjs"; // error: no-such-export
/*origin plain*/plain, /*origin compiled*/compiled;
// holds: origin(@object, _)
// file: plain.cjs
function /*def plain*/plain() {}
module.exports = plain;
// file: compiled.cjs
function /*def compiled*/compiled() {}
exports.default = compiled;
// file: object.cjs
module.exports = { size: 1 };
// file: star.mjs
export * from "./plain.cjs";
