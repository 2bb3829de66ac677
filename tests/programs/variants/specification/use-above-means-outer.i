// Where order matters, a use above a declaration means the outer name.
// options: --rules specification
module m;
int /*def global*/n;
f : void -> void {
    /*use global*/n = 1;
    { /*use global*/n = 2; }
    int /*def local*/n;
    /*use local*/n = 3;
    { /*use local*/n = 4; }
}
