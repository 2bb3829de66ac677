// If names must be declared before use, an export above its declaration is early, and not undeclared.
// options: --rules declare-before-use
export { size }; // error: not-yet-visible
let size;
