// A script's `var` of a global's name is that global, though a `let` only hides it.
var /*def same*/Math = Math;
let /*def apart*/JSON = 1;
JSON;
// holds: pinned(@same)
// never: pinned(@apart)
