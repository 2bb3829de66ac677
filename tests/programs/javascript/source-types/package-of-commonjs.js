// A file has one type.
// never: scope_kind(_, "script")
// file: package.json
{ "type": "commonjs" }
// file: a.js
require;
