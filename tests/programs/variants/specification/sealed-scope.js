// No search for a label leaves a function, so a label outside one is neither found nor hidden.
// options: --rules specification --warn shadowing
outer: {
  (function () { break outer; }); // error: undeclared-label
  (function () { outer: {} });
}
