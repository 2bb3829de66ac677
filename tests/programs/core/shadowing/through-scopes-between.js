// A declaration hides an outer one, however many scopes lie between.
// options: --warn shadowing
let a;
{ { { let a; } } } // warning: shadowing
