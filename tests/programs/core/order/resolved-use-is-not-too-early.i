// A use that finds a declaration is not too early for any, which only a rule that reads `too_early` can tell.
module m;
int /*def global*/n;
f : void -> void {
    /*mark use*//*use global*/n = 1;
    int n;
}
// never: too_early(@use, _)
