// A duplicate of what a use means is a near miss.
module m;
f : void -> void {
    int n;
    int /*def again*/n; // error: duplicate-declaration
    /*rejected again:reject-repeat*/n = 1;
}
