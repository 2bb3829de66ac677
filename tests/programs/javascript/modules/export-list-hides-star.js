// A name in a module's export list hides the export of that name which `export *` would bring.
// file: main.mjs
import { size, unit } from "./facade.mjs";
import { size as original } from "./base.mjs";
/*origin own*/size, /*origin unit*/unit, /*origin base*/original;
// file: facade.mjs
export * from "./base.mjs";
const /*def own*/local = 1;
export { local as size };
// file: base.mjs
export const /*def base*/size = 2, /*def unit*/unit = 3;
