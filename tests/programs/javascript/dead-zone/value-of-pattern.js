// The value that a pattern takes apart is computed before any of its names is bound.
const [head] = [head]; // error: dead-zone
