// file: main.mjs
// A missing export points at a declaration that lacks `export`, and a missing default is told about braces.
import { kept } from "./lib.mjs"; // error: missing-export // help: not-exported
import { absent } from "./lib.mjs"; // error: missing-export // help: none
import shown from "./lib.mjs"; // error: missing-export // help: no-default-export
import { borrowed } from "./lib.mjs"; // error: missing-export // help: none
// file: lib.mjs
import { borrowed } from "some-package";
const kept = 1;
export const shown = kept;
