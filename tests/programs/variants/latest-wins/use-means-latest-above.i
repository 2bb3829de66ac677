// A use means the latest declaration above it, and the repeat is no error.
// options: --rules latest-wins
module m;
int /*def global*/n;
f : void -> void {
    /*use global*/n = 0;
    int /*def first*/n;
    /*use first*//*rejected global second:reject-next*/n = 1;
    int /*def second*/n;
    /*use second*//*rejected global first:reject-hidden*/n = 2;
}
