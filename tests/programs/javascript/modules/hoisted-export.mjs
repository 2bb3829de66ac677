// An export is what its name means, so it may be a `var` that is hoisted out of a block.
// file: main.mjs
import { nested } from "./lib.mjs";
/*origin nested*/nested;
// file: lib.mjs
{ var /*def nested*/nested; }
export { nested };
