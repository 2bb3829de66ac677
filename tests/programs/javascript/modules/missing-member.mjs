// To select what a module lacks is legal, so it is a warning, unless the file is ready for that.
// file: main.mjs
import * as lib from "./lib.mjs";
const key = "size";
lib.absent(); // warning: no-such-member // help: none
lib.kept(); // warning: no-such-member // help: not-exported
const { gone, spare = 1, other: renamed = 2 } = lib; // warning: no-such-member
if (lib.tested) lib.tested();
lib.toString(), lib[key], lib[0], lib["\x73ize"], typeof lib.probed, lib.optional?.();
lib./*mark set*/patched = 1;
lib.patched();
// never: requests(@set, _, _)
// file: lib.mjs
export const size = 1;
const kept = 2;
