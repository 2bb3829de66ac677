// Imports are followed to their origins as a bundler would follow them.
// file: package.json
{ "type": "module" }
// file: src/main.jsx
import React from "react";
import App, { /*def import*/helper, renamed, looped } from "./components";
import * as /*def all*/everything from "./util";
import { typed } from "./types.js";
import { anything } from "./legacy.cjs";
import { unknown } from "./facade";
import source from "./util.js?raw";
import "./style.css";
import "./absent"; // error: no-such-module
import { absent } from "./util"; // error: no-such-export
import { clash } from "./components"; // error: ambiguous-export
import fallback from "./cycle"; // error: no-such-export
export const view = </*origin app*/App title={/*origin helper*/renamed}>{/*use import*/ /*origin helper*/helper}<b/></App>;
/*origin looped*/looped(/*use all*/everything, React, typed, anything, unknown, source);
helper = 1; // error: constant-assigned
export { view }; // error: duplicate-export
export { console }; // error: undeclared-export
// file: src/components/index.js
export { default } from "./App";
export { helper as renamed } from "../util";
export * from "../util";
export * from "../cycle";
// file: src/components/App.jsx
export default function /*def app*/App() {}
// file: src/util.js
function /*def helper*/helper() {}
export { helper };
export let clash;
// file: src/cycle.js
export * from "./components/index.js";
export const /*def looped*/looped = 1, clash = 2;
// file: src/facade.js
export * from "some-package";
export { nothing } from "./util"; // error: no-such-export
// file: src/legacy.cjs
module.exports = { anything: /*use none*/arguments };
// file: src/types.ts
export const typed: number = 1;
// file: src/style.css
