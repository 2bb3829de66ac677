// A namespace import stands for a whole module, which is its origin if that module can be read.
// file: main.mjs
import * as /*def known*/known from "./base.mjs";
import * as unknown from "node:path";
/*use known*/known.size, /*origin none*/unknown.sep;
// holds: origin(@known, _)
// file: base.mjs
export const size = 1;
