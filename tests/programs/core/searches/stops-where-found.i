// A search looks in each scope from its use out to the declaration, and no further.
module m;
int n;
f : void -> void {
    int n;
    { /*searched block function*/n = 1; }
}
