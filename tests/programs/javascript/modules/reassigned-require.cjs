// A variable that may get another value stands for no module.
// file: main.cjs
let lib = require("./lib.cjs"), { size } = require("./lib.cjs");
lib = size = {};
var twice = require("./lib.cjs");
var twice = {};
/*origin none*/lib.absent, /*origin none*/size, /*origin none*/twice.absent;
// file: lib.cjs
exports.size = 1;
