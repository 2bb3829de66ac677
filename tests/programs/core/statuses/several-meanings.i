// A use to which the rules give several declarations is ambiguous.
// options: --rules latest-wins --without replace
module m;
f : void -> void {
    int n;
    /*status resolved*/n = 1;
    int n;
    /*status ambiguous*/n = 2;
}
