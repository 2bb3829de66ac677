// Another language's type is one error, and the variable is declared.
module m;
extern boolean done; // error: parser
bool done = true;
f : void -> void {
    double /*def x*/x; // error: parser
    /*use x*/x = 1;
}
