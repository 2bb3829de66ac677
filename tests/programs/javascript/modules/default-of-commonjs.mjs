// The default export of CommonJS is its `module.exports`, unless it sets one. A spread does not pass it on.
// file: main.mjs
import plain from "./plain.cjs";
import compiled from "./compiled.cjs";
import /*def object*/object from "./object.cjs";
const /*def spread*/spread = require("./spread.cjs"); // error: missing-declaration
// holds: origin(@spread, _)
// never: origin(@spread, @plain)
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
// file: spread.cjs
module.exports = { ...require("./plain.cjs") };
