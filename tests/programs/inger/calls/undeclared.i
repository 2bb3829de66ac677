// A function that is called must be declared.
module m;
f : void -> void { vanish(); } // error: undeclared-function
