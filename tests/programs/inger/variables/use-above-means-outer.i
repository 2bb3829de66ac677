// A use above a declaration means the outer declaration of that name.
module m;
int /*def global*/n;
f : void -> void {
    /*use global*/n = 0;
    {
        /*use global*/n = 1;
        { /*use global*/n = 2; }
        int /*def inner*/n;
        { /*use inner*/n = 3; int n; }
    }
}
