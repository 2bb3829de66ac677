// A duplicate is not also reported for what it hides.
// options: --rules no-shadowing
module m;
int size;
f : void -> void {
    int size; // error: shadowing
    int size; // error: duplicate-declaration
}
