// Each sort of export leads to its declaration.
// file: lib.mjs
export const { /*def a*/a, b: [/*def b*/b] } = {}, /*def c*/c = function own(inner) {};
export function /*def f*/f(parameter) {}
export default class /*def named*/Named {}
{ var /*def nested*/nested; let hidden; }
export { nested as "a b", hidden }; // error: undeclared-export
export * as /*mark all*/all from "./value.mjs";
// file: value.mjs
export /*mark value*/default 1 + 1;
// file: alias.mjs
const /*def local*/local = 1;
export default local;
// file: main.mjs
import Named, { a, b, c, f, "a b" as nested, all, hidden } from "./lib.mjs";
import value from "./value.mjs";
import local from "./alias.mjs";
import { own } from "./lib.mjs"; // error: no-such-export
import { parameter } from "./lib.mjs"; // error: no-such-export
import { Named as other } from "./lib.mjs"; // error: no-such-export // help: exported-by-default
/*origin a*/a; /*origin b*/b; /*origin c*/c; /*origin f*/f; /*origin named*/Named; /*origin nested*/nested;
/*origin all*/all; /*origin value*/value; /*origin local*/local; /*origin none*/hidden;
