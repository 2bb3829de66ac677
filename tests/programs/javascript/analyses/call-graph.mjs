// A call counts for the nearest named function, and leads to the declaration in whichever file.
// options: --rules call-graph
// file: main.mjs
import { helper as renamed, size } from "./lib.mjs";
import * as lib from "./lib.mjs";
function /*def main*/main() { [1].map(() => renamed()); size(); }
const /*def arrow*/arrow = () => lib.other();
main();
// holds: call_edge(@main, @helper)
// holds: call_edge(@arrow, @other)
// holds: call_edge(_, @main)
// never: call_edge(@main, @other)
// never: call_edge(_, @size)
// file: lib.mjs
export function /*def helper*/helper() {}
export function /*def other*/other() {}
export const /*def size*/size = 1;
// file: legacy.cjs
exports./*mark key*/run = () => first();
exports./*mark unused*/named = function /*def first*/named() {};
function /*def target*/first() {}
// holds: call_edge(@key, @target)
// never: function_name(@unused)
