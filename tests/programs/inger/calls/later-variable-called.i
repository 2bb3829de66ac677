// A call whose only candidate is a variable further down is a use before declaration, and no more.
module m;
f : void -> void { later(); } // error: use-before-declaration
int later;
