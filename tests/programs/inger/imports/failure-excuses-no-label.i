// No header could declare a function's label, so an import that fails does not excuse a jump.
module m;
#import "absent.ih" // error: import-not-found
f : void -> void { goto_considered_harmful away; } // error: undeclared-label
