// The parameters and the outermost locals of a function are in one scope.
module m;
f : int a -> void {
    int a; // error: duplicate-declaration
    { int a; }
}
