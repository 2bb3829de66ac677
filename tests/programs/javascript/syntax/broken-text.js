// A mistake costs one message, and the lines after it are still checked.
const a = "hello; // error: syntax
const b = 'Bob; // error: syntax
const c: number = 1; // error: syntax
function f() { return "a" + 'b'; }
f(absent); // error: not-defined
