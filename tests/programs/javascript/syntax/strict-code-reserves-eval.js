// Strict code, which every class is, can neither declare nor assign to `eval` or `arguments`.
class Strict {
  declare(eval) {} // error: restricted-name
  assign() { arguments = 1; } // error: restricted-name
}
