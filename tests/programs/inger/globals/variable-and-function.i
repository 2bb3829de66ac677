// A global variable and a function cannot share a name.
module m;
int count;
count : void -> void { } // error: duplicate-declaration
