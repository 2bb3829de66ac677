// A label may not be repeated inside the statement that it labels.
outer: for (;;) {
  outer: ; // error: redeclaration
}
