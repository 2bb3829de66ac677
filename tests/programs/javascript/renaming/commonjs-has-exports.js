// At the top of a CommonJS module `var exports` already has a value, so a rename must leave it alone.
// options: --source-type commonjs
var /*def exports*/exports, /*def other*/other;
// holds: pinned(@exports)
// never: pinned(@other)
