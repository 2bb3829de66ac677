// Only the codes that are listed are silenced, and a reason is no part of the list.
// options: --warn unused --source-type module
let one = absent; // resolve-ignore: unused, missing-declaration -- a page provides it
// resolve-ignore: unused -- not, missing-declaration
let two = absent; // error: not-defined
// resolve-ignore: missing
absent; // error: not-defined
// resolve-ignore:
absent; // error: not-defined
