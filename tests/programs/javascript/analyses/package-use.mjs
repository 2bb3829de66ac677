// What is taken from a package is named, also where it is selected from the whole.
// options: --rules package-use
// file: main.cjs
const fs = require("fs");
fs.readFileSync("a");
// file: view.mjs
import React, { useState } from "react";
import "polyfill";
React.memo(useState);
// holds: takes("react", "useState", "view.mjs")
// holds: takes("react", "memo", "view.mjs")
// never: takes("react", "*", _)
// holds: takes("polyfill", "*", "view.mjs")
// holds: takes("node:fs", "readFileSync", "main.cjs")
// never: takes(_, "module.exports", _)
