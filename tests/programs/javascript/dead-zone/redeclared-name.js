// A program that redeclares a name never runs, so that name has no dead zone to report.
early;
let early;
var early; // error: redeclaration
