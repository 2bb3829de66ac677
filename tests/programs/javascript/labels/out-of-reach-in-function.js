// A label is out of reach inside a nested function.
outer: for (;;) {
  (() => { break /*searched body*/outer; }); // error: undeclared-label
}
