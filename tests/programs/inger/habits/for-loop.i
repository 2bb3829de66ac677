// A `for` is one mistake, with its step, and is a scope for its counter.
module m;
f : void -> void {
    for (int /*def i*/i = 0; i < 3; i++) { // error: no-for
        absent = /*use i*/i; // error: missing-declaration
    }
}
