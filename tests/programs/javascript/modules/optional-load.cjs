// A module that is loaded in a `try`, or with a `catch`, may be absent.
// file: main.cjs
try { require("./absent"); } catch { require("./absent"); } // error: no-such-module
import("./absent").catch(() => {});
import("./absent"); // error: no-such-module
// file: other.cjs
const fs = require("fs");
import("./absent").then(() => {}, () => {});
if (fs.existsSync("absent")) require("./absent");
if (fs) require("./absent"); // error: no-such-module
fs.existsSync("other");
