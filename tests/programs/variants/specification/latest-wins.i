// The plain rules also take the latest declaration above a use or a scope.
// options: --rules latest-wins --rules specification
module m;
int /*def global*/n;
f : void -> void {
    /*use global*/n = 0;
    int /*def first*/n;
    /*use first*/n = 1;
    { /*use first*/n = 1; }
    int /*def second*/n;
    /*use second*/n = 2;
}
