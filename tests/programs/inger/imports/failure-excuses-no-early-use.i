// An import that fails does not excuse a use of the module's own variable above its declaration.
module m;
#import "absent.ih" // error: import-not-found
f : void -> void { later = 1; } // error: use-before-declaration
int later;
