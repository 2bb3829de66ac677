// Above an import that fails, a function might have come from it, but a variable could not.
module m;
f : void -> void {
    /*status failed-import*/print();
    limit = 1; // error: undeclared-name
}
#import "absent.ih" // error: import-not-found
