// `require` is followed as a whole, by a member and by a pattern, to the declarations that are exported.
// file: main.cjs
const /*def whole*/whole = require("./lib.cjs");
const { first, second: renamed, "third": quoted } = require(`./lib.cjs`);
const picked = (require("./lib.cjs")).first;
const single = require("./single.cjs");
whole./*mark member*/first(), whole[/*mark index*/"second"];
/*origin one*/first(/*origin two*/renamed, /*origin one*/picked, /*origin only*/single, quoted);
// holds: links_to(@member, @one)
// holds: links_to(@index, @two)
// holds: origin(@whole, _)
// never: requests_all(@whole, _)
// holds: depends("main.cjs", "lib.cjs")
// holds: file_path("lib.cjs", _)
// never: sets_export(_, @key, @key)
// file: lib.cjs
function /*def one*/one() {}
const /*def two*/second = 2;
module.exports = { /*mark key*/first: one, second, "third": 3, fourth() {} };
// file: single.cjs
module.exports = function /*def only*/only() {};
