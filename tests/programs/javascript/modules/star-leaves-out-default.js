// `export *` passes on every export but the default.
// file: main.mjs
import fallback from "./facade.mjs"; // error: no-such-export
// file: facade.mjs
export * from "./base.mjs";
// file: base.mjs
export default 1;
