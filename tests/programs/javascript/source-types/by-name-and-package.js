// An extension says what a file is, or else its package does.
// file: package.json
{ "type": "module" }
// file: plain.js
with (1); // error: sloppy-only
__dirname; // error: not-defined
// file: common.cjs
with (1); /*status implicit*/arguments; require;
// file: old/package.json
{ "type": "commonjs" }
// file: old/plain.js
with (1); /*status implicit*/arguments;
// file: old/bundled.js
import "a"; require; with (1); // error: sloppy-only
// file: old/module.mjs
process; module; // error: not-defined
