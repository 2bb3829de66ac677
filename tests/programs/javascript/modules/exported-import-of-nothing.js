// A module that exports an import provides that name only if the import leads somewhere.
// file: main.mjs
import { size } from "./facade.mjs"; // error: no-such-export
// file: facade.mjs
import { size } from "./base.mjs"; // error: no-such-export
export { size };
// file: base.mjs
export const unit = 1;
