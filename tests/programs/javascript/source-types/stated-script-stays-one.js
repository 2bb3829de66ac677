// Module syntax does not change what a file is said to be.
// options: --source-type commonjs
export {}; // error: early-error
with (1);
