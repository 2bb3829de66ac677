// A duplicate is not also reported for what it hides.
// options: --warn shadowing
module m;
int size;
f : void -> void {
    int size; // warning: lint-shadowing
    int size; // error: duplicate-declaration
}
