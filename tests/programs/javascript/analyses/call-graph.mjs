// A call counts for the nearest named function, and leads to the declaration in whichever file.
// options: --rules call-graph
// file: main.mjs
import { helper as renamed, size } from "./lib.mjs";
import * as lib from "./lib.mjs";
function /*def main*/main() { [1].map(() => renamed()); size(); }
const /*def arrow*/arrow = () => lib.other();
main();
// holds: calls(@main, @helper)
// holds: calls(@arrow, @other)
// holds: calls(_, @main)
// never: calls(@main, @other)
// never: calls(_, @size)
// file: lib.mjs
export function /*def helper*/helper() {}
export function /*def other*/other() {}
export const /*def size*/size = 1;
