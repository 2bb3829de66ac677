// A `require` that the file declares is followed only if `createRequire` made it, and only a literal is.
// file: main.mjs
import { createRequire } from "node:module";
const require = createRequire(import.meta.url);
require("./absent.cjs"); // error: no-such-module
(require) => require("./absent.cjs");
require(`./${createRequire}`), require(".\\absent"), require(createRequire, "./absent");
// holds: shown_name(_, "./absent.cjs")
// never: specifies(_, ".\\\\absent", _)
