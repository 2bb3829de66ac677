// Only a function can be called.
module m;
f : int a -> void { a(); } // error: not-a-function
