// A default in a pattern may use the names to its left, but not those to its right.
const source = {};
let { a, b = a } = source;
let { c = d, d } = source; // error: dead-zone
