// Exporting an undeclared name is an error of the module that does so, and not of its importers.
// file: main.mjs
import { size } from "./base.mjs";
// file: base.mjs
export { size }; // error: undeclared-export
