// A declaration hides what its name means just outside its scope.
// options: --rules specification --warn shadowing
let a;
{ let a; } // warning: shadowing
