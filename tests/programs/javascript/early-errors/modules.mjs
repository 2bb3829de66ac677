// What only a module refuses, and what only it allows.
await 1; import.meta; for await (const a of []);
{ import "a"; } // error: early-error
export { "a" }; // error: early-error
export { "a" as "b", "\u0063", "\uD83D\uDE00" } from "a";
export { a as "\uD83D" } from "a"; // error: early-error
import "a" with { type: "a", other: "b", "type": "c" }; // error: early-error
new.target; // error: early-error
return; // error: early-error
<!-- a // error: early-error
