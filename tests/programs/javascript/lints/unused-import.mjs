// An import that nothing names is unused.
// options: --warn shadowing,unused
import spare from "a"; // warning: lint-unused
