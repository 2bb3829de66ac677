// A declaration that a module exports hides the export of that name which `export *` would bring.
// file: main.mjs
import { size, unit } from "./facade.mjs";
import { size as original } from "./base.mjs";
/*origin own*/size, /*origin unit*/unit, /*origin base*/original;
// file: facade.mjs
export * from "./base.mjs";
export const /*def own*/size = 1;
// file: base.mjs
export const /*def base*/size = 2, /*def unit*/unit = 3;
