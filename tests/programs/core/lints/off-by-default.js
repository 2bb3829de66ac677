// A lint reports nothing unless it is switched on.
let a;
{ let a; }
