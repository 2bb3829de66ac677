// A use above several declarations is too early for the nearest alone, which is the one that its message points at.
module m;
f : void -> void {
    /*mark use*/n = 1; // error: use-before-declaration
    int /*def local*/n;
}
int /*def global*/n;
// holds: too_early(@use, @local)
// never: too_early(@use, @global)
