// A global variable cannot be used in a function above it.
module m;
f : void -> void { last = 1; } // error: use-before-declaration
int last;
