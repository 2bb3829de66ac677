// A module by the option is strict, and lacks the names that CommonJS gives.
// options: --source-type module
with (1); // error: sloppy-only
require; // error: not-defined
