// A `let` cannot be used before its declaration has run.
early; // error: dead-zone
let early;
