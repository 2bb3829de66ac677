// A name in a list of exports is the module's own, even if nothing declares it.
// file: main.mjs
import { size } from "./barrel.mjs";
/*origin none*/size;
// file: barrel.mjs
export { size }; // error: undeclared-export
export * from "./base.mjs";
export * as /*mark whole*/base from "./base.mjs";
// holds: imports_all(@whole, "base.mjs")
// file: base.mjs
export const size = 1;
