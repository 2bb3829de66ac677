// At the top of a script or a function, a function may be repeated as a `var` may.
function step() {}
function* step() {}
var step;
function run() { "use strict"; function inner() {} function inner() {} }
