// A function cannot be assigned to.
module m;
f : void -> void { f = 1; } // error: assignment-to-function
