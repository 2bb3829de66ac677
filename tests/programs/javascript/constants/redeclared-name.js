// A program that redeclares a constant never runs, so only the redeclaration is an error.
const limit = 1;
var limit; // error: redeclaration
limit = 2;
