import { forDead } from "./lib.mjs"; export const dead = 1; // warning: unused-file
// An export is used if a file that may run takes it, directly or through others. No entry leads to this first file.
// options: --rules unused-exports --entry main.mjs
// file: main.mjs
import chosen, { starred, passed } from "./barrel.mjs";
import * as picked from "./picked.mjs";
picked.one();
export const api = 1;
export * from "./public.mjs";
// file: barrel.mjs
import { local, idle } from "./lib.mjs";
export { default, passed } from "./lib.mjs";
export * from "./lib.mjs";
export { local as unwanted }; // warning: unused-export
export { idle as spare }; // warning: unused-export
local();
// file: lib.mjs
const value = 1;
export default value;
export const starred = 1, passed = 2, local = 3;
export const idle = 4; // warning: unused-export
export const forDead = 5; // warning: unused-export
// file: picked.mjs
export const one = 1;
export const two = 2; // warning: unused-export
// file: public.mjs
export const open = 1;
export default 1; // warning: unused-export
