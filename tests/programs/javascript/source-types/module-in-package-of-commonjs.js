// Bundlers take a file with `import` for a module, whatever its package says.
// never: scope_kind(_, "commonjs")
// file: package.json
{ "type": "commonjs" }
// file: a.js
import "a";
