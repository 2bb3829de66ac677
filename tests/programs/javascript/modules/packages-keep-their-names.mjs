// A package has its name whether it is installed or not, and only a file is depended on.
// file: main.mjs
import { /*def state*/useState } from "react/hooks";
import "./style.css";
import { readFile } from "fs";
const { join } = require("node:path"); // error: missing-declaration
// holds: package("react/hooks", "react")
// holds: package(_, "node:fs")
// holds: package(_, "node:path")
// holds: imports(@state, "useState", "react/hooks")
// holds: depends("main.mjs", "style.css")
// never: depends(_, "react/hooks")
// holds: fetches(_, "", "useState")
// file: style.css
