// A search that fails ends at a sealed scope, and says why.
function run() {
  { break /*searched block body*//*steps not-declared search-sealed*/away; } // error: undeclared-label
}
