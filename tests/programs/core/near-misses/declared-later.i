// A declaration further down in a scope that is searched is a near miss because of its order.
module m;
f : void -> void {
    /*rejected later:reject-later*/n = 1; // error: use-before-declaration
    int /*def later*/n;
}
