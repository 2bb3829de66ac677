// A name alone is told how to declare it, and its later uses are not blamed.
module m;
f : void -> void {
    count = 0; // error: missing-declaration
    count; // error: missing-declaration // help: lone-name
    count = 1;
}
