// Each repeat of a name in a scope is an error, and uses mean the first.
module m;
f : void -> void {
    int /*def first*/n;
    int n; // error: duplicate-declaration
    int n; // error: duplicate-declaration
    /*use first*/n = 1;
}
