// Where order matters, a declaration comes into view, and hides an outer one, only once it is passed.
module m;
int /*def global*/n;
f : void -> void {
    /*visible global*/
    int /*def local*/n;
    /*visible local*/
}
