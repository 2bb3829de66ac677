// No search leaves a scope that is sealed for its namespace.
outer: {
  (function () { break /*use none*/outer; }); // error: undeclared-label
}
