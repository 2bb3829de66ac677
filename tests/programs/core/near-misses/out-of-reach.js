// A label outside the function is around the use, but out of its reach.
/*def outer*/outer: for (;;) {
  (function () { break /*rejected outer:reject-out-of-reach*/outer; }); // error: undeclared-label
}
