// A scope that declares the name too late is not said to lack it.
module m;
f : void -> void {
    /*steps variables-in-order not-yet-visible-there not-declared*/later = 1; // error: use-before-declaration
    int later;
}
