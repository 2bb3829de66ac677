// `export *` from a module that is not known may bring any name, apart from the default and one that is hidden.
// file: main.mjs
import { anything } from "./outer.mjs";
import fallback from "./outer.mjs"; // error: no-such-export
import { broken } from "./outer.mjs"; // error: no-such-export
// file: outer.mjs
export * from "./inner.mjs";
export { broken } from "./empty.mjs"; // error: no-such-export
// file: inner.mjs
export * from "some-package";
// file: empty.mjs
