// A declaration does not hide one that a sealed scope keeps out of reach.
// options: --warn shadowing
again: {
  (function () { again: {} });
}
