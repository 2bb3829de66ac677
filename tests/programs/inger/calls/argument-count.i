// A call has as many arguments as its function has parameters.
module m;
f : int a -> void {
    f(); // error: argument-count
    f(1);
    f(1, 2); // error: argument-count
}
